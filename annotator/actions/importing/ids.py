"""Ids that a spreadsheet or script may have respelled: 007 as 7 or 7.0, and ab1 as AB1."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from dataclasses import replace
from functools import cache

from annotator.actions.erasing import erased_digests, patient_digest, record_digest
from annotator.formats.cells import BadRow
from annotator.formats.notes import NoteRow
from annotator.formats.reading.items import derived_id
from annotator.formats.reading.options import SIMILAR_IDS
from annotator.models import Project

DIFFERENCE = "only in leading zeros, a final .0 or case"
_POINT_ZERO = re.compile(r"(?<=\d)[.,]0+$")
_WIDEST_PADDING = 16


def plain_id(key: str) -> str:
    return _POINT_ZERO.sub("", key).lstrip("0").casefold()


class Spellings:
    """A project's ids of one kind. Those of erased patients are known only by their digests."""

    def __init__(self, keys: Iterable[str], erased: Set[str], digest: Callable[[str], str]) -> None:
        self._by_plain_id = by_plain_id(keys)
        self._erased, self._digest = erased, digest
        self.alike = cache(self._alike)

    def is_erased(self, key: str) -> bool:
        return bool(self._erased) and self._digest(key) in self._erased

    def same_as(self, key: str, in_file: dict[str, set[str]]) -> str:
        """The project's spelling of an id. A file that itself spells an id two ways means two."""
        own = in_file.get(plain_id(key), set())
        candidates = self.alike(key) - own
        if candidates and (len(candidates) > 1 or sum(bool(self.alike(each)) for each in own) > 1):
            raise BadRow(f"Several ids differ from this one {DIFFERENCE}, so it is not clear whose it is.")
        return next(iter(candidates), key)

    def _alike(self, key: str) -> set[str]:
        """The project's other spellings of an id; empty for an id that the project has exactly."""
        known = self._by_plain_id.get(plain_id(key), set())
        if key in known or self.is_erased(key):
            return set()
        return known | set(filter(self.is_erased, _respellings(key))) if self._erased else known


class FileIds:
    """How a file's notes spell their patients and records."""

    def __init__(self, rows: Iterable[object] = ()) -> None:
        self.patients, self.records = by_plain_id([]), by_plain_id([])
        for row in rows:
            if isinstance(row, NoteRow):
                self.add(row)

    def add(self, row: NoteRow) -> bool:
        """Returns whether the row brings a second spelling of an id."""
        is_second = False
        for groups, key in ((self.patients, row.patient_key), (self.records, row.document_id)):
            group = groups[plain_id(key)]
            is_second |= bool(group) and key not in group
            group.add(key)
        return is_second


class ProjectIds:
    """Compares a file's ids with those that the project had before."""

    def __init__(self, project: Project, patient_by_record: dict[str, str]) -> None:
        erased = erased_digests(project)
        self.patients = Spellings(patient_by_record.values(), erased, patient_digest)
        self.records = Spellings(patient_by_record, erased, record_digest)

    def is_erased(self, row: NoteRow) -> bool:
        return self.patients.is_erased(row.patient_key) or self.records.is_erased(row.document_id)

    def respelled(self, row: NoteRow, file: FileIds) -> NoteRow:
        patient = self.patients.same_as(row.patient_key, file.patients)
        record = self.records.same_as(row.document_id, file.records)
        if (patient, record) == (row.patient_key, row.document_id):
            return row
        note = record if row.is_record else row.note_id
        if row.id_is_derived:
            owner = patient if row.is_record else record
            note = derived_id(owner, row.date, row.note_type, row.text, row.original)
        return replace(row, patient_key=patient, document_id=note if row.is_record else record, note_id=note)

    def check(self, file: FileIds) -> None:
        """Ask about ids that nearly match. The message names none, since it outlives an erasure."""
        doubtful = {
            key
            for spellings, groups in ((self.patients, file.patients), (self.records, file.records))
            for group in groups.values()
            for key in group
            if spellings.alike(key) - group
        }
        if doubtful:
            count = (
                "One of the file's ids differs"
                if len(doubtful) == 1
                else f"{len(doubtful):,} of the file's ids differ"
            )
            raise SIMILAR_IDS.needed(
                f"{count} {DIFFERENCE} from the project's, or from an erased patient's. "
                "Are they the same patients or records?"
            )


def by_plain_id(keys: Iterable[str]) -> dict[str, set[str]]:
    groups = defaultdict[str, set[str]](set)
    for key in keys:
        groups[plain_id(key)].add(key)
    return groups


def _respellings(key: str) -> set[str]:
    bare = _POINT_ZERO.sub("", key).lstrip("0")
    cased = {bare, bare.lower(), bare.upper(), bare.title()}
    if not bare[:1].isdigit() and bare:
        return cased
    padded = {form.zfill(width) for form in cased for width in range(1, _WIDEST_PADDING + 1)}
    return padded | {f"{bare or 0}.0"}
