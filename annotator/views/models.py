"""The model page: training, the versions side by side, and one version in detail."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from annotator import access
from annotator.actions.audit import audit
from annotator.errors import Refusal
from annotator.models import Job, Question, TrainedModel
from annotator.queries.agreement import agreements, underliners
from annotator.queries.examples import count_training
from annotator.queries.training_changes import changes_since_training
from annotator.views.coders import coder_context
from annotator.views.pages import last_job, project_page
from modeling import highlighting

WORDS_SHOWN = 24


def model(request: HttpRequest, pk: int) -> HttpResponse:
    question = access.as_admin(request, Question, pk)
    if (learner := question.answer_type.learner) is None:
        return project_page(request, "models/none.html", question, agreements=agreements(question))
    template, context_of = _PAGES[learner]
    job = last_job(question.jobs.all(), Job.Kind.TRAIN, Job.Kind.ACTIVATE)
    versions = list(question.versions.select_related("learn_from", "score_on"))
    asked = [version for version in versions if str(version.version) == request.GET.get("version")]
    shown = next(iter(asked or versions), None)
    if shown:
        # Its weightiest words come from the notes.
        audit(access.signed_in(request), question.project_id, "model.read", model=shown.pk)
    return project_page(
        request,
        template,
        question,
        changes=changes_since_training(question),
        versions=versions,
        shown=shown,
        job=job,
        job_warns=job and any(version.setbacks for version in versions if version.job_id == job.pk),
        can_change=not question.locked_at and not (job and job.is_unfinished),
        **context_of(request, question, shown),
    )


def _highlighter_context(
    request: HttpRequest, question: Question, shown: TrainedModel | None
) -> dict[str, Any]:
    counts, missing = count_training(question), ""
    try:
        highlighting.check_enough(counts["positives"], counts["negatives"])
    except Refusal as refusal:
        missing = str(refusal)
    return {
        "counts": counts,
        "missing": missing,
        "methods": highlighting.METHODS,
        "default_method": highlighting.DEFAULT_METHOD,
        "underliners": underliners(question),
        "agreements": agreements(question),
        **(_details(shown) if shown else {}),
    }


def _details(shown: TrainedModel) -> dict[str, Any]:
    words, trace = shown.summary.get("words", [])[:WORDS_SHOWN], shown.summary.get("trace", [])
    heaviest = max((weight for _, weight in words), default=0)
    return {
        "words": [(word, weight / heaviest) for word, weight in words if weight > 0],
        "trace": _polyline(trace) if len(trace) > 1 else None,
    }


def _polyline(values: list[float]) -> dict[str, Any]:
    """Points in the unit square, with y downwards."""
    low, high = min(values), max(values)
    points = (
        f"{i / (len(values) - 1):.4f},{(high - y) / (high - low or 1):.4f}" for i, y in enumerate(values)
    )
    return {"points": " ".join(points), "low": low, "high": high, "sweeps": len(values)}


# By learner.
_PAGES = {
    "highlighter": ("models/page.html", _highlighter_context),
    "coder": ("models/coding/page.html", coder_context),
}
