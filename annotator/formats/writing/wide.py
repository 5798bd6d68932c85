"""The analysis file: a row for each record. The codebook is written from the same columns."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from annotator.formats.writing.streams import Verbatim, csv_line, value_cell
from annotator.formats.writing.study import Form, Record, Study, Variable

_NEGATIVE_NUMBER = re.compile(r"-(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_FLAG = {"1": "Yes", "0": "No"}
_WAITING = {
    "unread": "Nobody has answered",
    "pending": "A further answer is needed",
    "disputed": "Reviewers disagree, and nobody has adjudicated",
    "unsure": "Someone is unsure, and nobody has settled it",
}
_STATUSES = _WAITING | {
    "final": "People have settled every question",
    "not_asked": "The form asks nothing of it",
    "automatic": "Every question is settled, and at least one answer is automatic",
}
_SOURCES = {
    "review": "Reviewers gave it",
    "adjudicate": "An adjudicator gave it",
    "import": "It was imported from an earlier study",
    "rule": "It is automatic: a rule gave it",
    "model": "It is automatic: a model gave it",
    "outside": "It is automatic: a file of outside suggestions gave it",
}
MISSING = {
    "not_documented": "The notes do not say",
    "blank": "An optional question was left empty",
    "not_asked": "Its condition does not hold, or it was retired first",
    "excluded": "An earlier answer excluded the record",
    "not_on_form": "The form is not for this record",
} | _WAITING


@dataclass(frozen=True)
class Column:
    name: str
    holds: str
    wording: str
    cell: Callable[[Record], Any]
    choices: Mapping[str, str] = field(default_factory=dict)
    form: Form | None = None
    variable: Variable | None = None


def write_wide(study: Study) -> Iterator[bytes]:
    """The file has no byte-order mark, which some programs take for part of the first column's name."""
    columns = columns_of(study)
    yield csv_line(column.name for column in columns)
    for record in study.records(study.forms):
        yield csv_line([column.cell(record) for column in columns])


def columns_of(study: Study) -> list[Column]:
    own = [column for form in study.forms for column in _form_columns(form, study.text)]
    own += [column for form in study.forms for column in _automatic_columns(form)]
    taken = {"record_id", *study.variable_names, *(column.name for column in own)}
    columns = [Column("record_id", "id", "The record's id, as imported", lambda record: record.id)]
    for name, wording, cell in _covariates(study):
        while name.lower() in taken:
            name += "__covariate"
        taken.add(name.lower())
        columns.append(Column(name, "covariate", wording, cell))
    return columns + own


def _covariates(study: Study) -> Iterator[tuple[str, str, Callable[[Record], Any]]]:
    if study.has_patients:
        yield "patient_id", "The patient's id, as imported", lambda record: record.patient
    if study.has_index_dates:
        yield "index_date", "The index date, as imported", lambda record: record.index_date
    for name in study.covariates:
        yield name, f"The imported column “{name}”", _covariate(name.lower())


def _covariate(name: str) -> Callable[[Record], Any]:
    def cell(record: Record) -> Any:
        text = record.covariates.get(name, "")
        # Statistics packages write such numbers as -.5 and -1.2E-05.
        return Verbatim(text) if _NEGATIVE_NUMBER.fullmatch(text) else text

    return cell


def _form_columns(form: Form, text: bool) -> Iterator[Column]:
    def column(part: str, wording: str, choices: Mapping[str, str]) -> Column:
        def cell(record: Record) -> Any:
            return value_cell(getattr(record.forms[form.name], part))

        return Column(f"{form.name}__{part}", part, wording, cell, choices, form)

    yield column("status", f"How far the record has come on “{form.title}”", _STATUSES)
    yield column("exclusion", "Why an answer excluded the record", {})
    yield column("new_notes", "Whether it has gained notes that a deciding answer did not see", _FLAG)
    yield column("note_withdrawn", "Whether a note was withdrawn after someone had opened it", _FLAG)
    for variable in form.variables:
        yield from _variable_columns(form, variable, text)


def _variable_columns(form: Form, variable: Variable, text: bool) -> Iterator[Column]:
    name, kind = variable.name, variable.kind

    def beside(part: str, wording: str, choices: Mapping[str, str]) -> Column:
        def cell(record: Record) -> Any:
            return getattr(record.results[name], part)

        return Column(f"{name}__{part}", part, wording, cell, choices, form, variable)

    def value(record: Record) -> Any:
        return value_cell(record.results[name].value)

    if text or not kind.may_identify:
        labels = {each.code: each.label + " (retired)" * each.retired for each in kind.categories}
        # Sorted, since PostgreSQL keeps the keys of a JSON object in an order of its own.
        labels = labels or dict(sorted(variable.own_codes.items()))
        yield Column(name, "value", variable.wording, value, labels, form, variable)
    if kind.is_list:
        for box, choice in zip(kind.columns(name), kind.categories, strict=False):
            wording = f"{variable.wording}: {choice.label}" + " (retired)" * choice.retired
            yield Column(box, "box", wording, ticked(variable, choice.code), _FLAG, form, variable)
    yield beside("missing", f"Why {name} has no value", MISSING)
    yield beside("source", f"Whose answer {name} is", _SOURCES)
    if variable.has_event_dates:
        yield beside("event_date", f"The earliest event date that the deciding answers to {name} gave", {})


def _automatic_columns(form: Form) -> Iterator[Column]:
    """These columns come last, so that no other column moves when an audit certifies a set."""
    if any(variable.tries and variable.exclusions for variable in form.variables):
        yield Column(
            f"{form.name}__excluded_by",
            "excluded_by",
            "The variable whose automatic answer excluded the record",
            lambda record: ";".join(record.forms[form.name].excluded_by),
            form=form,
        )
    for variable in form.variables:
        yield from _automatic_variable_columns(form, variable)


def _automatic_variable_columns(form: Form, variable: Variable) -> Iterator[Column]:
    name = variable.name
    if variable.tries:
        yield Column(
            f"{name}__try",
            "try",
            f"The audited try that {name} was left to, if it is automatic",
            lambda record: record.results[name].try_number,
            {
                str(each.number): f"Left to {each.source_name}, at an error of at most {each.error:g}%"
                for each in variable.tries.values()
            },
            form,
            variable,
        )
    if variable.follows_automatic:
        yield Column(
            f"{name}__decided_by",
            "decided_by",
            f"The variables whose automatic answers kept {name} from being asked",
            lambda record: ";".join(record.results[name].decided_by),
            form=form,
            variable=variable,
        )


def ticked(variable: Variable, code: str) -> Callable[[Record], int | None]:
    """A choice that was not on offer to whoever answered is unknown, not absent."""
    offered = {version.number for version in variable.versions if code in version.choices}

    def cell(record: Record) -> int | None:
        result = record.results[variable.name]
        if result.value is None:
            return None
        return 1 if code in result.value else None if offered.isdisjoint(result.versions) else 0

    return cell
