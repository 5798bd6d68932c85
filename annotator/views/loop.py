"""A form's steps on the project's home page: each one's state, and the one next thing for this person."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from django.template.defaultfilters import pluralize
from django.urls import reverse

from annotator.models import Question, Role, Status, Task
from annotator.queries.overview import Learning, Overview

ENOUGH_UNDERLINED = 20
WORTH_RETRAINING = 25


@dataclass(frozen=True)
class Step:
    name: str
    state: str
    done: bool
    link: str | None
    action: str
    why: str


@dataclass(frozen=True)
class Loop:
    overview: Overview
    steps: list[Step]
    next: Step | None


@dataclass(frozen=True)
class _Plan:
    """`wanted` says, most urgent first, whether each step needs doing. Only those `shown` are drawn."""

    steps: Mapping[str, Step]
    shown: list[str]
    wanted: Mapping[str, bool]


def loop_of(overview: Overview, roles: list[str]) -> Loop:
    form, learning = overview.form, overview.learning
    if form.only_question and learning:
        plan = _question_plan(overview, form.only_question, learning, roles)
    else:
        plan = _form_plan(overview, roles)
    steps, wanted = dict(plan.steps), plan.wanted
    if form.locked_at:
        wanted = {"export": True}
        steps["export"] = replace(steps["export"], why=f"The {'question' if learning else 'form'} is locked.")
    next_step = next((steps[name] for name in wanted if wanted[name] and steps[name].link), None)
    return Loop(overview, [steps[name] for name in plan.shown], next_step)


def _form_plan(overview: Overview, roles: list[str]) -> _Plan:
    pk, asked = overview.form.pk, sum(not each.retired_at for each in overview.form.questions.all())
    steps = _common_steps(overview, roles, "form-review", "form-adjudicate", pk) | {
        "questions": Step(
            "Questions",
            f"{asked:,} question{pluralize(asked)}",
            asked > 0,
            _link("form", pk, Role.ADMIN, roles),
            "Add questions",
            "Say what a reviewer fills in for each record.",
        ),
        "underline": Step(
            "Underline",
            "",
            False,
            _link("form-underline", pk, Role.ANNOTATOR, roles),
            "Choose a question to underline",
            "Mark the passages that answer it.",
        ),
    }
    wanted = {
        "questions": not asked,
        "import": not steps["import"].done,
        "review": Task.REVIEW in overview.to_do,
        "adjudicate": Task.ADJUDICATE in overview.to_do,
        "export": 0 < overview.records == overview.done,
        "underline": asked > 0 and overview.done < overview.records,
    }
    return _Plan(steps, ["import", "questions", "review", "adjudicate", "export"], wanted)


def _question_plan(overview: Overview, question: Question, learning: Learning, roles: list[str]) -> _Plan:
    steps = _common_steps(overview, roles, Task.REVIEW, Task.ADJUDICATE, question.pk)
    steps |= _learning_steps(question, learning, roles)
    if is_screening := question.answer_type.is_screening:
        steps["review"] = replace(
            steps["review"], why="The likeliest records come first, opened on their evidence."
        )
    else:
        coded = f"{learning.weak_labels[True]:,} records"
        steps["labels"] = replace(steps["labels"], name="Arrived coded", state=coded, link=None)
        steps["underline"] = replace(steps["underline"], why="Mark the words that call for each code.")
        steps["review"] = replace(steps["review"], action="Code records", why="Accept, reject or add codes.")
    is_starting = is_screening and question.active_model_id is None and not overview.done
    wanted = {
        "import": not steps["import"].done,
        "labels": is_starting and not steps["labels"].done,
        "underline": Task.UNDERLINE in overview.to_do
        and (Role.REVIEWER not in roles or is_starting)
        and (Role.ADMIN not in roles or not steps["underline"].done),
        "train": overview.statuses[Status.UNREAD] > 0 and _is_worth_training(question, learning),
        "review": Task.REVIEW in overview.to_do,
        "adjudicate": Task.ADJUDICATE in overview.to_do,
        "export": 0 < overview.records == overview.done,
    }
    return _Plan(steps, ["import", "labels", "underline", "train", "review", "export"], wanted)


def _is_worth_training(question: Question, learning: Learning) -> bool:
    if learning.is_training:
        return False
    changes = learning.changes
    if changes is None or question.active_model_id is None:
        return True
    return changes.relabelled or changes.answered + changes.underlined >= WORTH_RETRAINING


def _common_steps(
    overview: Overview, roles: list[str], review: str, adjudicate: str, pk: int
) -> dict[str, Step]:
    """`review` and `adjudicate` name the routes, which take `pk`."""
    project, imported = overview.form.project_id, overview.statuses.total()
    automatic = f"{overview.automatic:,} {'' if overview.learning else 'partly or wholly '}automatic"
    return {
        "import": Step(
            "Import",
            f"{imported:,} record{pluralize(imported)}",
            imported > 0,
            _link("import", project, Role.ADMIN, roles),
            "Import notes",
            "Bring in a file of notes.",
        ),
        "review": Step(
            "Review",
            f"{overview.done:,} of {overview.records:,}" + f" ({automatic})" * bool(overview.automatic),
            0 < overview.records == overview.done,
            _link(review, pk, Role.REVIEWER, roles),
            "Review records",
            "One reading of a record fills in the whole form.",
        ),
        "adjudicate": Step(
            "Adjudicate",
            f"{overview.unsettled:,} waiting",
            0 < overview.records == overview.final + overview.automatic,
            _link(adjudicate, pk, Role.ADJUDICATOR, roles),
            "Adjudicate",
            f"Reviewers were unsure or disagreed on {overview.unsettled:,}.",
        ),
        "export": Step(
            "Export",
            f"{overview.final:,} final" + f", {automatic}" * bool(overview.automatic),
            False,
            _link("export", project, Role.ADMIN, roles),
            "Export",
            "Nothing is left for reviewers." if overview.automatic else "Every record has been read.",
        ),
    }


def _learning_steps(question: Question, learning: Learning, roles: list[str]) -> dict[str, Step]:
    model, likely = question.active_model, learning.weak_labels[True]
    return {
        "labels": Step(
            "Weak labels",
            f"{likely:,} likely" if learning.weak_labels else "None yet",
            bool(learning.weak_labels),
            _link("weak-labels", question.pk, Role.ADMIN, roles),
            "Set weak labels",
            "Say roughly which records are positive: by keywords, billing codes or a column.",
        ),
        "underline": Step(
            "Underline",
            f"{learning.underlined:,} finished",
            learning.underlined >= min(ENOUGH_UNDERLINED, likely or ENOUGH_UNDERLINED),
            _link(Task.UNDERLINE, question.pk, Role.ANNOTATOR, roles),
            "Underline records",
            f"Mark the passages that answer the question. {ENOUGH_UNDERLINED} records make a good start.",
        ),
        "train": Step(
            "Train",
            f"Version {model.version}" if model else "Under way" if learning.is_training else "No model yet",
            model is not None,
            _link("model", question.pk, Role.ADMIN, roles),
            "Retrain" if model else "Train a model",
            "There is new work to learn from." if model else "The model learns which passages matter.",
        ),
    }


def _link(route: str, pk: int, role: Role, roles: list[str]) -> str | None:
    return reverse(route, args=[pk]) if role in roles else None
