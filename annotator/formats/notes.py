"""Notes from a user's file: text, then rows of cells, then a NoteRow for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from annotator.formats import cells, limits
from annotator.formats.challenge_xml import is_xml, read_challenge_xml
from annotator.formats.columns import FIELDS, USUAL_NAMES, choose_columns, fold, list_columns
from annotator.formats.decoding import Progress, read_text
from annotator.formats.delimited import read_delimited
from annotator.formats.interpreting import Interpreter, NoteRow, Options
from annotator.formats.json_rows import is_json, read_json
from annotator.formats.rows import Problem, Row, Rows
from modeling.errors import Refusal

__all__ = ["FIELDS", "NoteRow", "Options", "Preview", "Problem", "preview", "read_notes"]

_START_ROWS = 1_000
_START_CHARACTERS = 5_000_000
_PREVIEW_ROWS = 5
_PREVIEW_CHARACTERS = 200


@dataclass(frozen=True)
class Preview:
    header: list[str]
    columns: dict[str, str | None]
    rows: list[list[str]]
    problem: str | None  # what must be settled before the file can be imported


def _ignore_progress(done: int, total: int) -> None:
    pass


def preview(path: Path, options: Options) -> Preview:
    """Show how the start of the file would be read."""
    start = _start(_rows(path, options))
    header = _header(start)
    columns = choose_columns(header, options.columns)
    rows = [row for row in start if isinstance(row, Row)]
    problem = None
    try:
        _require_text(header, columns)
        interpreter = Interpreter(columns, options, lambda: iter(rows))
        for row in rows:
            interpreter.read(row)
    except Refusal as refusal:
        problem = str(refusal)
    return Preview(
        header=[cells.storable(name) for name in header],
        columns={field: column and cells.storable(column) for field, column in columns.items()},
        rows=[_shortened(row, header) for row in rows[:_PREVIEW_ROWS]],
        problem=problem,
    )


def read_notes(
    path: Path, options: Options, progress: Progress = _ignore_progress
) -> Iterator[NoteRow | Problem]:
    """Yield the file's notes and problems in order. A Refusal can come after some notes."""
    rows = _rows(path, options, progress)
    start = _start(rows)
    header = _header(start)
    columns = choose_columns(header, options.columns)
    _require_text(header, columns)
    interpreter = Interpreter(columns, options, lambda: _rows(path, options))
    for row in chain(start, rows):
        if isinstance(row, Row):
            yield from interpreter.read(row)
        else:
            yield row


def _rows(path: Path, options: Options, progress: Progress = _ignore_progress) -> Rows:
    """Tell the format by the file's content, and read it as rows."""
    blocks = read_text(path, progress)
    start = next(blocks)
    if is_xml(start):
        return read_challenge_xml(chain([start], blocks))
    if is_json(start):
        return read_json(start, chain([start], blocks))
    known = {fold(name) for name in chain(*USUAL_NAMES.values(), options.columns.values()) if name}
    return read_delimited(start, chain([start], blocks), lambda name: fold(name) in known)


def _start(rows: Rows) -> list[Row | Problem]:
    start, characters = [], 0
    for row in rows:
        start.append(row)
        if isinstance(row, Row):
            characters += sum(len(cells.as_text(cell)) for cell in row.cells)
        if len(start) == _START_ROWS or characters > _START_CHARACTERS:
            break
    return start


def _header(start: list[Row | Problem]) -> list[str]:
    shapes = dict.fromkeys(row.names for row in start if isinstance(row, Row))
    if not shapes:
        cause = (
            f" Line {start[0].line}: {start[0].message}" if start and isinstance(start[0], Problem) else ""
        )
        raise Refusal(f"The file has no rows that can be read.{cause}")
    header = list(dict.fromkeys(chain(*shapes)))
    if len(header) > limits.COLUMNS:
        raise Refusal(f"The file has {len(header):,} columns, over the limit of {limits.COLUMNS:,}.")
    return header


def _require_text(header: list[str], columns: dict[str, str | None]) -> None:
    if columns["text"] is None:
        raise Refusal(
            "No column of note text was found: choose it (on the command line, --text-column NAME). "
            + list_columns(header)
        )


def _shortened(row: Row, header: list[str]) -> list[str]:
    by_name = dict(zip(row.names, row.cells, strict=True))
    texts = (cells.storable(cells.as_text(by_name.get(name))) for name in header)
    return [
        text if len(text) <= _PREVIEW_CHARACTERS else text[: _PREVIEW_CHARACTERS - 1] + "…" for text in texts
    ]
