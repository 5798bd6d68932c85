"""Training a yes-or-no question's highlighter."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from typing import Any

from annotator.actions import jobs
from annotator.actions.learning import Learned
from annotator.errors import Refusal
from annotator.models import Question, Status, TrainedModel
from annotator.queries.agreement import underliners
from annotator.queries.examples import count_training, trials_for
from annotator.queries.weak_labels import query_terms
from modeling import highlighting
from modeling.highlighting.evaluation.assessment import Assessment, assess
from modeling.highlighting.evaluation.comparison import setbacks
from modeling.highlighting.evaluation.holdout import Outcome, Trial, judge


def arguments(
    question: Question,
    *,
    method: str = highlighting.DEFAULT_METHOD,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    learn_from: int | None = None,
    score_on: int | None = None,
    terms: Sequence[str] | None = None,
) -> dict[str, Any]:
    """How to train, checked and with the defaults filled in."""
    settings = highlighting.check_settings(method, settings)
    if terms:
        raise Refusal("Only a coding question takes a list of terms.")
    if not {learn_from, score_on} <= {None, *underliners(question).values_list("pk", flat=True)}:
        raise Refusal("That person has not finished underlining a record for this question.")
    counts = count_training(question, learn_from)
    highlighting.check_enough(counts["positives"], counts["negatives"])
    recipe = {"method": method, "seed": seed, "settings": settings}
    return {"recipe": recipe, "learn_from": learn_from, "score_on": score_on}


def learn(run: jobs.Run, question: Question) -> Learned:
    learn_from, score_on = run.job.arguments["learn_from"], run.job.arguments["score_on"]
    how = run.job.arguments["recipe"] | {"terms": query_terms(question), "progress": run.progress}
    counts = count_training(question, learn_from)
    trials = trials_for(question, run.progress, learn_from=learn_from, score_on=score_on)
    for case, weak_label in question.cases.filter(status=Status.FINAL).values_list("pk", "weak_label"):
        if case in trials:
            trials[case] = replace(trials[case], weak_label=weak_label)
    model = highlighting.train([trial.example for trial in trials.values()], **how)
    trained = TrainedModel(
        settings=dict(model.settings),
        learn_from_id=learn_from,
        score_on_id=score_on,
        trained_on=counts,
        summary=model.summary,
        file=highlighting.dumps(model),
    )

    def measure(version: TrainedModel) -> None:
        assessment, cases = assess(list(trials.values()), **how), list(trials)
        version.quality = assessment.figures
        version.outcomes = {cases[index]: astuple(outcome) for index, outcome in assessment.outcomes.items()}
        # An unmeasured version has no held-out outcomes, and its own training records would flatter it.
        if (active := question.active_model) and active.measured and not version.is_experiment:
            version.setbacks = " ".join(_setbacks(run, active, trials, assessment))

    return Learned(trained, measure)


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
