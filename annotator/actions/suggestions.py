"""Noting which suggestions a reviewer is given."""

from collections.abc import Sequence

from annotator.models import Assignment, Note, Task
from annotator.queries.answer_sheets import AnswerSheet, QuestionLine
from annotator.queries.outside_suggestions import outside_candidates
from annotator.queries.suggester_questions import SuggestedQuestions
from annotator.queries.suggestions import Basis, Json, Shown, suggestions_for


def give_suggestions(sheet: AnswerSheet, lines: Sequence[QuestionLine], notes: Sequence[Note]) -> Shown:
    """An underlining pass gets none, since it is what models are measured against."""
    if not sheet.entry.form.suggests or not sheet.reading or sheet.reading.task == Task.UNDERLINE:
        return Shown()
    return Shown(_give_own(sheet, lines, notes), _give_outside(sheet, lines, notes))


def _give_outside(
    sheet: AnswerSheet, lines: Sequence[QuestionLine], notes: Sequence[Note]
) -> dict[str, list[Json]]:
    """The imported suggestions to show, by variable. After the lock, no more can be noted as seen."""
    if sheet.entry.read_in_full or sheet.entry.form.locked_at:
        return {}
    visible = [line for line in lines if line.assignment and line.question.shows_suggestions]
    found = outside_candidates(visible, notes)
    shown = [line.assignment for line in visible if line.assignment and line.question.variable in found]
    unseen = [each.pk for each in shown if not each.saw_suggestion]
    Assignment.objects.filter(pk__in=unseen).update(saw_suggestion=True)
    return found


def _give_own(sheet: AnswerSheet, lines: Sequence[QuestionLine], notes: Sequence[Note]) -> dict[str, Json]:
    """The suggestions to show, by variable.

    Each assignment keeps its own, hidden or not, to compare with the answer.

    Everyone who reviews a record gets what its first reviewer got, until its notes or the question change.
    """
    entry = sheet.entry
    questions = SuggestedQuestions(entry.form, [line.question for line in sheet.lines])
    basis = Basis(questions, notes)
    own = {line.question.variable: line.assignment for line in lines if line.assignment}
    visible = {
        each.variable for each in questions.questions if each.shows_suggestions and not entry.read_in_full
    }
    if not entry.form.locked_at:
        earlier = Assignment.objects.filter(case__entry=entry, suggestion__isnull=False).order_by("-pk")
        rows = earlier.values_list("case__question__variable", "suggestion")
        given = {variable: stored for variable, stored in rows if stored and basis.holds(variable, stored)}
        if lacking := (own.keys() & questions.digests.keys()) - given.keys():
            given = suggestions_for(questions, entry, notes, lacking & visible) | given
        changed = [
            each for name, each in own.items() if name in given and _give(each, given[name], name in visible)
        ]
        Assignment.objects.bulk_update(changed, ["suggestion", "saw_suggestion"])
    return {
        variable: assignment.suggestion
        for variable, assignment in own.items()
        if variable in visible and assignment.suggestion and basis.holds(variable, assignment.suggestion)
    }


def _give(assignment: Assignment, suggestion: Json, is_shown: bool) -> bool:
    """Whether that changed it. What has been seen cannot be unseen."""
    before = (assignment.suggestion, assignment.saw_suggestion)
    assignment.suggestion, assignment.saw_suggestion = suggestion, assignment.saw_suggestion or is_shown
    return before != (assignment.suggestion, assignment.saw_suggestion)
