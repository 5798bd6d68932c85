"""What a person has typed or chosen, and handed in no answer for yet. Only the server may keep it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db import transaction

from annotator.actions.locks import lock_for_change
from annotator.actions.readings import audit_reading
from annotator.errors import Conflict, Refusal
from annotator.models import Assignment, Question, Reading, Review
from annotator.queries.answer_sheets import AnswerSheet
from annotator.queries.current_reviews import current_reviews
from modeling.forms.answer_types import Value


@dataclass(frozen=True)
class Draft:
    """`typed` is what stands in a field and is no value yet, such as half a date."""

    value: Value | None = None
    missing: str = ""
    typed: str = ""
    comment: str = ""
    event_date: date | None = None
    rejected_codes: Sequence[str] = ()


@transaction.atomic
def save_drafts(reading: Reading, drafts: Mapping[str, Draft]) -> None:
    """Save drafts, given by variable. The drafts of other questions stay as they are."""
    lock_for_change(reading.entry.form)
    own = reading.assignments.filter(case__question__variable__in=list(drafts)).select_related(
        "case__question"
    )
    assignments = {each.case.question.variable: each for each in own}
    if unknown := drafts.keys() - assignments.keys():
        raise Conflict(f"You are not asked a question “{min(unknown)[:100]}” for this record.")
    for variable, draft in drafts.items():
        assignment = assignments[variable]
        stored = checked_values(assignment.case.question, draft.value, draft.rejected_codes)
        stored |= {"missing": draft.missing, "typed": draft.typed, "comment": draft.comment}
        stored["event_date"] = draft.event_date and draft.event_date.isoformat()
        answer = current_reviews().filter(assignment=assignment).first()
        assignment.draft = None if _adds_nothing(stored, answer) else stored
        assignment.save(update_fields=["draft"])
    audit_reading(reading, "record.draft")


def checked_values(question: Question, value: Value | None, rejected_codes: Sequence[str]) -> dict[str, Any]:
    kind = question.answer_type
    value, rejected = None if value is None else kind.check(value), kind.check_rejected(rejected_codes)
    if rejected and (both := set(rejected) & set(value or [])):
        raise Refusal(f"The code {min(both)} is both accepted and rejected.")
    return {"value": value, "rejected_codes": rejected}


def drop_answered_drafts(sheet: AnswerSheet) -> None:
    """A draft that says more, which another tab may have saved, is not an answer's to drop."""
    drafted = [(line.assignment, line.own) for line in sheet.lines if line.assignment and line.own]
    spent = [each.pk for each, answer in drafted if each.draft and _adds_nothing(each.draft, answer)]
    Assignment.objects.filter(pk__in=spent).update(draft=None)


def _adds_nothing(draft: Mapping[str, Any], answer: Review | None) -> bool:
    answer = answer or Review()
    return (
        not draft["typed"]
        and (draft["value"] is None or draft["value"] == answer.value)
        and draft["missing"] in ("", answer.missing)
        and draft["comment"] == answer.comment
        and draft["rejected_codes"] == answer.rejected_codes
        and draft["event_date"] == (answer.event_date and answer.event_date.isoformat())
    )
