"""Training a coding question's coder."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from annotator.actions import jobs
from annotator.actions.learning import Learned
from annotator.errors import Refusal
from annotator.models import Question, TrainedModel
from annotator.queries.coded_reports import count_coded, reports_by_case
from annotator.queries.codes import code_list
from modeling import coding
from modeling.coding.evaluation import check_splits, cross_fit, figures

FOLDS = 4
CLEARLY_WORSE = 0.05


def arguments(
    question: Question,
    *,
    method: str = coding.DEFAULT_METHOD,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    learn_from: int | None = None,
    score_on: int | None = None,
    terms: Sequence[str] | None = None,
) -> dict[str, Any]:
    """How to train, checked and with the defaults filled in."""
    if learn_from or score_on:
        raise Refusal("A coding question learns from everyone's work.")
    settings = coding.check_settings(method, settings)
    return {"recipe": {"method": method, "seed": seed, "settings": settings, "terms": terms or None}}


def learn(run: jobs.Run, question: Question) -> Learned:
    """The coders that measure a version are kept in it, to suggest for the records that they left out."""
    how = run.job.arguments["recipe"] | {"descriptions": code_list(question).descriptions}
    counts, by_case = count_coded(question), reports_by_case(question, run.progress)
    cases, reports = list(by_case), list(by_case.values())
    coder = coding.train(reports, progress=run.progress, **how)
    folds = list(cross_fit(reports, folds=FOLDS, progress=run.progress, **how))
    trained = TrainedModel(
        settings=coder.settings,
        trained_on=counts,
        summary=coder.summary | {"cross_fitted": True},
        outcomes={str(cases[index]): number for number, fold in enumerate(folds) for index in fold.held_out},
        file=coding.dumps(replace(coder, without_fold=[fold.suggester for fold in folds])),
    )
    with suppress(Refusal):
        check_splits(reports, FOLDS, how["seed"])
        trained.quality = figures(reports, folds)
    if trained.quality and (active := question.active_model):
        trained.setbacks = _setback(trained, active, reports)
    return Learned(trained)


def _setback(new: TrainedModel, active: TrainedModel, reports: Sequence[coding.CodedReport]) -> str:
    # Versions from before cross-fitting split a patient's reports between folds, which flattered them.
    is_fair = active.summary.get("cross_fitted") or len({one.patient for one in reports}) == len(reports)
    was, now = active.quality["micro"]["f"] if active.quality else 0, new.quality["micro"]["f"]
    if is_fair and now < was - CLEARLY_WORSE:
        return f"Its micro-F is {now:.2f}, against the active version's {was:.2f}."
    return ""
