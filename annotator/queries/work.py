"""Telling a record that someone has worked on from one that they only opened."""

from django.db.models import Exists, OuterRef, Q

from annotator.models import Assignment, Question, Rejection, Review, Underlining
from modeling.forms.answer_types import Value

# A condition on assignments.
HAS_WORK = (
    Q(finished_at__isnull=False)
    | Q(draft__isnull=False)
    | Exists(Underlining.objects.filter(assignment=OuterRef("pk")))
    | Exists(Rejection.objects.filter(assignment=OuterRef("pk")))
)


def values_given(question: Question) -> list[Value]:
    """The values in any answer to the question, earlier ones and drafts included."""
    answers = Review.objects.filter(assignment__case__question=question).values_list("value", flat=True)
    drafts = Assignment.objects.filter(case__question=question, draft__isnull=False)
    drafted = (draft["value"] for draft in drafts.values_list("draft", flat=True) if draft)
    return [value for value in (*answers, *drafted) if value is not None]


def has_answers(question: Question) -> bool:
    return Review.objects.filter(assignment__case__question=question).exists()


def is_type_fixed(question: Question) -> bool:
    """Work, weak labels, models and lists of codes all belong to one type of answer."""
    return (
        bool(question.code_system or question.label_rule_id)
        or question.versions.exists()
        or Assignment.objects.filter(HAS_WORK, case__question=question).exists()
    )


def has_been_read(question: Question) -> bool:
    """If so, work or the audit log may refer to its cases."""
    looks = question.project.events.filter(action__startswith="record", at__gt=question.created_at)
    return (
        looks.exists()
        or Assignment.objects.filter(case__question=question).exists()
        or question.samples.exists()
        or question.delegations.exists()
    )
