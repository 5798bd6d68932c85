"""Training a new version of a question's model, measuring it, and deciding whether it takes over."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple, replace
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.highlights import activate
from annotator.models import Job, Question, TrainedModel, User
from annotator.queries.agreement import underliners
from annotator.queries.examples import count_training, trials_for
from annotator.queries.news import answered_since
from annotator.queries.weak_labels import query_terms
from modeling import highlighting
from modeling.errors import Refusal
from modeling.highlighting.evaluation.assessment import Assessment, assess
from modeling.highlighting.evaluation.comparison import setbacks
from modeling.highlighting.evaluation.holdout import Outcome, Trial, judge


def recipe(
    method: str = highlighting.DEFAULT_METHOD, seed: int = 0, settings: Mapping[str, float] | None = None
) -> dict[str, Any]:
    """How to train, checked and with the defaults filled in."""
    return {"method": method, "seed": seed, "settings": highlighting.check_settings(method, settings)}


@transaction.atomic
def start_training(
    user: User | None,
    question: Question,
    *,
    learn_from: int | None = None,
    score_on: int | None = None,
    **choices: Any,
) -> Job:
    arguments = {"recipe": recipe(**choices), "learn_from": learn_from, "score_on": score_on}
    if not {learn_from, score_on} <= {None, *underliners(question).values_list("pk", flat=True)}:
        raise Refusal("That person has not finished underlining a record for this question.")
    counts = count_training(question, learn_from)
    highlighting.check_enough(counts["positives"], counts["negatives"])
    job = jobs.enqueue(user, Job.Kind.TRAIN, question.project, question, **arguments)
    audit(user, question.project_id, "model.train", question=question.pk, job=job.pk)
    return job


def retrain_where_due() -> None:
    """Train as the active version was trained, wherever enough answers have come since the last attempt."""
    for question in Question.objects.exclude(retrain_after=None):
        last = question.jobs.filter(kind=Job.Kind.TRAIN).order_by("pk").last()
        if answered_since(question, last.created_at if last else question.created_at) >= (
            question.retrain_after or 0
        ):
            active = question.active_model
            # Refused while another run is under way, or until there are enough of each label.
            with suppress(Refusal):
                start_training(
                    None, question, **(active.job.arguments["recipe"] if active and active.job else {})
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
    learn_from, score_on = run.job.arguments.get("learn_from"), run.job.arguments.get("score_on")
    how = run.job.arguments["recipe"] | {"terms": query_terms(question), "progress": run.progress}
    counts = count_training(question, learn_from)
    trials = trials_for(question, run.progress, learn_from=learn_from, score_on=score_on)
    model = highlighting.train([trial.example for trial in trials.values()], **how)
    assessment = assess(list(trials.values()), **how)
    cases = list(trials)
    trained = TrainedModel(
        question=question,
        job=run.job,
        version=question.versions.count() + 1,
        method=model.method,
        seed=model.seed,
        settings=dict(model.settings),
        learn_from_id=learn_from,
        score_on_id=score_on,
        learned_until=began,
        trained_on=counts,
        summary=model.summary,
        quality=assessment.figures,
        outcomes={cases[index]: astuple(outcome) for index, outcome in assessment.outcomes.items()},
        file=highlighting.dumps(model),
    )
    if question.active_model and not trained.is_experiment:
        trained.setbacks = " ".join(_setbacks(run, question.active_model, trials, assessment))
    with transaction.atomic():
        run.confirm()
        trained.save()
    return trained


def _setbacks(run: jobs.Run, active: TrainedModel, trials: dict[int, Trial], new: Assessment) -> list[str]:
    """The active version is judged by its own held-out outcomes, and directly on work that it never saw."""
    model, cases = highlighting.loads(bytes(active.file)), list(trials)
    old: dict[int, Outcome] = {}
    for index, outcome in new.outcomes.items():
        run.progress("Comparing with the active version", len(old), len(new.outcomes))
        stored = active.outcomes.get(str(cases[index]))
        before = Outcome(*stored) if stored else judge(model, trials[cases[index]])
        if active.is_experiment:
            # It was judged against other underlinings, and may have learned from these.
            before = Outcome(before.score)
        elif stored and before.f1 is None and outcome.f1 is not None:
            before = replace(judge(model, trials[cases[index]]), score=before.score)
        old[index] = before
    return setbacks(list(trials.values()), new.outcomes, old)
