"""Writing an import's rows in short transactions. They stay hidden until the import is complete."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from django.db import transaction

from annotator.actions.importing.facts import Facts, change_documents, in_batches
from annotator.actions.importing.ids import DIFFERENCE, FileIds, ProjectIds
from annotator.actions.importing.matching import NoteMatcher, has_no_ids, looks_derived, same_content
from annotator.actions.importing.problems import Problems
from annotator.actions.importing.record_rows import ERASED, Subject, match_rows
from annotator.actions.importing.withdrawing import Retractions, set_withdrawn
from annotator.actions.originals import attach_original, store_originals
from annotator.formats.cells import BadRow, CodedSpan
from annotator.formats.notes import Dictionary, Item, NoteRow, Options, Problem, RecordRow, Retraction
from annotator.models import Document, Import, Note
from annotator.queries.batches import BATCH_CHARACTERS

BATCH_ROWS = 1000
WITHDRAWN = "The note has been withdrawn by its source."
REPEATED = (
    "The row has no note id, and repeats an earlier row's patient, date and text, so the two are one note."
)

# By document and author, then by the note's key.
Passes = dict[tuple[int, str], dict[str, set[CodedSpan]]]


class Staging:
    """New documents and notes are written as they come. Changes to what is visible wait in memory."""

    def __init__(
        self, import_: Import, confirm: Callable[[], None], options: Options, same_ids: FileIds | None
    ) -> None:
        """`same_ids` has all of the file's ids, if those that nearly match are to be taken as the same."""
        self.import_ = import_
        self.problems = Problems(import_)
        self.facts: dict[int, Facts] = defaultdict(Facts)
        self.passes: Passes = defaultdict(lambda: defaultdict(set))
        self.has_coded_spans = False
        self.dictionaries: list[Dictionary] = []
        self.retractions = Retractions(import_.project)
        self.withdrawn: list[Note] = []
        self._confirm, self._options, self._same_ids = confirm, options, same_ids
        self._rows: list[NoteRow] = []
        self._characters = 0
        self._documents = dict(import_.project.documents.values_list("key", "pk"))
        self._patients = dict(import_.project.documents.values_list("key", "patient_key"))
        self._known_documents = set(self._documents.values())
        self._had_no_ids = {key == patient and looks_derived(key) for key, patient in self._patients.items()}
        self._project_ids, self._file_ids = ProjectIds(import_.project, self._patients), FileIds()
        self._matcher = NoteMatcher(import_, self._documents, self._patients, self.problems.remark)
        self._record_rows: dict[Subject, Facts] = defaultdict(Facts)
        self._columns: set[str] = set()
        self._named: set[int] = set()

    def take(self, row: Item | Dictionary) -> None:
        if isinstance(row, Problem):
            self.problems.report(row)
        elif isinstance(row, Dictionary):
            self.dictionaries.append(row)
        elif isinstance(row, Retraction):
            self.retractions.rows.append(row)
        elif isinstance(row, RecordRow):
            self._record_rows[Subject.of(row)].take(row)
            self._columns.update(row.metadata)
        else:
            self._take_note(row)
        if len(self._rows) + len(self.problems.waiting) >= BATCH_ROWS or self._characters >= BATCH_CHARACTERS:
            self._flush()

    def finish(self) -> None:
        """Do all that can be done out of sight."""
        if not self._options.similar_ids:
            self._project_ids.check(self._file_ids)
        self._flush()
        self._match_record_rows()
        self.withdrawn = self.retractions.find_notes(self.import_, self.problems)
        self._store_facts(sorted(self.facts.keys() - self._known_documents))
        self.problems.sum_up()
        self._flush()
        self.import_.extra_columns = sorted(self._columns)

    def change_what_was_there(self) -> None:
        replaced = self._store_facts(sorted(self.facts.keys() & self._known_documents))
        changes = self._matcher.changes
        notes = Note.objects.only("metadata", "alias", "time").in_bulk(changes)
        self.import_.replaced = {
            "named": sorted(self._named.union(self.facts, (note.document_id for note in self.withdrawn))),
            "documents": replaced,
            "notes": {pk: note.metadata for pk, note in notes.items() if "metadata" in changes[pk]},
            "filled": {name: [pk for pk in changes if name in changes[pk]] for name in ("alias", "time")},
            "withdrawn": [note.pk for note in self.withdrawn],
        }
        for pk, fields in changes.items():
            Note.objects.filter(pk=pk).update(**fields)
        set_withdrawn(self.import_.replaced["withdrawn"], withdrawn=True)
        self._flush()

    def _take_note(self, row: NoteRow) -> None:
        if self._file_ids.add(row):
            self.problems.remark(row, f"An earlier row's id differs {DIFFERENCE}. The two are kept apart.")
        try:
            row = self._project_ids.respelled(row, self._same_ids) if self._same_ids else row
            if self._project_ids.is_erased(row):
                raise BadRow(ERASED)
            self.retractions.place_version(row)
            if self.retractions.covers(row):
                raise BadRow(WITHDRAWN)
        except BadRow as error:
            # A file's name may be the id of an erased patient.
            self.problems.skip(Facts(line=row.line), str(error))
        else:
            self._rows.append(row)
            self._characters += len(row.text) + (len(row.original.content) if row.original else 0)

    def _flush(self) -> None:
        files = [(note.original, row.original.content) for row, note in self._store_rows() if row.original]
        store_originals(files, self._confirm)

    @transaction.atomic
    def _store_rows(self) -> list[tuple[NoteRow, Note]]:
        """Returns the rows that became new notes."""
        self._confirm()
        rows, self._rows, self._characters = self._rows, [], 0
        self._matcher.begin_batch(rows)
        kept, new = [], []
        for given in rows:
            row, known = self._matcher.match(given)
            if problem := self._why_skipped(row, known):
                self.problems.skip(row, problem, row.document_id)
            elif known:
                kept.append(self._as_known(row, known))
            else:
                new.append((row, self._new_note(row)))
                kept.append(row)
        self._add_documents([row for row, _ in new])
        for row, note in new:
            note.document_id = self._documents[row.document_id]
        self.import_.notes_added += len(Note.objects.bulk_create(note for _, note in new))
        for row in kept:
            self._remember(self._documents[row.document_id], row)
        self.problems.store()
        return new

    def _why_skipped(self, row: NoteRow, known: Note | None) -> str | None:
        patient = self._patients.get(row.document_id, row.patient_key)
        # A record without a patient stands as its own.
        if len({patient, row.patient_key} - {row.document_id}) > 1:
            return "This record id already belongs to another patient."
        if known and known.withdrawn_at:
            return WITHDRAWN
        if known and not same_content(known, row):
            return "This note id is already there with different text, which is left as it is."
        return None

    def _as_known(self, row: NoteRow, known: Note) -> NoteRow:
        is_repeated = known.source_id == self.import_.pk
        # Other tools repeat a note for each of its authors.
        if not (row.passes and is_repeated):
            self.import_.notes_known += 1
            if is_repeated and row.id_is_derived:
                self.problems.remark(row, REPEATED)
        if not is_repeated:
            self._matcher.change(known, metadata=known.metadata | row.metadata)
        if row.id_is_derived:
            self._matcher.change(known, time=known.time or row.time)
        if known.text != row.text and row.passes:
            reason = "The note is already there with other spacing, so these underlinings were left out."
            self.problems.warn(row, reason, row.document_id)
            row = replace(row, passes={})
        return replace(row, note_id=known.key)

    def _new_note(self, row: NoteRow) -> Note:
        if (not has_no_ids(row)) in self._had_no_ids:
            reason = "Records without any id are not compared with those that have one, and may be doubled."
            self.problems.remark(row, reason)
        self._patients.setdefault(row.document_id, row.patient_key)
        note = Note(
            source_id=self.import_.pk,
            key=row.note_id,
            date=row.date,
            time=row.time,
            note_type=row.note_type,
            metadata=row.metadata,
            sections=row.sections,
            text=row.text,
        )
        if row.original:
            attach_original(note, row.original)
            self.import_.notes_from_ocr += any(page.is_ocr for page in row.original.pages)
        self._matcher.add(row, note)
        return note

    def _add_documents(self, rows: list[NoteRow]) -> None:
        keys = dict.fromkeys(row.document_id for row in rows if row.document_id not in self._documents)
        added = Document.objects.bulk_create(
            Document(
                project_id=self.import_.project_id,
                source_id=self.import_.pk,
                key=key,
                patient_key=self._patients[key],
            )
            for key in keys
        )
        self._documents.update((document.key, document.pk) for document in added)
        self.import_.records_added += len(added)

    def _remember(self, document: int, row: NoteRow) -> None:
        self._named.add(document)
        self._columns.update(row.metadata)
        if row.codes or row.index_date or row.label is not None:
            self.facts[document].take(row)
        for author, spans in row.passes.items():
            self.passes[document, author][row.note_id].update(spans)
            self.has_coded_spans |= any(code in row.codes for *_, code in spans)

    def _match_record_rows(self) -> None:
        if not self._record_rows:
            return
        matched = set()
        for document, facts in match_rows(
            self.import_.project, self._options, self._record_rows, self.problems
        ):
            matched.add(document)
            self.facts[document].merge(facts)
        self.import_.records_matched = len(matched)

    def _store_facts(self, ids: list[int]) -> dict[int, list[object]]:
        """Returns what the changed documents had before."""
        replaced: dict[int, list[object]] = {}
        for batch in in_batches(self.import_.project, ids):
            changes = []
            for document in batch:
                facts, day = self.facts[document.pk], document.index_date
                if len(facts.index_dates) > 1:
                    self.problems.warn(
                        facts, "The record has several index dates. The earliest is used.", document.key
                    )
                if (values := facts.added_to(document)) != [document.codes, day, document.metadata]:
                    replaced[document.pk] = [document.codes, day and day.isoformat(), document.metadata]
                    changes.append((document, values))
            with transaction.atomic():
                self._confirm()
                for document in change_documents(self.import_.project, changes):
                    reason = "The index date is left as it was, since people have read the record by it."
                    self.problems.warn(self.facts[document.pk], reason, document.key)
        return replaced
