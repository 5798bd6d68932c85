"""Answering a form's questions for a record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotator.actions.drafts import checked_values, drop_answered_drafts
from annotator.actions.locks import lock_for_change
from annotator.actions.readings import audit_reading, finish_assignment, finish_reading, notes_seen
from annotator.actions.settling import settle
from annotator.errors import Conflict, Refusal
from annotator.models import Assignment, Guideline, Missing, Reading, Review, Task
from annotator.queries.answer_sheets import AnswerSheet, QuestionLine
from annotator.queries.current_reviews import current_among
from annotator.queries.scope import notes_in_scope
from modeling.forms.answer_types import Value, answer_type


@dataclass(frozen=True)
class Answer:
    """`guideline_version` and `replaces` (0 for no earlier answer) say what the person had before them."""

    value: Value | None = None
    missing: str = ""
    comment: str = ""
    event_date: date | None = None
    rejected_codes: Sequence[str] = ()
    active_seconds: float = 0
    guideline_version: int | None = None
    replaces: int | None = None


@transaction.atomic
def give_answers(
    reading: Reading,
    answers: Mapping[str, Answer],
    *,
    active_seconds: float = 0,
    saw_full_text: bool = False,
    note_count: int | None = None,
) -> AnswerSheet:
    """Add all the answers, by variable, or none. One that repeats the last adds nothing.

    The reading is finished once no question on the person's way is unanswered. Answers that come after
    the lease has ended still count.
    """
    entry = reading.entry
    lock_for_change(entry.form)
    _check_turn(reading)
    seen, sheet = notes_seen(reading, note_count), AnswerSheet(entry, reading)
    lines = {line.question.variable: line for line in sheet.lines}
    if unknown := answers.keys() - lines.keys():
        raise Conflict(f"The form has no question “{min(unknown)[:100]}”.")
    contents = {name: _content(lines[name], answer, len(lines) > 1) for name, answer in answers.items()}
    _check_asked(sheet, contents)
    added = []
    for name, content in contents.items():
        line, answer = lines[name], answers[name]
        if not (line.own and _has(line.own, content | {"note_count": seen})):
            extra = {
                "note_count": seen,
                "saw_full_text": saw_full_text,
                "active_seconds": answer.active_seconds,
            }
            added.append(_add_review(line, answer, content | extra))
    if added:
        Reading.objects.filter(pk=reading.pk).update(active_seconds=F("active_seconds") + active_seconds)
        settle(entry.form, [entry.document_id])
        audit_reading(reading, "record.answer", **_ids(added))
    sheet = AnswerSheet(entry, reading)
    drop_answered_drafts(sheet)
    if not sheet.unanswered():
        finish_reading(reading)
    return sheet


def _check_turn(reading: Reading) -> None:
    if reading.task == Task.UNDERLINE:
        raise Refusal("This record was handed out for underlining, not for an answer.")
    own = reading.entry.readings.filter(user=reading.user)
    if reading.task == Task.REVIEW and own.filter(task=Task.ADJUDICATE).exists():
        raise Refusal("You have seen the others' answers as this record's adjudicator, so cannot review it.")


def _content(line: QuestionLine, answer: Answer, name_it: bool) -> dict[str, Any]:
    try:
        content = checked_values(line.question, answer.value, answer.rejected_codes)
        _check_reason(line, answer)
        _check_event_date(line, answer.event_date)
    except Refusal as refusal:
        raise Refusal(f"“{line.question.text}”: {refusal}" if name_it else str(refusal)) from None
    content |= {"missing": answer.missing, "comment": answer.comment, "event_date": answer.event_date}
    others = [review for review in current_among(line.reviews) if review.assignment.task == Task.REVIEW]
    is_new = others and not any(_is_same(review, content) for review in others)
    if line.reading and line.reading.task == Task.ADJUDICATE and is_new and not answer.comment.strip():
        raise Refusal(f"No reviewer gave your answer to “{line.question.text}”, so it needs a reason.")
    return content


def _check_reason(line: QuestionLine, answer: Answer) -> None:
    """An unsure person may keep what they had got to, which counts for nothing."""
    if answer.missing != Missing.UNSURE and (answer.value is None) == (not answer.missing):
        raise Refusal("An answer is either a value or the reason why there is none.")
    if answer.missing == Missing.BLANK and line.question.required:
        raise Refusal("The question is required. It can be answered “not documented” or “unsure”.")


def _check_event_date(line: QuestionLine, event_date: date | None) -> None:
    """A record whose dates were shifted into the future, to de-identify it, may have events there too."""
    if event_date and event_date.year < 1900:
        raise Refusal(f"The event date's year, {event_date.year}, is before 1900. Give all four digits.")
    # It may already be tomorrow where the reviewer is.
    if event_date is None or event_date <= timezone.localdate() + timedelta(days=1):
        return
    day, notes = event_date.isoformat(), notes_in_scope(line.case.entry, text=False)
    if not any(note.date and day[: len(note.date)] <= note.date for note in notes):
        raise Refusal(f"The event date {day} is in the future, and after the record's last note.")


def _check_asked(sheet: AnswerSheet, contents: Mapping[str, dict[str, Any]]) -> None:
    given = [(line, contents[name]) for line in sheet.lines if (name := line.question.variable) in contents]
    changes = {
        line.question.variable: None if content["missing"] else content["value"]
        for line, content in given
        if not (line.own and _is_same(line.own, content))
    }
    asked = {line.question.variable for line in sheet.asked(changes) if line.is_editable}
    for line, _ in given:
        if line.question.variable not in asked:
            raise Conflict(
                f"As the form now stands, you are not asked “{line.question.text}” for this record."
            )


def _add_review(line: QuestionLine, answer: Answer, fields: dict[str, Any]) -> Review:
    assignment: Assignment = line.assignment  # type: ignore[assignment]
    if line.own and answer.replaces not in (None, line.own.pk):
        said = line.question.describe(line.own.value, line.own.missing)
        # The message may be shown anywhere, and text may quote a note.
        said = "differently" if line.question.answer_type.may_identify else f"“{said}”"
        raise Conflict(f"You answered {said} for this record in another tab.")
    review = assignment.reviews.create(
        guideline=_guideline(line, answer),
        saw_suggestion=assignment.saw_suggestion,
        suggested=assignment.suggestion and assignment.suggestion["value"],
        **fields,
    )
    finish_assignment(assignment, review.note_count)
    return review


def _guideline(line: QuestionLine, answer: Answer) -> Guideline:
    question, version = line.question, answer.guideline_version
    newest = question.guidelines.latest()
    followed = newest if version is None else question.guidelines.filter(version=version).first()
    if followed is None:
        raise Refusal(f"The guideline has no version {version}.")
    if followed.wording != newest.wording or followed.kind != newest.kind:
        raise Conflict("The question has been reworded.")
    if followed.options != newest.options and answer.value is not None:
        try:
            question.answer_type.check_change(answer_type(followed.kind, followed.options), [answer.value])
        except (Refusal, KeyError):
            raise Conflict(f"The choices or the unit of “{question.text}” have changed.") from None
    return followed


def _is_same(review: Review, content: Mapping[str, Any]) -> bool:
    return _has(review, {name: content[name] for name in ("value", "missing")})


def _has(review: Review, content: Mapping[str, Any]) -> bool:
    return all(getattr(review, name) == value for name, value in content.items())


def _ids(reviews: list[Review]) -> dict[str, Any]:
    return {"review": reviews[0].pk} if len(reviews) == 1 else {"reviews": [review.pk for review in reviews]}
