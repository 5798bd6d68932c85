"""One sheet of an Excel workbook, as rows."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.cells import as_text, storable
from annotator.formats.columns import choose_columns, find_column
from annotator.formats.reading.files import File, Unreadable, open_zip
from annotator.formats.reading.headers import ROWS_SEARCHED, Line, check_width, find_header, rows_under
from annotator.formats.reading.items import Problem
from annotator.formats.reading.options import SHEET, Options
from annotator.formats.reading.rows import Format, Rows
from annotator.formats.reading.suggestion_columns import is_suggestions_header

_SHEET_ROWS = 1 << 20
_ZEROS = re.compile(r"(0{1,30})(?:\.(0{1,15}))?")
_ESCAPED = re.compile(r"_x(00[01][0-9A-Fa-f]|005F)_")

# They are about styles and extensions that would be lost in saving, which is never done.
warnings.filterwarnings("ignore", module="openpyxl")


def workbook(file: File, options: Options) -> Format:
    with open_zip(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Unreadable("This is an office document but no xlsx workbook. Save it as xlsx, CSV or text.")
        if sum(entry.file_size for entry in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise Refusal(
                f"The workbook unpacks to over {limits.WORKBOOK_BYTES // 10**6} MB. Save it as CSV."
            )
    with _opened(file) as book:
        starts = {sheet.title: list(islice(_lines(sheet), ROWS_SEARCHED)) for sheet in book.worksheets}
    headers = {title: find_header([_padded(lines)], options) for title, lines in starts.items() if lines}
    if not headers:
        raise Unreadable("The file is empty.")
    choice = replace(SHEET, options={storable(title): storable(title) for title in headers})
    title = find_column(options.sheet, list(headers)) if options.sheet else None
    if options.sheet and title is None:
        raise choice.needed(
            f"The workbook has no such sheet. Those with rows are: {', '.join(choice.options)}."
        )
    with_text = (t for t, header in headers.items() if _has_text(header, options))
    with_suggestions = (t for t, header in headers.items() if is_suggestions_header(header.cells))
    title = title or next(chain(with_text, with_suggestions, headers))
    remark = ""
    if len(headers) > 1 and not options.sheet:
        remark = storable(f'Only the sheet "{title}" is read. Import the file again to choose another.')
    read = partial(_read, title, headers[title], remark)
    return Format("Excel workbook", read, choices=(choice,) if len(headers) > 1 else ())


def _has_text(header: Line, options: Options) -> bool:
    named = options.columns.get("text")
    return bool(find_column(named, header.cells) if named else choose_columns(header.cells, {})["text"])


def _read(title: str, header: Line, remark: str, file: File, options: Options) -> Rows:
    width = len(header.cells)

    def records(sheet: Any) -> Iterator[tuple[int, list[str]]]:
        with _damage():
            expected = sheet.max_row or _SHEET_ROWS
        for line in _lines(sheet):
            if line.number % 100 == 0:
                file.reach(min(1, line.number / expected))
            if line.number > header.number:
                yield line.number, line.cells + [""] * (width - len(line.cells))

    with _opened(file) as book:
        yield from chain(
            [Problem(0, remark, False)] if remark else [], rows_under(header.cells, records(book[title]))
        )


@contextmanager
def _opened(file: File) -> Iterator[Any]:
    import openpyxl

    with file.seekable() as stream:
        with _damage():
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        try:
            yield book
        finally:
            book.close()


def _lines(sheet: Any) -> Iterator[Line]:
    """Yield the rows that hold anything."""
    with _damage():
        # Some programs state a smaller range than they write.
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > _SHEET_ROWS:
                raise ValueError
            cells = [_text(cell) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            check_width(len(cells))
            if any(map(str.strip, cells)):
                yield Line(number, cells)


def _padded(lines: list[Line]) -> list[Line]:
    width = max(len(line.cells) for line in lines)
    return [Line(line.number, line.cells + [""] * (width - len(line.cells))) for line in lines]


def _text(cell: Any) -> str:
    """The cell as Excel shows it, where that matters: the id 007 and the code 593.70 may be numbers."""
    value = cell.value
    if isinstance(value, str):
        return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), value) if "_x" in value else value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) not in (int, float):
        return as_text(value)
    if abs(value) >= 1e15:
        return f"{value:E}"  # Excel keeps 15 digits, so a longer id has been rounded.
    if shown := _ZEROS.fullmatch(cell.number_format):
        padded = f"{value:0{len(shown[0])}.{len(shown[2] or '')}f}"
        if float(padded) == value:
            return padded
    return f"{value:.15g}"


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise.
        raise Refusal("The workbook is damaged. Open it in Excel and save it again.") from None
