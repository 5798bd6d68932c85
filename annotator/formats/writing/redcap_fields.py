"""A final answer as the cells of a REDCap field, or the cause why the field cannot hold it."""

import re
from decimal import Decimal
from typing import Any

from annotator.formats.reading.dictionary_fields import VALIDATION, read_field
from annotator.formats.writing.redcap_dictionary import Row
from annotator.formats.writing.streams import Cells, Verbatim, escape_formula
from annotator.formats.writing.study import Record, Variable
from annotator.formats.writing.wide import ticked
from modeling.forms.answer_types import AnswerType

_FIELD_BYTES = 65_535
_NUMBER = re.compile(r"number(?:_(\d)dp)?(_comma_decimal)?|integer|int|float")
_DECIMAL = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
_DAY = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_MINUTE = r"([01]?\d|2[0-3]):[0-5]\d"
# An import takes every date as year, month and day, whatever order the field shows.
_PATTERNS = {
    "date": _DAY,
    "datetime": rf"{_DAY} {_MINUTE}",
    "datetime_seconds": rf"{_DAY} {_MINUTE}:[0-5]\d",
    "time": _MINUTE,
    "time_hh_mm_ss": rf"{_MINUTE}:[0-5]\d",
    "time_mm_ss": r"[0-5]\d:[0-5]\d",
    "alpha_only": "[A-Za-z]+",
    "email": r"[\w.'+-]+@[\w-]+(\.[\w-]+)+",
    "mrn_10d": r"\d{10}",
    "phone": r"\(?[2-9]\d\d\)?[ .-]*[2-9]\d\d[ .-]*\d{4}( *(#|x\.?|ext\.?|extension) *\d+)?",
    "ssn": r"\d{3}-\d\d-\d{4}",
    "zipcode": r"\d{5}(-\d{4})?",
}


class InvalidValue(Exception):
    """The field cannot hold the value. REDCap refuses a whole file for one such cell."""


class Field:
    """`kind` is the question as the dictionary has it, which may since have been changed here."""

    def __init__(self, variable: Variable, row: Row, kind: AnswerType) -> None:
        self.variable, self.row, self.validation = variable, row, row.get(VALIDATION, "").lower()
        self.columns = kind.columns(variable.name)
        self._labels = {choice.code: choice.label for choice in kind.categories}
        self._boxes = [ticked(variable, code) for code in self._labels if kind.is_list]
        self._number = _NUMBER.fullmatch(self.validation)
        self._pattern = _PATTERNS.get(re.sub("_(ymd|mdy|dmy)$", "", self.validation))

    @property
    def is_checked(self) -> bool:
        """A site can define validations of its own."""
        return bool(not self.validation or self._labels or self._number or self._pattern)

    @property
    def is_reworded(self) -> bool:
        return any(
            self._labels.get(each.code, each.label) != each.label for each in self.variable.kind.categories
        )

    def cells(self, record: Record) -> Cells:
        """The cells of a record that has a value. Raises InvalidValue."""
        raw = self.variable.kind.raw(record.results[self.variable.name].value)
        parts = raw if isinstance(raw, list) else [raw]
        if self._labels and not self._labels.keys() >= set(parts):
            raise InvalidValue("The dictionary lacks this choice.")
        return [box(record) for box in self._boxes] or [self._cell(";".join(parts))]

    def _cell(self, text: str) -> Any:
        if self._number and not self._labels:
            return self._as_number(text, *self._number.groups())
        if self._pattern and not re.fullmatch(self._pattern, text, re.ASCII):
            raise self._invalid()
        if escape_formula(text) != text:
            raise InvalidValue("A spreadsheet would run it as a formula.")
        if len(text.encode()) > _FIELD_BYTES:
            raise InvalidValue("It is longer than a field can be.")
        return text

    def _as_number(self, text: str, places: str | None, comma: str | None) -> Verbatim:
        """Zeros are added where the field wants them. Nothing is rounded."""
        if not _DECIMAL.fullmatch(text):
            raise self._invalid()
        places = "0" if self.validation.startswith("int") else places
        written = f"{Decimal(text):.{places}f}" if places else text
        if Decimal(written) != Decimal(text):
            raise self._invalid()
        return Verbatim(written.replace(".", ",") if comma else written)

    def _invalid(self) -> InvalidValue:
        return InvalidValue(f"It does not fit the field's validation, {self.validation}.")


def imported_field(variable: Variable) -> Field | None:
    """The question's field in its dictionary; None if it was added here, or given another type."""
    kind = read_field(0, variable.dictionary_row, []).answer_type if variable.dictionary_row else None
    return (
        Field(variable, variable.dictionary_row, kind) if kind and kind.name == variable.kind.name else None
    )
