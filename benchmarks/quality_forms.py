"""How often suggested answers match a cancer registry's, and how well plain questions rank records."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from sklearn.metrics import average_precision_score

from benchmarks import corpus_forms
from benchmarks.command_line import predictions
from benchmarks.corpora import Row, corpus_parser, read_corpus
from benchmarks.corpus_forms import VARIABLE, Field
from benchmarks.report import Figure, report, say
from modeling.text.words import count_words

ANSWERED = (0, 50, 200)
WANTED_ACCURACY = 0.95
QUESTIONS = {"openi": corpus_forms.OPENI_QUESTIONS, "hallmarks": corpus_forms.HALLMARKS_QUESTIONS}


class Outcome(NamedTuple):
    """Of one field in one report. `words` is the length of the first passage, if there is one."""

    confidence: float
    is_right: bool
    words: int | None


def main() -> None:
    parser = corpus_parser("quality_forms", __doc__)
    parser.add_argument("--only", choices=("pathology", "questions"), help="run one part alone")
    parser.add_argument("--answered", type=int, nargs="+", default=ANSWERED, help="reports to learn from")
    parser.add_argument("--split", choices=("test", "dev"), default="test", help="tune on dev, never on test")
    given = parser.parse_args()
    figures: list[Figure] = []
    if given.only != "questions":
        reports = read_corpus(given.folder, "pathology")
        for answered in given.answered:
            figures += _pathology(reports, given.split, answered)
    if given.only != "pathology":
        figures += _questions(given.folder)
    report(figures)


def judged(suggestion: Row | None, truth: object, text: str) -> Outcome:
    """A reviewer cannot check a value that has no passage, so it is as wrong as no value."""
    if not suggestion or suggestion["value"] is None or not suggestion["spans"]:
        return Outcome(0, False, None)
    start, end = suggestion["spans"][0]
    return Outcome(suggestion["probability"], suggestion["value"] == truth, count_words(text[start:end]))


def coverage(outcomes: Sequence[Outcome]) -> float:
    """The largest share that a threshold on confidence can take, at the wanted accuracy."""
    taken: list[bool] = []
    most = 0
    for _, tied in groupby(sorted(outcomes, key=lambda each: -each.confidence), lambda each: each.confidence):
        taken += (each.is_right for each in tied)
        if sum(taken) >= WANTED_ACCURACY * len(taken):
            most = len(taken)
    return most / len(outcomes)


def _pathology(reports: Sequence[Row], split: str, answered: int) -> Iterator[Figure]:
    say(f"Pathology reports, with {answered} answered…")
    form = corpus_forms.pathology_form()
    cohort = [row for row in reports if row["split"] not in (split, "test")]
    scored = [row for row in reports if row["split"] == split]
    examples = [_bare(row) | {"answers": row["answers"]} for row in cohort[:answered]]
    sheets = _suggested(form, [*examples, *map(_bare, cohort[answered:])], scored)
    by_field = {
        variable: [
            judged(sheet.get(variable), row["answers"][variable], row["text"])
            for row, sheet in zip(scored, sheets, strict=True)
            if variable in row["answers"]
        ]
        for variable in (field[VARIABLE] for field in form[1:])
    }
    fields = by_field.values()
    accuracies = {variable: fmean(each.is_right for each in own) for variable, own in by_field.items()}
    accuracy = fmean(accuracies.values())
    confidence = fmean(fmean(each.confidence for each in own) for own in fields)
    words = fmean(median([each.words for each in own if each.words is not None] or [0]) for own in fields)
    each_field = ", ".join(f"{variable} {value:.3f}" for variable, value in accuracies.items())
    yield Figure(f"accuracy_{answered}", accuracy, "", each_field)
    yield Figure(f"coverage_{answered}", fmean(map(coverage, fields)), "", f"at {WANTED_ACCURACY:.0%} right")
    yield Figure(f"overconfidence_{answered}", confidence - accuracy, "", "mean confidence less accuracy")
    yield Figure(f"passage_words_{answered}", words, "", "the median in the first passage")


def _questions(folder: Path) -> Iterator[Figure]:
    means: list[float] = []
    for corpus, questions in QUESTIONS.items():
        say(f"Plain questions of {corpus}…")
        rows = read_corpus(folder, corpus)
        sheets = _suggested(corpus_forms.yes_no_form(corpus, questions), list(map(_bare, rows)), rows)
        precisions = {
            variable: average_precision_score(
                [label in row["labels"] for row in rows], [sheet[variable]["score"] for sheet in sheets]
            )
            for label, (variable, _) in questions.items()
        }
        means += precisions.values()
        each_question = ", ".join(f"{variable} {value:.3f}" for variable, value in precisions.items())
        yield Figure(f"average_precision_{corpus}", fmean(precisions.values()), "", each_question)
    yield Figure("average_precision", fmean(means), "", f"the mean of {len(means)} questions, none answered")


def _suggested(form: Sequence[Field], cohort: Sequence[Row], scored: Sequence[Row]) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        dictionary = corpus_forms.write_table(Path(folder, "dictionary.csv"), form)
        train = ["form", "train", str(dictionary)]
        printed = predictions(train, ["form", "predict"], cohort, list(map(_bare, scored)))
    return [row["answers"] for row in printed]


def _bare(row: Row) -> Row:
    return {"id": row["id"], "text": row["text"]}


if __name__ == "__main__":
    main()
