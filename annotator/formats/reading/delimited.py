"""CSV and its relatives, as rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from annotator.formats import limits
from annotator.formats.reading.decoding import read_text, row_too_long, split_lines
from annotator.formats.reading.files import File
from annotator.formats.reading.headers import ROWS_SEARCHED, Line, count_known, find_header, rows_under
from annotator.formats.reading.options import Options
from annotator.formats.reading.rows import Rows
from modeling.errors import Refusal

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|:^~])"?[,;\t]*[\r\n]', re.IGNORECASE)
_TITLE_LINES = 5

# The setting belongs to the process, so it is only ever raised.
csv.field_size_limit(max(csv.field_size_limit(), limits.NOTE_CHARACTERS))


def read_delimited(file: File, options: Options) -> Rows:
    blocks = read_text(file)
    start = next(blocks)
    header = find_header(_readings(start), options)
    lines = split_lines(chain([start], blocks))
    records = _records(islice(lines, header.number - 1, None), header)
    return rows_under(next(records)[1], records)


def header_of(start: str, options: Options) -> list[str]:
    return find_header(_readings(start), options).cells


def is_table(start: str, options: Options) -> bool:
    """As against a note, which may hold a few lines with separators."""
    for lines in _readings(start):
        for place, header in enumerate(lines[:_TITLE_LINES]):
            width, below = len(header.cells), lines[place + 1 :]
            alike = sum(len(line.cells) == width for line in below)
            if width > 1 and alike > 0.8 * len(below):
                names = all(re.fullmatch(r"\s*[^\W\d]\w{0,63}", cell) for cell in header.cells)
                if count_known(header.cells, options) >= (1 if names else 2) or (names and alike > 2):
                    return True
    return False


def _records(lines: Iterator[str], header: Line) -> Iterator[tuple[int, list[str]]]:
    """Yield each record's first line and cells. Parsing is strict, or a stray quote would swallow rows."""
    first_line, size, last = header.number, 0, ""

    def measured() -> Iterator[str]:
        nonlocal size, last
        for last in lines:
            size += len(last)
            if size > limits.ROW_CHARACTERS:
                raise row_too_long(first_line)
            yield last

    # Where a space follows every separator, it is no part of a cell.
    padded = len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:])
    reader = csv.reader(measured(), delimiter=header.separator, skipinitialspace=padded, strict=True)
    while True:
        first_line, size = header.number + reader.line_num, 0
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


def _readings(start: str) -> list[list[Line]]:
    declared = _SEPARATOR_LINE.match(start)
    return [
        list(islice(_loose_rows(start, separator, bool(declared)), ROWS_SEARCHED))
        for separator in (declared[1] if declared else _SEPARATORS)
    ]


def _loose_rows(start: str, separator: str, skip_first: bool) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator)
    line = 1
    for cells in reader:
        if any(cell.strip(_SEPARATORS + " ") for cell in cells) and not (skip_first and line == 1):
            yield Line(line, cells, separator)
        line = reader.line_num + 1
