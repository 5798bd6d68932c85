"""The files in a folder, zip or gzip, as bytes, within the limits on unpacking."""

import gzip
import os
import stat
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, cast

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.cells import storable
from annotator.formats.extraction.zips import count_files

Progress = Callable[[int, int], None]

BLOCK_BYTES = 1 << 18
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_SMALLEST_ZIP_ENTRY = 46  # bytes
_GZIP = b"\x1f\x8b"
# Left by operating systems and editors. Names that start with a dot are passed over too.
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini", "_success", "~$", ".")
# Office documents are zips too.
_DOCUMENT_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_DAMAGE = (
    *(zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, struct.error),
    *(EOFError, ValueError, OverflowError, NotImplementedError),
)


class Unreadable(Refusal):
    """The file is of no kind that holds notes. In a folder or zip, the others can still be read."""


class ReadProgress:
    """Progress through all that the user gave, and how much it has unpacked to."""

    def __init__(self, total: int, progress: Progress) -> None:
        self._total, self._progress = total, progress
        self._done = self._members = 0
        self._unpacked = 0
        self._sizes: dict[str, int] = {}

    def reach(self, done: float) -> None:
        self._done = min(self._total, max(self._done, round(done)))
        self._progress(self._done, self._total)

    def unpacked(self, name: str, size: int) -> None:
        """Count what a file unpacks to, once however often it is read."""
        known = self._sizes.get(name, 0)
        if size > known:
            self._sizes[name] = size
            self._unpacked += size - known
            check_size(packed=self._total, unpacked=self._unpacked)

    def add_members(self, count: int) -> None:
        self._members += count
        _check_members(self._members)


@dataclass(frozen=True, slots=True)
class File:
    name: str  # within the zip or folder, with slashes; "" for a file given alone
    size: int
    meter: ReadProgress
    share: tuple[float, float]  # where its reading starts and ends in the progress
    entry: Any  # a path, or a ZipInfo
    folder: "Folder | None" = None

    @property
    def path(self) -> str:
        """The name that ids are made from."""
        return self.name or storable(Path(self.entry).name)

    def aside(self) -> "File":
        """The same file, for a look ahead that does not count as progress."""
        return replace(self, share=(0, 0))

    def reach(self, fraction: float) -> None:
        start, end = self.share
        self.meter.reach(start + (end - start) * fraction)

    def start(self, size: int) -> bytes:
        with _damage(), self._open() as (_, stream):
            return stream.read(size)

    def blocks(self) -> Iterator[bytes]:
        """Yield the content, unpacked, in blocks that end on a whole character in UTF-8 and UTF-16."""
        for block, position, unpacked in self._blocks():
            if unpacked:
                check_size(packed=position, unpacked=unpacked)
                self.meter.unpacked(f"gzip {self.name}", unpacked)
            self.reach(position / max(self.size, 1))
            yield block

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """For formats that are read from their end. A packed file is first copied to disk."""
        with _damage(), self._open() as (stored, stream):
            in_place = stream is stored and not isinstance(self.entry, zipfile.ZipInfo)
        with Path(self.entry).open("rb") if in_place else tempfile.TemporaryFile() as file:
            if not in_place:
                file.writelines(self.aside().blocks())
                file.seek(0)
            yield file

    def _blocks(self) -> Iterator[tuple[bytes, int, int]]:
        with _damage(), self._open() as (stored, stream):
            while block := stream.read(BLOCK_BYTES):
                tail = block[-2:]
                while not tail.isascii() and len(block) < BLOCK_BYTES + 4096:
                    block += (tail := stream.read(2))
                yield block, stored.tell(), 0 if stream is stored else stream.tell()

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The file as stored, and with any gzip undone."""
        archive = self.folder and self.folder.archive
        stored: Any
        with archive.open(self.entry) if archive else Path(self.entry).open("rb") as stored:
            packed = stored.peek(2).startswith(_GZIP)
            yield stored, cast(IO[bytes], gzip.GzipFile(fileobj=stored)) if packed else stored


@dataclass(eq=False)
class Folder:
    """All the files under a folder or in a zip, by name."""

    parent: "Folder | None" = None
    archive: zipfile.ZipFile | None = None
    files: dict[str, File] = field(default_factory=dict)
    # What readers have worked out about the whole folder.
    findings: dict[str, Any] = field(default_factory=dict)


def unpack(path: Path, progress: Progress) -> Iterator[File]:
    """Yield each file to read. It can be read until the next is asked for."""
    with _damage():
        sizes = dict(_walk(path)) if path.is_dir() else {"": _size(path)}
    total = sum(sizes.values())
    check_size(packed=total, unpacked=total)
    meter = ReadProgress(total, progress)
    if "" in sizes:
        files = [File("", total, meter, (0, total), path)]
    else:
        entries = [(name, size, os.path.join(path, name)) for name, size in sizes.items()]  # noqa: PTH118
        files = _fill(Folder(), entries, meter, (0, total))
    for file in files:
        yield from _contents(file, 0)
    meter.reach(total)


@contextmanager
def naming(file: File) -> Iterator[None]:
    """Say which file of a folder or zip a refusal is about."""
    try:
        yield
    except Refusal as refusal:
        if not file.name or type(refusal) not in (Refusal, Unreadable):
            raise
        raise Refusal(f"{file.name}: {refusal}") from None


@contextmanager
def open_zip(file: File) -> Iterator[zipfile.ZipFile]:
    """Open a zip if its directory is within the limits. zipfile unpacks no more than that declares."""
    with file.seekable() as stream:
        if os.fstat(stream.fileno()).st_size > limits.MEMBERS * _SMALLEST_ZIP_ENTRY:
            _check_members(count_files(stream))
        with _damage():
            archive = zipfile.ZipFile(stream)
        entries = archive.infolist()
        _check_members(len(entries))
        if any(entry.flag_bits & 1 for entry in entries):
            raise Refusal("The zip has a password. Unpack it, and import the folder or zip it again.")
        if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise Refusal("The zip is not packed with Deflate. Unpack it, and import the folder.")
        file.meter.unpacked(f"zip {file.name}", sum(entry.file_size for entry in entries))
        with archive:
            yield archive


def check_size(*, packed: int, unpacked: int) -> None:
    if unpacked > limits.UNPACKED_BYTES:
        raise Refusal(f"The file is over the limit of {limits.UNPACKED_BYTES // 10**9} GB. Split it.")
    if unpacked > max(limits.PACKING_RATIO_FROM_BYTES, packed * limits.PACKING_RATIO):
        raise Refusal(f"The file unpacks to over {limits.PACKING_RATIO} times its size. Unpack it first.")


def _contents(file: File, depth: int) -> Iterator[File]:
    with ExitStack() as stack:
        with naming(file):
            archive = stack.enter_context(open_zip(file)) if file.start(4) in ZIP else None
            if archive is None or _DOCUMENT_PARTS.intersection(archive.namelist()):
                members = None
            elif depth == limits.ZIPS_IN_ZIPS:
                raise Refusal(f"Zips are nested over the limit of {limits.ZIPS_IN_ZIPS} levels.")
            else:
                members = _members(file, archive)
        if members is None:
            stack.close()
            yield file
        for member in members or ():
            yield from _contents(member, depth + 1)


def _members(file: File, archive: zipfile.ZipFile) -> list[File]:
    # Names are only ever labels: nothing is written to disk under them.
    within = file.name and f"{file.name}/"
    named = ((entry.filename.replace("\\", "/"), entry) for entry in archive.infolist())
    entries = [
        (within + "/".join(parts), entry.file_size, entry)
        for name, entry in named
        if (parts := [part for part in name.split("/") if part.strip(".")])
        and not name.endswith("/")
        and not any(map(_is_clutter, parts))
    ]
    file.meter.add_members(len(entries))
    return _fill(Folder(file.folder, archive), entries, file.meter, file.share)


def _fill(
    folder: Folder, entries: list[tuple[str, int, Any]], meter: ReadProgress, share: tuple[float, float]
) -> list[File]:
    start, end = share
    scale = (end - start) / max(sum(size for _, size, _ in entries), 1)
    files = []
    for name, size, entry in sorted(entries, key=lambda entry: entry[0]):
        files.append(File(storable(name), size, meter, (start, start := start + size * scale), entry, folder))
    folder.files.update((file.name, file) for file in files)
    return files


def _walk(root: Path) -> Iterator[tuple[str, int]]:
    def fail(error: OSError) -> None:
        raise error

    count = 0
    for parent, folders, names in os.walk(root, onerror=fail):
        folders[:] = [name for name in folders if not _is_clutter(name)]
        for path in (Path(parent, name) for name in names if not _is_clutter(name)):
            if path.is_file():
                _check_members(count := count + 1)
                yield path.relative_to(root).as_posix(), path.stat().st_size


def _size(path: Path) -> int:
    found = path.stat()
    if not stat.S_ISREG(found.st_mode):
        raise Refusal("This is a pipe or a device. Name a saved file or a folder.")
    return found.st_size


def _is_clutter(name: str) -> bool:
    return name.lower().startswith(_CLUTTER)


def _check_members(count: int | None) -> None:
    if count is None or count > limits.MEMBERS:
        raise Refusal(f"There are more files than the limit of {limits.MEMBERS:,}. Import them in parts.")


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise Refusal("The zip or gzip file is damaged or cut short. Copy or pack it again.") from None
    except OSError as error:
        raise Refusal(f"The file cannot be read: {error.strerror or 'it is damaged'}.") from None
