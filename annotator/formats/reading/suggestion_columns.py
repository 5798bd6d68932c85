"""The columns of a table of outside suggestions, and whether a table is meant as one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from annotator.errors import Refusal
from annotator.formats.columns import choose_columns, fold, list_columns
from annotator.formats.reading.answer_columns import Variable
from annotator.formats.reading.options import SUGGESTIONS, Options

# Where a file has several, the earlier name wins. docs/outside-suggestions.md lists the same names.
NAMES = {
    field: names.split()
    for field, names in {
        "variable": "variable variable_name field_name field question",
        "value": "value answer prediction predicted_value extracted_value suggestion response",
        "quote": "quote quotes evidence supporting_quote evidence_quote supporting_text excerpt snippet",
        "confidence": "confidence probability confidence_score score",
    }.items()
}
RECORD = "record"
# Chartlight's long exports have the same columns, and hold people's answers.
_OWN_EXPORT = {"author", "origin"}


class SuggestionColumns(NamedTuple):
    variable: str
    value: str
    quote: str | None
    confidence: str | None


def find_suggestion_columns(header: Sequence[str]) -> SuggestionColumns | None:
    variable, value, *others = _by_name(header)
    return SuggestionColumns(variable, value, *others) if variable and value else None


def _by_name(header: Sequence[str]) -> list[str | None]:
    free = {fold(column): column for column in reversed(header) if len(column) < 100}
    return [next((free[name] for name in map(fold, names) if name in free), None) for names in NAMES.values()]


def is_suggestions_header(cells: Sequence[str]) -> bool:
    found = find_suggestion_columns(cells)
    return bool(found and (found.quote or found.confidence))


def record_columns(header: Sequence[str], options: Options) -> dict[str, str | None]:
    """As in any table about records, where `record` is a record's id too."""
    columns = choose_columns(header, options.columns)
    record = next((column for column in header if fold(column) == RECORD), None)
    if record and "id" not in options.columns and record not in columns.values():
        columns["id"] = record
    return {field: name if field in ("patient", "id", "note_id") else None for field, name in columns.items()}


class VariableNames:
    """A question goes by its variable, or by a wording that no other has."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        self._by_name = {variable.name: variable for variable in variables}
        self._by_wording = defaultdict[str, list[Variable]](list)
        for variable in variables:
            for spelling in {fold(variable.text), fold(variable.name)}:
                self._by_wording[spelling].append(variable)

    def find(self, text: str) -> Variable | None:
        if named := self._by_name.get(text.lower()):
            return named
        worded = self._by_wording.get(fold(text[:1000]), [])
        return worded[0] if len(worded) == 1 else None


def holds_suggestions(
    header: Sequence[str],
    variables: Sequence[Variable],
    options: Options,
    values: Callable[[str], list[str]],
    is_prose: Callable[[str], bool],
) -> bool | None:
    """Whether the table holds suggestions; None where the user has to say.

    A table that was made for version 0.1 is read as it was.
    """
    (variable, value, quote, confidence), columns = _by_name(header), choose_columns(header, options.columns)
    if options.suggestions == "columns":
        return False
    if variable and value and (options.suggestions or options.source):
        return True
    if options.columns.get("text") or options.textless or {*map(fold, header)} >= _OWN_EXPORT:
        return False
    named = [*filter(None, map(VariableNames(variables).find, set(values(variable))))] if variable else []
    is_on_purpose = any(each.is_named_on_purpose for each in named)
    if not (variable and value):
        if not columns["text"] and (options.suggestions or (is_on_purpose and quote)):
            raise Refusal(f"Suggestions need the columns variable and value. {list_columns(header)}")
        return False
    if is_on_purpose:
        return True if quote or (confidence and not columns["text"]) else None
    if columns["text"] or not (quote or confidence):
        return False
    has_id = columns["patient"] or columns["id"] or columns["note_id"]
    # That version had no variables, and refused a table with no id, or with sentences but no text column.
    is_new = named and (fold(variable) == "variable" or is_prose(variable))
    return bool(is_new or not has_id or (quote and is_prose(quote)))


def question_about_suggestions() -> Refusal:
    return SUGGESTIONS.needed(
        "The rows give values for the project's variables, as a model's suggestions would. "
        "People's answers need a column for each variable instead."
    )
