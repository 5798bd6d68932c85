"""An admin's pages about one question."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotator import access
from annotator.models import Job, Project, Question
from annotator.queries.building import common_note_types
from annotator.queries.covariates import column_names
from annotator.queries.progress import progress_of
from annotator.views.forms import editor_context
from annotator.views.pages import last_job, project_page


def new(request: HttpRequest, pk: int) -> HttpResponse:
    project = access.as_admin(request, Project, pk)
    return project_page(
        request,
        "questions/new.html",
        project,
        draft=Question(),
        note_types=common_note_types(project),
        code_systems=Question.CodeSystem.choices,
    )


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    question = access.as_admin(request, Question, pk)
    return project_page(request, "questions/edit.html", question, **editor_context(question))


def weak_labels(request: HttpRequest, pk: int) -> HttpResponse:
    question = access.as_admin(request, Question, pk)
    if not question.answer_type.is_screening:
        return redirect("model", pk)
    return project_page(
        request,
        "questions/weak_labels.html",
        question,
        job=last_job(question.jobs.all(), Job.Kind.LABEL),
        rule=question.label_rule,
        progress=progress_of(question),
        columns=column_names(question.project),
        has_imported=question.cases.exclude(imported_label=None).exists(),
    )
