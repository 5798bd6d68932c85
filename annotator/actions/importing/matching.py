"""Telling whether a row is a note that the project already has."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from annotator.actions.importing.ids import plain_id
from annotator.formats.notes import NoteRow
from annotator.formats.reading.dates import falls_on
from annotator.formats.reading.items import derived_id
from annotator.models import Import, Note

BATCH = 500
KNOWN_BY_TEXT = "The note is already there under another id, or none, with the same patient, date and text."
KEPT_APART = (
    "The patient already has this text under another id, or without a date. It is kept as a new note."
)
# The statuses of a FHIR DocumentReference. A DiagnosticReport has neither.
_DOCUMENT_STATUSES = ("current", "superseded")
_NO_PATIENT = ""


@dataclass(frozen=True, slots=True)
class _Earlier:
    """What is needed of an earlier import's note to know it by its text."""

    pk: int
    record: str
    key: str
    date: str
    note_type: str
    id_is_derived: bool


class NoteMatcher:
    """Looks for a row's note by its id and then, where ids cannot settle it, by its text."""

    def __init__(
        self,
        import_: Import,
        documents: dict[str, int],
        patients: dict[str, str],
        remark: Callable[[NoteRow, str], None],
    ) -> None:
        """`documents` grows with the import. `patients` has, by record, those that were there before."""
        # By note: the fields that the file has taught, to be stored when the import is complete.
        self.changes = defaultdict[int, dict[str, Any]](dict)
        self._import, self._documents, self._remark = import_, documents, remark
        self._batch: dict[tuple[str, str], Note] = {}
        self._claims: dict[int, tuple[str, str]] = {}
        # Under the fingerprint of its text, and under the digest of any file that the text came from.
        self._by_content = defaultdict[tuple[str, bytes | str], list[_Earlier]](list)
        self._unread = defaultdict[str, list[int]](list)
        for key, patient in patients.items():
            self._unread[patient].append(documents[key])
            if key == patient and looks_derived(key):
                self._unread[_NO_PATIENT].append(documents[key])

    def begin_batch(self, rows: list[NoteRow]) -> None:
        wanted = {_address(each) for row in rows for each in (row, _qualified(row)) if each}
        keys = {self._documents[record]: record for record, _ in wanted if record in self._documents}
        # Keys first: where every patient's notes are numbered 1, 2, 3..., most candidates are not wanted.
        candidates = Note.objects.filter(document__in=keys).values_list("pk", "document", "key", "alias")
        found = {
            (keys[document], name): pk
            for pk, document, *names in candidates
            for name in names
            if (keys[document], name) in wanted
        }
        notes = Note.objects.in_bulk(found.values())
        self._batch = {address: self._as_changed(notes[pk]) for address, pk in found.items()}
        self._read_texts({_owner(row) for row in rows if _address(row) not in self._batch})

    def match(self, row: NoteRow) -> tuple[NoteRow, Note | None]:
        """Return the row with the ids under which it is stored, or is to be, and any note that it is."""
        note, qualified = self._batch.get(_address(row)), _qualified(row)
        if qualified and (_address(qualified) in self._batch or (note and _is_another(note, row))):
            row, note = qualified, self._batch.get(_address(qualified))
        return (row, note) if note else self._match_text(row)

    def add(self, row: NoteRow, note: Note) -> None:
        self._batch[_address(row)] = note

    def change(self, note: Note, **fields: Any) -> None:
        for name, value in fields.items():
            if getattr(note, name) != value:
                setattr(note, name, value)
                if note.pk:
                    self.changes[note.pk][name] = value

    def _match_text(self, row: NoteRow) -> tuple[NoteRow, Note | None]:
        alike = [earlier for earlier in self._with_same_content(row) if _is_alike(earlier, row)]
        claim = row.note_id, row.time
        for earlier in alike:
            if not _ids_allow(earlier, row) or self._claims.get(earlier.pk, claim) != claim:
                continue
            note = self._as_changed(Note.objects.get(pk=earlier.pk))
            if _agrees(note, row):
                self._claims[note.pk] = claim
                if earlier.id_is_derived and not row.id_is_derived:
                    self.change(note, alias=row.note_id)
                self._remark(row, KNOWN_BY_TEXT)
                return replace(row, document_id=earlier.record, note_id=earlier.key), note
        if any(not _ids_allow(earlier, row) or earlier.date != row.date for earlier in alike):
            self._remark(row, KEPT_APART)
        return row, None

    def _with_same_content(self, row: NoteRow) -> list[_Earlier]:
        if not self._by_content:
            return []
        same_file = self._by_content.get((_owner(row), row.original.digest), []) if row.original else []
        return same_file + self._by_content.get((_owner(row), _fingerprint(row.text)), [])

    def _read_texts(self, owners: set[str]) -> None:
        """Each patient's earlier notes are read once, and only if a row of theirs is not known by its id."""
        owner_of = {pk: owner for owner in owners for pk in self._unread.pop(owner, [])}
        ids = list(owner_of)
        for first in range(0, len(ids), BATCH):
            notes = Note.objects.filter(document__in=ids[first : first + BATCH]).exclude(source=self._import)
            columns = "pk", "document", "document__key", "document__patient_key", "key", "date", "note_type"
            rows = notes.order_by("pk").values_list(*columns, "text", "original__digest").iterator(100)
            for pk, document, record, patient, key, date, note_type, text, digest in rows:
                keys = {record, patient, _NO_PATIENT}
                recipes = {derived_id(each, date, note_type, digest or text) for each in keys}
                earlier = _Earlier(pk, record, key, date, note_type, key.partition("-")[0] in recipes)
                for content in filter(None, (_fingerprint(text), digest)):
                    self._by_content[owner_of[document], content].append(earlier)

    def _as_changed(self, note: Note) -> Note:
        for name, value in self.changes.get(note.pk, {}).items():
            setattr(note, name, value)
        return note


def same_content(note: Note, row: NoteRow) -> bool:
    """A later extractor may find other text in the same file."""
    if same_text(note.text, row.text):
        return True
    return (
        row.original is not None and hasattr(note, "original") and note.original.digest == row.original.digest
    )


def same_text(one: str, other: str) -> bool:
    """Saving a file may change its line endings and the spaces around its cells."""
    return one == other or one.split() == other.split()


def looks_derived(key: str) -> bool:
    return len(digest := key.partition("-")[0]) == 16 and not digest.strip("0123456789abcdef")


def has_no_ids(row: NoteRow) -> bool:
    return row.id_is_derived and row.is_record and row.patient_key == row.document_id


def resource_type(note: Note) -> str:
    """Notes that Chartlight 0.1 stored have only their status to tell it by. Empty if it is not known."""
    if "resource_type" in note.metadata or "status" not in note.metadata:
        return note.metadata.get("resource_type", "")
    return "DocumentReference" if note.metadata["status"] in _DOCUMENT_STATUSES else "DiagnosticReport"


def qualified_key(kind: str, key: str) -> str:
    return f"{kind}/{key}"[: Note._meta.get_field("key").max_length]


def _address(row: NoteRow) -> tuple[str, str]:
    return row.document_id, row.note_id


def _owner(row: NoteRow) -> str:
    return _NO_PATIENT if has_no_ids(row) else row.patient_key


def _qualified(row: NoteRow) -> NoteRow | None:
    """The row under the id that it takes if another note has its own."""
    if row.id_is_derived and row.time:
        key = f"{row.note_id}-{row.time}"
    elif not row.id_is_derived and (kind := row.metadata.get("resource_type")):
        key = qualified_key(kind, row.note_id)
    else:
        return None
    if not row.is_record:
        return replace(row, note_id=key)
    patient = key if has_no_ids(row) else row.patient_key
    return replace(row, note_id=key, document_id=key, patient_key=patient)


def _is_another(note: Note, row: NoteRow) -> bool:
    if row.id_is_derived:
        return note.time not in ("", row.time)
    if "resource_type" not in note.metadata and same_content(note, row):
        return False
    return resource_type(note) not in ("", row.metadata["resource_type"])


def _is_alike(earlier: _Earlier, row: NoteRow) -> bool:
    pairs = (earlier.date, row.date), (earlier.note_type.casefold(), row.note_type.casefold())
    return all(one == other or not one or not other for one, other in pairs)


def _ids_allow(earlier: _Earlier, row: NoteRow) -> bool:
    """Ids that two files gave are believed."""
    own_record = (row.id_is_derived and row.is_record) or (
        earlier.id_is_derived and earlier.record == earlier.key
    )
    own_note = row.id_is_derived or earlier.id_is_derived or plain_id(earlier.key) == plain_id(row.note_id)
    return own_note and (own_record or earlier.record == row.document_id)


def _agrees(note: Note, row: NoteRow) -> bool:
    # A date column that went unrecognised was kept among the others.
    unread_date = not note.date and any(falls_on(value, row.date) for value in note.metadata.values())
    return (
        (note.date == row.date or unread_date)
        and (note.time == row.time or not note.time or not row.time)
        and (row.id_is_derived or plain_id(note.alias) in ("", plain_id(row.note_id)))
    )


def _fingerprint(text: str) -> bytes:
    return hashlib.sha256(" ".join(text.split()).encode()).digest()[:16]
