"""Handing records to people, so that no two of them work on the same one."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.errors import Refusal
from annotator.models import Assignment, Case, Entry, Form, Question, Reading, Task, User
from annotator.queries import queues
from annotator.queries.answer_sheets import AnswerSheet
from annotator.queries.highlights import highlights_to_show
from annotator.queries.suggester_questions import shows_suggestions

LEASE = timedelta(minutes=10)


@transaction.atomic
def hand_out(user: User, form: Form, task: str, question: Question | None = None) -> Reading | None:
    """The record that the person left open, or else the first that nobody else holds.

    An underlining pass needs its question. For other tasks, one limits the choice to records that need it.
    """
    lock(form)
    form.refresh_from_db()
    begun = queues.own_readings(form, user).filter(task=task, state=Reading.State.OPEN)
    ids = list(begun.values_list("entry", flat=True))
    if question and task == Task.UNDERLINE:
        cases = queues.to_underline(question, user).filter(~queues.taken_by_others(task, user))
        ids = list(begun.filter(question=question).values_list("entry", flat=True))
        case = cases.filter(entry__in=ids).first() or cases.first()
        if case is None:
            return None
        reading = _lease(user, case.entry, task, question)
        _assign(reading, [] if reading.assignments.exists() else [case])
        return reading
    entries = queues.available(form, task, user, question).select_related("document")
    entry = entries.filter(pk__in=ids).first() or entries.first()
    if entry is None:
        return None
    if task == Task.REVIEW and entry.handed_at is None:
        _fix_design(form, entry)
    reading = _lease(user, entry, task, None)
    _assign(reading, AnswerSheet(entry, reading).unassigned())
    return reading


@transaction.atomic
def keep_holding(reading: Reading) -> bool:
    """Extend the lease. False if it lapsed and someone else has the record now."""
    lock(reading.entry.form)
    if queues.is_taken(reading):
        return False
    Reading.objects.filter(pk=reading.pk, state=Reading.State.OPEN).update(held_until=timezone.now() + LEASE)
    return True


@transaction.atomic
def open_reading(reading: Reading) -> AnswerSheet:
    """Note what the person is about to see, questions that the form has gained included."""
    entry = reading.entry
    can_gain = reading.question_id is None and not entry.form.locked_at
    if can_gain:
        lock(entry.form)
    sheet = AnswerSheet(entry, reading)
    if can_gain and (gained := sheet.unassigned()):
        _assign(reading, gained)
        sheet = AnswerSheet(entry, reading)
    reading.notes_shown = entry.document.note_count
    reading.save(update_fields=["notes_shown"])
    audit_reading(reading, "record.read")
    return sheet


def open_as_admin(user: User, case: Case) -> None:
    audit(user, case.question.project_id, "record.read", record=case.pk)


@transaction.atomic
def put_aside(reading: Reading) -> None:
    """The record goes back to the queue for others, and stays in this person's own list."""
    unfinished = Reading.objects.filter(pk=reading.pk).exclude(state=Reading.State.FINISHED)
    if not unfinished.update(state=Reading.State.ASIDE, held_until=None):
        raise Refusal("You have finished this record already.")
    _release(reading)
    audit_reading(reading, "record.aside")


def notes_seen(reading: Reading, claimed: int | None) -> int:
    """What the client says that it showed, since another tab may have opened the record later."""
    if claimed is not None and claimed > reading.notes_shown:
        raise Refusal(f"The record had {reading.notes_shown} notes when it was opened, not {claimed}.")
    return reading.notes_shown if claimed is None else claimed


def finish_assignment(assignment: Assignment, notes_read: int) -> None:
    assignment.notes_read = notes_read
    assignment.finished_at = assignment.finished_at or timezone.now()
    assignment.save(update_fields=["notes_read", "finished_at"])


def finish_reading(reading: Reading) -> None:
    reading.state, reading.held_until = Reading.State.FINISHED, None
    reading.finished_at = reading.finished_at or timezone.now()
    reading.save(update_fields=["state", "held_until", "finished_at"])
    _release(reading)


def audit_reading(reading: Reading, action: str, **ids: int | Sequence[int]) -> None:
    """The log names a record by any one of its cases."""
    case = reading.assignments.values_list("case", flat=True).earliest("pk")
    audit(reading.user, reading.entry.form.project_id, action, None, record=case, **ids)


def _lease(user: User, entry: Entry, task: str, question: Question | None) -> Reading:
    lease = {"state": Reading.State.OPEN, "held_until": timezone.now() + LEASE}
    reading = entry.readings.update_or_create(user=user, task=task, question=question, defaults=lease)[0]
    reading.entry, reading.user = entry, user
    return reading


def _release(reading: Reading) -> None:
    if reading.task == Task.REVIEW:
        Entry.objects.filter(pk=reading.entry_id, sent_to=reading.user).update(sent_to=None)


def _assign(reading: Reading, cases: Sequence[Case]) -> None:
    shown = _highlights_for(reading) if any(case.question.answer_type.learner for case in cases) else {}
    own = {"reading": reading, "user": reading.user, "task": reading.task}
    Assignment.objects.bulk_create(
        Assignment(case=case, highlight_id=shown.get(case.pk), **own) for case in cases
    )


def _fix_design(form: Form, entry: Entry) -> None:
    """Decide once, by chance alone, how the record is read."""

    def falls_within(percent: int, purpose: str) -> bool:
        digest = hashlib.sha256(f"{form.seed} {purpose} {entry.document.key}".encode()).digest()
        return int.from_bytes(digest) % 100 < percent

    entry.handed_at = timezone.now()
    entry.reviews_needed = form.reviewers if falls_within(form.review_twice, "twice") else 1
    if (
        form.without_highlights
        and not entry.read_in_full
        and (highlights_to_show(entry) or shows_suggestions(form))
    ):
        entry.trial_share = form.without_highlights / 100
        entry.read_in_full = falls_within(form.without_highlights, "in full")
    entry.save(update_fields=["handed_at", "reviews_needed", "read_in_full", "trial_share"])
    entry.cases.update(handed_score=F("score"))


def _highlights_for(reading: Reading) -> dict[int, int | None]:
    """By case. Everyone who reviews a record sees what its first reviewer saw, until it gains notes."""
    entry, passing = reading.entry, reading.question
    if entry.read_in_full or (passing and not passing.annotators_see_highlights):
        return {}
    shown: dict[int, int | None] = {
        case: highlight.pk for case, highlight in highlights_to_show(entry).items()
    }
    if not passing:
        earlier = Assignment.objects.filter(
            Q(case__question__active_model__isnull=False) | Q(case__in=list(shown)),
            reading__entry=entry,
            reading__notes_shown__in=[0, entry.document.note_count],
            task=Task.REVIEW,
            imported=False,
        )
        shown |= dict(earlier.order_by("-pk").values_list("case", "highlight"))
    return shown
