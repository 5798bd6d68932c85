"""Switching a question from one model to another, and keeping the active one's scores up to date."""

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.entries import rank
from annotator.actions.highlight_scheduling import highlight_cohort, highlight_head, sharing
from annotator.actions.highlights import drop_unseen
from annotator.actions.locks import lock
from annotator.models import Job, Question, TrainedModel, User


@transaction.atomic
def start_activation(user: User, trained: TrainedModel) -> Job:
    question = trained.question
    audit(user, question.project_id, "model.activate", model=trained.pk)
    return jobs.enqueue(user, Job.Kind.ACTIVATE, question.project, question, model=trained.pk)


def run_activation(run: jobs.Run) -> str:
    trained = TrainedModel.objects.get(pk=run.job.arguments["model"])
    with sharing(run, trained):
        highlight_head(run, trained)
        return activate(run, trained)


def activate(run: jobs.Run, trained: TrainedModel) -> str:
    """Highlight every record, then switch the scores, and with them the queue's order, all at once."""
    question = trained.question
    highlight_cohort(run, trained)
    with transaction.atomic():
        lock(question.form)
        run.confirm()
        Question.objects.filter(pk=question.pk).update(active_model=trained)
        _copy_scores(trained)
    run.cancellable = False
    # An import that finished during the switch used the old version.
    catch_up(run, question)
    drop_unseen(list(question.versions.exclude(pk=trained.pk)))
    return f"Version {trained.version} is active."


def catch_up(run: jobs.Run, question: Question) -> None:
    """Highlight new and changed records with the active model."""
    question.refresh_from_db()
    trained = question.active_model
    if trained:
        with sharing(run, trained):
            highlight_cohort(run, trained)
        with transaction.atomic():
            lock(question.form)
            if Question.objects.filter(pk=question.pk, active_model=trained).exists():
                _copy_scores(trained)


def _copy_scores(trained: TrainedModel) -> None:
    """Reviewers wait for this, so rows that are right already are not written."""
    newest = trained.highlights.filter(case=OuterRef("pk")).order_by("-note_count")
    score, doubt = Subquery(newest.values("score")[:1]), Coalesce(Subquery(newest.values("doubt")[:1]), 0.0)
    stale = trained.question.cases.exclude(score=Coalesce(score, -1.0), doubt=doubt)
    stale.update(score=score, doubt=doubt)
    rank(trained.question.form)
