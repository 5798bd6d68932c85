"""The page of a form's suggester: how good it is, who sees it, and its versions."""

from django.http import HttpRequest, HttpResponse

from annotator import access
from annotator.actions.audit import audit
from annotator.actions.training import trainable_questions
from annotator.models import DismissedSentence, Form, Job
from annotator.queries.jobs import live_workers
from annotator.queries.outside_scores import scored_sources
from annotator.queries.queues import suggested_ranking
from annotator.queries.suggester_questions import is_suggested
from annotator.queries.suggester_state import state_of
from annotator.views.pages import last_job, project_page


def page(request: HttpRequest, pk: int) -> HttpResponse:
    form = access.as_admin(request, Form, pk)
    state = state_of(form)
    asked = [each for each in state.versions if str(each.version) == request.GET.get("version")]
    shown = asked[0] if asked else state.in_use
    quality = shown.quality if shown else {}
    active = DismissedSentence.objects.filter(question__form=form, restored_at=None)
    if dismissals := list(active.select_related("question", "user")):
        audit(access.signed_in(request), form.project_id, "sentences.read", form=form.pk)
    trainable = [
        (each, last_job(each.jobs.all(), Job.Kind.TRAIN, Job.Kind.ACTIVATE))
        for each in trainable_questions(form)
    ]
    return project_page(
        request,
        "suggestions/page.html",
        form,
        state=state,
        shown=shown,
        ranking=[each for each in suggested_ranking(form) if not each.active_model_id],
        rows=[(each, quality.get(each.variable)) for each in form.questions.all() if is_suggested(each)],
        outside=scored_sources(form),
        trainable=trainable,
        training=[job for _, job in trainable if job and job.is_unfinished],
        dismissals=dismissals,
        has_worker=live_workers().exists(),
    )
