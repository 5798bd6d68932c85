"""CSV and its relatives, as rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from annotator.formats import limits
from annotator.formats.decoding import row_too_long, split_lines
from annotator.formats.rows import Problem, Row, Rows
from modeling.errors import Refusal

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|:^~])"?[,;\t]*[\r\n]', re.IGNORECASE)
_ROWS_SEARCHED_FOR_HEADER = 50

# The setting belongs to the process, so it is only ever raised.
csv.field_size_limit(max(csv.field_size_limit(), limits.NOTE_CHARACTERS))


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    cells: list[str]

    @property
    def padded(self) -> bool:
        """Whether a space follows every separator, and so is no part of a cell."""
        return len(self.cells) > 1 and all(cell.startswith(" ") for cell in self.cells[1:])


def read_delimited(start: str, blocks: Iterable[str], is_known: Callable[[str], bool]) -> Rows:
    """Yield the rows under the header, which is sought in `start` with the help of known column names."""
    header = _find_header(start, is_known)
    records = _records(islice(split_lines(blocks), header.line - 1, None), header)
    _, header_cells = next(records)
    names = _unique_names(header_cells)
    width = len(names)
    for line, cells in records:
        # The header comes again where files were joined end to end.
        if not any(map(str.strip, cells)) or cells == header_cells:
            continue
        if len(cells) == width:
            yield Row(line, names, cells)
            continue
        shape = (
            f"The row has {len(cells)} cells and the header {width}. "
            "Check that cells with a separator or a line break are in quotes."
        )
        if any(map(str.strip, cells[width:])):
            yield Problem(line, shape, True)
        else:
            remark = shape if any(map(str.strip, header_cells[len(cells) :])) else ""
            yield Row(line, names, (cells + [""] * width)[:width], remark=remark)


def _records(lines: Iterator[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    """Yield each record's first line and cells. Parsing is strict, or a stray quote would swallow rows."""
    first_line, size, last = header.line, 0, ""

    def measured() -> Iterator[str]:
        nonlocal size, last
        for last in lines:
            size += len(last)
            if size > limits.ROW_CHARACTERS:
                raise row_too_long(first_line)
            yield last

    reader = csv.reader(measured(), delimiter=header.separator, skipinitialspace=header.padded, strict=True)
    while True:
        first_line, size = header.line + reader.line_num, 0
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Warehouses write tabs and bars with no quoting, and a note may begin with a quotation.
            cells = last.rstrip("\r\n").split(header.separator)
            unquoted = header.separator in "\t|" and size == len(last) and len(cells) == len(header.cells)
            if not (unquoted and "expected after" in str(error)):
                raise _unreadable(first_line, error) from None
        yield first_line, cells


def _unreadable(line: int, error: csv.Error) -> Refusal:
    if "field limit" in str(error):
        return Refusal(
            f"Line {line}: a cell is over the limit of {limits.NOTE_CHARACTERS:,} characters, "
            "or a quote is never closed."
        )
    return Refusal(
        f"Line {line}: a quote is not closed where its cell ends. "
        'Close it, and write a quote inside a quoted cell twice ("").'
    )


def _find_header(start: str, is_known: Callable[[str], bool]) -> _Header:
    """Choose the row and separator that give most known names, or else the first full row of a table."""
    declared = _SEPARATOR_LINE.match(start)
    separators = declared[1] if declared else _SEPARATORS
    readings = [
        list(islice(_loose_rows(start, separator, bool(declared)), _ROWS_SEARCHED_FOR_HEADER))
        for separator in separators
    ]
    several_columns = any(_is_wide_table(rows[1:]) for rows in readings)
    ranked = []
    for rows in readings:
        widths = Counter(len(row.cells) for row in rows)
        for place, row in enumerate(rows):
            filled = [cell.strip() for cell in row.cells if cell.strip()]
            known = len(set(filter(is_known, filled)))
            # One known word further down is more likely a value, such as the note type "report".
            if known == 1 and place > 0 and any(cell[0].isdigit() for cell in filled):
                known = 0
            # Alone above a table, "Notes" is its title.
            if len(filled) == 1 and several_columns:
                known = 0
            alike = widths[len(row.cells)] if len(filled) > 1 else 0
            ranked.append(((known, alike, -row.line), row))
    if not ranked:
        raise Refusal("The file is empty.")
    return max(ranked, key=lambda pair: pair[0])[1]


def _is_wide_table(rows: list[_Header]) -> bool:
    return len(rows) > 1 and all(len(row.cells) == len(rows[0].cells) > 2 for row in rows)


def _loose_rows(start: str, separator: str, skip_first: bool) -> Iterator[_Header]:
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator)
    line = 1
    for cells in reader:
        if any(cell.strip(_SEPARATORS + " ") for cell in cells) and not (skip_first and line == 1):
            yield _Header(line, separator, cells)
        line = reader.line_num + 1


def _unique_names(cells: list[str]) -> tuple[str, ...]:
    if len(cells) > limits.COLUMNS:
        raise Refusal(f"The file has {len(cells):,} columns, over the limit of {limits.COLUMNS:,}.")
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip() or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return tuple(names)
