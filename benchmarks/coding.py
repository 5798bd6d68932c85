"""C4.5 beside Weka's J48, and the default coder on many codes: ./run bench coding [FOLDER]"""

import gzip
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import weka
from benchmarks.modeling import in_child, peak_megabytes
from benchmarks.newsgroups import corpus_folder
from benchmarks.report import Figure, report, say
from modeling import coding
from modeling.coding.interface import silent
from modeling.coding.paper import c45
from modeling.coding.paper.features import Tokeniser, choose
from modeling.coding.paper.suggester import Problem, examples_of

ROUNDS = 4


def main() -> None:
    folder = corpus_folder("cmc-words", "codiesp")
    if weka.ABSENT:
        sys.exit(weka.ABSENT)
    say("The default coder…")
    # As in the app's settings. Idle threads spin, which would count as CPU time.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    default = in_child(train_default, folder)
    say("C4.5 and J48…")
    report([c45_beside_weka(training_reports(folder, "cmc-words")), *default])


def training_reports(folder: Path, corpus: str) -> list[coding.CodedReport]:
    with gzip.open(folder / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row.get("split") != "test"]
    return [
        coding.CodedReport(
            row["text"],
            row["labels"],
            spans=[(one["start"], one["end"], one["label"]) for one in row["spans"]],
        )
        for row in rows
    ]


def c45_beside_weka(reports: list[coding.CodedReport]) -> Figure:
    """Both build a pruned tree for each code from the same matrix, on one thread.

    The quickest round of each counts, which leaves out numba's compiling and Java's alike.
    """
    settings = coding.check_settings("c45", {})
    tokens = list(map(Tokeniser(settings, None), (one.report for one in reports)))
    problem = Problem(choose(tokens, settings).matrix(tokens), examples_of(reports), settings, 0, silent)
    ours = min(cpu_seconds(lambda: c45.fit(problem)) for _ in range(ROUNDS))
    theirs = min(weka.j48_seconds(problem.matrix, problem.labels(), ROUNDS))
    detail = f"{len(problem.examples)} trees on cmc-words in {ours:.3f} s of CPU; J48 {theirs:.2f} s"
    return Figure("c45_vs_weka", theirs / ours, ">= 10", detail)


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def train_default(folder: Path) -> list[Figure]:
    reports = training_reports(folder, "codiesp")
    coding.train(reports[:10])  # Compiles the kernels, which happens once in an installation.
    began = time.process_time()
    summary = coding.train(reports).summary
    detail = f"CPU time for codiesp's {summary['reports']} reports and {summary['codes']:,} codes"
    return [
        Figure("default_train_seconds", time.process_time() - began, "< 60", detail),
        Figure("default_train_megabytes", peak_megabytes(), "< 2000", "the peak of that process"),
    ]


if __name__ == "__main__":
    main()
