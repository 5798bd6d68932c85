"""How records are ranked and highlighted where few are positive: ./run bench ranking [FOLDER]"""

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.newsgroups import corpus_folder
from benchmarks.report import Figure, report, say
from modeling.highlighting import DEFAULT_METHOD, Example, Model, train
from modeling.text.words import count_words

PREVALENCES = (0.01, 0.1)
FOLDS = 3
JOINED = 10
SCORE_BANDS = (0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9)


class Task(NamedTuple):
    """A text is positive if one of its labels matches. A record has from 1 to `most_texts` texts."""

    corpus: str
    label: str
    most_texts: int


TASKS = (
    Task("openi", "^Pleural Effusion", 3),
    Task("cantemist", "^8500", 1),
    Task("hallmarks", "invasion", 1),
    Task("newsgroups", "christian", 5),
)


@dataclass(frozen=True)
class Result:
    average_precision: float
    calibration_error: float
    """The mean gap between the scores in a band and its share of positives."""
    predicted_over_actual: float
    long_over_short: float
    """The mean score of `JOINED` negatives joined into one, over that of the negatives apart."""
    negative_words: float
    negatives_marked: float
    positives_marked: float


def main() -> None:
    folder = corpus_folder(*(task.corpus for task in TASKS))
    figures: list[Figure] = []
    for prevalence in PREVALENCES:
        results = []
        for task in TASKS:
            say(f"{task.corpus} at {prevalence:.0%}…")
            texts = labelled_texts(folder, task)
            results.append(
                [measure(texts, task, prevalence, each) for each in (DEFAULT_METHOD, "regression")]
            )
        figures += summary(f"{prevalence * 100:.0f}pc", results)
    report(figures)


def summary(suffix: str, results: list[list[Result]]) -> Iterator[Figure]:
    """From a pair of results for each task: the default method's, and the regression's."""
    for task, (ours, peer) in zip(TASKS, results, strict=True):
        aim = f"> {peer.average_precision:.3f}"
        yield Figure(f"ap_{task.corpus}_{suffix}", ours.average_precision, aim, "the aim is the regression's")
    ours, peer = (mean(each) for each in zip(*results, strict=True))
    for name, value in vars(ours).items():
        yield Figure(f"{name}_{suffix}", value, "", f"mean of the tasks; regression {vars(peer)[name]:.3f}")


def labelled_texts(folder: Path, task: Task) -> list[tuple[str, bool]]:
    with gzip.open(folder / f"{task.corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if count_words(row["text"])]
    return [(row["text"], any(re.search(task.label, label) for label in row["labels"])) for row in rows]


def measure(texts: list[tuple[str, bool]], task: Task, prevalence: float, method: str) -> Result:
    """Cross-validated, from the records' labels alone."""
    positives, negatives = records(texts, task.most_texts)
    results = []
    for fold in range(FOLDS):
        yes, no = (
            [text for n, text in enumerate(each) if n % FOLDS != fold] for each in (positives, negatives)
        )
        yes = Random(fold).sample(yes, min(len(yes), round(len(no) * prevalence / (1 - prevalence))))
        no = no[: round(len(yes) * (1 - prevalence) / prevalence)]
        model = train(
            [Example(text, True) for text in yes] + [Example(text, False) for text in no], method=method
        )
        results.append(judge(model, positives[fold::FOLDS], negatives[fold::FOLDS], prevalence))
    return mean(results)


def records(texts: list[tuple[str, bool]], most_texts: int) -> tuple[list[str], list[str]]:
    """Positives and negatives of like lengths. No text is in two; a positive has one positive text."""
    rng = Random(0)
    hits, rest = ([text for text, label in texts if label is wanted] for wanted in (True, False))
    rng.shuffle(hits)
    rng.shuffle(rest)
    positives: list[str] = []
    negatives: list[str] = []
    while len(rest) >= most_texts:
        # Positives would otherwise use up the texts that the negatives need.
        is_positive = bool(hits) and 3 * len(positives) < len(negatives)
        parts = [rest.pop() for _ in range(rng.randint(1, most_texts) - 1)]
        parts.insert(rng.randint(0, len(parts)), (hits if is_positive else rest).pop())
        (positives if is_positive else negatives).append("\n\n".join(parts))
    return positives, negatives


def judge(model: Model, positives: list[str], negatives: list[str], prevalence: float) -> Result:
    """Every held-out positive is used, with the weight that gives the prevalence."""
    texts = positives + negatives
    truth = np.arange(len(texts)) < len(positives)
    weights = np.where(truth, prevalence / len(positives), (1 - prevalence) / len(negatives))
    found = [model.highlight(text) for text in texts]
    scores = np.array([each.score for each in found])
    marked = np.array(
        [
            sum(count_words(text[passage.start : passage.end]) for passage in each.passages)
            for text, each in zip(texts, found, strict=True)
        ]
    )
    long = ("\n\n".join(negatives[n : n + JOINED]) for n in range(0, len(negatives), JOINED))
    return Result(
        average_precision=average_precision_score(truth, scores, sample_weight=weights),
        calibration_error=np.abs(
            np.bincount(np.digitize(scores, SCORE_BANDS), weights * (scores - truth))
        ).sum(),
        predicted_over_actual=weights @ scores / prevalence,
        long_over_short=np.mean([model.highlight(text).score for text in long]) / scores[~truth].mean(),
        negative_words=marked[~truth].sum() / sum(map(count_words, negatives)),
        negatives_marked=float(np.mean(marked[~truth] > 0)),
        positives_marked=float(np.mean(marked[truth] > 0)),
    )


def mean(results: Sequence[Result]) -> Result:
    return Result(*np.mean([astuple(result) for result in results], axis=0).tolist())


if __name__ == "__main__":
    main()
