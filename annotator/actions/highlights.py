"""Highlighting a cohort, and switching from one model to another."""

import random
import time
from collections.abc import Iterator
from functools import cache

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.entries import rank
from annotator.actions.locks import lock
from annotator.models import Case, Highlight, Job, Question, TrainedModel, User
from annotator.queries.highlighters import highlighter_of
from annotator.queries.jobs import HEARTBEAT_TIMEOUT
from annotator.queries.joined import JoinedNotes
from annotator.queries.scope import BATCH, ids_of, with_notes

RECOUNT_SECONDS = 2

# Threads share one interpreter, so helping with these jobs would gain nothing.
_begun_here: set[int] = set()


@transaction.atomic
def start_activation(user: User, trained: TrainedModel) -> Job:
    question = trained.question
    audit(user, question.project_id, "model.activate", model=trained.pk)
    return jobs.enqueue(user, Job.Kind.ACTIVATE, question.project, question, model=trained.pk)


def run_activation(run: jobs.Run) -> str:
    return activate(run, TrainedModel.objects.get(pk=run.job.arguments["model"]))


def activate(run: jobs.Run, trained: TrainedModel) -> str:
    """Highlight every record, then switch at once. Until then people go on with the old version."""
    question = trained.question
    _highlight_missing(run, trained)
    with transaction.atomic():
        lock(question.form)
        run.confirm()
        Question.objects.filter(pk=question.pk).update(active_model=trained)
        _copy_scores(trained)
    run.cancellable = False
    # An import that finished during the switch used the old version.
    catch_up(run, question)
    _drop_unseen(trained)
    return f"Version {trained.version} is active."


def catch_up(run: jobs.Run, question: Question) -> None:
    """Highlight new and changed records with the active model."""
    question.refresh_from_db()
    trained = question.active_model
    if trained:
        _highlight_missing(run, trained)
        with transaction.atomic():
            lock(question.form)
            if Question.objects.filter(pk=question.pk, active_model=trained).exists():
                _copy_scores(trained)


def join_highlighting() -> None:
    """Join in any cohort that another process is highlighting. It stays that process's job to finish."""
    running = Job.objects.filter(state=Job.State.RUNNING, cancel_requested=False, shared_model__isnull=False)
    for job in running.filter(heartbeat_at__gt=timezone.now() - HEARTBEAT_TIMEOUT).exclude(
        pk__in=list(_begun_here)
    ):
        for _ in _highlight_batches(TrainedModel.objects.get(pk=job.shared_model or 0)):
            if not running.filter(pk=job.pk, shared_model=job.shared_model).exists():
                break


def _highlight_missing(run: jobs.Run, trained: TrainedModel) -> None:
    total, counted_at, done = _missing(trained).count(), 0.0, 0
    if not total:
        return
    before = trained.highlights.count()
    _begun_here.add(run.job.pk)
    try:
        run.confirm(shared_model=trained.pk)
        for _ in _highlight_batches(trained):
            if time.monotonic() - counted_at > RECOUNT_SECONDS:
                done, counted_at = trained.highlights.count() - before, time.monotonic()
            run.progress("Highlighting records", min(done, total), total)
        run.confirm(shared_model=None)
    finally:
        _begun_here.discard(run.job.pk)


def _highlight_batches(trained: TrainedModel) -> Iterator[None]:
    """Yields after each record.

    Each batch is kept as it is done, so a job that is tried again goes on where it stopped. Each process
    takes the batches in an order of its own and passes over what is done, so they need not agree on shares.
    """
    ids, highlight = ids_of(_missing(trained)), cache(lambda: highlighter_of(trained))
    firsts = range(0, len(ids), BATCH)
    for first in random.sample(firsts, len(firsts)):
        for batch in with_notes(
            trained.question, ids_of(_missing(trained).filter(pk__in=ids[first : first + BATCH]))
        ):
            rows = []
            for case, notes in batch:
                fields = highlight()(JoinedNotes(notes))
                rows.append(
                    Highlight(model=trained, case=case, note_count=case.document.note_count, **fields)
                )
                yield
            Highlight.objects.bulk_create(rows, ignore_conflicts=True)


def _missing(trained: TrainedModel) -> QuerySet[Case]:
    done = trained.highlights.filter(case=OuterRef("pk"), note_count=OuterRef("document__note_count"))
    # One look-up for each case. As a join, it may be planned for the few rows that a new version began with.
    return trained.question.cases.alias(done=Subquery(done.values("pk")[:1])).filter(done=None)


def _copy_scores(trained: TrainedModel) -> None:
    """Reviewers wait for this, so rows that are right already are not written."""
    newest = trained.highlights.filter(case=OuterRef("pk")).order_by("-note_count")
    score, doubt = Subquery(newest.values("score")[:1]), Coalesce(Subquery(newest.values("doubt")[:1]), 0.0)
    stale = trained.question.cases.exclude(score=Coalesce(score, -1.0), doubt=doubt)
    stale.update(score=score, doubt=doubt)
    rank(trained.question.form)


def _drop_unseen(active: TrainedModel) -> None:
    """Other versions' highlights are kept only where someone was shown them."""
    unseen = Highlight.objects.filter(model__question=active.question, assignments=None).exclude(model=active)
    while ids := list(unseen.values_list("pk", flat=True)[:2000]):
        Highlight.objects.filter(pk__in=ids).only("pk").delete()
