"""What importing a dictionary would do to a project's forms. The preview shows it, and the import does it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from annotator.actions import form_rules
from annotator.errors import Refusal
from annotator.formats.cells import BadRow
from annotator.formats.notes import Dictionary, Problem
from annotator.formats.reading.dictionary import LEFT_OUT, condition_dropped, without_condition
from annotator.formats.reading.dictionary_columns import COLUMNS
from annotator.formats.reading.dictionary_fields import Field, read_field
from annotator.models import Form, Project, Question
from annotator.queries.covariates import column_names
from modeling.forms import conditions

# What a revised dictionary can change of a question, as messages call it. Its type goes with its options.
PARTS = {
    "text": "wording",
    "section": "heading",
    "guideline": "guideline",
    "options": "type or options",
    "condition": "condition",
    "required": "being required",
}


@dataclass
class Step:
    """A field that is to be added, or, if `question` is saved already, what is to change of it."""

    source: Field
    question: Question
    changes: dict[str, Any] = field(default_factory=dict)


@dataclass
class Plan:
    """A form that is not saved yet is to be made."""

    forms: list[tuple[Form, list[Step]]]
    problems: list[Problem]


def plan_dictionary(project: Project, dictionary: Dictionary) -> Plan:
    return _Planner(project, dictionary).plan()


def parts_of(source: Field) -> dict[str, Any]:
    """A dictionary field as the arguments that `add_questions` takes."""
    parts = {name: getattr(source, name) for name in PARTS if name != "options"}
    return parts | {"kind": source.answer_type.name, "options": source.answer_type.options}


class _Planner:
    def __init__(self, project: Project, dictionary: Dictionary) -> None:
        self._project, self._dictionary = project, dictionary
        self._problems = list(dictionary.problems)
        self._forms = {form.name: form for form in project.forms.all()}
        self._questions = {each.variable: each for each in project.questions.select_related("form")}
        self._columns = {name.lower() for name in column_names(project)}
        self._earlier: dict[str, Question] = {}

    def plan(self) -> Plan:
        forms = []
        # In the order that the project's forms will have, since a condition looks only upwards.
        for name in dict.fromkeys([*self._forms, *self._dictionary.forms]):
            if name not in self._dictionary.forms:
                self._pass_over(name)
                continue
            form = self._forms.get(name) or self._new_form(name)
            if steps := list(self._steps(form)):
                forms.append((form, steps))
                _check(form, steps)
            self._pass_over(name)
        return Plan(forms, sorted(self._problems, key=lambda problem: problem.line))

    def _new_form(self, name: str) -> Form:
        if not form_rules.is_form_name(name):
            raise Refusal(
                f"“{name[:100]}” cannot be a form's name. Start with a letter, "
                "and use up to 64 lower-case letters, digits and single underscores."
            )
        title = name.replace("_", " ").strip().capitalize()
        return Form(project=self._project, name=name, title=title, id_variable=self._dictionary.id_variable)

    def _pass_over(self, name: str) -> None:
        """The form's questions that the dictionary does not have."""
        for variable, question in self._questions.items():
            if question.form.name == name and variable not in self._dictionary.lines:
                self._earlier[variable] = question
                if name in self._dictionary.forms and question.dictionary_row and not question.retired_at:
                    self._say(variable, "The dictionary no longer has it. It stays until you remove it.")

    def _steps(self, form: Form) -> Iterator[Step]:
        positions = []
        for source in self._dictionary.forms[form.name]:
            known = self._questions.get(source.variable)
            try:
                if known is None or known.form != form:
                    form_rules.check_new_variable(self._project, source.variable)
            except Refusal as refusal:
                self._say(source.variable, f"{refusal} {LEFT_OUT}", skipped=True)
                continue
            if fault := self._fault(source):
                self._say(source.variable, condition_dropped(source, fault))
                source = without_condition(source)
            parts = parts_of(source)
            question = Question(
                variable=source.variable, **{n: parts[n] for n in ("text", "kind", "options")}
            )
            if known is None:
                yield Step(source, question)
            else:
                positions.append(known.position)
                yield (step := Step(source, known, self._changes(known, source)))
                question = question if "options" in step.changes else known
            self._earlier[source.variable] = question
        if positions != sorted(positions):
            self._say(form.name, "The form has its questions in another order, which is left as it is.")

    def _fault(self, source: Field) -> str:
        for name in sorted(conditions.names(conditions.parse(source.condition))):
            is_question = name in self._questions or name in self._dictionary.lines
            if is_question and (name not in self._earlier or self._earlier[name].retired_at):
                return f"The branching logic names [{name[:100]}], which is no question above this one."
            if not is_question and name not in self._columns:
                return f"The branching logic names [{name[:100]}], which is no question or imported column."
        try:
            form_rules.check_condition("this field", source.condition, self._earlier, ())
        except Refusal as refusal:
            return str(refusal)
        return ""

    def _changes(self, question: Question, source: Field) -> dict[str, Any]:
        """The parts that the dictionary itself has changed, so that what was edited here stays."""
        if question.retired_at:
            self._say(source.variable, "The question has been removed here, and is not asked again.")
            return {}
        new, old = parts_of(source), _as_last_imported(question)
        differing = [name for name in (*PARTS, "kind") if new[name] != getattr(question, name)]
        changes = {name: new[name] for name in differing if old and new[name] != old[name]}
        # A heading that a field took over from the one above is not in its own row.
        if old and not old["section"] and not source.row["section_header"] and question.section:
            changes.pop("section", None)
        if old and changes.keys() & {"kind", "options"}:
            changes |= {"kind": new["kind"], "options": _merged_options(question, old, new)}
        if kept := [PARTS[name] for name in PARTS if name in differing and name not in changes]:
            self._say(source.variable, f"The question here differs, and is left so: {', '.join(kept)}.")
        return changes

    def _say(self, name: str, message: str, *, skipped: bool = False) -> None:
        self._problems.append(self._dictionary.problem(name, message, skipped=skipped))


def _check(form: Form, steps: list[Step]) -> None:
    added = sum(step.question.pk is None for step in steps)
    if form.locked_at and (added or any(step.changes for step in steps)):
        raise Refusal(f"The form “{form.title}” is locked, and the dictionary would change it.")
    if added + (form.questions.count() if form.pk else 0) > form_rules.MOST_QUESTIONS:
        raise Refusal(f"A form has at most {form_rules.MOST_QUESTIONS} questions, and {form.name} has more.")


def _as_last_imported(question: Question) -> dict[str, Any] | None:
    """The question's parts as the last dictionary gave them; None for a question that was built here."""
    try:
        return parts_of(read_field(0, dict.fromkeys(COLUMNS, "") | question.dictionary_row, []))
    except BadRow:
        return None


def _merged_options(question: Question, old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """A dictionary knows nothing of a tolerance or of a choice's keywords, so they stay."""
    if new["kind"] != question.kind:
        return new["options"]
    revised = {name: value for name, value in new["options"].items() if old["options"].get(name) != value}
    if "choices" in revised:
        here = {choice["code"]: choice for choice in question.options["choices"]}
        choices = [here.pop(c["code"], c) | {"label": c["label"]} for c in revised["choices"]]
        # A dropped choice is retired, so that answers which hold it keep their meaning.
        dropped = {choice["code"] for choice in old["options"].get("choices", [])}
        revised["choices"] = choices + [c | {"retired": True} if k in dropped else c for k, c in here.items()]
    return question.options | revised
