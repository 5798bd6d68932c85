"""Handing records to people, so that no two of them work on the same one."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.models import Assignment, Case, Highlight, Question, Task, User
from annotator.queries import queues
from annotator.queries.charts import Chart, chart_for, chart_for_admin, current_highlight, current_highlights
from modeling.errors import Refusal

LEASE = timedelta(minutes=10)


@transaction.atomic
def hand_out(user: User, question: Question, task: str) -> Assignment | None:
    """The record that the person left open, or else the first that nobody else holds."""
    lock(question)
    free = queues.waiting(question, task, user).filter(~queues.held_by_another(task, user))
    begun = queues.own_assignments(question, user).filter(task=task, state=Assignment.State.OPEN)
    case = free.filter(pk__in=list(begun.values_list("case", flat=True))).first() or free.first()
    if case is None:
        return None
    own = case.assignments.filter(user=user, task=task).first()
    assignment = own or Assignment(case=case, user=user, task=task, highlight=_highlight_to_show(case, task))
    assignment.held_until = timezone.now() + LEASE
    assignment.save(update_fields=["held_until"] if own else None)
    return assignment


@transaction.atomic
def keep_holding(assignment: Assignment) -> bool:
    """Extend the lease. False if it lapsed and someone else has the record now."""
    lock(assignment.case.question)
    taken = queues.held_by_another(assignment.task, assignment.user)
    if Case.objects.filter(taken, pk=assignment.case_id).exists():
        return False
    still_open = Assignment.objects.filter(pk=assignment.pk, state=Assignment.State.OPEN)
    still_open.update(held_until=timezone.now() + LEASE)
    return True


def open_assignment(assignment: Assignment) -> Chart:
    case = assignment.case
    with transaction.atomic():
        assignment.notes_shown = case.document.note_count
        assignment.save(update_fields=["notes_shown"])
        audit(assignment.user, case.question.project_id, "record.read", record=case.pk)
    return chart_for(assignment)


def open_as_admin(user: User, case: Case) -> Chart:
    audit(user, case.question.project_id, "record.read", record=case.pk)
    return chart_for_admin(case)


@transaction.atomic
def put_aside(assignment: Assignment) -> None:
    """The record goes back to the queue for others, and stays in this person's own list."""
    unfinished = Assignment.objects.filter(pk=assignment.pk).exclude(state=Assignment.State.FINISHED)
    if not unfinished.update(state=Assignment.State.ASIDE, held_until=None):
        raise Refusal("You have finished this record already.")
    audit(assignment.user, assignment.case.question.project_id, "record.aside", record=assignment.case_id)


def notes_seen(assignment: Assignment, claimed: int | None) -> int:
    """What the client says that it showed, since another tab may have opened the record later."""
    if claimed is not None and claimed > assignment.notes_shown:
        raise Refusal(f"The record had {assignment.notes_shown} notes when it was opened, not {claimed}.")
    return assignment.notes_shown if claimed is None else claimed


def mark_finished(assignment: Assignment, notes_read: int) -> None:
    assignment.state = Assignment.State.FINISHED
    assignment.held_until = None
    assignment.notes_read = notes_read
    assignment.finished_at = assignment.finished_at or timezone.now()
    assignment.save(update_fields=["state", "held_until", "notes_read", "finished_at"])


def _highlight_to_show(case: Case, task: str) -> Highlight | None:
    """Everyone who reads a record sees the highlights that its first reader saw, until it gains notes."""
    if task == Task.UNDERLINE:
        return current_highlight(case) if case.question.annotators_see_highlights else None
    seen = current_highlights().filter(case=case, assignments__task=Task.REVIEW).first()
    return seen or current_highlight(case)
