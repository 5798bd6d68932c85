"""Marking evidence. Repeating a change does nothing, so a client may safely send it again."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from django.db import transaction
from django.utils import timezone

from annotator.actions.audit import audit
from annotator.actions.locks import lock_for_change
from annotator.actions.readings import finish_assignment, finish_reading, notes_seen
from annotator.errors import Refusal
from annotator.models import Assignment, Mark, Note, Rejection, Task, Underlining
from annotator.queries.scope import notes_in_scope


class Place(TypedDict):
    note: int
    start: int
    end: int
    code: NotRequired[str]


class QuotedPlace(Place):
    quote: str


def change_underlinings(
    assignment: Assignment,
    *,
    add: Sequence[QuotedPlace] = (),
    remove: Sequence[Place] = (),
    reject: Sequence[QuotedPlace] = (),
    restore: Sequence[Place] = (),
) -> None:
    """Remove and restore, then add and reject, all or nothing. What is removed is kept, marked as such."""
    in_scope = {note.pk for note in notes_in_scope(assignment.reading.entry, text=False)}
    notes = Note.objects.in_bulk(in_scope & {place["note"] for place in (*add, *reject)})
    for place in (*add, *reject):
        _check(notes.get(place["note"]), place)
    for mark in (*add, *remove, *reject, *restore):
        mark["code"] = assignment.case.question.answer_type.check_mark(mark.get("code", ""))
    with transaction.atomic():
        lock_for_change(assignment.reading.entry.form)
        _change(Underlining, assignment, add, remove)
        _change(Rejection, assignment, reject, restore)
        _audit(assignment, "underlinings.change")


@transaction.atomic
def finish_underlining(assignment: Assignment, *, note_count: int | None = None) -> None:
    """Declare that nothing else in the record is evidence."""
    if assignment.task != Task.UNDERLINE:
        raise Refusal("A review is finished by answering the question.")
    lock_for_change(assignment.reading.entry.form)
    finish_assignment(assignment, max(assignment.notes_read, notes_seen(assignment.reading, note_count)))
    finish_reading(assignment.reading)
    _audit(assignment, "underlinings.finish")


def _change(
    kind: type[Mark], assignment: Assignment, new: Sequence[QuotedPlace], old: Sequence[Place]
) -> None:
    marks = kind._default_manager
    for place in old:
        marks.filter(assignment=assignment, removed_at=None, **place).update(removed_at=timezone.now())
    rows = (
        kind(
            assignment=assignment,
            note_id=p["note"],
            start=p["start"],
            end=p["end"],
            quote=p["quote"],
            code=p["code"],
        )
        for p in new
    )
    marks.bulk_create(rows, ignore_conflicts=True)


def _check(note: Note | None, place: QuotedPlace) -> None:
    start, end = place["start"], place["end"]
    if note is None:
        raise Refusal(f"Note {place['note']} is not part of this record.")
    if start >= end:
        raise Refusal(f"An underlining must end after it starts, but this one runs from {start} to {end}.")
    if end > len(note.text):
        raise Refusal(f"The underlining ends at {end}, past the note's {len(note.text)} characters.")
    if note.text[start:end] != place["quote"]:
        raise Refusal(f"The quote is not the note's text from {start} to {end}. Offsets count code points.")


def _audit(assignment: Assignment, action: str) -> None:
    audit(assignment.user, assignment.case.question.project_id, action, record=assignment.case_id)
