"""Writing an import's rows in short transactions. They stay hidden until the import is complete."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import date

from django.db import transaction

from annotator.formats.cells import CodedSpan
from annotator.formats.notes import Item, NoteRow, Problem, RecordRow
from annotator.models import Document, Import, Note

BATCH_ROWS = 1000
BATCH_CHARACTERS = 4_000_000
PROBLEMS_KEPT = 1000


class Staging:
    """New documents and notes are written as they come. Changes to what is visible wait in memory."""

    def __init__(self, record: Import, confirm: Callable[[], None]) -> None:
        self.record = record
        self.labels: dict[int, bool] = {}
        self.labelled_notes: Counter[int] = Counter()
        self.spans: dict[tuple[int, str], set[CodedSpan]] = defaultdict(set)
        self.has_coded_spans = False
        self._confirm = confirm
        self._rows: list[NoteRow] = []
        self._characters = 0
        self._documents = dict(record.project.documents.values_list("key", "pk"))
        self._codes: dict[int, set[str]] = defaultdict(set)
        self._index_dates: dict[int, date] = {}
        self._metadata: dict[int, dict[str, str]] = {}

    def take(self, row: Item) -> None:
        if isinstance(row, RecordRow):
            row = Problem(row.line, "The row has no note.", skipped=True)
        if isinstance(row, Problem):
            self._report(row)
            return
        self._rows.append(row)
        self._characters += len(row.text)
        if len(self._rows) >= BATCH_ROWS or self._characters >= BATCH_CHARACTERS:
            self.flush()

    @transaction.atomic
    def flush(self) -> None:
        self._confirm()
        rows, self._rows, self._characters = self._rows, [], 0
        notes = self._known_notes(rows)
        self._add_documents(rows)
        new = []
        for row in rows:
            document = self._documents[row.document_id]
            known = notes.get((document, row.note_id))
            if known is None:
                notes[document, row.note_id] = self._note(document, row)
                new.append(notes[document, row.note_id])
            elif known.text != row.text:
                reason = "This note id is already there with different text, which is left as it is."
                self._report(Problem(row.line, reason, skipped=True))
                continue
            else:
                self.record.notes_known += 1
                if known.pk and not row.metadata.items() <= known.metadata.items():
                    self._metadata[known.pk] = known.metadata | row.metadata
            self._remember(document, row)
        self.record.notes_added += len(Note.objects.bulk_create(new))
        columns = {name for row in rows for name in row.metadata}
        self.record.extra_columns = sorted(columns.union(self.record.extra_columns))

    def update_known_rows(self) -> None:
        """A later file adds codes, and replaces index dates and extra columns."""
        changed = Document.objects.in_bulk(self._codes.keys() | self._index_dates.keys())
        for pk, document in changed.items():
            codes = sorted(self._codes[pk].union(document.codes))
            index_date = self._index_dates.get(pk, document.index_date)
            if (codes, index_date) != (document.codes, document.index_date):
                Document.objects.filter(pk=pk).update(codes=codes, index_date=index_date)
        for pk, metadata in self._metadata.items():
            Note.objects.filter(pk=pk).update(metadata=metadata)

    def _known_notes(self, rows: list[NoteRow]) -> dict[tuple[int, str], Note]:
        wanted = {
            (self._documents[r.document_id], r.note_id) for r in rows if r.document_id in self._documents
        }
        # Keys first: where every patient's notes are numbered 1, 2, 3..., most candidates are not wanted.
        candidates = Note.objects.filter(document__in={document for document, _ in wanted})
        ids = [pk for pk, *key in candidates.values_list("pk", "document", "key") if tuple(key) in wanted]
        return {(note.document_id, note.key): note for note in Note.objects.filter(pk__in=ids)}

    def _add_documents(self, rows: list[NoteRow]) -> None:
        patients = {
            row.document_id: row.patient_key for row in rows if row.document_id not in self._documents
        }
        Document.objects.bulk_create(
            Document(project=self.record.project, source=self.record, key=key, patient_key=patient)
            for key, patient in patients.items()
        )
        self._documents.update(
            self.record.project.documents.filter(key__in=patients).values_list("key", "pk")
        )
        self.record.records_added += len(patients)

    def _note(self, document: int, row: NoteRow) -> Note:
        return Note(
            document_id=document,
            source=self.record,
            key=row.note_id,
            date=row.date,
            note_type=row.note_type,
            metadata=row.metadata,
            sections=row.sections,
            text=row.text,
        )

    def _remember(self, document: int, row: NoteRow) -> None:
        if row.codes:
            self._codes[document].update(row.codes)
            self.has_coded_spans |= any(
                code in row.codes for spans in row.passes.values() for *_, code in spans
            )
        if row.index_date:
            self._index_dates[document] = row.index_date
        if row.label is not None:
            # One positive note makes the record positive.
            self.labels[document] = self.labels.get(document, False) or row.label
            self.labelled_notes[document] += 1
        for spans in row.passes.values():
            self.spans[document, row.note_id].update(spans)

    def _report(self, problem: Problem) -> None:
        self.record.rows_skipped += problem.skipped
        if len(self.record.problems) < PROBLEMS_KEPT:
            self.record.problems.append(
                {"line": problem.line, "message": problem.message, "skipped": problem.skipped}
            )
