"""Highlighting a cohort, and switching from one model to another."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Subquery
from django.db.models.functions import Coalesce

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.models import Highlight, Job, Question, TrainedModel, User
from annotator.queries.highlighters import highlighter_of
from annotator.queries.joined import JoinedNotes
from annotator.queries.scope import ids_of, with_notes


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
        lock(question)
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
            lock(question)
            if Question.objects.filter(pk=question.pk, active_model=trained).exists():
                _copy_scores(trained)


def _highlight_missing(run: jobs.Run, trained: TrainedModel) -> None:
    """Each batch is kept as it is done, so a job that is tried again goes on where it stopped."""
    done = trained.highlights.filter(case=OuterRef("pk"), note_count=OuterRef("document__note_count"))
    ids = ids_of(trained.question.cases.filter(~Exists(done)))
    if not ids:
        return
    highlight, count = highlighter_of(trained), 0
    for batch in with_notes(trained.question, ids):
        rows: list[Highlight] = []
        for case, notes in batch:
            run.progress("Highlighting records", count + len(rows), len(ids))
            fields = highlight(JoinedNotes(notes))
            rows.append(Highlight(model=trained, case=case, note_count=case.document.note_count, **fields))
        count += len(Highlight.objects.bulk_create(rows, ignore_conflicts=True))


def _copy_scores(trained: TrainedModel) -> None:
    newest = trained.highlights.filter(case=OuterRef("pk")).order_by("-note_count")
    trained.question.cases.update(
        score=Subquery(newest.values("score")[:1]), doubt=Coalesce(Subquery(newest.values("doubt")[:1]), 0.0)
    )


def _drop_unseen(active: TrainedModel) -> None:
    """Other versions' highlights are kept only where someone was shown them."""
    unseen = Highlight.objects.filter(model__question=active.question, assignments=None).exclude(model=active)
    while ids := list(unseen.values_list("pk", flat=True)[:2000]):
        Highlight.objects.filter(pk__in=ids).only("pk").delete()
