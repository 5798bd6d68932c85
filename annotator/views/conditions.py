"""Conditions as the builder shows them: in words, and as lists to choose from."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotator.errors import Refusal
from annotator.models import Project, Question
from annotator.queries.building import column_values
from annotator.queries.covariates import column_names
from modeling.forms import conditions

_SIGNS = {"=": "is", "<>": "is not", "<=": "≤", ">=": "≥"}


def condition_subjects(project: Project, questions: Sequence[Question]) -> list[dict[str, Any]]:
    """What the lists offer: these questions, then the imported columns. frontend/builder has the type."""
    variables, values = set(project.questions.values_list("variable", flat=True)), column_values(project)
    columns = {name.lower(): name for name in column_names(project) if _can_be_named(name)}
    asked = [
        {
            "name": each.variable,
            "label": each.text,
            "group": each.form.title,
            "kind": each.kind,
            "isList": each.answer_type.is_list,
            "choices": [(choice.code, choice.label) for choice in each.answer_type.categories],
        }
        for each in questions
    ]
    return asked + [
        {
            "name": name,
            "label": label,
            "group": "Imported columns",
            "choices": [],
            "examples": values.get(name, []),
        }
        for name, label in columns.items()
        if name not in variables
    ]


def in_words(source: str, questions: Mapping[str, Question]) -> str:
    """`questions` are the project's, by variable. A choice goes by its label."""
    return _words(conditions.parse(source), questions, is_inner=False)


def _words(condition: conditions.Condition, questions: Mapping[str, Question], *, is_inner: bool) -> str:
    if "operator" in condition:
        return _comparison(condition["left"], condition["operator"], condition["right"], questions)
    word, parts = (" or ", condition["any"]) if "any" in condition else (" and ", condition["all"])
    joined = word.join(_words(part, questions, is_inner=True) for part in parts)
    return f"({joined})" if is_inner else joined


def _comparison(
    left: conditions.Operand, sign: str, right: conditions.Operand, questions: Mapping[str, Question]
) -> str:
    name, text = left.get("name", ""), right.get("text")
    choices = questions[name].answer_type.categories if name in questions else ()
    labels = {choice.code.lower(): choice.label for choice in choices}
    if name and text is not None and sign in ("=", "<>"):
        if "code" in left and text in ("0", "1"):
            verb = "includes" if (sign == "=") == (text == "1") else "does not include"
            return f"{name} {verb} {labels.get(left['code'].lower(), left['code'])}"
        if "code" not in left and not text:
            return f"{name} has {'no' if sign == '=' else 'a'} value"
        if "code" not in left:
            return f"{name} {_SIGNS[sign]} {labels.get(text.lower(), text)}"
    return f"{_operand(left)} {_SIGNS.get(sign, sign)} {_operand(right)}"


def _operand(operand: conditions.Operand) -> str:
    if "text" in operand:
        return operand["text"] or "''"
    return f"{operand['name']}({operand['code']})" if "code" in operand else operand["name"]


def _can_be_named(column: str) -> bool:
    """Brackets in a column's name would be read as the logic's own."""
    try:
        return conditions.names(conditions.parse(f"[{column}] = ''")) == {column.lower()}
    except Refusal:
        return False
