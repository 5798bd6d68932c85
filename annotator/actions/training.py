"""Training a new version of a question's model, measuring it, and deciding whether it takes over."""

from contextlib import suppress
from types import ModuleType
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.highlights import activate
from annotator.actions.learning import coder, highlighter
from annotator.errors import Refusal
from annotator.models import Job, Question, TrainedModel, User
from annotator.queries.training_changes import answered_since

LEARNERS = {"highlighter": highlighter, "coder": coder}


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
                start_training(
                    None, question, **question.active_model.recipe if question.active_model else {}
                )


def run_training(run: jobs.Run) -> str:
    # An earlier attempt may have got as far as highlighting.
    trained = TrainedModel.objects.filter(job=run.job).first() or _train(run)
    if trained.setbacks:
        return f"Version {trained.version} measures worse, so it is not active. {trained.setbacks}"
    if trained.is_experiment:
        return f"Version {trained.version} is measured. As an experiment, it is not made active."
    run.if_cancelled = f"Cancelled. Version {trained.version} is kept, but is not active."
    return activate(run, trained)


def _train(run: jobs.Run) -> TrainedModel:
    question, began = Question.objects.get(jobs=run.job), timezone.now()
    trained: TrainedModel = learner_of(question).learn(run, question)
    trained.recipe = recipe = run.job.arguments["recipe"]
    trained.method, trained.seed = recipe["method"], recipe["seed"]
    trained.question, trained.job, trained.learned_until = question, run.job, began
    with transaction.atomic():
        run.confirm()
        trained.version = question.versions.count() + 1
        trained.save()
    return trained
