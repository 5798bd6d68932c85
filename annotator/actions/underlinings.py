"""Marking evidence. Repeating a change does nothing, so a client may safely send it again."""

from collections.abc import Sequence
from typing import TypedDict

from django.db import transaction
from django.utils import timezone

from annotator.actions.assignments import mark_finished, notes_seen
from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.models import Assignment, Note, Task, Underlining
from annotator.queries.scope import notes_in_scope
from modeling.errors import Refusal


class Place(TypedDict):
    note: int
    start: int
    end: int


class QuotedPlace(Place):
    quote: str


def change_underlinings(
    assignment: Assignment, *, add: Sequence[QuotedPlace] = (), remove: Sequence[Place] = ()
) -> None:
    """Remove, then add, all or nothing. A removed underlining is kept, marked as such."""
    notes = {note.pk: note for note in notes_in_scope(assignment.case)} if add else {}
    new = [_checked(assignment, notes.get(place["note"]), place) for place in add]
    with transaction.atomic():
        lock(assignment)
        for place in remove:
            assignment.underlinings.filter(removed_at=None, **place).update(removed_at=timezone.now())
        Underlining.objects.bulk_create(new, ignore_conflicts=True)
        _audit(assignment, "underlinings.change")


@transaction.atomic
def finish_underlining(assignment: Assignment, *, note_count: int | None = None) -> None:
    """Declare that nothing else in the record is evidence."""
    if assignment.task != Task.UNDERLINE:
        raise Refusal("A review is finished by answering the question.")
    mark_finished(assignment, max(assignment.notes_read, notes_seen(assignment, note_count)))
    _audit(assignment, "underlinings.finish")


def _checked(assignment: Assignment, note: Note | None, place: QuotedPlace) -> Underlining:
    start, end = place["start"], place["end"]
    if note is None:
        raise Refusal(f"Note {place['note']} is not part of this record.")
    if start >= end:
        raise Refusal(f"An underlining must end after it starts, but this one runs from {start} to {end}.")
    if end > len(note.text):
        raise Refusal(f"The underlining ends at {end}, past the note's {len(note.text)} characters.")
    if note.text[start:end] != place["quote"]:
        raise Refusal(f"The quote is not the note's text from {start} to {end}. Offsets count code points.")
    return Underlining(assignment=assignment, note=note, start=start, end=end, quote=place["quote"])


def _audit(assignment: Assignment, action: str) -> None:
    audit(assignment.user, assignment.case.question.project_id, action, record=assignment.case_id)
