"""The reading screen, and the list of one's own work. Note text reaches the screen through the API."""

from django.db.models import OuterRef, Subquery
from django.http import HttpRequest, HttpResponse

from annotator import access
from annotator.models import Case, Question, Review
from annotator.queries.queues import own_assignments
from annotator.views.pages import page_of, project_page, tasks_of


def work(request: HttpRequest, pk: int, task: str) -> HttpResponse:
    return project_page(
        request, "reading/reader.html", access.question_for_task(request, pk, task), task=task
    )


def record(request: HttpRequest, pk: int) -> HttpResponse:
    case = access.as_admin(request, Case, pk)
    return project_page(request, "reading/reader.html", case.question, task="", case=case)


def own_work(request: HttpRequest, pk: int) -> HttpResponse:
    question = access.as_member(request, Question, pk)
    tasks = tasks_of(access.roles_in(request, question.project_id))
    answers = Review.objects.filter(assignment=OuterRef("pk")).order_by("-pk")
    assignments = (
        own_assignments(question, access.signed_in(request))
        .filter(task__in=tasks)
        .select_related("case__document")
        .annotate(answer=Subquery(answers.values("answer")[:1]), codes=Subquery(answers.values("codes")[:1]))
        .order_by("-pk")
    )
    return project_page(request, "reading/own_work.html", question, page=page_of(request, assignments))
