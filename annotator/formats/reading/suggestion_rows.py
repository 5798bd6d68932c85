"""A table's rows as outside suggestions, however a person or a pipeline has spelled them."""

import ast
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.cells import BadRow, as_text, present, read_codes, storable
from annotator.formats.columns import fold, list_columns
from annotator.formats.reading.answer_cells import AnswerReader, InvalidValue
from annotator.formats.reading.answer_columns import VALUE, AnswerColumns, Part, Variable
from annotator.formats.reading.code_columns import CodeColumns
from annotator.formats.reading.interpreting import Interpreter
from annotator.formats.reading.items import Problem, RecordRow
from annotator.formats.reading.options import Options
from annotator.formats.reading.rows import Row, Rows, row_of
from annotator.formats.reading.suggestion_columns import SuggestionColumns, VariableNames, record_columns
from modeling.forms.answer_types import Codes, Value

_NOTHING_FOUND = re.compile(
    r"not(?:documented|mentioned|stated|reported|found|specified|recorded)|no(?:mention|quote|evidence)"
)
_NO_ITEMS = ("none", "noneofthese", "nocode", "nocodes")
_CONFIDENCE = re.compile(r"(\d{1,3}(?:[.,]\d*)?|[.,]\d+)([eE]-\d{1,3})?\s*(%?)")
_VARIABLE = re.compile(r"[A-Za-z]\w{0,63}", re.ASCII)
_ABSENT = object()


class Confidence(NamedTuple):
    """A number without a percent sign may still be a percentage: the whole column tells."""

    number: float
    has_percent_sign: bool


@dataclass(frozen=True, slots=True)
class SuggestionRow:
    """A value of None is *not documented*."""

    record: RecordRow
    variable: str
    value: Value | None
    quotes: list[str]
    confidence: Confidence | None
    remark: str = ""


@dataclass(frozen=True)
class SuggestionTable:
    """Its rows can be read until the next file is asked for."""

    rows: Iterator[SuggestionRow | Problem]


class SuggestionReader:
    """Reads the rows of one file. `reread` starts them afresh, for dates that need a look ahead."""

    def __init__(
        self,
        file: str,
        header: Sequence[str],
        columns: SuggestionColumns,
        variables: Sequence[Variable],
        options: Options,
        reread: Callable[[], Rows],
    ) -> None:
        ids = record_columns(header, options)
        self._ids = list(filter(None, ids.values()))
        if not self._ids:
            raise Refusal(f"No column names the patient or the record. Choose one. {list_columns(header)}")
        self._file, self._columns, self._reread = file, columns, reread
        self._find_variable = lru_cache(maxsize=4096)(VariableNames(variables).find)
        self._records = Interpreter(file, ids, CodeColumns(), options, reread)
        # Values are read as the cells of a wide table, which has a column for each variable.
        wide = AnswerColumns(
            {each.name: each for each in variables}, {each.name: Part(each.name, VALUE) for each in variables}
        )
        self._answers = AnswerReader(wide, options, self._as_wide)

    def read(self, rows: Iterable[Row | Problem]) -> Iterator[SuggestionRow | Problem]:
        for row in rows:
            try:
                yield replace(row, file=self._file) if isinstance(row, Problem) else self._suggestion(row)
            except BadRow as error:
                yield Problem(row.line, storable(str(error)), True, self._file)

    def _suggestion(self, row: Row) -> SuggestionRow:
        cells: Mapping[str | None, Any] = dict(zip(row.names, row.cells, strict=True))
        ids = row_of(row.line, {name: cells.get(name, "") for name in self._ids}, is_note=False)
        record = self._records.read(ids)[0]
        if not isinstance(record, RecordRow):
            raise BadRow(record.message)  # type: ignore[union-attr]
        variable = self._variable(as_text(cells.get(self._columns.variable)).strip())
        value = self._value(variable, row.line, cells.get(self._columns.value, _ABSENT))
        stated = present(as_text(cells.get(self._columns.confidence)))
        confidence, remark = _confidence(stated), row.remark
        if stated and confidence is None:
            remark = "The confidence is neither from 0 to 1 nor a percentage, and was left out."
        quotes = _quotes(cells.get(self._columns.quote))
        return SuggestionRow(record, variable.name, value, quotes, confidence, remark)

    def _variable(self, text: str) -> Variable:
        if variable := self._find_variable(text):
            return variable
        # In a row whose cells have slipped, this one may hold a note's words.
        named = f"the variable {text}" if _VARIABLE.fullmatch(text) else "this variable"
        raise BadRow(f"No question has {named}.")

    def _value(self, variable: Variable, line: int, cell: Any) -> Value | None:
        if cell is None:
            return None
        kind, text = variable.answer_type, "" if cell is _ABSENT else as_text(cell).strip()
        if not kind.may_identify and (items := _list_in(cell)) is not None:
            if kind.is_list and not items:
                return []
            text = ";".join(items)
        elif isinstance(kind, Codes):
            if fold(text) in _NO_ITEMS:
                return []
            text = text if kind.spelling(text) or _says_nothing(text) else ";".join(read_codes(text))
        try:
            given = self._answers.read_cell(variable, line, text if kind.may_identify else text.rstrip("."))
        except InvalidValue as invalid:
            if _says_nothing(text):
                return None
            raise BadRow(f"{variable.name}: {invalid.args[1]}") from None
        if given is None or given.missing not in ("", "not_documented"):
            raise BadRow(f"{variable.name}: The row gives no value. For “not documented”, write that.")
        return None if kind.may_identify and _says_nothing(text) else given.value

    def _as_wide(self) -> Rows:
        for row in self._reread():
            cells = dict(zip(row.names, row.cells, strict=True)) if isinstance(row, Row) else {}
            if variable := self._find_variable(as_text(cells.get(self._columns.variable)).strip()):
                yield row_of(row.line, {variable.name: cells.get(self._columns.value)})


def _says_nothing(text: str) -> bool:
    return len(text) < 30 and bool(_NOTHING_FOUND.fullmatch(fold(text)))


def _quotes(cell: Any) -> list[str]:
    if len(as_text(cell)) > limits.QUOTE_CHARACTERS:
        raise BadRow(f"The quote is over the limit of {limits.QUOTE_CHARACTERS:,} characters.")
    listed = _list_in(cell)
    quotes = map(present, [as_text(cell)] if listed is None else listed)
    return [storable(each) for each in quotes if any(map(str.isalnum, each)) and not _says_nothing(each)]


def _list_in(cell: Any) -> list[str] | None:
    """A list may have been saved as text: by JSON's rules or, from pandas, by Python's."""
    if isinstance(cell, str) and cell.lstrip()[:1] == "[" and len(cell) <= limits.QUOTE_CHARACTERS:
        for parse in (lambda text: json.loads(text, parse_float=str), ast.literal_eval):
            try:
                cell = parse(cell.strip())
                break
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                continue
    return [str(each) for each in cell if each is not None] if isinstance(cell, list) else None


def _confidence(text: str) -> Confidence | None:
    if not (parts := _CONFIDENCE.fullmatch(text)):
        return None
    number = float(parts[1].replace(",", ".") + (parts[2] or ""))
    return Confidence(number, bool(parts[3])) if number <= 100 else None
