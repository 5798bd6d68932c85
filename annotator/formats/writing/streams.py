"""Bytes of CSV, JSON and zip files, a piece at a time."""

import csv
import io
import json
import re
import time
import zipfile
from collections import UserString
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from annotator.errors import Refusal
from annotator.formats import limits

Json = dict[str, Any]
Cells = list[Any]
Writer = Callable[[Iterable[Json], Json], Iterator[bytes]]
Member = tuple[str, bytes | Iterable[bytes]]

# Without it, Excel reads a CSV file as Windows-1252.
BYTE_ORDER_MARK = "\ufeff".encode()
# Legal inside a JSON string, but many readers split lines at them.
_LINE_ENDS = "\x85\u2028\u2029"
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


class Verbatim(UserString):
    """A cell that starts with a sign, and is known to be no formula."""


def json_bytes(value: Json) -> bytes:
    text = json.dumps(value, ensure_ascii=False)
    for end in _LINE_ENDS:
        text = text.replace(end, f"\\u{ord(end):04x}")
    return text.encode()


def csv_line(cells: Iterable[Any]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(map(escape_formula, cells))
    return buffer.getvalue().encode()


def csv_table(header: Iterable[str], rows: Iterable[Iterable[Any]]) -> Iterator[bytes]:
    yield BYTE_ORDER_MARK + csv_line(header)
    for row in rows:
        yield csv_line(map(in_words, row))


def in_words(cell: Any) -> Any:
    return ("yes" if cell else "no") if isinstance(cell, bool) else cell


def value_cell(value: Any) -> Any:
    """An answer's value in one cell: yes and no as 1 and 0, and a list joined by semicolons."""
    if isinstance(value, list):
        return ";".join(value)
    return int(value) if isinstance(value, bool) else value


def escape_formula(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        # A spreadsheet would run it as a formula. OMOP's hashed ids are often negative.
        return value if _NEGATIVE_NUMBER.fullmatch(value) else "'" + value
    return value


def cut(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1] + "…"


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(lambda: file.read(1 << 18), b"")


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    sink = _Sink()
    with zipfile.ZipFile(sink, "w") as archive:
        for count, (name, content) in enumerate(members, 1):
            # A zip's directory stays in memory until the end.
            if count > limits.MEMBERS:
                raise Refusal(f"The export would hold over {limits.MEMBERS:,} files. Choose another format.")
            entry = zipfile.ZipInfo(name, time.localtime()[:6])
            entry.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(entry, "w", force_zip64=not isinstance(content, bytes)) as member:
                for piece in [content] if isinstance(content, bytes) else content:
                    member.write(piece)
                    yield from sink.drain()
    yield from sink.drain()


class _Sink(io.RawIOBase):
    """Cannot seek, so zipfile writes each size after its content."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def drain(self) -> Iterator[bytes]:
        if self._written:
            yield bytes(self._written)
            self._written.clear()
