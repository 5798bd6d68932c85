"""SAS, Stata and SPSS tables, as rows."""

import pickle
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.cells import BadRow
from annotator.formats.columns import choose_columns, find_column
from annotator.formats.extraction import child
from annotator.formats.extraction.statistical_tables import Batch, Variable
from annotator.formats.reading.decoding import decoded
from annotator.formats.reading.files import File, Unreadable
from annotator.formats.reading.headers import rows_under, unique_names
from annotator.formats.reading.options import VALUE_LABELS, Options
from annotator.formats.reading.rows import Format, Rows
from annotator.formats.reading.statistical_cells import cell_reader, labels_for_weak_label
from annotator.formats.temporary import temporary_folder

# Enough for a preview.
FIRST_CHUNK_ROWS = 2_000
_CARD_BYTES = 80
_MEMBER = re.compile(rb"HEADER RECORD\*{7}MEMB(?:ER|V8)  HEADER RECORD!{7}")


class _Kind(NamedTuple):
    package: str
    reader: str
    states_encoding: bool


_TRANSPORT = _Kind("SAS", "read_xport", False)
_SIGNATURES = {
    rb"\0{12}\xc2\xea\x81\x60": _Kind("SAS", "read_sas7bdat", True),
    rb"HEADER RECORD\*{7}LIB": _TRANSPORT,
    rb"<stata_dta><header><release>117": _Kind("Stata", "read_dta", False),
    rb"<stata_dta>": _Kind("Stata", "read_dta", True),
    rb"[\x68-\x73][\x01\x02]\x01": _Kind("Stata", "read_dta", False),
    rb"\$FL[23]@\(#\)": _Kind("SPSS", "read_sav", True),
}


def statistical_table(start: bytes) -> Format | None:
    if start.startswith(b"**COMPRESSED**"):
        raise Unreadable("This is a file of SAS's PROC CPORT, which only SAS reads. Send the .sas7bdat file.")
    kind = next((kind for signature, kind in _SIGNATURES.items() if re.match(signature, start)), None)
    if kind is None:
        return None
    return Format(
        kind.package, partial(_read, kind), choices=() if kind.package == "SAS" else (VALUE_LABELS,)
    )


def _read(kind: _Kind, file: File, options: Options) -> Rows:
    records = _records(kind, file, options)
    if header := next(records, None):
        yield from rows_under(header[1], records)


def _records(kind: _Kind, file: File, options: Options) -> Iterator[tuple[int, list[str]]]:
    """Yield the names, and then each row under its number in the table."""
    if kind is _TRANSPORT:
        _check_transport(file)
    # Latin-1 keeps the bytes of text whose encoding the file does not state.
    encoding, line = None if kind.states_encoding else "ISO-8859-1", 0
    readers: list[Callable[[Any], str]] = []
    try:
        with _on_disk(file) as path:
            for variables, rows, total, _ in _batches(kind, path, encoding):
                if not readers:
                    readers = _readers(kind.package, variables, options)
                    yield 0, [variable.name for variable in variables]
                for line, values in enumerate(rows, line + 1):  # noqa: B020
                    cells = [read(value) for read, value in zip(readers, values, strict=True)]
                    yield line, [_recoded(cell) for cell in cells] if encoding else cells
                file.reach(min(1, line / total) if total else 0)
    except BadRow as error:
        raise (Refusal(f"Line {line} or later: {error}") if line else Unreadable(str(error))) from None


def _batches(kind: _Kind, path: Path, encoding: str | None) -> Iterator[Batch]:
    """Each chunk waits on disk, so that no child is kept from other work while the rows are stored."""
    offset, count = 0, FIRST_CHUNK_ROWS
    while count:
        arguments, count, waiting = (str(path), kind.reader, encoding, offset, count), 0, 0
        with tempfile.TemporaryFile() as spool:
            name = f"{kind.package} file"
            for batch in child.run(name, "statistical_tables.chunk", arguments, limits.EXTRACTION_SECONDS):
                pickle.dump(batch, spool)
                offset, count, waiting = offset + len(batch.rows), batch.next_chunk_rows, waiting + 1
            spool.seek(0)
            yield from (pickle.load(spool) for _ in range(waiting))


def _readers(package: str, variables: list[Variable], options: Options) -> list[Callable[[Any], str]]:
    names = unique_names([variable.name for variable in variables])
    chosen = options.columns.get("label")
    weak_label = find_column(chosen, names) if chosen else choose_columns(names, {})["label"]
    readers = []
    for name, variable in zip(names, variables, strict=True):
        labels = {} if options.value_labels == "numbers" else variable.value_labels
        readers.append(
            cell_reader(package, variable, labels_for_weak_label(labels) if name == weak_label else labels)
        )
    return readers


def _recoded(cell: str) -> str:
    """The library reads Stata's longest strings as UTF-8, whatever it is told."""
    return cell if cell.isascii() or max(cell) > "\xff" else decoded(cell.encode("latin-1"))


def _check_transport(file: File) -> None:
    """The format counts neither rows nor tables, so the library would read on into a second table."""
    size, members, tail = 0, 0, b""
    for block in file.aside().blocks():
        members += len(_MEMBER.findall(tail + block)) - len(_MEMBER.findall(tail))
        size, tail = size + len(block), block[-_CARD_BYTES:]
    if members > 1:
        raise Unreadable(f"The SAS transport file holds {members} tables. Write each to a file of its own.")
    if size % _CARD_BYTES:
        raise Unreadable("The SAS transport file is damaged or cut short. Copy it again, as a binary file.")


@contextmanager
def _on_disk(file: File) -> Iterator[Path]:
    """The child process needs a path. A packed file is first copied to disk."""
    with file.seekable() as stream:
        if isinstance(stream.name, str):
            yield Path(stream.name).absolute()
            return
        with temporary_folder() as folder:
            with (copy := Path(folder, "table")).open("wb") as written:
                shutil.copyfileobj(stream, written)
            yield copy
