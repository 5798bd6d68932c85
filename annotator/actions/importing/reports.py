"""HL7 reports and CDA documents across a project's imports: whose they are, and which version stands."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce

from annotator.formats.cells import BadRow
from annotator.formats.notes import NoteRow
from annotator.formats.reading.options import ANY_AUTHORITY, AUTHORITY
from annotator.formats.reading.reports import ADDENDUM, CANCELLED, KINDS, REPLACED, Cancellation, Version
from annotator.models import Note, Project

OUTDATED = "The report has been replaced or cancelled by its source."
_REISSUED = "~"


@dataclass(slots=True)
class ReportNote:
    key: str
    version: Version
    is_withdrawn: bool = False
    # Of this import's row, if it has one.
    line: int = 0
    file: str = ""


@dataclass(slots=True)
class _Patient:
    authority: str = ""
    # By kind and key.
    reports: dict[tuple[str, str], list[ReportNote]] = field(default_factory=dict)


class Reports:
    """A note's text never changes, so each text of a report is a note, and all but the last are withdrawn."""

    def __init__(self, project: Project, cancelled_until: Callable[[str, str, str], str]) -> None:
        """`cancelled_until` takes a patient, a kind, and a report's or a note's key."""
        self.advanced: dict[tuple[str, str], Version] = {}  # by patient and key: same text, later version
        self._project, self._cancelled_until = project, cancelled_until
        self._patients: dict[str, _Patient] = {}

    def admit(self, row: NoteRow) -> None:
        """Raises BadRow for an outdated row. Gives any other the id and version under which it is stored."""
        if (kind := row.metadata.get("resource_type")) not in KINDS:
            return
        patient = self._patient(row.patient_key)
        _check_authority(patient, row)
        if not (report := row.metadata.get("report_key")):
            return
        notes, version = patient.reports.setdefault((kind, report), []), Version.of(row.metadata)
        alike = [note for note in notes if f"{note.key}{_REISSUED}".startswith(f"{row.note_id}{_REISSUED}")]
        if known := next((note for note in alike if not note.is_withdrawn), None):
            self._take_as(known, row, version)
            return
        new = ReportNote(row.note_id, version, line=row.line, file=row.file)
        # This import's own rows are compared at its end, so that their order does not matter.
        earlier = (note for note in self._valid_notes(row.patient_key, kind, report) if not note.line)
        is_late = any(note.version.follows(version) for note in earlier)
        was_withdrawn = not all(version.follows(note.version) for note in alike)
        if is_late or was_withdrawn or self._is_cancelled(row.patient_key, kind, report, new):
            raise BadRow(OUTDATED)
        if alike:  # The report has gone back to an earlier text.
            new.key = row.note_id = f"{row.note_id}{_REISSUED}{len(alike) + 1}"
        notes.append(new)

    def outdated(self, cancellations: list[Cancellation]) -> Iterator[Cancellation]:
        """Yield one for each note that no longer stands, and pass on those that name no report."""
        by_name = {(each.patient_key, each.resource_type, each.note_id): each for each in cancellations}
        unmatched = by_name.copy()
        for each in cancellations:
            self._patient(each.patient_key)
        for patient, held in self._patients.items():
            for (kind, report), notes in held.reports.items():
                latest = _latest(self._valid_notes(patient, kind, report))
                for note in notes:
                    names = [(patient, kind, report), (patient, kind, note.key)]
                    cause = next(filter(None, map(by_name.get, names)), None)
                    for name in names:
                        unmatched.pop(name, None)
                    if note.is_withdrawn:
                        continue
                    if cause and self._is_cancelled(patient, kind, report, note):
                        yield Cancellation(cause.line, cause.file, patient, note.key, kind, cause.reason, "")
                    elif latest and latest.version.follows(note.version):
                        yield Cancellation(latest.line, latest.file, patient, note.key, kind, REPLACED, "")
        yield from (each for each in unmatched.values() if each.reason == CANCELLED)

    def _take_as(self, known: ReportNote, row: NoteRow, version: Version) -> None:
        row.note_id = known.key
        if version.follows(known.version):
            if known.line:
                self.advanced[row.patient_key, known.key] = version
            known.version, known.line, known.file = version, row.line, row.file
        else:
            row.metadata = {name: cell for name, cell in row.metadata.items() if name not in Version._fields}

    def _valid_notes(self, patient: str, kind: str, report: str) -> list[ReportNote]:
        notes = (note for note in self._patients[patient].reports[kind, report] if not note.is_withdrawn)
        return [note for note in notes if not self._is_cancelled(patient, kind, report, note)]

    def _is_cancelled(self, patient: str, kind: str, report: str, note: ReportNote) -> bool:
        until = max(self._cancelled_until(patient, kind, name) for name in (report, note.key))
        return bool(until) and (note.version.issued or note.version.sent) <= until

    def _patient(self, key: str) -> _Patient:
        """A patient's earlier reports are read once."""
        if key not in self._patients:
            patient = self._patients[key] = _Patient()
            notes = Note.objects.filter(document__in=self._records.get(key, []), source__complete=True)
            reports = notes.filter(metadata__resource_type__in=KINDS).order_by("pk")
            for own, alias, metadata, withdrawn in reports.values_list(
                "key", "alias", "metadata", "withdrawn_at"
            ):
                patient.authority = patient.authority or metadata.get("authority", "")
                note = ReportNote(alias or own, Version.of(metadata), withdrawn is not None)
                if report := metadata.get("report_key"):
                    patient.reports.setdefault((metadata["resource_type"], report), []).append(note)
        return self._patients[key]

    @cached_property
    def _records(self) -> Mapping[str, list[int]]:
        records = defaultdict[str, list[int]](list)
        for patient, pk in self._project.documents.filter(source__complete=True).values_list(
            "patient_key", "pk"
        ):
            records[patient].append(pk)
        return records


def _latest(notes: list[ReportNote]) -> ReportNote | None:
    versions = [note for note in notes if note.version.status != ADDENDUM]
    if not versions:
        return None
    return reduce(lambda one, other: other if other.version.follows(one.version) else one, versions)


def _check_authority(patient: _Patient, row: NoteRow) -> None:
    authority = row.metadata.get("authority", "")
    patient.authority = patient.authority or authority
    if authority and authority.casefold() != patient.authority.casefold():
        raise AUTHORITY.needed(
            f"{row.file or 'The file'}, line {row.line}: one patient id comes from both "
            f'"{patient.authority[:64]}" and "{authority[:64]}", and may be two people. '
            f'Name the one whose ids stay as they are, or answer "{ANY_AUTHORITY}" if they share their ids.'
        )
