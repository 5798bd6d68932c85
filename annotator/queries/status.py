"""The one rule that turns people's answers into a record's status and final label."""

from collections.abc import Iterable

from annotator.models import Answer, Review, Status, Task


def latest(reviews: Iterable[Review]) -> list[Review]:
    """Each assignment's last answer, oldest first."""
    last = {review.assignment_id: review for review in sorted(reviews, key=lambda review: review.pk)}
    return sorted(last.values(), key=lambda review: review.pk)


def deciding(reviews: Iterable[Review]) -> list[Review]:
    """An adjudicator's answer wins; otherwise every reviewer's counts."""
    current = latest(reviews)
    return [review for review in current if review.assignment.task == Task.ADJUDICATE][-1:] or current


def status_and_label(reviews: Iterable[Review]) -> tuple[Status, bool | None]:
    """The deciding answers must agree. Only a final record has a label."""
    answers = {review.answer for review in deciding(reviews)}
    if not answers:
        return Status.UNREAD, None
    if Answer.UNSURE in answers:
        return Status.UNSURE, None
    if len(answers) > 1:
        return Status.DISPUTED, None
    return Status.FINAL, Answer.YES in answers
