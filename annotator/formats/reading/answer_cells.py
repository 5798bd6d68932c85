"""A row of a wide table as answers, however its cells spell them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial

from annotator.errors import Refusal
from annotator.formats.cells import LABELS, as_text, is_null, present, storable
from annotator.formats.columns import fold
from annotator.formats.reading.answer_columns import MISSING, SOURCE, TRY, VALUE, AnswerColumns, Variable
from annotator.formats.reading.dates import DateColumn
from annotator.formats.reading.options import CHOICE_CELLS, Options, asked_for
from annotator.formats.reading.rows import Row, Rows
from modeling.forms.answer_types import Date, Given, Value

BLANK = Given(None, "blank")
NONE_TICKED = Given([])
_REASONS = {"notdocumented": "not_documented", "unsure": "unsure", "blank": "blank", "leftblank": "blank"}
_UNANSWERED = {"", "notasked", "excluded", "notonform", "unread", "pending", "disputed"}
_AUTOMATIC_SOURCES = {"rule", "model", "outside"}
_TICKS = LABELS | {"checked": True, "x": True, "unchecked": False}
_COMPLETE = ("2", "2.0", "complete")
# Exports put an apostrophe before what a spreadsheet would run as a formula.
_ESCAPE = re.compile(r"^'(?=\s*[=+\-@])")
_POINT_ZERO = re.compile(r"(?<=\d)[.,]0+$")


class InvalidValue(Exception):
    """A cell's value cannot be its question's answer. The message never quotes it."""


class AnswerReader:
    """Reads the rows of one file. `reread` starts them afresh, for dates that need a look ahead."""

    def __init__(self, columns: AnswerColumns, options: Options, reread: Callable[[], Rows]) -> None:
        self._columns, self._reread, self._is_own = columns, reread, columns.is_own_export
        self._spelling = options.choice_cells or ("codes" if self._is_own else None)
        self._roles = defaultdict[str, dict[str, str]](dict)
        self._boxes = defaultdict[str, dict[str, str]](dict)
        for column, part in columns.parts.items():
            (self._boxes if part.is_box else self._roles)[part.variable][part.role] = column
        self._variables = [columns.variables[name] for name in columns.answered]
        self._dates = {
            each.name: DateColumn(
                options.date_order, partial(self._values, self._roles[each.name].get(VALUE, ""))
            )
            for each in self._variables
            if isinstance(each.answer_type, Date)
        }
        # Most cells repeat another, and their answers then share its memory.
        self._parsed = lru_cache(maxsize=1 << 16)(self._parse)

    def cells(self, row: Row) -> dict[str, str]:
        cells = {name: as_text(cell).strip() for name, cell in zip(row.names, row.cells, strict=True)}
        if not self._is_own:
            return cells
        return {name: _ESCAPE.sub("", cell) if cell[:1] == "'" else cell for name, cell in cells.items()}

    def read(self, line: int, cells: Mapping[str, str], warnings: list[str]) -> dict[str, Given]:
        """By variable. One that the row leaves unanswered is absent."""
        answers = {}
        for variable in self._variables:
            status = cells.get(self._columns.completion.get(variable.form, ""), "").lower()
            try:
                if given := self._answer(variable, line, cells, status):
                    answers[variable.name] = given
            except InvalidValue as invalid:
                column, cause = invalid.args
                warnings.append(storable(f"Column {column[:100]}: {cause} The value was left out."))
        return answers

    def read_cell(self, variable: Variable, line: int, text: str) -> Given | None:
        """One value by itself. Raises InvalidValue."""
        return self._typed(variable, line, variable.name, text, "")

    def _answer(self, variable: Variable, line: int, cells: Mapping[str, str], status: str) -> Given | None:
        roles, name = self._roles[variable.name], variable.name
        source, try_number = (cells.get(roles[role], "") if role in roles else "" for role in (SOURCE, TRY))
        # An imported answer counts as a person's.
        if fold(source) in _AUTOMATIC_SOURCES or present(try_number):
            return None
        column = roles.get(VALUE, "")
        given = self._typed(variable, line, column, cells.get(column, ""), status)
        if given is None and name in self._boxes:
            given = self._ticked(variable, cells)
            # REDCap writes a row of zeros for a question that nobody has seen, too.
            if given is NONE_TICKED and not self._is_own and status not in _COMPLETE:
                return None
        if reason := cells.get(roles.get(MISSING, ""), ""):
            given = _with_reason(None if given is NONE_TICKED else given, roles[MISSING], reason)
        elif given is None and variable.answer_type.is_list and source:
            given = NONE_TICKED if column else None
        elif given is None and status in _COMPLETE and not variable.required:
            given = BLANK
        if given == BLANK and variable.required:
            raise InvalidValue(
                roles.get(MISSING, column), "The question is required, so it cannot be left blank."
            )
        return given

    def _typed(self, variable: Variable, line: int, column: str, text: str, status: str) -> Given | None:
        if not text:
            return None
        # REDCap spells the form's status as it spells the choices.
        spelling = self._spelling or (None if not status else "codes" if status[0].isdigit() else "labels")
        try:
            if variable.name in self._dates and present(text) and fold(text) not in {*_REASONS, *_UNANSWERED}:
                text = self._dates[variable.name].read(line, text) or ""
            if not text:
                raise InvalidValue(column, "The date cannot be read.")
            return self._parsed(variable.name, text, spelling)
        except Refusal as refusal:
            if asked_for(str(refusal)):
                raise Refusal(storable(f"Column {column[:100]}: {refusal}")) from None
            raise InvalidValue(column, str(refusal)) from None

    def _parse(self, name: str, text: str, spelling: str | None) -> Given | None:
        kind, word = self._columns.variables[name].answer_type, fold(text)
        if kind.categories:
            try:
                return Given(self._chosen(name, text, spelling))
            except Refusal as refusal:
                if kind.is_list and word in ("none", "noneofthese"):
                    return Given([])
                if asked_for(str(refusal)) or (present(text) and word not in {*_REASONS, *_UNANSWERED}):
                    raise
        elif kind.may_identify and self._is_own:
            return Given(kind.parse(text))
        if word in _REASONS:
            return Given(None, _REASONS[word])
        # As text, "none" and "pending" are answers.
        if kind.may_identify:
            return None if is_null(text) or text in ("NA", "N/A", "#N/A", "NaN") else Given(kind.parse(text))
        return Given(kind.parse(text)) if present(text) and word not in _UNANSWERED else None

    def _chosen(self, name: str, text: str, spelling: str | None) -> Value:
        kind = self._columns.variables[name].answer_type
        for parts in _splits(text) if kind.is_list else [[text]]:
            codes = [self._code(name, part, spelling) for part in parts]
            if all(codes):
                return kind.parse(";".join(codes))
        choices = "; ".join(f"{choice.code} or {choice.label}" for choice in kind.categories)
        raise Refusal(f"The value is none of the choices: {choices[:200]}.")

    def _code(self, name: str, text: str, spelling: str | None) -> str:
        """The code of the choice that the text names; empty if it names none."""
        choices = self._columns.variables[name].answer_type.categories
        wanted = {_plain(text), _POINT_ZERO.sub("", _plain(text))}
        by_code = [choice.code for choice in choices if choice.code.casefold() in wanted]
        by_label = [choice.code for choice in choices if _plain(choice.label) in wanted]
        if not by_label and text.isalpha() and text.lower() in LABELS:
            by_label = [
                c.code for c in choices if _plain(c.label) == ("yes" if LABELS[text.lower()] else "no")
            ]
        if by_code and by_label and by_code != by_label and not spelling:
            raise CHOICE_CELLS.needed("A value is the code of one choice and the label of another.")
        found = (by_label or by_code) if spelling == "labels" else (by_code or by_label)
        return found[0] if len(found) == 1 else ""

    def _ticked(self, variable: Variable, cells: Mapping[str, str]) -> Given | None:
        ticks = {}
        for code, column in self._boxes[variable.name].items():
            text = cells.get(column, "")
            ticks[code] = _TICKS.get(text.lower())
            if ticks[code] is None and text:
                # The API can write a ticked box as its label.
                if self._code(variable.name, text, "labels") == code:
                    ticks[code] = True
                elif present(text):
                    raise InvalidValue(column, "A box is 1 or Checked, or else 0 or Unchecked.")
        if codes := sorted(code for code, is_ticked in ticks.items() if is_ticked):
            return Given(codes)
        return NONE_TICKED if False in ticks.values() else None

    def _values(self, column: str) -> Iterator[tuple[int, str]]:
        rows = (row for row in self._reread() if isinstance(row, Row))
        return ((row.line, self.cells(row).get(column, "")) for row in rows)


def _with_reason(given: Given | None, column: str, reason: str) -> Given | None:
    word = fold(present(reason))
    if word in _UNANSWERED:
        return given
    if word not in _REASONS:
        raise InvalidValue(column, "The reason for a missing value is not_documented, unsure or blank.")
    if given and given.missing != _REASONS[word]:
        raise InvalidValue(column, "The row has both an answer and a reason why there is none.")
    return Given(None, _REASONS[word])


def _splits(text: str) -> Iterable[list[str]]:
    """A label may hold a separator itself, so the least splitting is tried first."""
    parts = ([part.strip() for part in re.split(pattern, text)] for pattern in ("[;|]", "[;|,]"))
    return [[text], *([part for part in each if part] or [text] for each in parts)]


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
