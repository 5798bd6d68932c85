"""The part of the study pages where an admin leaves answers to a rule, a model or an outside file."""

from itertools import groupby
from typing import Any

from django.http import HttpRequest

from annotator.models import Delegation, Form, Job, Question
from annotator.queries.delegating.audits import delegations_of
from annotator.queries.delegating.offers import DEFAULT_ERROR, DEFAULT_RECALL, Offer, frame_of, offers_of
from annotator.queries.study.frames import has_unread_sample
from annotator.queries.weak_labels import reads_text
from annotator.views.pages import last_job

ERRORS = (1, 2, 3, 5, 10)
RECALLS = (50, 80, 90, 95)


def delegating_context(request: HttpRequest, form: Form) -> dict[str, Any]:
    questions = list(form.questions.select_related("label_rule"))
    tries = [
        figures | {"id": pk, "question": question}
        for question in questions
        if (ids := list(question.delegations.values_list("pk", flat=True)))
        for pk, figures in zip(ids, delegations_of(question), strict=False)
    ]
    is_auditing = any(each["state"] == Delegation.State.AUDITING for each in tries)
    if form.locked_at or is_auditing:
        return {"tries": tries, "is_auditing": is_auditing}
    error, recall = (
        _chosen(request, "error", ERRORS, DEFAULT_ERROR),
        _chosen(request, "recall", RECALLS, DEFAULT_RECALL),
    )
    job = last_job(form.project.jobs.filter(question__form=form), Job.Kind.RULE)
    offers = groupby(offers_of(form, error=error, recall=recall), lambda offer: offer.question)
    by_question = {question: list(own) for question, own in offers}
    askable = [each for each in questions if not each.retired_at and not each.answer_type.may_identify]
    return {
        "tries": tries,
        "bounds": {"error": error, "recall": recall, "errors": ERRORS, "recalls": RECALLS},
        "offered": [_row(question, by_question.get(question, [])) for question in askable],
        "can_leave": any(offer.groups for own in by_question.values() for offer in own),
        "has_unread_sample": has_unread_sample(form),
        "job": job,
    }


def _row(question: Question, offers: list[Offer]) -> dict[str, Any]:
    rule, kind = question.label_rule, question.answer_type
    return {
        "question": question,
        "offers": offers,
        "unread": frame_of(question).count(),
        "waits": question.cases.filter(asked=None).exists(),
        "found": question.cases.filter(label=True).count(),
        "has_no": kind.is_screening or kind.is_list,
        "terms": question.keywords or (rule.pattern if rule and reads_text(rule) else ""),
    }


def _chosen(request: HttpRequest, name: str, choices: tuple[int, ...], default: int) -> int:
    return next((each for each in choices if str(each) == request.GET.get(name)), default)
