"""Which notes a form is about. Weak labels, training and review all read notes through here."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import cache, partial

from django.db.models import QuerySet, Sum

from annotator.models import Case, Document, Entry, Form, Note, Question
from annotator.queries.batches import batched, characters_in

BATCH = 100

_TEXT_COLUMNS = ("text", "sections")


def notes_by_document(document_ids: Iterable[int], *, text: bool = True) -> dict[int, list[Note]]:
    """Each document's notes by date, the undated last. Withdrawn notes are left out."""
    notes = Note.objects.filter(document__in=document_ids, source__complete=True, withdrawn_at=None)
    found = defaultdict(list)
    for note in sorted(
        notes if text else notes.defer(*_TEXT_COLUMNS), key=lambda n: (not n.date, n.date, n.pk)
    ):
        found[note.document_id].append(note)
    return found


def document_batches(document_ids: Sequence[int], *, text: bool = True) -> Iterator[list[int]]:
    """The ids in their order, cut so that `notes_by_document` holds a few megabytes at a time."""
    size = Sum(characters_in("metadata", *(_TEXT_COLUMNS if text else ())))
    for first in range(0, len(document_ids), BATCH):
        ids = document_ids[first : first + BATCH]
        notes = Note.objects.filter(document__in=ids)
        sizes = Counter(dict(notes.values_list("document").annotate(size=size)))
        yield from batched(ids, sizes.__getitem__, BATCH)


def notes_in_scope(entry: Entry, *, text: bool = True) -> list[Note]:
    notes = notes_by_document([entry.document_id], text=text)[entry.document_id]
    return _in_scope(entry.form, entry.document, notes)


def with_notes(
    question: Question, case_ids: Sequence[int], *, text: bool = True
) -> Iterator[list[tuple[Case, list[Note]]]]:
    """Batches of cases and their notes, in the order given, without any that has gone meanwhile."""
    for first in range(0, len(case_ids), BATCH):
        ids = case_ids[first : first + BATCH]
        cases = Case.objects.select_related("document").in_bulk(ids)
        case_of = {cases[pk].document_id: cases[pk] for pk in ids if pk in cases}
        for batch in document_batches(list(case_of), text=text):
            notes = notes_by_document(batch, text=text)
            yield [(case_of[pk], _in_scope(question.form, case_of[pk].document, notes[pk])) for pk in batch]


def entries_with_notes(
    form: Form, entry_ids: Sequence[int], most: int = BATCH
) -> Iterator[list[tuple[Entry, list[Note]]]]:
    """Batches of entries and their notes, in the order given, without any that has gone meanwhile."""
    for first in range(0, len(entry_ids), most):
        ids = entry_ids[first : first + most]
        entries = Entry.objects.select_related("document").in_bulk(ids)
        entry_of = {entries[pk].document_id: entries[pk] for pk in ids if pk in entries}
        for batch in document_batches(list(entry_of)):
            notes = notes_by_document(batch)
            yield [(entry_of[pk], _in_scope(form, entry_of[pk].document, notes[pk])) for pk in batch]


def ids_of(cases: QuerySet[Case]) -> list[int]:
    return list(cases.order_by("pk").values_list("pk", flat=True))


def notes_out_of_scope(form: Form) -> list[int]:
    """The ids of the project's notes that the form is not about, and perhaps of other projects' notes."""
    ids = list(Note.objects.filter(withdrawn_at__isnull=False).values_list("pk", flat=True))
    if form.note_types or form.days_before is not None or form.days_after is not None:
        documents = Document.objects.filter(project=form.project_id)
        test_for = cache(partial(_scope_test, form))
        tests = {pk: test_for(index_date) for pk, index_date in documents.values_list("pk", "index_date")}
        notes = Note.objects.filter(document__in=documents).values_list("pk", "document", "note_type", "date")
        ids += [
            pk for pk, document, kind, day in notes if document in tests and not tests[document](kind, day)
        ]
    return ids


def _in_scope(form: Form, document: Document, notes: list[Note]) -> list[Note]:
    is_in_scope = _scope_test(form, document.index_date)
    return [note for note in notes if is_in_scope(note.note_type, note.date)]


def _scope_test(form: Form, index_date: date | None) -> Callable[[str, str], bool]:
    """A test of a note's type and date."""
    types = {note_type.casefold() for note_type in form.note_types}
    first, last = _window(form, index_date)
    # Comparing prefixes keeps a note whose partial or missing date might lie inside the window.
    return lambda note_type, day: (
        (not types or note_type.casefold() in types) and first[: len(day)] <= day <= last[: len(day)]
    )


def _window(form: Form, index_date: date | None) -> tuple[str, str]:
    first, last = date.min.toordinal(), date.max.toordinal()
    if index_date and form.days_before is not None:
        first = max(first, index_date.toordinal() - form.days_before)
    if index_date and form.days_after is not None:
        last = min(last, index_date.toordinal() + form.days_after)
    return date.fromordinal(first).isoformat(), date.fromordinal(last).isoformat()
