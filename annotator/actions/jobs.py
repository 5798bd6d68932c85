"""A job's life: queued, claimed, kept alive, finished, or recovered from a dead worker."""

import logging
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from annotator.actions.audit import audit
from annotator.actions.locks import lock, lock_for_change
from annotator.celery import RUN_JOB, app
from annotator.errors import Refusal
from annotator.models import Job, Project, Question, User, Worker
from annotator.queries.jobs import HEARTBEAT_TIMEOUT

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
SECONDS_BETWEEN_REPORTS = 0.4
AWAITING_BROKER = "Waiting for Redis, which cannot be used just now"
AWAITING_OTHER_QUESTIONS = "Waiting for the form’s other questions, to highlight them together"


class Stopped(Exception):
    """The job was cancelled, or given to another worker while this one was silent."""


class Run:
    """One attempt at a job."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.cancellable = True
        self.if_cancelled = "Cancelled."
        self._reported = ("", 0.0)

    def progress(self, stage: str, done: int, total: int) -> None:
        """Report progress, cheaply enough for a loop. Raises Stopped when the job should end."""
        last_stage, last_time = self._reported
        if stage != last_stage or time.monotonic() - last_time > SECONDS_BETWEEN_REPORTS:
            self._reported = (stage, time.monotonic())
            self.confirm(stage=stage, done=done, total=total)

    def confirm(self, **changes: Any) -> None:
        """Raise Stopped unless this attempt may go on. In a transaction, that holds until its end."""
        row = self._row().filter(cancel_requested=False) if self.cancellable else self._row()
        if not row.update(heartbeat_at=timezone.now(), **changes):
            raise Stopped

    @transaction.atomic
    def heartbeat(self) -> None:
        # The job's own transaction may hold the row for long, and a time from before that would be stale.
        lock(self.job)
        self._row().update(heartbeat_at=timezone.now())

    def finish(self, state: Job.State, message: str) -> None:
        self._row().update(state=state, message=message, finished_at=timezone.now())
        self.job.refresh_from_db()

    def try_again(self, message: str) -> None:
        """Queue the job again after a transient failure.

        The message is for when the attempts have run out.
        """
        if self.job.attempt < MAX_ATTEMPTS:
            self._row().update(state=Job.State.QUEUED, stage="", done=0, total=0)
        else:
            self.finish(Job.State.FAILED, message)

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)


def enqueue(
    user: User | None, kind: Job.Kind, project: Project, question: Question | None, **arguments: Any
) -> Job:
    job = _create(user, kind, project, question, arguments=arguments)
    transaction.on_commit(lambda: _announce(job.pk), robust=True)
    return job


def begin_inline(kind: Job.Kind, project: Project, question: Question | None, **arguments: Any) -> Run:
    """A job that this process runs itself. It starts on its last attempt, so no worker takes it over."""
    recover()
    fields = {"arguments": arguments, "state": Job.State.RUNNING, "attempt": MAX_ATTEMPTS}
    return Run(_create(None, kind, project, question, **fields))


@transaction.atomic
def claim(job_id: int) -> Run | None:
    """Take a queued job; None if it is no longer queued, as when its message was delivered twice."""
    claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, attempt=F("attempt") + 1, stage="", heartbeat_at=timezone.now()
    )
    return Run(Job.objects.get(pk=job_id)) if claimed else None


@transaction.atomic
def cancel(user: User, job: Job) -> None:
    row = Job.objects.filter(pk=job.pk)
    row.filter(state__in=Job.UNFINISHED).update(cancel_requested=True)
    idle = Q(state=Job.State.QUEUED) | Q(state=Job.State.RUNNING, stage=AWAITING_OTHER_QUESTIONS)
    _end(row.filter(idle) | _timed_out(row, Job.State.RUNNING), Job.State.CANCELLED, "Cancelled.")
    audit(user, job.project_id, "job.cancel", job=job.pk)
    job.refresh_from_db()


def recover() -> None:
    """Deal with jobs whose worker died, and with messages that the broker lost."""
    jobs = Job.objects.all()
    abandoned = _timed_out(jobs, Job.State.RUNNING)
    if abandoned.exists():
        _end(abandoned.filter(cancel_requested=True), Job.State.CANCELLED, "Cancelled.")
        _end(
            abandoned.filter(attempt__gte=MAX_ATTEMPTS),
            Job.State.FAILED,
            "The process running this job stopped, perhaps for lack of memory. Start the job again.",
        )
        abandoned.update(state=Job.State.QUEUED, stage="", done=0, total=0)
    for pk in _timed_out(jobs, Job.State.QUEUED).values_list("pk", flat=True):
        jobs.filter(pk=pk, state=Job.State.QUEUED).update(stage="", heartbeat_at=timezone.now())
        _announce(pk)


def report_worker(name: str) -> None:
    Worker.objects.update_or_create(name=name, defaults={"seen_at": timezone.now()})


def forget_workers(name: str) -> None:
    """Drop a worker that is stopping, and any that died long ago."""
    gone = Worker.objects.filter(seen_at__lt=timezone.now() - timedelta(days=1))
    (gone | Worker.objects.filter(name=name)).delete()


def _create(
    user: User | None, kind: Job.Kind, project: Project, question: Question | None, **fields: Any
) -> Job:
    if kind == Job.Kind.EXPORT:
        subject, busy = f"export of {project.pk} for {user and user.pk}", "An export of yours"
    elif kind == Job.Kind.IMPORT or question is None:
        subject, busy = f"notes of {project.pk}", "An import into this project"
    elif kind == Job.Kind.LABEL:
        subject, busy = f"labels of {question.pk}", "Weak labelling for this question"
    elif kind == Job.Kind.RULE:
        subject, busy = f"rule of {question.pk}", "A search for this question's rule"
    elif kind == Job.Kind.EXPERIMENT:
        subject, busy = f"experiment of {question.pk}", "An experiment for this question"
    else:
        subject, busy = f"model of {question.pk}", "Training or a switch of models for this question"
    job = Job(user=user, kind=kind, project=project, question=question, subject=subject, **fields)
    job.heartbeat_at = timezone.now()
    try:
        with transaction.atomic():
            if question:
                lock_for_change(question.form)
            job.save()
    except IntegrityError:
        raise Refusal(f"{busy} is under way. Wait for it, or cancel it.") from None
    return job


def _timed_out(jobs: QuerySet[Job], state: Job.State) -> QuerySet[Job]:
    return jobs.filter(state=state, heartbeat_at__lt=timezone.now() - HEARTBEAT_TIMEOUT)


def _end(jobs: QuerySet[Job], state: Job.State, message: str) -> None:
    jobs.update(state=state, message=message, finished_at=timezone.now())


def _announce(job_id: int) -> None:
    """Send the job's id to Celery. Without Redis there is no message: the worker polls the table."""
    if settings.REDIS_URL:
        try:
            app.send_task(RUN_JOB, [job_id])
        except Exception as error:
            # The job exists whatever went wrong here, so its request has succeeded.
            logger.warning(
                "Redis cannot be used (%s); job %d will be announced again", type(error).__name__, job_id
            )
            Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(stage=AWAITING_BROKER)
