"""What a report says of the answers that were left to a source."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotator.models import DelegatedAnswer, Delegation, Form, Question
from annotator.queries.delegating.audits import delegations_of
from annotator.queries.delegating.estimates import Estimates, estimates_of


@dataclass(frozen=True)
class Automatic:
    """`tries` include those that failed or were taken back."""

    tries: list[dict[str, Any]]
    estimates: Estimates | None


def automatic_figures(questions: Sequence[Question]) -> dict[int, Automatic]:
    """The figures of each question that has had a try."""
    tried = set(Delegation.objects.filter(question__in=questions).values_list("question", flat=True))
    return {
        each.pk: Automatic(delegations_of(each), estimates_of(each)) for each in questions if each.pk in tried
    }


def audited_entries(form: Form) -> QuerySet:
    """The ids of those in any try's audit, unless it was taken back before they were handed out."""
    drawn = DelegatedAnswer.objects.filter(
        delegation__question__form=form, is_audited=True, case__entry__read_in_full=True
    )
    return drawn.values("case__entry")
