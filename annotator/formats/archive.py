"""Database tables as a zip: a header, and a file of JSON Lines for each table."""

import base64
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import IO

from annotator.errors import Refusal
from annotator.formats.archive_upgrades import Json, current_version
from annotator.formats.reading.files import check_size

HEADER = "chartlight-archive.json"
# A row holds a whole model.
LONGEST_LINE = 2**30
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, ValueError, TypeError)


def write_archive(file: IO[bytes], header: Json, tables: Iterable[tuple[str, Iterable[Json]]]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(HEADER, json.dumps({"format": current_version(), **header}))
        for name, rows in tables:
            with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
                member.writelines(json.dumps(row, default=_as_text).encode() + b"\n" for row in rows)


def is_archive(path: Path) -> bool:
    """Whether the file is an archive, by its first member's name, which a zip gives at a fixed place."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(30 + len(HEADER))
    return start.startswith(b"PK") and start.endswith(HEADER.encode())


class Archive:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        with _damage(), archive.open(HEADER) as member:
            self.header: Json = dict(json.loads(member.read(10_000)))
        self.version: int = self.header.get("format", 0)
        if type(self.version) is not int or self.version < 1:
            raise damaged()
        if self.version > current_version():
            raise Refusal("This archive was made by a newer Chartlight. Upgrade first.")

    def rows(self, table: str) -> Iterator[Json]:
        """A table's rows as they were written, in the archive's own version."""
        with _damage(), self._archive.open(f"{table}.jsonl") as member:
            while line := member.readline(LONGEST_LINE):
                yield json.loads(line)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    with _damage():
        archive = zipfile.ZipFile(path)
    with archive:
        check_size(packed=path.stat().st_size, unpacked=sum(entry.file_size for entry in archive.infolist()))
        yield Archive(archive)


def damaged() -> Refusal:
    return Refusal("The archive is damaged or cut short. Copy or make it again.")


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise damaged() from error


def _as_text(value: date | bytes | memoryview) -> str:
    return value.isoformat() if isinstance(value, date) else base64.b64encode(value).decode()
