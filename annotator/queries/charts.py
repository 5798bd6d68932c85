"""A record as the reading screen shows it."""

from dataclasses import dataclass
from typing import Any

from django.db.models import F, QuerySet

from annotator.models import Assignment, Case, Highlight, Note, Review, Task, Underlining
from annotator.queries import status
from annotator.queries.scope import notes_in_scope
from annotator.queries.weak_labels import judge_for, reads_text


@dataclass(frozen=True)
class Chart:
    """Never holds the weak label or the score, which would bias a reviewer."""

    case: Case
    notes: list[Note]
    passages: list[dict[str, Any]]
    hits: list[dict[str, int]]
    underlinings: list[Underlining]
    answers: list[Review]


def chart_for(assignment: Assignment) -> Chart:
    """Only an adjudicator sees other people's answers."""
    answers = _answers(assignment.case) if assignment.task == Task.ADJUDICATE else []
    others = [answer for answer in answers if answer.assignment_id != assignment.pk]
    hidden = assignment.task == Task.UNDERLINE and not assignment.case.question.annotators_see_highlights
    return _chart(
        assignment.case, None if hidden else assignment.highlight, underlinings_of(assignment), others
    )


def chart_for_admin(case: Case) -> Chart:
    underlinings = Underlining.objects.filter(assignment__case=case, removed_at=None)
    return _chart(case, current_highlight(case), list(underlinings), _answers(case))


def underlinings_of(assignment: Assignment) -> list[Underlining]:
    return list(assignment.underlinings.filter(removed_at=None))


def current_highlights() -> QuerySet[Highlight]:
    """Those that have seen all of their document's notes."""
    return Highlight.objects.filter(note_count=F("case__document__note_count"))


def current_highlight(case: Case) -> Highlight | None:
    return current_highlights().filter(case=case, model=F("case__question__active_model")).first()


def _answers(case: Case) -> list[Review]:
    return status.latest(Review.objects.filter(assignment__case=case).select_related("assignment__user"))


def _chart(
    case: Case, highlight: Highlight | None, underlinings: list[Underlining], answers: list[Review]
) -> Chart:
    notes, rule = notes_in_scope(case), case.question.label_rule
    found = judge_for(rule)(case, notes).hits if rule and reads_text(rule) else []
    hits = [{"note": notes[hit.note].pk, "start": hit.start, "end": hit.end} for hit in found]
    shown = {note.pk for note in notes}
    passages = [p for p in highlight.passages if p["note"] in shown] if highlight else []
    return Chart(case, notes, passages, hits, [u for u in underlinings if u.note_id in shown], answers)
