"""One row of a REDCap data dictionary as a question."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from annotator.errors import Refusal
from annotator.formats.cells import LABELS, BadRow
from annotator.formats.reading.markup import html_text
from modeling.forms.answer_types import (
    AnswerType,
    Choice,
    Date,
    Number,
    OneChoice,
    SeveralChoices,
    Text,
    YesNo,
)

LONGEST_TEXT = 300
VALIDATION = "text_validation_type_or_show_slider_number"
_LIMITS = {"minimum": "text_validation_min", "maximum": "text_validation_max"}
_UNSUPPORTED = {
    "calc": "A calculation",
    "file": "A file or signature",
    "slider": "A slider",
    "sql": "An SQL query",
    "descriptive": "Descriptive text",
}
# The API and older versions write int and float.
_NUMBER = re.compile(r"(?P<whole>int|integer)|float|number(?P<places>_\ddp)?(_comma_decimal)?")
_DATE = re.compile(r"date(_ymd|_mdy|_dmy)?")
_UNIT = re.compile(r"\(?(?:in )?((?:[^\W\d]|[%°/]|10[\^*eE])[^\s()]{0,19}(?: ?Hg| ?m2| ?m²)?)(?<![.!?:])\)?")
_INSTRUCTION = re.compile(r"optional|required|approx\w*|estimated?|number|integer|numeric", re.IGNORECASE)
_ACTION_TAG = re.compile(r"(?<!\w)@[A-Z][A-Z0-9_-]{2,40}")
_CALCULATING_TAGS = {"@CALCTEXT", "@CALCDATE"}
_PIPED = re.compile(r"\[[a-z][a-z0-9_:-]{0,100}\]|\{[a-z][a-z0-9_:]{0,100}\}")
# In "<a year" or "age<b", the sign opens no tag.
_LESS_THAN = re.compile(
    r"<(?!!--|/?(?:a|b|big|blockquote|br|center|div|em|font|h[1-6]|hr|i|img|li|ol|p|pre|s|script|small|span"
    r"|strike|strong|style|sub|sup|table|tbody|td|th|thead|tr|u|ul)(?:\s*/?>|\s[^<>=]*=[^<>]*>))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Field:
    """`row` has the cells as they came, by the API's names."""

    line: int
    variable: str
    text: str
    answer_type: AnswerType
    section: str
    guideline: str
    required: bool
    condition: str
    row: Mapping[str, str]


def read_field(line: int, row: Mapping[str, str], remarks: list[str]) -> Field:
    """Raises BadRow if the field cannot be a question. Adds to `remarks` what of it is not followed."""
    variable, label, note = row["field_name"].lower(), plain(row["field_label"]), plain(row["field_note"])
    try:
        answer_type = _answer_type(row, note, remarks)
    except Refusal as refusal:
        raise BadRow(str(refusal)) from None
    guideline = [] if getattr(answer_type, "unit", "") else [note]
    if len(" ".join(label.split())) > LONGEST_TEXT:
        remarks.append(f"The label is cut to {LONGEST_TEXT} characters, and stands whole in the guideline.")
        guideline.insert(0, label)
    remarks += _without_effect(row)
    return Field(
        line=line,
        variable=variable,
        text=one_line(label) or variable,
        answer_type=answer_type,
        section=one_line(plain(row["section_header"])),
        guideline="\n\n".join(filter(None, guideline)),
        required=_is_set(row["required_field"]),
        condition=" ".join(row["branching_logic"].split()),
        row=row,
    )


def plain(markup: str) -> str:
    return html_text(_LESS_THAN.sub("&lt;", markup).replace("\n", "<br>") + "<br>").strip()


def one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_TEXT else f"{text[: LONGEST_TEXT - 1]}…"


def _answer_type(row: Mapping[str, str], note: str, remarks: list[str]) -> AnswerType:
    kind = row["field_type"].lower()
    if not _CALCULATING_TAGS.isdisjoint(_ACTION_TAG.findall(row["field_annotation"])):
        kind = "calc"
    if kind in ("yesno", "truefalse"):
        return YesNo()
    if kind in ("radio", "dropdown", "select"):
        return OneChoice(_choices(row["select_choices_or_calculations"], remarks))
    if kind == "checkbox":
        return SeveralChoices(_choices(row["select_choices_or_calculations"], remarks))
    if kind in ("notes", "textarea"):
        return Text(long=True)
    if kind == "text":
        return _validated(row, note, remarks)
    raise BadRow(f"{_UNSUPPORTED.get(kind, f'The field type “{kind[:40]}”')} is not supported.")


def _choices(cell: str, remarks: list[str]) -> tuple[Choice, ...]:
    choices = []
    for part in filter(str.strip, re.split(r"\||\\n|\n(?= *-?[\w.]+ *,)", cell)):
        code, comma, markup = part.partition(",")
        if not comma:
            raise BadRow("A choice has no comma between its code and its label.")
        label = plain(markup)
        if len(label) > LONGEST_TEXT:
            remarks.append(f"The label of choice {code.strip()[:50]} is cut to {LONGEST_TEXT} characters.")
        choices.append(Choice(code.strip(), one_line(label) or code.strip()))
    return tuple(choices)


def _validated(row: Mapping[str, str], note: str, remarks: list[str]) -> AnswerType:
    validation = row[VALIDATION].lower()
    limits = {name: row[column] for name, column in _LIMITS.items() if row[column]}
    answer_type: AnswerType = Text()
    if number := _NUMBER.fullmatch(validation):
        options: dict[str, Any] = {"unit": _unit(note), "whole": bool(number["whole"])}
        for name, limit in list(limits.items()):
            with_point = limit.replace(",", ".") if "comma" in validation else limit
            try:
                options[name] = Number().parse(with_point)
            except Refusal:
                continue
            del limits[name]
        answer_type = Number(**options)
        if number["places"]:
            remarks.append("The number of decimal places is not checked.")
    elif _DATE.fullmatch(validation):
        # Dates in a chart are past, unless the field's own range says otherwise.
        answer_type = Date(partial=False, future=limits.get("minimum", "").lower() in ("today", "now"))
        if limits.get("maximum", "").lower() in ("today", "now"):
            del limits["maximum"]
    elif validation:
        remarks.append(f"The validation “{validation[:40]}” is not checked, so any text is accepted.")
    if row["select_choices_or_calculations"]:
        remarks.append("Terms are not looked up in an ontology, so they are typed.")
    remarks += [f"The {name} “{limit[:40]}” is not checked." for name, limit in limits.items()]
    return answer_type


def _unit(note: str) -> str:
    unit = _UNIT.fullmatch(note)
    return unit[1] if unit and not _INSTRUCTION.fullmatch(unit[1]) else ""


def _without_effect(row: Mapping[str, str]) -> Iterator[str]:
    if tags := dict.fromkeys(_ACTION_TAG.findall(row["field_annotation"])):
        yield f"Action tags have no effect: {', '.join(tags)[:200]}."
    shown = ("field_label", "field_note", "section_header", "select_choices_or_calculations")
    if piped := _PIPED.search(" ".join(row[column] for column in shown)):
        yield f"Nothing is piped or embedded in a label, so {piped[0]} is shown as it is written."
    if _is_set(row["matrix_ranking"]):
        yield "The matrix is not a ranking here, so its rows can have the same choice."
    if _is_set(row["identifier"]):
        yield "It is marked as an identifier, but is shown and exported like any other answer."


def _is_set(cell: str) -> bool:
    return LABELS.get(cell.lower(), False)
