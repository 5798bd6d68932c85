"""A REDCap data dictionary for forms that were built here."""

import html
from collections.abc import Iterator, Mapping, Sequence

from annotator.formats.reading.dictionary_columns import COLUMNS
from annotator.formats.reading.dictionary_fields import VALIDATION
from annotator.formats.writing.redcap import DICTIONARY_HEADER
from annotator.formats.writing.streams import Verbatim, csv_table, escape_formula
from annotator.formats.writing.study import Form, Variable, variables_of
from modeling.forms import conditions
from modeling.forms.answer_types import Date, Number, OneChoice, SeveralChoices, Text, YesNo

# A field, by the names that REDCap's API gives to the dictionary's columns.
Row = Mapping[str, str]

CHOICES = "select_choices_or_calculations"


def dictionary_of(forms: Sequence[Form]) -> dict[str, Row]:
    """By variable. A condition is left out if it names what the dictionary lacks, which REDCap refuses."""
    types = {variable.name: _typed(variable) for variable in variables_of(forms)}
    return {
        variable.name: {
            "field_name": variable.name,
            "form_name": form.name,
            "section_header": _escaped(variable.section),
            "field_label": _escaped(variable.wording) + " (retired)" * variable.retired,
            "field_note": _escaped(_note(variable)),
            "identifier": "y" * variable.kind.may_identify,
            "branching_logic": _branching_logic(variable.condition, types),
            "required_field": "y" * (variable.required and not variable.retired),
        }
        | types[variable.name]
        for form in forms
        for variable in form.variables
    }


def write_dictionary(rows: Sequence[Row]) -> Iterator[bytes]:
    record_id = {"field_name": "record_id", "field_type": "text", "field_label": "Record id"}
    first = record_id | {"form_name": rows[0]["form_name"], "identifier": "y"}
    cells = ([_cell(row.get(name, "")) for name in COLUMNS] for row in [first, *rows])
    return csv_table(DICTIONARY_HEADER, cells)


def _cell(text: str) -> object:
    """Choices and conditions can start with a minus sign. REDCap ignores a space, not an apostrophe."""
    return text if escape_formula(text) == text else Verbatim(f" {text}")


def _typed(variable: Variable) -> dict[str, str]:
    """A type that REDCap lacks is written as text."""
    labels = ((each.code, _escaped(each.label), each.retired) for each in variable.kind.categories)
    choices = " | ".join(f"{code}, {label}{' (retired)' * retired}" for code, label, retired in labels)
    match variable.kind:
        case YesNo():
            return {"field_type": "yesno"}
        case OneChoice():
            return {"field_type": "radio", CHOICES: choices}
        case SeveralChoices():
            return {"field_type": "checkbox", CHOICES: choices}
        case Number(minimum=minimum, maximum=maximum, whole=whole) as number:
            return {
                "field_type": "text",
                VALIDATION: "integer" if whole else "number",
                "text_validation_min": "" if minimum is None else number.raw(minimum),
                "text_validation_max": "" if maximum is None else number.raw(maximum),
            }
        case Date():
            return {"field_type": "text", VALIDATION: "date_ymd", "identifier": "y"}
        case Text(long=True):
            return {"field_type": "notes"}
    return {"field_type": "text"}


def _note(variable: Variable) -> str:
    return variable.kind.options.get("unit") or variable.versions[-1].guideline


def _escaped(text: str) -> str:
    """REDCap shows a label as HTML, fills in a [field], and parts choices at a bar."""
    text = html.escape(" ".join(text.split()), quote=False).replace("[", "&#91;").replace("|", "&#124;")
    return text if escape_formula(text) == text else f"&#{ord(text[0])};{text[1:]}"


def _branching_logic(source: str, types: Mapping[str, Row]) -> str:
    condition = conditions.parse(source)
    sides = [each[side] for each in conditions.comparisons(condition) for side in ("left", "right")]
    fits = all(
        side["name"] in types and ("code" not in side or types[side["name"]]["field_type"] == "checkbox")
        for side in sides
        if "name" in side
    )
    return _spelled(condition) if fits else ""


def _spelled(condition: conditions.Condition) -> str:
    """Conditions may be typed in spellings that REDCap does not read."""
    if "operator" in condition:
        left, sign, right = condition["left"], condition["operator"], condition["right"]
        return f"{_operand(left, sign)} {sign} {_operand(right, sign)}"
    word, parts = ("or", condition["any"]) if "any" in condition else ("and", condition["all"])
    return f" {word} ".join(_spelled(part) if "operator" in part else f"({_spelled(part)})" for part in parts)


def _operand(operand: conditions.Operand, sign: str) -> str:
    if "name" in operand:
        return f"[{operand['name']}({operand['code']})]" if "code" in operand else f"[{operand['name']}]"
    text = operand["text"]
    if conditions.is_number(text) and sign not in ("=", "<>"):
        return text
    return f'"{text}"' if "'" in text else f"'{text}'"
