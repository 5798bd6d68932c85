"""What people wait for: a search, a model's first highlights, a whole form, and a first start."""

import argparse
import resource
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import waiting_demo, waiting_search, waiting_training
from benchmarks.report import Figure, clean_up_when_terminated, report, say

FORM_SHARE, HIGHLIGHTERS_SHARE = 10, 50
"""Twenty questions are timed on a cohort so many times smaller."""

PARTS: dict[str, Callable[[Path, int, int], list[Figure]]] = {
    "search": waiting_search.measure,
    "first": waiting_training.first_benefit,
    "form": lambda folder, records, words: waiting_training.form_vs_question(
        folder, records // FORM_SHARE, words
    ),
    "demo": lambda folder, records, words: waiting_demo.measure(folder),
    "highlighters": lambda folder, records, words: waiting_training.highlighters_vs_one(
        folder, records // HIGHLIGHTERS_SHARE, words
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=50_000)
    parser.add_argument("--words", type=int, default=3000, help="in a record")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    clean_up_when_terminated()
    options, figures = parser.parse_args(), []
    for name in options.only:
        with tempfile.TemporaryDirectory() as folder:
            for figure in PARTS[name](Path(folder), options.records, options.words):
                say(f"{figure.key}: {figure.value:.3g} ({figure.detail})")
                figures.append(figure)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    report([*figures, Figure("peak_mb", peak, "≤ 4096", "the largest process")])


if __name__ == "__main__":
    main()
