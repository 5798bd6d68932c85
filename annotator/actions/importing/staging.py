"""Writing an import's rows in short transactions. They stay hidden until the import is complete."""

from collections import defaultdict
from collections.abc import Callable

from django.db import transaction

from annotator.actions.erasing import erased_digests, patient_digest, record_digest
from annotator.actions.importing.facts import Facts, change_documents, in_batches
from annotator.formats.cells import CodedSpan
from annotator.formats.notes import Item, NoteRow, Problem, RecordRow
from annotator.models import Document, Import, ImportProblem, Note

BATCH_ROWS = 1000
BATCH_CHARACTERS = 4_000_000

# By document and author, then by the note's key.
Passes = dict[tuple[int, str], dict[str, set[CodedSpan]]]


class Staging:
    """New documents and notes are written as they come. Changes to what is visible wait in memory."""

    def __init__(self, record: Import, confirm: Callable[[], None]) -> None:
        self.record = record
        self.facts: dict[int, Facts] = defaultdict(Facts)
        self.passes: Passes = defaultdict(lambda: defaultdict(set))
        self.has_coded_spans = False
        self._confirm = confirm
        self._rows: list[NoteRow] = []
        self._problems: list[ImportProblem] = []
        self._characters = 0
        self._documents = dict(record.project.documents.values_list("key", "pk"))
        self._known_documents = set(self._documents.values())
        self._by_id: dict[tuple[bool, str], Facts] = defaultdict(Facts)
        self._metadata: dict[int, dict[str, str]] = {}
        self._columns: set[str] = set()
        self._named: set[int] = set()
        self._erased = erased_digests(record.project)

    def take(self, row: Item) -> None:
        if isinstance(row, Problem):
            self._report(row, row.message, skipped=row.skipped)
        elif self._is_erased(row):
            self._report(Facts(line=row.line), "The patient has been erased from the project.", skipped=True)
        elif isinstance(row, RecordRow):
            self._by_id[row.names_patient, row.document_id].take(row)
            self._columns.update(row.metadata)
        else:
            self._rows.append(row)
            self._characters += len(row.text)
        if len(self._rows) + len(self._problems) >= BATCH_ROWS or self._characters >= BATCH_CHARACTERS:
            self._flush()

    def finish(self) -> None:
        """Do all that can be done out of sight."""
        self._flush()
        self._match_ids()
        self._store_facts(sorted(self.facts.keys() - self._known_documents))
        self._flush()
        self.record.extra_columns = sorted(self._columns)

    def change_what_was_there(self) -> None:
        replaced = self._store_facts(sorted(self.facts.keys() & self._known_documents))
        notes = Note.objects.only("metadata").in_bulk(self._metadata)
        self.record.replaced = {
            "named": sorted(self._named.union(self.facts)),
            "documents": replaced,
            "notes": {pk: note.metadata for pk, note in notes.items()},
        }
        for pk, metadata in self._metadata.items():
            Note.objects.filter(pk=pk).update(metadata=metadata)
        self._flush()

    def _is_erased(self, row: NoteRow | RecordRow) -> bool:
        if not self._erased:
            return False
        if isinstance(row, RecordRow):
            return (patient_digest if row.names_patient else record_digest)(row.document_id) in self._erased
        return bool(self._erased & {patient_digest(row.patient_key), record_digest(row.document_id)})

    @transaction.atomic
    def _flush(self) -> None:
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
                self._report(row, reason, row.document_id, skipped=True)
                continue
            else:
                # Other tools repeat a note for each of its authors.
                self.record.notes_known += not (row.passes and known.source_id == self.record.pk)
                if known.pk and not row.metadata.items() <= known.metadata.items():
                    self._metadata[known.pk] = known.metadata | row.metadata
            self._remember(document, row)
        self.record.notes_added += len(Note.objects.bulk_create(new))
        ImportProblem.objects.bulk_create(self._problems)
        self._problems = []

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
        added = Document.objects.bulk_create(
            Document(
                project_id=self.record.project_id, source_id=self.record.pk, key=key, patient_key=patient
            )
            for key, patient in patients.items()
        )
        self._documents.update((document.key, document.pk) for document in added)
        self.record.records_added += len(added)

    def _note(self, document: int, row: NoteRow) -> Note:
        return Note(
            document_id=document,
            source_id=self.record.pk,
            key=row.note_id,
            date=row.date,
            note_type=row.note_type,
            metadata=row.metadata,
            sections=row.sections,
            text=row.text,
        )

    def _remember(self, document: int, row: NoteRow) -> None:
        self._named.add(document)
        self._columns.update(row.metadata)
        if row.codes or row.index_date or row.label is not None:
            self.facts[document].take(row)
        for author, spans in row.passes.items():
            self.passes[document, author][row.note_id].update(spans)
            self.has_coded_spans |= any(code in row.codes for *_, code in spans)

    def _match_ids(self) -> None:
        """A row without a note names a record, or a patient and so all of their records."""
        if not self._by_id:
            return
        by_patient = defaultdict(list)
        for pk, patient in self.record.project.documents.values_list("pk", "patient_key"):
            by_patient[patient].append(pk)
        loosely = {_loose(key) for key in (*by_patient, *self._documents)}
        matched = set()
        for (names_patient, key), facts in self._by_id.items():
            own = [self._documents[key]] if key in self._documents else []
            documents = by_patient.get(key, []) if names_patient else own
            matched.update(documents)
            for document in documents:
                self.facts[document].merge(facts)
            if not documents:
                hint = " One differs only in leading zeros or case." if _loose(key) in loosely else ""
                kind = "patient" if names_patient else "record"
                self._report(facts, f"No {kind} has this id.{hint}", key, skipped=True)
                self.record.rows_skipped += facts.rows - 1
        self.record.records_matched = len(matched)

    def _store_facts(self, ids: list[int]) -> dict[int, list[object]]:
        """Returns what the changed documents had before."""
        replaced: dict[int, list[object]] = {}
        for batch in in_batches(self.record.project, ids):
            changes = []
            for document in batch:
                facts, day = self.facts[document.pk], document.index_date
                if len(facts.index_dates) > 1:
                    self._report(
                        facts, "The record has several index dates. The earliest is used.", document.key
                    )
                if (values := facts.added_to(document)) != [document.codes, day, document.metadata]:
                    replaced[document.pk] = [document.codes, day and day.isoformat(), document.metadata]
                    changes.append((document, values))
            with transaction.atomic():
                self._confirm()
                for document in change_documents(self.record.project, changes):
                    reason = "The index date is left as it was, since people have read the record by it."
                    self._report(self.facts[document.pk], reason, document.key)
        return replaced

    def _report(self, row: Item | Facts, message: str, record: str = "", *, skipped: bool = False) -> None:
        self.record.rows_skipped += skipped
        self._problems.append(
            ImportProblem(
                source=self.record,
                file=row.file,
                line=row.line,
                record=record,
                message=message,
                skipped=skipped,
            )
        )


def _loose(key: str) -> str:
    return key.lstrip("0").casefold()
