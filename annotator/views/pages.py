"""What every page inside a project shares."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotator import access
from annotator.models import Form, Job, Project, Question, Role, Task
from annotator.queries.overview import forms_of

ROWS_ON_A_PAGE = 50


def project_page(
    request: HttpRequest, template: str, subject: Project | Form | Question, **context: Any
) -> HttpResponse:
    question = subject if isinstance(subject, Question) else None
    form = subject if isinstance(subject, Form) else question and question.form
    project = subject if isinstance(subject, Project) else subject.project
    roles = access.roles_in(request, project.pk)
    shared = {
        "project": project,
        "form": form,
        "question": question,
        "menu": forms_of(project),
        "is_admin": Role.ADMIN in roles,
        "tasks": tasks_of(roles),
    }
    return render(request, template, shared | context)


def tasks_of(roles: list[str]) -> list[Task]:
    return [task for task in Task if access.ROLE_FOR_TASK[task] in roles]


def page_of(request: HttpRequest, rows: QuerySet) -> Page:
    return Paginator(rows, ROWS_ON_A_PAGE).get_page(request.GET.get("page"))


def last_job(jobs: QuerySet[Job], *kinds: Job.Kind) -> Job | None:
    """Read it before what the job makes. If it ends in between, its card then reloads the page."""
    return jobs.filter(kind__in=kinds).order_by("pk").last()
