"""The reading screens, and the lists of one's own work. Note text reaches a screen through the API."""

from typing import Any

from django.db.models import Count, Min, Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotator import access
from annotator.models import Assignment, Case, Entry, Form, Question, Status, Task
from annotator.queries.current_reviews import current_reviews
from annotator.queries.facts import OutsideFacts
from annotator.queries.queues import own_readings as readings_of
from annotator.queries.results import in_words
from annotator.views.pages import page_of, project_page, tasks_of
from modeling.forms import conditions


def work(request: HttpRequest, pk: int, task: str) -> HttpResponse:
    question = access.for_task(request, Question, pk, task)
    if task == Task.UNDERLINE or question.form.only_question:
        return _question_screen(request, question, task=task)
    own = _named(request, "assignment", "pk", question)
    return redirect(
        reverse(f"form-{task}", args=[question.form_id]) + (f"?reading={own.reading_id}" if own else "")
    )


def form_work(request: HttpRequest, pk: int, task: str) -> HttpResponse:
    form = access.for_task(request, Form, pk, task)
    if question := form.only_question:
        own = _named(request, "reading", "reading", question)
        return redirect(reverse(task, args=[question.pk]) + (f"?assignment={own.pk}" if own else ""))
    return _form_screen(request, form, task=task)


def record(request: HttpRequest, pk: int) -> HttpResponse:
    case = access.as_admin(request, Case, pk)
    left = in_words(case) if case.status == Status.AUTOMATIC else ""
    return _question_screen(request, case.question, task="", case=case, automatic_answer=left)


def entry(request: HttpRequest, pk: int) -> HttpResponse:
    entry = access.as_admin(request, Entry, pk)
    if entry.form.only_question:
        return redirect("record", entry.cases.get().pk)
    if not entry.form.questions.exists():
        return redirect("form", entry.form_id)
    return _form_screen(request, entry.form, task="", entry=entry)


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    form = access.as_admin(request, Form, pk)
    questions = list(form.questions.all())
    if all(question.retired_at for question in questions):
        return redirect("form", form.pk)
    first = form.entries.exclude(status=Status.NOT_ASKED).order_by("pk").first()
    branching = {
        "logic": {question.pk: conditions.parse(question.condition) for question in questions},
        "facts": dict.fromkeys(OutsideFacts(form, questions).names, ""),
    }
    return _form_screen(request, form, task="preview", entry=first, branching=branching)


def own_work(request: HttpRequest, pk: int) -> HttpResponse:
    question = access.as_member(request, Question, pk)
    tasks = tasks_of(access.roles_in(request, question.project_id))
    own = access.signed_in(request).assignments.filter(case__question=question, task__in=tasks)
    current = Prefetch("reviews", current_reviews(), to_attr="current")
    assignments = own.select_related("case__document", "reading").prefetch_related(current).order_by("-pk")
    page = page_of(request, assignments)
    for assignment in page:
        answer = next(iter(assignment.current), None)
        assignment.answer_text = question.describe(answer.value, answer.missing) if answer else ""
    return project_page(request, "reading/own_work.html", question, page=page)


def own_readings(request: HttpRequest, pk: int) -> HttpResponse:
    form = access.as_member(request, Form, pk)
    if form.only_question:
        return redirect("own-work", form.only_question.pk)
    tasks = tasks_of(access.roles_in(request, form.project_id))
    answered = Q(assignments__finished_at__isnull=False)
    counted = (
        answered
        & Q(assignments__case__question__retired_at=None)
        & ~Q(assignments__case__status=Status.NOT_ASKED)
    )
    readings = (
        readings_of(form, access.signed_in(request))
        .filter(task__in=tasks)
        .select_related("entry__document", "question")
        .defer("question__own_codes")
        .annotate(
            assignment=Min("assignments"),
            answered=Count("assignments", filter=answered),
            changed=Count("assignments", filter=counted & Q(assignments__draft__isnull=False)),
            notes_read=Min("assignments__notes_read", filter=counted),
        )
    )
    return project_page(
        request, "reading/own_readings.html", form, page=page_of(request, readings.order_by("-pk"))
    )


def _question_screen(request: HttpRequest, question: Question, **context: Any) -> HttpResponse:
    template = f"reading/{question.answer_type.learner or 'question'}.html"
    answer_type = {"kind": question.kind, "options": question.options}
    return project_page(request, template, question, answer_type=answer_type, **context)


def _form_screen(request: HttpRequest, form: Form, **context: Any) -> HttpResponse:
    asked_at = form.questions.values_list("created_at", flat=True)
    return project_page(request, "reading/form.html", form, asked_at=asked_at, **context)


def _named(request: HttpRequest, parameter: str, field: str, question: Question) -> Assignment | None:
    """The person's own work that a link names, so that it opens on whichever screen the form has by now."""
    given = request.GET.get(parameter, "")
    own = access.signed_in(request).assignments.filter(case__question=question)
    return own.filter(**{field: int(given)}).first() if given.isdecimal() and len(given) < 19 else None
