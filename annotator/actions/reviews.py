"""Answering the question for a record."""

from datetime import date

from django.db import transaction

from annotator.actions.assignments import mark_finished, notes_seen
from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.models import Assignment, Case, Guideline, Question, Review, Task
from annotator.queries.status import deciding, status_and_label
from modeling.errors import Conflict, Refusal


@transaction.atomic
def give_answer(
    assignment: Assignment,
    *,
    answer: str,
    event_date: date | None = None,
    comment: str = "",
    active_seconds: float = 0,
    saw_full_text: bool = False,
    note_count: int | None = None,
    guideline_version: int | None = None,
    replaces: int | None = None,
) -> Review:
    """Add the answer, unless it repeats the last. One that comes after the lease has ended still counts.

    The last three arguments say what the person had before them. `replaces` is 0 for no earlier answer.
    """
    case = assignment.case
    lock(case)
    _check_turn(assignment)
    seen = notes_seen(assignment, note_count)
    content = {"answer": answer, "event_date": event_date, "comment": comment, "note_count": seen}
    # Another tab's draft is not this answer's to drop.
    Assignment.objects.filter(pk=assignment.pk, draft=_draft(event_date, comment)).update(draft=None)
    last = assignment.reviews.last()
    if last and all(getattr(last, name) == value for name, value in content.items()):
        return last
    if last and replaces not in (None, last.pk):
        raise Conflict(f"You answered “{last.answer}” for this record in another tab.")
    review = assignment.reviews.create(
        guideline=_guideline(case.question, guideline_version),
        active_seconds=active_seconds,
        saw_full_text=saw_full_text,
        **content,
    )
    mark_finished(assignment, seen)
    _update_status(case)
    audit(assignment.user, case.question.project_id, "record.answer", record=case.pk, review=review.pk)
    return review


@transaction.atomic
def save_draft(assignment: Assignment, *, event_date: date | None = None, comment: str = "") -> None:
    """Keep what was typed beside the answer buttons. The browser must not, as it may quote a note."""
    Assignment.objects.filter(pk=assignment.pk).update(draft=_draft(event_date, comment))
    audit(assignment.user, assignment.case.question.project_id, "record.draft", record=assignment.case_id)


def _draft(event_date: date | None, comment: str) -> dict[str, str | None]:
    return {"event_date": event_date.isoformat() if event_date else None, "comment": comment}


def _check_turn(assignment: Assignment) -> None:
    if assignment.task == Task.UNDERLINE:
        raise Refusal("This record was handed out for underlining, not for an answer.")
    own = assignment.case.assignments.filter(user=assignment.user)
    if assignment.task == Task.REVIEW and own.filter(task=Task.ADJUDICATE).exists():
        raise Refusal("You have seen the others' answers as this record's adjudicator, so cannot review it.")


def _guideline(question: Question, version: int | None) -> Guideline:
    latest = question.guidelines.latest()
    followed = latest if version is None else question.guidelines.filter(version=version).first()
    if followed is None:
        raise Refusal(f"The guideline has no version {version}.")
    if followed.wording != latest.wording:
        raise Conflict("The question has been reworded.")
    return followed


def _update_status(case: Case) -> None:
    reviews = list(Review.objects.filter(assignment__case=case).select_related("assignment"))
    status, label = status_and_label(reviews)
    notes_read = min(review.note_count for review in deciding(reviews))
    Case.objects.filter(pk=case.pk).update(status=status, label=label, notes_read=notes_read)
