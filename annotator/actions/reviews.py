"""Answering the question for a record."""

from datetime import date

from django.db import transaction

from annotator.actions.assignments import mark_finished
from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.models import Assignment, Case, Review, Task
from annotator.queries.status import status_and_label
from modeling.errors import Refusal


@transaction.atomic
def give_answer(
    assignment: Assignment,
    *,
    answer: str,
    event_date: date | None = None,
    comment: str = "",
    active_seconds: float = 0,
    saw_full_text: bool = False,
) -> Review:
    """Add the answer, unless it repeats the last. One that comes after the lease has ended still counts."""
    if assignment.task == Task.UNDERLINE:
        raise Refusal("This record was handed out for underlining, not for an answer.")
    case = assignment.case
    lock(case)
    content = {
        "answer": answer,
        "event_date": event_date,
        "comment": comment,
        "note_count": assignment.notes_shown,
    }
    last = assignment.reviews.last()
    if last and all(getattr(last, name) == value for name, value in content.items()):
        return last
    review = assignment.reviews.create(
        guideline=case.question.guidelines.latest(),
        active_seconds=active_seconds,
        saw_full_text=saw_full_text,
        **content,
    )
    mark_finished(assignment)
    status, label = status_and_label(
        Review.objects.filter(assignment__case=case).select_related("assignment")
    )
    Case.objects.filter(pk=case.pk).update(status=status, label=label)
    audit(assignment.user, case.question.project_id, "record.answer", record=case.pk, review=review.pk)
    return review
