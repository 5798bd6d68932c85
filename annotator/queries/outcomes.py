"""Where a record stands on a whole form: which questions its final answers ask, and each one's result."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from annotator.models import UNSETTLED, WAITING, Form, Missing, Question, Review, Status
from annotator.queries.delegating.automatic_answers import Automatic
from annotator.queries.status import Resolution, deciding, resolve
from modeling.forms import conditions
from modeling.forms.answer_types import Value
from modeling.forms.branching import Branching


class Outcome(NamedTuple):
    """A `Case`'s fields of these names."""

    status: str
    asked: bool | None
    value: Value | None = None
    missing: str = ""
    label: bool | None = None
    notes_read: int | None = None
    automatic_value: Value | None = None
    delegation_id: int | None = None


class FormOutcome(NamedTuple):
    status: str
    exclusion: str
    by_question: dict[int, Outcome]


def form_outcome(
    form: Form,
    questions: Sequence[Question],
    facts: conditions.Facts,
    reviews: Mapping[int, Sequence[Review]],
    needed: int,
    automatic: Mapping[int, Automatic],
) -> FormOutcome:
    """`reviews` and `automatic` answers are by question, and any review wins over the other.

    Answers to a question that is not asked are kept, and do not count.
    """
    if not conditions.holds(conditions.parse(form.condition), facts):
        outside = Outcome(Status.NOT_ASKED, asked=False, missing=Missing.NOT_ON_FORM)
        return FormOutcome(Status.NOT_ASKED, "", {question.pk: outside for question in questions})
    branching, outcomes = Branching(facts), dict[int, Outcome]()
    for question in questions:
        given = reviews.get(question.pk, [])
        own, asked = resolve(question.answer_type, given, needed), branching.asks(question.condition)
        if question.retired_at and not (asked and own.status == Status.FINAL):
            asked = False
        if asked and not given and (left := automatic.get(question.pk)):
            outcome = Outcome(
                Status.AUTOMATIC, True, automatic_value=left.value, delegation_id=left.delegation
            )
        elif asked:
            outcome = _asked(question, own, given)
        elif asked is None:
            above = [outcomes[each.pk] for each in questions[: len(outcomes)] if _decides(each, question)]
            outcome = Outcome(_status_while_undecided(above, bool(given)), asked=None)
        else:
            reason = Missing.EXCLUDED if branching.exclusion else Missing.NOT_ASKED
            outcome = Outcome(Status.NOT_ASKED, asked=False, missing=reason)
        outcomes[question.pk] = outcome
        value = outcome.automatic_value if outcome.status == Status.AUTOMATIC else outcome.value
        branching.record(question.variable, as_fact(question, outcome.status, value), question.exclusions)
    return FormOutcome(
        _overall(list(outcomes.values()), any(reviews.values())), branching.exclusion, outcomes
    )


def as_fact(question: Question, status: str, value: Value | None) -> str | list[str] | None:
    """A question's result as conditions see it."""
    if status not in (Status.FINAL, Status.AUTOMATIC, Status.NOT_ASKED):
        return None
    return "" if value is None else question.answer_type.raw(value)


def _asked(question: Question, own: Resolution, given: Sequence[Review]) -> Outcome:
    if own.value is not None:
        label: bool | None = question.answer_type.is_positive(own.value)
    else:
        label = False if own.missing == Missing.NOT_DOCUMENTED else None
    notes_read = min((review.note_count for review in deciding(given)), default=None)
    return Outcome(own.status, True, own.value, own.missing, label, notes_read)


def _decides(above: Question, question: Question) -> bool:
    return bool(above.exclusions) or above.variable in conditions.names(conditions.parse(question.condition))


def _status_while_undecided(above: Sequence[Outcome], has_answers: bool) -> str:
    """A question that may yet be asked waits for whoever its deciding questions wait for."""
    statuses = {outcome.status for outcome in above}
    if statuses.isdisjoint(WAITING) and not statuses.isdisjoint(UNSETTLED):
        return Status.DISPUTED if Status.DISPUTED in statuses else Status.UNSURE
    return Status.PENDING if has_answers or Status.PENDING in statuses else Status.UNREAD


def _overall(outcomes: Sequence[Outcome], has_answers: bool) -> str:
    """Unread only if any reviewer could begin on it, so the queue can count those without a look inside."""
    statuses = {outcome.status for outcome in outcomes if outcome.asked}
    if not statuses.isdisjoint(WAITING):
        return Status.PENDING if has_answers else Status.UNREAD
    for status in (Status.DISPUTED, Status.UNSURE):
        if status in statuses:
            return status
    if any(outcome.asked is None for outcome in outcomes):
        return Status.PENDING
    if Status.AUTOMATIC in statuses:
        return Status.AUTOMATIC
    return Status.FINAL if statuses else Status.NOT_ASKED
