"""The one rule that turns people's answers to a question into its status and final value."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from annotator.models import UNSETTLED, Missing, Review, Status, Task
from annotator.queries.current_reviews import current_among
from modeling.forms.answer_types import AnswerType, Value


@dataclass(frozen=True)
class Resolution:
    """What a question's answers come to.

    Only a final one has a value; where it has none, `missing` says why.
    """

    status: Status
    value: Value | None = None
    missing: str = ""


def deciding(reviews: Sequence[Review]) -> list[Review]:
    """An adjudicator's answer wins; otherwise every reviewer's counts, in the order that they first answered.

    Among adjudicators, a decision wins over "unsure", and a later decision over an earlier one.
    """
    if len(reviews) < 2:
        return list(reviews)
    current = current_among(reviews)
    adjudications = [review for review in current if review.assignment.task == Task.ADJUDICATE]
    adjudications.sort(
        key=lambda adjudication: (adjudication.missing != Missing.UNSURE, _first_given(adjudication, reviews))
    )
    return adjudications[-1:] or sorted(current, key=lambda review: _own(review, reviews)[0].pk)


def resolve(kind: AnswerType, reviews: Sequence[Review], needed: int) -> Resolution:
    """The question's status and value.

    Once blind reviews have failed to settle a question, only an adjudicator does.
    """
    now = _resolve(kind, reviews, needed)
    if needed > 1 and now.status == Status.FINAL and deciding(reviews)[0].assignment.task == Task.REVIEW:
        in_order = sorted(reviews, key=lambda review: review.pk)
        history = (_resolve(kind, in_order[:count], needed).status for count in range(1, len(in_order)))
        if any(status in UNSETTLED for status in history):
            return Resolution(Status.DISPUTED)
    return now


def _resolve(kind: AnswerType, reviews: Sequence[Review], needed: int) -> Resolution:
    """The required answers must be in, and agree. An adjudicator's or an earlier study's is enough."""
    answers = deciding(reviews)
    if not answers:
        return Resolution(Status.UNREAD)
    first = answers[0].assignment
    if len(answers) < needed and first.task != Task.ADJUDICATE and not first.imported:
        return Resolution(Status.PENDING)
    reasons = {answer.missing for answer in answers} - {""}
    if Missing.UNSURE in reasons:
        return Resolution(Status.UNSURE)
    values = [answer.value for answer in answers if not answer.missing]
    if not values:
        # Leaving a question blank does not contradict "not documented".
        return Resolution(Status.FINAL, missing=max(reasons, key=Missing.NOT_DOCUMENTED.__eq__))
    settle = kind.vote if needed > 2 else kind.settle
    value = None if reasons and kind.is_compared else settle(values)
    return Resolution(Status.DISPUTED) if value is None else Resolution(Status.FINAL, value)


def _own(answer: Review, reviews: Iterable[Review]) -> list[Review]:
    return sorted(
        (each for each in reviews if each.assignment_id == answer.assignment_id), key=lambda r: r.pk
    )


def _first_given(answer: Review, reviews: Iterable[Review]) -> int:
    """The id of the review in which its author came to this answer. A new reason is no new decision."""
    own = _own(answer, reviews)
    other = [review.pk for review in own if (review.value, review.missing) != (answer.value, answer.missing)]
    return min(review.pk for review in own if review.pk > max(other, default=0))
