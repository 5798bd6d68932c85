"""Training a new version of a question's model, measuring it, and deciding whether it takes over."""

from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotator.actions import jobs
from annotator.actions.activation import activate
from annotator.actions.audit import audit
from annotator.actions.highlight_scheduling import highlight_head, sharing
from annotator.actions.highlights import drop_unseen
from annotator.actions.learning import Learned, Measure, coder, highlighter
from annotator.actions.locks import lock_for_change
from annotator.errors import Refusal
from annotator.models import Form, Job, Question, TrainedModel, User
from annotator.queries.highlights import cases_to_highlight, incoming_models
from annotator.queries.training_changes import answered_since

LEARNERS = {"highlighter": highlighter, "coder": coder}
MOST_HIGHLIGHTED_TOGETHER = 25


def learner_of(question: Question) -> ModuleType:
    if question.answer_type.learner is None:
        raise Refusal("No model learns this type of question. Give it keywords, to have evidence shown.")
    return LEARNERS[question.answer_type.learner]


@transaction.atomic
def start_training(user: User | None, question: Question, **choices: Any) -> Job:
    arguments = learner_of(question).arguments(question, **choices)
    job = jobs.enqueue(user, Job.Kind.TRAIN, question.project, question, **arguments)
    audit(user, question.project_id, "model.train", question=question.pk, job=job.pk)
    return job


@transaction.atomic
def start_training_all(user: User, form: Form) -> list[Job]:
    """Each question that can be trained now, as its active version was. The others are passed over."""
    lock_for_change(form)
    started, reasons = [], []
    for question in trainable_questions(form):
        try:
            started.append(_start_retraining(user, question))
        except Refusal as refusal:
            reasons.append(f"For {question.variable}: {refusal}")
    if not started:
        raise Refusal(
            f"No question can be trained now. {reasons[0] if reasons else 'None is yes/no or codes.'}"
        )
    return started


def trainable_questions(form: Form) -> list[Question]:
    return [each for each in form.questions.filter(retired_at=None) if each.answer_type.learner]


def retrain_where_due() -> None:
    """Train as the active version was trained, wherever enough answers have come since the last attempt."""
    for question in Question.objects.exclude(retrain_after=None):
        # Jobs are not in backups and archives.
        attempts = question.jobs.filter(kind=Job.Kind.TRAIN).values_list("created_at", flat=True)
        since = max(
            [question.created_at, *attempts, *question.versions.values_list("learned_until", flat=True)]
        )
        if answered_since(question, since) >= (question.retrain_after or 0):
            # Refused while another run is under way, or until there are enough of each label.
            with suppress(Refusal):
                _start_retraining(None, question)


def _start_retraining(user: User | None, question: Question) -> Job:
    return start_training(user, question, **question.active_model.recipe if question.active_model else {})


def run_training(run: jobs.Run, *, run_other: Callable[[int], None] | None = None) -> str:
    """Reviewers get the new highlights first, since measuring and the rest of the cohort take far longer.

    `run_other` runs a queued job by its id.
    """
    # An earlier attempt may have got part of the way.
    trained, measure = TrainedModel.objects.filter(job=run.job).first(), None
    if trained is None or not trained.measured:
        trained, measure = _train(run, trained)
    run.if_cancelled = f"Cancelled. Version {trained.version} is kept, but is not active."
    if trained.is_experiment:
        _measure(run, trained, measure)
        return f"Version {trained.version} is measured. As an experiment, it is not made active."
    if not trained.setbacks:
        with sharing(run, trained):
            highlight_head(run, trained)
            _measure(run, trained, measure)
            del measure  # It holds the training records.
            if not trained.setbacks:
                if run_other:
                    _train_other_questions(run, trained, run_other)
                return activate(run, trained)
    drop_unseen([trained])
    return f"Version {trained.version} measures worse, so it is not active. {trained.setbacks}"


def _train(run: jobs.Run, saved: TrainedModel | None) -> Learned:
    question, began = Question.objects.get(jobs=run.job), timezone.now()
    trained, measure = learner_of(question).learn(run, question)
    if saved:
        # Someone may have been shown its highlights, so it is the one to measure.
        return Learned(saved, measure)
    trained.recipe = recipe = run.job.arguments["recipe"]
    trained.method, trained.seed, trained.measured = recipe["method"], recipe["seed"], measure is None
    trained.question, trained.job, trained.learned_until = question, run.job, began
    with transaction.atomic():
        run.confirm()
        trained.version = question.versions.count() + 1
        trained.save()
    return Learned(trained, measure)


def _measure(run: jobs.Run, trained: TrainedModel, measure: Measure | None) -> None:
    if measure:
        measure(trained)
        with transaction.atomic():
            run.confirm()
            trained.measured = True
            trained.save(update_fields=["quality", "outcomes", "setbacks", "measured"])


def _train_other_questions(run: jobs.Run, trained: TrainedModel, run_other: Callable[[int], None]) -> None:
    """The form's queued training goes first, so that one reading of the cohort serves all of its models."""
    form = trained.question.form
    queued = Job.objects.filter(question__form=form, kind=Job.Kind.TRAIN, state=Job.State.QUEUED)
    while (
        (other := queued.order_by("pk").first())
        and incoming_models(form).count() < MOST_HIGHLIGHTED_TOGETHER
        and cases_to_highlight(trained).exists()
    ):
        run.progress(jobs.AWAITING_OTHER_QUESTIONS, 0, 0)
        run_other(other.pk)
        run.progress("Highlighting records", 0, 0)
