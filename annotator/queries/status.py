"""The one rule that turns people's answers into a record's status and final label."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from annotator.models import Answer, Review, Status, Task


@dataclass(frozen=True)
class Standing:
    """Only a final record has a label or codes."""

    status: Status
    label: bool | None = None
    codes: list[str] = field(default_factory=list)


def latest(reviews: Iterable[Review]) -> list[Review]:
    """Each assignment's last answer, oldest first."""
    last = {review.assignment_id: review for review in sorted(reviews, key=lambda review: review.pk)}
    return sorted(last.values(), key=lambda review: review.pk)


def deciding(reviews: Iterable[Review]) -> list[Review]:
    """An adjudicator's answer wins; otherwise every reviewer's counts."""
    current = latest(reviews)
    return [review for review in current if review.assignment.task == Task.ADJUDICATE][-1:] or current


def standing(reviews: Iterable[Review]) -> Standing:
    """The deciding answers must agree."""
    answers = deciding(reviews)
    if not answers:
        return Standing(Status.UNREAD)
    if any(review.answer == Answer.UNSURE for review in answers):
        return Standing(Status.UNSURE)
    if len({(review.answer, *review.codes) for review in answers}) > 1:
        return Standing(Status.DISPUTED)
    return Standing(Status.FINAL, answers[0].answer == Answer.YES, answers[0].codes)
