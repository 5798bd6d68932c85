"""In what order a cohort is highlighted, and by which workers.

Each batch is kept as it is done, so a job that is tried again goes on where it stopped. Each process takes
the batches in an order of its own and passes over what is done, so processes need not agree on shares.
"""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone

from annotator.actions import jobs
from annotator.actions.highlights import Highlighters
from annotator.models import Job, TrainedModel
from annotator.queries.highlights import active_models, cases_to_highlight, incoming_models
from annotator.queries.jobs import HEARTBEAT_TIMEOUT
from annotator.queries.queues import queue_of
from annotator.queries.scope import BATCH

HEAD_OF_QUEUE = 200
HEAD_BATCH = 25
RECOUNT_SECONDS = 2

# Threads share one interpreter, so helping with these jobs would gain nothing.
_shared_from_here: set[int] = set()


@contextmanager
def sharing(run: jobs.Run, trained: TrainedModel) -> Iterator[None]:
    """Name the job's model, so that other workers join in. In a switch, that also makes it incoming."""
    _shared_from_here.add(run.job.pk)
    try:
        run.confirm(shared_model=trained.pk)
        yield
        run.confirm(shared_model=None)
    finally:
        _shared_from_here.discard(run.job.pk)


def highlight_head(run: jobs.Run, trained: TrainedModel) -> None:
    """The records that reviewers get next, in their order."""
    form = trained.question.form
    highlighters, ids = Highlighters(form), list(queue_of(form).values_list("pk", flat=True)[:HEAD_OF_QUEUE])
    for first in range(0, len(ids), HEAD_BATCH):
        for _ in highlighters.highlight([trained], ids[first : first + HEAD_BATCH]):
            run.progress("Highlighting the head of the queue", first, len(ids))


def highlight_cohort(run: jobs.Run, trained: TrainedModel) -> None:
    total, before = cases_to_highlight(trained).count(), trained.highlights.count()
    done, counted_at = 0, 0.0
    for _ in _highlight_batches(trained) if total else ():
        if time.monotonic() - counted_at > RECOUNT_SECONDS:
            done, counted_at = trained.highlights.count() - before, time.monotonic()
        run.progress("Highlighting records", min(done, total), total)


def join_highlighting() -> None:
    """Join in any cohort that another process is highlighting. It stays that process's job to finish."""
    running = Job.objects.filter(state=Job.State.RUNNING, cancel_requested=False, shared_model__isnull=False)
    running = running.exclude(stage=jobs.AWAITING_OTHER_QUESTIONS)
    alive = running.filter(heartbeat_at__gt=timezone.now() - HEARTBEAT_TIMEOUT)
    for job in alive.exclude(pk__in=list(_shared_from_here)):
        for _ in _highlight_batches(TrainedModel.objects.get(pk=job.shared_model or 0)):
            if not running.filter(pk=job.pk, shared_model=job.shared_model).exists():
                break


def _highlight_batches(trained: TrainedModel) -> Iterator[None]:
    """Yields after each record. The form's other models that need the same records share the reading."""
    form = trained.question.form
    highlighters = Highlighters(form)
    ids = list(cases_to_highlight(trained).order_by("entry").values_list("entry", flat=True))
    firsts = range(0, len(ids), BATCH)
    others = active_models(form) if trained.question.active_model_id == trained.pk else incoming_models(form)
    for first in random.sample(firsts, len(firsts)):
        models = [trained, *others.exclude(pk=trained.pk)]
        yield from highlighters.highlight(models, ids[first : first + BATCH])
