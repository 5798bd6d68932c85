"""CSV and its relatives, as rows."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.reading.decoding import read_text, row_too_long, split_lines
from annotator.formats.reading.files import File
from annotator.formats.reading.headers import ROWS_SEARCHED, Line, count_known, find_header, rows_under
from annotator.formats.reading.options import QUOTES, Options
from annotator.formats.reading.rows import Rows

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|:^~])"?[,;\t]*[\r\n]', re.IGNORECASE)
_TITLE_LINES = 5
_ID_OR_DATE = re.compile(r"\s*(?=\S*\d)\S{1,200}(?: [\d:.]+(?: [AP]M)?)?\s*")

# The setting belongs to the process, so it is only ever raised.
csv.field_size_limit(max(csv.field_size_limit(), limits.NOTE_CHARACTERS))


def read_delimited(file: File, options: Options) -> Rows:
    blocks = read_text(file)
    start = next(blocks)
    header = find_header(_readings(start), options)
    lines = split_lines(chain([start], blocks))
    records = _records(islice(lines, header.number - 1, None), header, options.quotes)
    return rows_under(next(records)[1], records)


def header_of(start: str, options: Options) -> list[str]:
    return find_header(_readings(start), options).cells


def is_table(start: str, options: Options) -> bool:
    """Whether this is a table rather than a note, which may hold a few lines with separators."""
    for lines in _readings(start):
        for place, header in enumerate(lines[:_TITLE_LINES]):
            width, below = len(header.cells), lines[place + 1 :]
            alike = sum(len(line.cells) == width for line in below)
            if width > 1 and alike > 0.8 * len(below):
                names = all(re.fullmatch(r"\s*[^\W\d]\w{0,63}", cell) for cell in header.cells)
                if count_known(header.cells, options) >= (1 if names else 2) or (names and alike > 2):
                    return True
    return False


def _records(lines: Iterator[str], header: Line, quotes: str | None) -> Iterator[tuple[int, list[str]]]:
    """Yield each record's first line and cells. Parsing is strict, or a stray quote would swallow rows."""
    first_line, size, taken = header.number, 0, list[str]()

    def measured() -> Iterator[str]:
        nonlocal size
        for line in lines:
            size += len(line)
            if size > limits.ROW_CHARACTERS:
                raise row_too_long(first_line)
            taken.append(line)
            yield line

    # Where a space follows every separator, it is no part of a cell.
    padded = len(header.cells) > 1 and all(cell.startswith(" ") for cell in header.cells[1:])
    reader = csv.reader(
        measured(),
        delimiter=header.separator,
        skipinitialspace=padded,
        quoting=csv.QUOTE_NONE if quotes == "text" else csv.QUOTE_MINIMAL,
        strict=True,
    )
    while True:
        first_line, size = header.number + reader.line_num, 0
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # Warehouses write tabs and bars with no quoting, and a note may begin with a quotation.
            cells = taken[-1].rstrip("\r\n").split(header.separator)
            unquoted = header.separator in "\t|" and len(taken) == 1 and len(cells) == len(header.cells)
            if not (unquoted and "expected after" in str(error)):
                raise _unreadable(first_line, error) from None
        if len(taken) > 1 and not quotes and _are_rows(taken, cells, header):
            raise QUOTES.needed(
                f"Line {first_line}: a quote opens a cell that ends on line {first_line + len(taken) - 1}, "
                "but those lines look like rows of their own."
            )
        yield first_line, cells


def _are_rows(lines: list[str], cells: list[str], header: Line) -> bool:
    """Whether the lines of one record would each be a row, if two stray quotes had not joined them."""
    width, separator = len(header.cells), header.separator
    joined = next((at for at, cell in enumerate(cells) if "\n" in cell or "\r" in cell), 0)
    rows = (line.rstrip("\r\n").split(separator) for line in lines if line.strip())
    key = next((at for at, cell in enumerate(cells) if at != joined and _ID_OR_DATE.fullmatch(cell)), None)
    if key is None:
        # Prose has commas by chance, but seldom the same number of tabs on every line.
        return width > 1 and separator in "\t|" and all(len(row) == width for row in rows)
    # The text may hold separators, so a column after it is counted from the end.
    key -= len(cells) if key > joined else 0
    return all(len(row) >= len(cells) and _ID_OR_DATE.fullmatch(row[key]) for row in rows)


def _unreadable(line: int, error: csv.Error) -> Refusal:
    if "field limit" in str(error):
        return Refusal(
            f"Line {line}: a cell is over the limit of {limits.NOTE_CHARACTERS:,} characters, "
            "or a quote is never closed."
        )
    return QUOTES.needed(
        f"Line {line}: a quote is not closed where its cell ends. "
        'Close it, and write a quote inside a quoted cell twice (""). Or the file has no quoted cells.'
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
