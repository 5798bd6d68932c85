"""What a FHIR note links to, where the import has it: a Binary resource, or a file in the same folder."""

import re
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote

from annotator.errors import Refusal
from annotator.formats.cells import BadRow, storable
from annotator.formats.extraction.extracting import check_size
from annotator.formats.reading.attachments import from_base64
from annotator.formats.reading.fhir_references import attachments_of, resources
from annotator.formats.reading.files import File, Folder
from annotator.formats.reading.items import Problem
from annotator.formats.reading.json_values import Json, look_ahead, objects, read_objects, text_at

_JSON_NAME = re.compile(r"\.(?:json|ndjson|jsonl)(?:\.gz)?$", re.IGNORECASE)
_BY_ID = re.compile(r"(?:^|/)Binary/([^/?#]+)(?:/_history/[^/]+)?(?:\?.*)?$")
_MEDIA_TYPES = {".html": "text/html", ".htm": "text/html", ".rtf": "text/rtf", ".xml": "text/xml"}
# A scratch file that SQLite deletes itself: an export's Binaries may be larger than memory.
_SCRATCH = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE binaries (key, folder, file, line, content_type, data);
    CREATE TABLE links (key, folder, file, line, subject, target);
    CREATE INDEX binaries_by_key ON binaries (key, folder, file, line);
    CREATE INDEX links_by_target ON links (target);
    CREATE INDEX links_by_key ON links (key, folder, file, line);
"""
# Ids such as "1" come again in other Bundles, so the nearest Binary is the one that is meant.
_SCOPES = (
    "key = :key AND folder = :folder AND file = :file AND line = :line",
    "key = :key AND folder = :folder AND file = :file",
    "key = :key AND folder = :folder",
    "key = :key",
)


class Binaries:
    """Follows one file's links. Nothing is read ahead until one is followed."""

    def __init__(self, file: File) -> None:
        self._file = file

    def find(self, url: str, resource: Json, line: int) -> tuple[str, bytes] | None:
        """Return the content's type, if it states one, and the content."""
        if url.startswith("#"):
            found = (each for each in objects(resource.get("contained")) if text_at(each, "id") == url[1:])
            return next(((text_at(each, "contentType"), from_base64(_data(each))) for each in found), None)
        return self._index.find(url, self._file, line)

    @cached_property
    def _index(self) -> "_Index":
        index = _folder_index(self._file.folder) if self._file.folder else _Index(None)
        index.add(self._file)
        return index


def holds_only_binaries(file: File) -> bool:
    return all(value.get("resourceType") == "Binary" for value in look_ahead(file))


def is_linked(file: File) -> bool:
    """Whether the file is a FHIR note's text, and so no note of its own."""
    if file.folder is None or _JSON_NAME.search(file.name):
        return False
    return _folder_index(file.folder).links_to(file)


class _Index:
    def __init__(self, folder: Folder | None) -> None:
        self._files = folder.files if folder else {}
        self._added: set[str] = set()
        self._scratch = sqlite3.connect("", check_same_thread=False)
        self._scratch.executescript(_SCRATCH)
        weakref.finalize(self, self._scratch.close)

    def add(self, file: File) -> None:
        if file.name in self._added:
            return
        self._added.add(file.name)
        for line, address, resource in _resources_in(file):
            place = [_folder_of(file), file.name, line]
            if resource.get("resourceType") == "Binary":
                content = [storable(text_at(resource, "contentType")), storable(_data(resource))]
                for key in {_key(address), _key(f"Binary/{text_at(resource, 'id')}")} - {""}:
                    self._scratch.execute(
                        "INSERT INTO binaries VALUES (?, ?, ?, ?, ?, ?)", [key, *place, *content]
                    )
            for url in filter(None, (text_at(each, "url") for each in attachments_of(resource))):
                target = self._file_at(url, file)
                link = [_key(url), *place, _subject(resource), target and target.name]
                self._scratch.execute("INSERT INTO links VALUES (?, ?, ?, ?, ?, ?)", link)

    def links_to(self, file: File) -> bool:
        unmet = "target = :name AND NOT EXISTS (SELECT 1 FROM binaries WHERE binaries.key = links.key)"
        return bool(self._distinct("target FROM links", unmet, {"name": file.name}))

    def find(self, url: str, file: File, line: int) -> tuple[str, bytes] | None:
        place = {"key": _key(url), "folder": _folder_of(file), "file": file.name, "line": line}
        for scope in _SCOPES:
            if found := self._distinct("content_type, data FROM binaries", scope, place):
                if len(found) > 1 or len(self._distinct("subject FROM links", scope, place)) > 1:
                    raise BadRow(
                        "Its link fits several Binaries, or one that another patient's note links to."
                    )
                return found[0][0], from_base64(found[0][1])
        if not (linked := self._file_at(url, file)):
            return None
        if len(self._distinct("subject FROM links", "target = :name", {"name": linked.name})) > 1:
            raise BadRow("It links to a file that another patient's note links to.")
        content = bytearray()
        for block in linked.aside().blocks():
            content += block
            check_size(len(content))
        return _MEDIA_TYPES.get(PurePosixPath(linked.name).suffix.lower(), ""), bytes(content)

    def _distinct(self, columns: str, scope: str, place: dict[str, object]) -> list[tuple[str, ...]]:
        return self._scratch.execute(f"SELECT DISTINCT {columns} WHERE {scope} LIMIT 2", place).fetchall()

    def _file_at(self, url: str, file: File) -> File | None:
        """A link's path is only looked up among the import's own files, never on disk."""
        within = PurePosixPath(_folder_of(file))
        binary = _BY_ID.search(url)
        paths = [f"Binary/{binary[1]}", binary[1]] if binary else [url]
        names = (str(within / unquote(path)) for path in paths)
        return next(filter(None, (self._files.get(name) or self._by_stem.get(name) for name in names)), None)

    @cached_property
    def _by_stem(self) -> dict[str, File | None]:
        found: dict[str, File | None] = {}
        for name, file in self._files.items():
            if not _JSON_NAME.search(name):
                stem = name.removesuffix(".gz").rpartition(".")[0]
                found[stem] = None if stem in found else file
        return found


def _folder_index(folder: Folder) -> _Index:
    if "binaries" not in folder.findings:
        index = folder.findings["binaries"] = _Index(folder)
        for name, file in folder.files.items():
            if _JSON_NAME.search(name):
                index.add(file)
    return folder.findings["binaries"]


def _resources_in(file: File) -> Iterator[tuple[int, str, Json]]:
    # A broken file is refused, under its own name, when its turn comes.
    with suppress(Refusal):
        for line, value in (found for found in read_objects(file.aside()) if not isinstance(found, Problem)):
            if "resourceType" not in value:
                return
            yield from ((line, address, resource) for address, resource in resources(value))


def _key(url: str) -> str:
    return storable(f"Binary/{unquote(binary[1])}" if (binary := _BY_ID.search(url)) else url)


def _subject(resource: Json) -> str:
    named = text_at(resource, "subject", "reference").rpartition("Patient/")[2]
    return storable(named or text_at(resource, "subject", "identifier", "value"))


def _folder_of(file: File) -> str:
    return file.name.rpartition("/")[0]


def _data(binary: Json) -> str:
    """Before R4 it was called content."""
    return text_at(binary, "data") or text_at(binary, "content")
