"""The files that `chartlight form` reads: a data dictionary, and records as JSON Lines."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from annotator.errors import Refusal
from annotator.formats.examples import Row, read_lines, request_in, text_in
from annotator.formats.notes import Dictionary, Options, read_notes
from annotator.formats.reading.dictionary_fields import Field
from annotator.formats.reading.items import Problem
from modeling.forms import conditions
from modeling.forms.answer_types import AnswerType, Value
from modeling.suggesting import Note, QuestionSpec, Record


def read_form(path: Path) -> Dictionary:
    try:
        first = next((item for item in read_notes(path, Options()) if not isinstance(item, Problem)), None)
    except Refusal as refusal:
        raise Refusal(f"{path} cannot be read as a REDCap data dictionary. {refusal}") from None
    if not isinstance(first, Dictionary):
        raise Refusal(f"{path} is not a REDCap data dictionary. Name the dictionary first, then the records.")
    return first


def questions_of(dictionary: Dictionary) -> list[QuestionSpec]:
    fields = [field for form in dictionary.forms.values() for field in form]
    nearest_first = [field.variable for field in reversed(fields)]
    return [_asked(field, nearest_first) for field in fields]


def read_answered(path: Path, dictionary: Dictionary) -> Iterator[Record]:
    return read_lines(path, partial(_answered, dictionary, {q.variable: q for q in questions_of(dictionary)}))


def read_unanswered(path: Path) -> Iterator[tuple[str | int, Record]]:
    """Each record that wants suggestions, after its id."""
    return read_lines(path, lambda row: (request_in(row | {"words": None}).id, Record([Note(text_in(row))])))


def _asked(field: Field, variables: Sequence[str]) -> QuestionSpec:
    named = conditions.names(conditions.parse(field.condition))
    depends_on = [variable for variable in variables if variable in named] if named else []
    return QuestionSpec(field.variable, field.text, field.answer_type, field.guideline, depends_on=depends_on)


def _answered(dictionary: Dictionary, questions: dict[str, QuestionSpec], row: Row) -> Record:
    given = row.get("answers") or {}
    if not isinstance(given, dict):
        raise Refusal('"answers" must give each value by its variable, such as {"smoker": true}.')
    if "answers" not in row and (beside := sorted(row.keys() & questions.keys() - {"id", "text", "patient"})):
        raise Refusal(f'"{beside[0]}" is a variable of the form. Put it within "answers".')
    answers = {}
    for name, value in given.items():
        if (variable := name.strip().lower()) not in dictionary.lines:
            raise Refusal(f"the dictionary has no variable “{name[:100]}”.")
        # An empty cell of a table is no answer.
        if variable in questions and not (isinstance(value, str) and not value.strip()):
            try:
                answers[variable] = _value(questions[variable].answer_type, value)
            except Refusal as refusal:
                raise Refusal(f"{variable}: {refusal}") from None
    patient = row.get("patient")
    return Record([Note(text_in(row))], answers, patient="" if patient is None else str(patient))


def _value(answer_type: AnswerType, value: object) -> Value | None:
    """Tables exported as JSON write the code "1" as 1, and true as 1 or "Yes"."""
    if value is None:
        return None
    if isinstance(value, list):
        return (
            answer_type.parse(";".join(map(str, value))) if answer_type.is_list else answer_type.check(value)
        )
    try:
        return answer_type.check(value)
    except Refusal:
        return answer_type.parse(str(value))
