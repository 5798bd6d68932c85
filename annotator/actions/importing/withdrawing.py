"""Notes that their source has retracted. They leave every question's scope, and work on them is kept."""

from collections.abc import Iterable, Sequence
from itertools import chain

from django.db.models import Q
from django.utils import timezone

from annotator.actions.accounts import digest_of
from annotator.actions.importing.matching import qualified_key, resource_type
from annotator.actions.importing.problems import Problems
from annotator.actions.importing.reports import Reports
from annotator.formats.cells import BadRow
from annotator.formats.notes import NoteRow, Retraction
from annotator.formats.reading.reports import FOR_GOOD, Cancellation
from annotator.models import Assignment, Highlight, Import, Note, Project
from annotator.queries.work import HAS_WORK

BATCH = 500


class Retractions:
    """The project remembers each, so that an older file cannot bring the note in afterwards."""

    def __init__(self, project: Project) -> None:
        self.rows: list[Retraction] = []
        self._rows_seen = 0
        self._reports = Reports(project, self._retracted_until)
        self._outdated: set[str] = set()
        # By digest, the time up to which a retraction holds.
        self._until: dict[str, str] = {}
        self._remember(chain(*project.imports.filter(complete=True).values_list("retractions", flat=True)))

    def place_version(self, row: NoteRow) -> None:
        """Give a version of a report its place among the others. Raises BadRow if it is outdated."""
        kind, new = row.metadata.get("resource_type", ""), self.rows[self._rows_seen :]
        self._rows_seen = len(self.rows)
        self._remember(_remembered(each) for each in new if isinstance(each, Cancellation))
        try:
            self._reports.admit(row)
        except BadRow:
            # A file that holds nothing else is not refused as empty. Without a time, this retracts nothing.
            self._outdated.add(f"{_digest(row.patient_key, kind, row.note_id)} ")
            raise

    def covers(self, row: NoteRow) -> bool:
        kind = row.metadata.get("resource_type", "")
        return self._retracted_until(row.patient_key, kind, row.note_id) == FOR_GOOD

    def find_notes(self, import_: Import, problems: Problems) -> list[Note]:
        """Return the notes to withdraw, which may have come in the same file."""
        import_.retractions = sorted(self._outdated.union(map(_remembered, self.rows)))
        self._remember(import_.retractions)
        self._store_versions(import_)
        errors = [row for row in self.rows if not isinstance(row, Cancellation)]
        outdated = self._reports.outdated([row for row in self.rows if isinstance(row, Cancellation)])
        retractions, found = [*errors, *outdated], dict[int, Note]()
        for first in range(0, len(retractions), BATCH):
            rows = retractions[first : first + BATCH]
            notes = _notes_named(
                import_.project, [(row.patient_key, key) for row in rows for key in _keys(row)]
            )
            for row in rows:
                candidates = (notes.get((row.patient_key, key)) for key in _keys(row))
                note = next(
                    (n for n in candidates if n and resource_type(n) in ("", row.resource_type)), None
                )
                cause = f"The note is {row.reason if isinstance(row, Cancellation) else 'marked as an error'}"
                if note is None:
                    problems.skip(row, f"{cause}, and this patient has none with its id.")
                elif note.withdrawn_at is None:
                    found[note.pk] = note
                    problems.warn(row, f"{cause}, so it is withdrawn.", note.document.key)
        import_.notes_withdrawn = len(found)
        return list(found.values())

    def _remember(self, retractions: Iterable[str]) -> None:
        for retraction in retractions:
            digest, has_time, time = retraction.partition(" ")
            self._until[digest] = max(self._until.get(digest, ""), time if has_time else FOR_GOOD)

    def _retracted_until(self, patient: str, kind: str, key: str) -> str:
        return self._until.get(_digest(patient, kind, key), "") if self._until else ""

    def _store_versions(self, import_: Import) -> None:
        """A note of this import was stored with its first row's version, and is still hidden."""
        advanced = list(self._reports.advanced)
        for first in range(0, len(advanced), BATCH):
            names = advanced[first : first + BATCH]
            notes = _notes_named(import_.project, names)
            own = {
                name: notes[name] for name in names if name in notes and notes[name].source_id == import_.pk
            }
            for name, note in own.items():
                version = self._reports.advanced[name]._asdict()
                note.metadata = {field: cell for field, cell in (note.metadata | version).items() if cell}
            Note.objects.bulk_update(own.values(), ["metadata"])


def set_withdrawn(ids: Sequence[int], *, withdrawn: bool) -> None:
    """Highlights are made again, except those that someone has worked with."""
    for first in range(0, len(ids), BATCH):
        notes = Note.objects.filter(pk__in=ids[first : first + BATCH])
        notes.update(withdrawn_at=timezone.now() if withdrawn else None)
        stale = Highlight.objects.filter(
            case__document__in=notes.values("document"), case__question__form__locked_at=None
        )
        Assignment.objects.filter(highlight__in=stale).exclude(HAS_WORK).update(highlight=None)
        stale.filter(assignments=None).delete()


def _notes_named(project: Project, names: list[tuple[str, str]]) -> dict[tuple[str, str], Note]:
    """The notes with these names, by patient and id."""
    keys = {key for _, key in names}
    notes = Note.objects.filter(
        Q(key__in=keys) | Q(alias__in=keys),
        document__project=project,
        document__patient_key__in={patient for patient, _ in names},
    )
    found = list(notes.select_related("document").defer("text"))
    return {(n.document.patient_key, n.alias): n for n in found} | {
        (n.document.patient_key, n.key): n for n in found
    }


def _remembered(row: Retraction) -> str:
    digest = _digest(row.patient_key, row.resource_type, row.note_id)
    return f"{digest} {row.until}" if isinstance(row, Cancellation) else digest


def _keys(row: Retraction) -> tuple[str, str]:
    return qualified_key(row.resource_type, row.note_id), row.note_id


def _digest(patient: str, kind: str, note_id: str) -> str:
    return digest_of("\0".join([patient, kind, note_id]))
