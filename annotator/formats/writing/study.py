"""A study as plain data: what writers get."""

import datetime
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.formats.writing.streams import Json
from modeling.forms.answer_types import AnswerType, Value


class Version(NamedTuple):
    """What reviewers read of a question, from one day on."""

    number: int
    since: datetime.date
    wording: str
    guideline: str
    choices: Mapping[str, str]  # The labels of those on offer, by code.


class Try(NamedTuple):
    """A delegation that an audit has certified, so that some answers are left to its source."""

    number: int
    source: str  # "rule", "model" or "outside"
    source_name: str
    error: float  # A percentage.


@dataclass(frozen=True)
class Variable:
    name: str
    number: int  # Its place among the project's questions, oldest first and from 1.
    wording: str
    kind: AnswerType
    section: str = ""
    required: bool = True
    condition: str = ""
    exclusions: Mapping[str, str] = field(default_factory=dict)
    retired: bool = False
    has_event_dates: bool = False
    code_system: str = ""
    own_codes: Mapping[str, str] = field(default_factory=dict)
    dictionary_row: Mapping[str, str] = field(default_factory=dict)
    versions: Sequence[Version] = ()
    tries: Mapping[int, Try] = field(default_factory=dict)  # By their ids.
    follows_automatic: bool = False  # Whether an automatic answer can keep it from being asked.


@dataclass(frozen=True)
class Form:
    name: str
    title: str
    variables: Sequence[Variable]
    condition: str = ""
    id_variable: str = ""
    is_single: bool = False
    """Whether it is one yes/no or coding question made here, for which formats keep the layout of 0.1."""


class FormStatus(NamedTuple):
    """How far a record has come on a form."""

    status: str
    exclusion: str
    new_notes: bool
    note_withdrawn: bool
    excluded_by: Sequence[str] = ()  # The variable whose automatic answer excluded it.


class Result(NamedTuple):
    """A final or automatic value, or in `missing` the reason or the status that stands in its place."""

    value: Value | None
    missing: str
    source: str = ""
    versions: Sequence[int] = ()  # Those under which the deciding answers were given.
    event_date: datetime.date | None = None
    try_number: int | None = None  # Only an automatic answer has one.
    decided_by: Sequence[str] = ()  # The variables whose automatic answers kept it from being asked.


class Record(NamedTuple):
    id: str
    patient: str
    index_date: datetime.date | None
    covariates: Mapping[str, str]  # By name in lower case.
    forms: Mapping[str, FormStatus]
    results: Mapping[str, Result]


class Answer(NamedTuple):
    """One person's answer, whether or not it still counts."""

    record_id: str
    variable: str
    author: str
    origin: str
    value: Value | None
    missing: str
    current: bool
    counts: bool
    guideline_version: int
    at: str
    event_date: datetime.date | None
    comment: str


class Quote(NamedTuple):
    """An underlining, with its author's latest answer and the final one."""

    record_id: str
    variable: str
    author: str
    origin: str
    value: Value | None
    missing: str
    final_value: Value | None
    note_id: str
    note_date: str
    note_type: str
    start: int
    end: int
    code: str
    quote: str


@dataclass(frozen=True)
class Study:
    """Each function reads from the start, a record at a time. Without `text`, it leaves patient text out."""

    forms: Sequence[Form]
    documents: Callable[[Sequence[Form]], Iterable[Json]]
    records: Callable[[Sequence[Form]], Iterable[Record]]
    answers: Callable[[], Iterable[Answer]]
    quotes: Callable[[], Iterable[Quote]]
    covariates: Sequence[str] = ()
    variable_names: frozenset[str] = frozenset()  # Also of the forms that this export leaves out.
    has_patients: bool = False  # Whether a patient's id differs from a record's.
    has_index_dates: bool = False
    text: bool = True


def variables_of(forms: Iterable[Form]) -> list[Variable]:
    return [variable for form in forms for variable in form.variables]


def outline(forms: Sequence[Form]) -> Json:
    """The questions that go with the documents of these forms, in the same order."""
    are_single = all(form.is_single for form in forms)
    questions: list[Json] = [
        {
            "text": variable.wording,
            "number": variable.number,
            "code_system": variable.code_system,
            "is_yes_no": variable.kind.has_label and not variable.kind.is_list,
            "has_automatic": bool(variable.tries),
        }
        | ({} if are_single else {"variable": variable.name})
        for variable in variables_of(forms)
    ]
    return {"questions": sorted(questions, key=lambda question: question["number"])}
