"""How the start of a file would be read, and what the user may have to say about it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from annotator.errors import Refusal
from annotator.formats.cells import as_text, storable
from annotator.formats.reading.dates import has_two_readings
from annotator.formats.reading.dictionary import Dictionary
from annotator.formats.reading.files import naming
from annotator.formats.reading.items import Item, NoteRow, Problem, RecordRow
from annotator.formats.reading.json_rows import JSON_TABLE
from annotator.formats.reading.options import (
    ANSWERS,
    DATE_ORDER,
    IDS,
    NESTED,
    PART_JOINT,
    SIMILAR_IDS,
    SOURCE_NAME,
    SUGGESTIONS,
    TEXTLESS,
    Choice,
    asked_for,
)
from annotator.formats.reading.rows import Row
from annotator.formats.reading.sources import Source
from annotator.formats.reading.suggestion_columns import find_suggestion_columns, record_columns
from annotator.formats.reading.unused import unused_columns

_ROWS = 5
_CHARACTERS = 200
_WARNINGS = 8


@dataclass(frozen=True)
class QuestionPreview:
    variable: str
    section: str
    text: str
    answer: str
    condition: str
    outcome: str


@dataclass(frozen=True)
class FormPreview:
    title: str
    is_new: bool
    questions: list[QuestionPreview]


@dataclass(frozen=True)
class Preview:
    format: str
    header: list[str] = field(default_factory=list)
    columns: dict[str, str | None] = field(default_factory=dict)  # empty unless the file is a table
    rows: list[list[str]] = field(default_factory=list)
    problem: str | None = None  # what must be settled before the file can be imported
    warnings: list[str] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    has_notes: bool = False
    unused: list[str] = field(default_factory=list)  # those warnings that name unused columns
    dictionary: Dictionary | None = None
    # A table for each form of a dictionary. What it would change depends on the project.
    forms: list[FormPreview] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def preview_of(source: Source) -> Preview:
    if source.is_dictionary:
        with naming(source.file):
            return Preview("A REDCap data dictionary", dictionary=source.dictionary())
    if source.has_suggestions is not False:
        return _of_suggestions(source)
    items, problem = list[Item](), None
    try:
        with naming(source.file):
            items.extend(source.first_items())
    except Refusal as refusal:
        problem = str(refusal)
    unused = list(unused_columns(source))
    warnings = [*source.format.warnings, *_warnings(source), *unused]
    # Parts that seem to be missing may come later in the file.
    problems = (i for i in items if isinstance(i, Problem) and not (i.line and source.columns["part"]))
    warnings += map(described, problems)
    shown = Preview(
        f"{source.format.title} with answers" if source.has_answers else source.format.title,
        problem=problem,
        warnings=warnings,
        unused=unused,
        choices=[*source.format.choices, *_choices(source), *asked_for(problem or "")],
        has_notes=source.has_notes and (source.format.tabular or any(isinstance(i, NoteRow) for i in items)),
    )
    return _with_rows(shown, source, source.columns) if source.format.tabular else _with_items(shown, items)


def _of_suggestions(source: Source) -> Preview:
    problems, problem = list[Problem](), None
    try:
        with naming(source.file):
            problems.extend(
                row for row in source.suggestions(start_only=True).rows if isinstance(row, Problem)
            )
    except Refusal as refusal:
        problem = str(refusal)
    found = find_suggestion_columns(source.header)
    firsts = {problem.message: problem for problem in reversed(problems)}
    warnings = [] if found and found.quote else ["No quote column was recognised, so no value has evidence."]
    shown = Preview(
        f"{source.format.title} with suggestions" if source.has_suggestions else source.format.title,
        problem=problem,
        warnings=[*warnings, *map(described, sorted(firsts.values(), key=lambda each: each.line))],
        choices=[SOURCE_NAME, SUGGESTIONS, SIMILAR_IDS, *source.format.choices, *asked_for(problem or "")],
    )
    columns = record_columns(source.header, source.options)
    return _with_rows(shown, source, {field: columns[field] for field in ("patient", "id", "note_id")})


def _with_rows(shown: Preview, source: Source, columns: dict[str, str | None]) -> Preview:
    by_name = (dict(zip(row.names, row.cells, strict=True)) for row in source.rows[:_ROWS])
    return replace(
        shown,
        header=[storable(name) for name in source.header],
        columns={name: column and storable(column) for name, column in columns.items()},
        rows=[_shortened(as_text(cells.get(name)) for name in source.header) for cells in by_name],
    )


def combined(previews: list[Preview], warnings: list[str]) -> Preview:
    """Of several files, show the first that needs an answer, or else the first with notes."""
    shown = min(previews, key=lambda preview: (preview.problem is None, not preview.has_notes))
    alike = (other for other in previews if other.header == shown.header)
    choices = {choice.name: choice for preview in previews for choice in preview.choices}
    choices |= {choice.name: choice for warning in warnings for choice in asked_for(warning)}
    warnings = [*(warning for preview in previews for warning in preview.warnings), *warnings]
    return replace(
        shown,
        format=", ".join(dict.fromkeys(preview.format for preview in previews)),
        rows=[row for other in alike for row in other.rows][:_ROWS],
        warnings=list(dict.fromkeys(warnings))[:_WARNINGS],
        choices=list(choices.values()),
        dictionary=next((preview.dictionary for preview in previews if preview.dictionary), None),
        unused=list(dict.fromkeys(warning for preview in previews for warning in preview.unused)),
    )


def described(problem: Problem) -> str:
    place = ", ".join(filter(None, [problem.file, f"line {problem.line}" if problem.line else ""]))
    if not place:
        return problem.message
    return (
        f"{place if problem.file else place.capitalize()}{' (skipped)' * problem.skipped}: {problem.message}"
    )


def _with_items(shown: Preview, items: list[Item]) -> Preview:
    if shown.has_notes:
        notes = [item for item in items if isinstance(item, NoteRow)][:_ROWS]
        rows = [_shortened([n.document_id, n.note_id, n.date, n.note_type, n.text]) for n in notes]
        return replace(shown, header=["Record", "Note", "Date", "Type", "Text"], rows=rows)
    records = [item for item in items if isinstance(item, RecordRow)][:_ROWS]
    rows = [_shortened([record.document_id, " ".join(record.codes)]) for record in records]
    return replace(shown, header=["Record", "Codes"] if rows else [], rows=rows)


def _warnings(source: Source) -> Iterator[str]:
    columns = source.columns
    grouped = any(row.record_metadata is not None for row in source.rows)
    if source.format.tabular and source.has_notes and not grouped:
        if not columns["patient"] and source.options.unit == "patient":
            record = "rows with one id become" if columns["id"] else "each row becomes"
            yield f"No patient column was recognised, so {record} a record."
        if not columns["date"]:
            yield "No date column was recognised, so the notes will have no dates."
    if len(several := source.code_columns.several) > 1:
        yield storable(f"Codes are read from {len(several)} columns, {several[0]} to {several[-1]}.")


def _choices(source: Source) -> Iterator[Choice]:
    columns = source.columns
    if find_suggestion_columns(source.header):
        yield SUGGESTIONS
    if source.answer_columns.parts:
        yield ANSWERS
    if source.format is JSON_TABLE and any(map(_has_object, source.rows)):
        yield NESTED
    if any(map(has_two_readings, source.values(columns["date"]) + source.values(columns["index_date"]))):
        yield DATE_ORDER
    if not source.has_notes:
        yield from (TEXTLESS, SIMILAR_IDS)
        if (
            source.options.unit == "patient"
            and columns["id"]
            and not (columns["patient"] or columns["note_id"])
        ):
            yield IDS
    elif columns["part"]:
        yield PART_JOINT


def _has_object(row: Row) -> bool:
    return any(
        isinstance(cell, dict) and name != "sections" for name, cell in zip(row.names, row.cells, strict=True)
    )


def _shortened(texts: Iterable[str]) -> list[str]:
    return [storable(text if len(text) <= _CHARACTERS else text[: _CHARACTERS - 1] + "…") for text in texts]
