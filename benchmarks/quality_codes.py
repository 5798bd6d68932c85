"""How well suggested codes match those that people gave in public corpora, by micro-averaged F."""

from collections.abc import Iterator, Sequence
from random import Random

from benchmarks.command_line import predictions
from benchmarks.corpora import Row, corpus_parser, read_corpus
from benchmarks.report import Figure, report, say

CORPORA = ("cmc-words", "openi", "codiesp", "cantemist")
# The other corpora have a published test set.
FOLDS = {"cmc-words": 10, "openi": 3}


def main() -> None:
    parser = corpus_parser("quality_codes", __doc__)
    parser.add_argument("--only", choices=CORPORA, nargs="+", default=CORPORA, help="the corpora to score")
    parser.add_argument("--method", default="blend", help="as for `chartlight codes train`")
    given = parser.parse_args()
    report([_micro_f(name, read_corpus(given.folder, name), given.method) for name in given.only])


def splits(reports: Sequence[Row], folds: int | None) -> Iterator[tuple[list[Row], list[Row]]]:
    """The reports to learn from and those to score, for each fold or for the published test set."""
    if folds:
        shuffled = list(reports)
        Random(0).shuffle(shuffled)
        parts = [(number % folds, row) for number, row in enumerate(shuffled)]
    else:
        parts = [(0 if row["split"] == "test" else 1, row) for row in reports]
    for held_out in range(folds or 1):
        yield (
            [row for part, row in parts if part != held_out],
            [row for part, row in parts if part == held_out],
        )


def _micro_f(name: str, reports: Sequence[Row], method: str) -> Figure:
    say(f"Coding {name}…")
    train = ["codes", "train", "--method", method]
    suggested: set[tuple[str, str]] = set()
    true: set[tuple[str, str]] = set()
    for learned, scored in splits(reports, FOLDS.get(name)):
        printed = predictions(train, ["codes", "predict"], map(_coded, learned), list(map(_bare, scored)))
        suggested |= {(row["id"], code) for row in printed for code in row["codes"]}
        true |= {(row["id"], code) for row in scored for code in row["labels"]}
    right = len(suggested & true)
    detail = f"precision {right / max(len(suggested), 1):.3f}, recall {right / len(true):.3f}"
    return Figure(f"micro_f_{name.replace('-', '_')}", 2 * right / (len(suggested) + len(true)), "", detail)


def _bare(row: Row) -> Row:
    return {key: value for key, value in row.items() if key in ("id", "text", "sections")}


def _coded(row: Row) -> Row:
    spans = [(span["start"], span["end"], span["label"]) for span in row["spans"]]
    return _bare(row) | {"codes": row["labels"]} | ({"spans": spans} if spans else {})


if __name__ == "__main__":
    main()
