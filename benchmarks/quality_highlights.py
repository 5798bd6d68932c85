"""How well highlights match the passages that people marked in public corpora, by word F1."""

import re
from collections.abc import Sequence
from statistics import fmean

from benchmarks.command_line import predictions
from benchmarks.corpora import Row, corpus_parser, read_corpus
from benchmarks.highlight_tasks import PAPERS_TASK, TASKS, Record, Split
from benchmarks.report import Figure, report, say
from modeling.text.words import Span


def main() -> None:
    tasks = TASKS | PAPERS_TASK
    parser = corpus_parser("quality_highlights", __doc__)
    parser.add_argument("--only", choices=tasks, nargs="+", default=list(TASKS), help="the tasks to score")
    parser.add_argument("--method", default="blend", help="as for `chartlight train`")
    parser.add_argument("--weak", action="store_true", help="learn from the labels, without underlinings")
    parser.add_argument("--own-length", action="store_true", help="do not tell the model the true length")
    given = parser.parse_args()
    figures = []
    for name in given.only:
        say(f"Highlighting {name}…")
        split = tasks[name].split(read_corpus(given.folder, tasks[name].corpus))
        score = _mean_f1(split, given.method, is_weak=given.weak, has_own_length=given.own_length)
        figures.append(Figure(f"f1_{name.replace('-', '_')}", score, "", f"{len(split.to_score)} positives"))
    report([*figures, Figure("f1", fmean(each.value for each in figures), "", "the mean of those tasks")])


def word_f1(text: str, evidence: Sequence[Span], highlights: Sequence[Span]) -> float:
    true, found = _words_within(text, evidence), _words_within(text, highlights)
    return 2 * len(true & found) / (len(true) + len(found))


def _words_within(text: str, spans: Sequence[Span]) -> set[int]:
    """A word is known by where it starts, and is within a span if its start is."""
    starts = {word.start() for word in re.finditer(r"\w+", text)}
    return {place for start, end in spans for place in range(start, end) if place in starts}


def _mean_f1(split: Split, method: str, *, is_weak: bool, has_own_length: bool) -> float:
    examples = (_example(number, record, is_weak) for number, record in enumerate(split.to_learn))
    inputs = [_input(number, record, has_own_length) for number, record in enumerate(split.to_score)]
    printed = predictions(["train", "--method", method], ["highlight"], examples, inputs)
    return fmean(
        word_f1(record.text, record.evidence or (), row["spans"])
        for record, row in zip(split.to_score, printed, strict=True)
    )


def _example(number: int, record: Record, is_weak: bool) -> Row:
    spans = {} if is_weak or record.evidence is None else {"spans": record.evidence}
    return {"id": str(number), "text": record.text, "label": record.label, **spans}


def _input(number: int, record: Record, has_own_length: bool) -> Row:
    length = {} if has_own_length else {"words": len(_words_within(record.text, record.evidence or ()))}
    return {"id": str(number), "text": record.text, **length}


if __name__ == "__main__":
    main()
