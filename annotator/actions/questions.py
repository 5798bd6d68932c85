"""Questions and their guidelines."""

import zlib
from collections.abc import Sequence

from django.db import IntegrityError, transaction

from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.models import Assignment, Case, Guideline, Project, Question, User
from modeling.errors import Refusal


@transaction.atomic
def create_question(
    user: User | None,
    project: Project,
    *,
    text: str,
    guideline: str = "",
    note_types: Sequence[str] = (),
    days_before: int | None = None,
    days_after: int | None = None,
    annotators_see_highlights: bool = False,
) -> Question:
    # An import that completes at this moment must either see the question or be seen by it.
    lock(project)
    question = Question(
        project=project,
        note_types=list(note_types),
        days_before=days_before,
        days_after=days_after,
        annotators_see_highlights=annotators_see_highlights,
    )
    _save_with_text(question, text)
    Guideline.objects.create(question=question, version=1, text=guideline)
    open_cases(question)
    audit(user, project.pk, "question.create", question=question.pk)
    return question


@transaction.atomic
def change_question(
    user: User,
    question: Question,
    *,
    text: str | None = None,
    guideline: str | None = None,
    annotators_see_highlights: bool | None = None,
) -> None:
    lock(question)
    question.refresh_from_db()
    answered = Assignment.objects.filter(case__question=question, reviews__isnull=False)
    if text not in (None, question.text) and answered.exists():
        raise Refusal("The question has answers, so its wording is fixed. Clarify it in the guideline.")
    if annotators_see_highlights is not None:
        question.annotators_see_highlights = annotators_see_highlights
    _save_with_text(question, text or question.text)
    latest = question.guidelines.latest()
    if guideline is not None and guideline != latest.text:
        Guideline.objects.create(question=question, version=latest.version + 1, text=guideline)
    audit(user, question.project_id, "question.change", question=question.pk)


def open_cases(question: Question) -> None:
    """Give the question a case for each document that has none."""
    documents = question.project.documents.filter(source__complete=True).exclude(cases__question=question)
    cases = [
        Case(question=question, document_id=pk, draw=zlib.crc32(f"{question.text} {key}".encode()) >> 1)
        for pk, key in documents.order_by("pk").values_list("pk", "key")
    ]
    Case.objects.bulk_create(cases, batch_size=2000)


def _save_with_text(question: Question, text: str) -> None:
    if not 0 < len(text) <= 300:
        raise Refusal("A question has 1 to 300 characters.")
    question.text = text
    try:
        question.save()
    except IntegrityError:
        raise Refusal("The project already has this question.") from None
