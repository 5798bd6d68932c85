"""Making and revising forms from a REDCap data dictionary."""

from itertools import groupby
from typing import Any

from annotator.actions.forms import create_form
from annotator.actions.importing.dictionary_plan import PARTS, Step, parts_of, plan_dictionary
from annotator.actions.importing.problems import Problems
from annotator.actions.questions import add_questions, change_question
from annotator.errors import Refusal
from annotator.formats.notes import Dictionary
from annotator.models import Form, Import, Question, User


def store_dictionary(user: User | None, import_: Import, dictionary: Dictionary, problems: Problems) -> None:
    """Make or revise forms, within the import's transaction.

    What undoing needs goes into `import_.replaced`.
    """
    plan = plan_dictionary(import_.project, dictionary)
    made = import_.replaced.setdefault("forms", [])
    for problem in plan.problems:
        problems.report(problem)
    for form, steps in plan.forms:
        if form.pk is None:
            own = {"name": form.name, "title": form.title, "id_variable": form.id_variable}
            form = create_form(user, import_.project, **own)
            made.append(form.pk)
        above: Question | None = None
        # From top to bottom, since a condition may need what was added or changed above it.
        for is_new, run in groupby(steps, lambda step: step.question.pk is None):
            if is_new:
                _add(user, import_, form, list(run), above)
                continue
            for step in run:
                for remark in _revise(user, import_, step):
                    problems.report(dictionary.problem(step.source.variable, remark))
                above = step.question


def _add(user: User | None, import_: Import, form: Form, steps: list[Step], above: Question | None) -> None:
    first = form.questions.get(pk=above.pk).position + 1 if above else 0
    fields = [
        parts_of(step.source) | {"variable": step.source.variable, "dictionary_row": step.source.row}
        for step in steps
    ]
    added = add_questions(user, form, [each | {"position": at} for at, each in enumerate(fields, first)])
    import_.replaced.setdefault("questions", []).extend(question.pk for question in added)
    import_.questions_added += len(added)


def _revise(user: User | None, import_: Import, step: Step) -> list[str]:
    """Change a question part by part, so that a wording which answers have fixed holds back no new choice."""
    question, before, made, remarks = step.question, dict[str, Any](), [], []
    for part in (part for part in PARTS if part in step.changes):
        names = ("kind", part) if part == "options" else (part,)
        old = {name: getattr(question, name) for name in names}
        try:
            change_question(user, question, **{name: step.changes[name] for name in names})
        except Refusal as refusal:
            question.refresh_from_db()
            remarks.append(f"Not changed: {PARTS[part]}. {refusal}")
        else:
            before |= old
            made.append(PARTS[part])
    # With the old row kept, a later import tries the refused change again.
    if question.dictionary_row not in ({}, step.source.row) and not (remarks or question.locked_at):
        before["dictionary_row"] = question.dictionary_row
        Question.objects.filter(pk=question.pk).update(dictionary_row=step.source.row)
    if before:
        import_.replaced.setdefault("revised", []).append([question.pk, before])
    import_.questions_changed += bool(made)
    return [f"Changed: {', '.join(made)}.", *remarks] if made else remarks
