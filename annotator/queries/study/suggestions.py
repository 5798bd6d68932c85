"""Answers given with and without suggestions, side by side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from annotator.models import WAITING, Question, Task
from annotator.queries.current_reviews import current_reviews
from modeling.statistics.interval import Interval, exact_share


@dataclass(frozen=True)
class Answered:
    """`same` is the share of the `compared` answers that equal the value suggested beforehand."""

    answers: int
    without_value: int
    median_seconds: float | None
    compared: int
    same: Interval | None


@dataclass(frozen=True)
class WithAndWithout:
    shown: Answered | None
    not_shown: Answered | None


def with_and_without(questions: Sequence[Question]) -> dict[int, WithAndWithout]:
    """The reviewers' current answers, by question. Records that await a blind review are left out."""
    reviews = (
        current_reviews()
        .filter(
            assignment__case__question__in=questions, assignment__task=Task.REVIEW, assignment__imported=False
        )
        .exclude(assignment__case__entry__status__in=WAITING)
    )
    fields = ("assignment__case__question", "saw_suggestion", "value", "missing", "suggested")
    groups = defaultdict(list)
    for row in reviews.values_list(*fields, "active_seconds", named=True):
        groups[row.assignment__case__question, row.saw_suggestion].append(row)
    return {
        each.pk: WithAndWithout(
            _answered(each, groups[each.pk, True]), _answered(each, groups[each.pk, False])
        )
        for each in questions
        if groups[each.pk, True] or any(row.suggested is not None for row in groups[each.pk, False])
    }


def _answered(question: Question, rows: Sequence[Any]) -> Answered | None:
    if not rows:
        return None
    seconds = [row.active_seconds for row in rows if row.active_seconds]
    same = [
        not row.missing and question.answer_type.agree(row.value, row.suggested)
        for row in rows
        if row.suggested is not None
    ]
    return Answered(
        answers=len(rows),
        without_value=sum(bool(row.missing) for row in rows),
        median_seconds=median(seconds) if seconds else None,
        compared=len(same),
        same=exact_share(sum(same), len(same)) if same else None,
    )
