"""When a worker retrains each form's suggester, and applies it.

This is no job: a job would hold up an erasure, a lock or an admin's own training, and nobody waits for it.
"""

import logging
import time
from datetime import timedelta

from django.db import DatabaseError, InterfaceError
from django.db.models import Max
from django.utils import timezone

from annotator.actions.relearning import versions
from annotator.actions.relearning.applying import Application
from annotator.actions.search_index import INDEXING
from annotator.errors import Refusal
from annotator.models import AuditEvent, Form, Job, Relearning
from annotator.queries.suggester_questions import SuggestedQuestions, version_in_use
from annotator.queries.suggester_state import Backlog
from modeling import encoder

logger = logging.getLogger(__name__)

LEASE = timedelta(minutes=2)
PAUSE_AFTER_FAILURE = timedelta(minutes=10)
SECONDS_FOR_A_FORM = 30
SECONDS_BETWEEN_CHECKS = 120


class Scheduler:
    def __init__(self) -> None:
        # By form that was up to date: its project's last event then, and when to look anyway.
        self._checked: dict[int, tuple[int | None, float]] = {}

    def run_due(self) -> None:
        """A round that used up a form's time has left work, so the next follows without a pause."""
        while True:
            began = time.monotonic()
            self._visit_forms()
            if time.monotonic() - began < SECONDS_FOR_A_FORM:
                return

    def _visit_forms(self) -> None:
        for form in Form.objects.filter(suggests=True, locked_at=None, project__is_deleted=False):
            if _has_jobs():
                return
            event = AuditEvent.objects.filter(project=form.project_id).aggregate(last=Max("pk"))["last"]
            seen, until = self._checked.get(form.pk, (None, 0))
            if (event != seen or time.monotonic() > until) and catch_up(form):
                self._checked[form.pk] = (event, time.monotonic() + SECONDS_BETWEEN_CHECKS)


def catch_up(form: Form) -> bool:
    """Learn a version if one is due, and apply it for a while. Returns whether to leave the form for now."""
    questions, lease = SuggestedQuestions(form), _Lease(form)
    if not questions.asked or not form.entries.exists():
        return True
    try:
        is_done = _work(questions, lease)
    except Refusal as refusal:
        lease.release(str(refusal))
    except (DatabaseError, InterfaceError):
        lease.release("")
        raise
    except Exception as error:
        logger.exception("Suggestions for form %d failed", form.pk)
        lease.release(
            f"Something went wrong ({type(error).__name__}). The log says where.", PAUSE_AFTER_FAILURE
        )
    else:
        lease.release("")
        return is_done
    return True


def _work(questions: SuggestedQuestions, lease: "_Lease") -> bool:
    form, encoding = questions.form, encoder.from_environment()
    version = version_in_use(form)
    is_due = not form.pinned_suggester and versions.is_due(questions, version, encoding)
    if version and not is_due and not Backlog(questions, version).entries().exists():
        Relearning.objects.filter(form=form).exclude(problem="").update(problem="")
        return True
    if not lease.take():
        return False
    if is_due:
        versions.learn(questions, encoding, lambda *_: lease.renew())
    version, deadline = version_in_use(form), time.monotonic() + SECONDS_FOR_A_FORM
    for _ in Application(questions, version).run(encoding) if version else ():
        lease.renew()
        if time.monotonic() > deadline or _has_jobs():
            return False
    return version is not None


def _has_jobs() -> bool:
    """Someone is waiting for those, and they share this process. Nobody waits for an import's indexing."""
    return Job.objects.filter(state=Job.State.RUNNING).exclude(stage=INDEXING).exists()


class _Lease:
    """Keeps other workers from doing the same work. Nothing is lost if two do."""

    def __init__(self, form: Form) -> None:
        self._form, self._row = form, Relearning.objects.filter(form=form)
        self._is_held, self._renewed = False, time.monotonic()

    def take(self) -> bool:
        Relearning.objects.get_or_create(form=self._form)
        free = self._row.filter(held_until__lte=timezone.now())
        self._is_held = bool(free.update(held_until=timezone.now() + LEASE))
        return self._is_held

    def renew(self) -> None:
        if time.monotonic() - self._renewed > LEASE.total_seconds() / 4:
            self._renewed = time.monotonic()
            self._row.update(held_until=timezone.now() + LEASE)

    def release(self, problem: str, pause: timedelta = timedelta()) -> None:
        if self._is_held or (problem and self.take()):
            self._row.update(held_until=timezone.now() + pause, problem=problem)
