"""A row of cells as a note, or as facts about a record."""

import datetime
import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache, partial

from annotator.errors import Refusal
from annotator.formats import cells, limits
from annotator.formats.cells import BadRow
from annotator.formats.columns import FIELDS, choose_columns, find_column, fold
from annotator.formats.reading.code_columns import CodeColumns, has_usual_name, with_system
from annotator.formats.reading.dates import DateColumn, time_in
from annotator.formats.reading.items import Item, NoteRow, Passes, Problem, RecordRow, Retraction, derived_id
from annotator.formats.reading.options import Options
from annotator.formats.reading.rows import Row, Rows

_EXCEL_CELL_CHARACTERS = 32_767
_RECORD_FIELDS = ("patient", "id", "note_id", "label", "codes", "index_date")
_TIME_NAMES = frozenset(["time", "notetime", "notedatetime", "charttime", "datetime", "reporttime"])
_DECIMAL_COMMA = re.compile(r"\d{3},\d\d?")
_NO_ID = "The row has no id for its patient or record."
_NO_VALUES = dict.fromkeys(FIELDS, "")


class Interpreter:
    """Reads the rows of one file. `reread` starts them afresh, for dates that need a look ahead."""

    def __init__(
        self,
        file: str,
        columns: Mapping[str, str | None],
        code_columns: CodeColumns,
        options: Options,
        reread: Callable[[], Rows],
    ) -> None:
        self._file = file
        self._columns = columns
        self._code_columns = code_columns
        self._options = options
        self._reread = reread
        self._layout = lru_cache(maxsize=64)(self._find_layout)
        self._dates = {
            name: DateColumn(options.date_order, partial(self._values, name))
            for name in ("date", "index_date")
        }

    def read(self, row: Row) -> list[Item]:
        warnings = [row.remark] if row.remark else []
        try:
            item = self._note(row, warnings) if row.is_note else self._record(row, warnings)
        except BadRow as error:
            return [Problem(row.line, f"{error} {row.remark}".strip(), True, self._file)]
        if not warnings:
            return [item]
        return [item, *(Problem(row.line, warning, False, self._file) for warning in dict.fromkeys(warnings))]

    def retraction(self, row: Row) -> Retraction | Problem:
        values, metadata = self._cells(row, [])
        try:
            patient, note_id = cells.read_id(values["patient"]), cells.read_id(values["note_id"])
        except BadRow as error:
            return Problem(row.line, str(error), True, self._file)
        return Retraction(row.line, self._file, patient, note_id, metadata.get("resource_type", ""))

    def _cells(self, row: Row, warnings: list[str]) -> tuple[dict[str, str], dict[str, str]]:
        """Return the values by field, and the other columns."""
        positions, others = self._layout(row.names, row.is_note)
        texts = row.cells
        try:
            whole = "".join(texts)
        except TypeError:  # JSON values other than strings
            for name in ("text", "patient", "id", "note_id"):
                if name in positions and isinstance(texts[positions[name]], (list, dict, bool)):
                    raise BadRow(f'The value of "{name}" is not text.') from None
            texts = [cells.as_text(cell) for cell in texts]
            for at in (positions[name] for name in ("patient", "id", "note_id") if name in positions):
                if isinstance(row.cells[at], Decimal):  # pandas writes the id 7 as 7.0
                    texts[at] = texts[at].removesuffix(".0")
            whole = "".join(texts)
        if cells.storable(whole) != whole:
            texts = [cells.storable(text) for text in texts]
            warnings.append("NUL or another character that cannot be stored was replaced by \ufffd.")
        values = _NO_VALUES.copy()
        for name, at in positions.items():
            values[name] = texts[at]
        if row.record_metadata is None:
            return values, {name: value for name, at in others.items() if (value := texts[at].strip())}
        return values, {
            cells.storable(name): cells.storable(cells.as_text(cell))
            for name, cell in row.record_metadata.items()
        }

    def _record(self, row: Row, warnings: list[str]) -> RecordRow:
        values, metadata = self._cells(row, warnings)
        by_unit = (
            ("patient", "id", "note_id") if self._options.unit == "patient" else ("id", "note_id", "patient")
        )
        positions, _ = self._layout(row.names, False)
        column = next((name for name in by_unit if name in positions), "id")
        if not cells.read_id(values[column]):
            raise BadRow(_NO_ID)
        if column == "note_id":
            column = "patient" if "patient" in positions else "id"
        return RecordRow(
            line=row.line,
            file=self._file,
            document_id=cells.read_id(values[column]),
            label=_label(values["label"], warnings),
            codes=self._all_codes(values, metadata, warnings),
            index_date=self._index_date(row.line, values["index_date"], warnings),
            metadata=metadata,
            names_patient=column == "patient",
            note_id=cells.read_id(values["note_id"]),
        )

    def _note(self, row: Row, warnings: list[str]) -> NoteRow:
        values, metadata = self._cells(row, warnings)
        text = cells.read_note(values["text"])
        if len(text) > limits.NOTE_CHARACTERS:
            raise note_too_long(row.line)
        if len(text) == _EXCEL_CELL_CHARACTERS:
            warnings.append("The note has exactly 32,767 characters: Excel has probably cut it short.")
        date = self._date("date", row.line, values["date"], warnings)
        note_type = _note_type(values["note_type"], warnings)
        patient, document_id, note_id = self._ids(row, values)
        id_is_derived, is_record = not note_id, self._is_record(row, document_id, note_id)
        note_id = note_id or derived_id(document_id or patient, date, note_type, text, row.original)
        document_id = document_id or note_id
        return NoteRow(
            line=row.line,
            document_id=document_id,
            patient_key=patient or document_id,
            note_id=note_id,
            text=text,
            date=date,
            note_type=note_type,
            label=_label(values["label"], warnings),
            codes=self._all_codes(values, metadata, warnings),
            index_date=self._index_date(row.line, values["index_date"], warnings),
            passes=row.passes(text, warnings) if row.passes else _own_pass(values["spans"], text),
            metadata=metadata,
            sections=_sections(values["sections"], warnings),
            file=self._file,
            time=_time(values["date"], metadata),
            id_is_derived=id_is_derived,
            is_record=is_record,
            original=row.original,
        )

    def _ids(self, row: Row, values: dict[str, str]) -> tuple[str, str, str]:
        """Return the ids of the patient, the record and the note, with "" for those to be derived."""
        patient, own_id, note_id = [cells.read_id(values[name]) for name in ("patient", "id", "note_id")]
        has = self._columns
        if row.record_metadata is not None:
            document_id = own_id or patient
        elif has["patient"] and self._options.unit == "patient":
            document_id, note_id = patient, note_id if has["note_id"] else own_id
        elif has["id"] or has["note_id"]:
            document_id = own_id if has["id"] else note_id
            if has["patient"] and not has["note_id"]:
                note_id = own_id
        else:
            return patient, "", ""
        if not document_id:
            raise BadRow(_NO_ID)
        return patient, document_id, note_id

    def _is_record(self, row: Row, document_id: str, note_id: str) -> bool:
        is_grouped = row.record_metadata is not None or (
            self._columns["patient"] and self._options.unit == "patient"
        )
        return document_id == note_id and not is_grouped

    def _all_codes(
        self, values: dict[str, str], others: dict[str, str], warnings: list[str]
    ) -> tuple[str, ...]:
        codes, columns = _codes(values["codes"], warnings), self._code_columns
        if columns.several:
            more = (code for column in columns.several for code in _codes(others.get(column, ""), warnings))
            codes = tuple(dict.fromkeys([*codes, *more]))
        return with_system(codes, others.get(columns.system, "")) if columns.system else codes

    def _date(self, name: str, line: int, cell: str, warnings: list[str]) -> str:
        if not (value := cell and cells.present(cell)):
            return ""
        date = self._dates[name].read(line, value)
        if date is None:
            order = f" in the order {self._options.date_order}" if self._options.date_order else ""
            warnings.append(f"The {name.replace('_', ' ')} cannot be read{order}, and was left out.")
        return date or ""

    def _index_date(self, line: int, cell: str, warnings: list[str]) -> datetime.date | None:
        date = cell and self._date("index_date", line, cell, warnings)
        if 0 < len(date) < len("YYYY-MM-DD"):
            warnings.append("The index date has no day, and was left out.")
            return None
        return datetime.date.fromisoformat(date) if date else None

    def _values(self, name: str) -> Iterator[tuple[int, str]]:
        for row in self._reread():
            if isinstance(row, Row) and (at := self._layout(row.names, True)[0].get(name)) is not None:
                yield row.line, cells.as_text(row.cells[at]).strip()

    def _find_layout(self, names: tuple[str, ...], is_note: bool) -> tuple[dict[str, int], dict[str, int]]:
        """Return the positions of the fields, and of the other columns."""
        # A JSON line may bring a key, such as "spans", that the start of the file did not have.
        settled = {
            name: column and find_column(column, names)
            for name, column in self._columns.items()
            if column or name in self._options.columns or name in ("patient", "id", "note_id", "part")
        }
        chosen = choose_columns(names, settled)
        if not is_note:
            chosen = {name: column if name in _RECORD_FIELDS else None for name, column in chosen.items()}
        used = set(chosen.values())
        if self._options.unit == "patient" and all(chosen[name] for name in ("patient", "id", "note_id")):
            used.discard(chosen["id"])
        # A weak label may be drawn from a column such as dx1, so it stays among the others too.
        used -= {column for column in self._code_columns.several if not has_usual_name(column)}
        return (
            {name: names.index(column) for name, column in chosen.items() if column},
            {cells.storable(name): at for at, name in enumerate(names) if name not in used},
        )


def note_too_long(line: int) -> Refusal:
    return Refusal(f"Line {line}: the note is over the limit of {limits.NOTE_CHARACTERS:,} characters.")


def _own_pass(cell: str, text: str) -> Passes:
    return {"": cells.read_spans(cell, len(text))} if cell and cells.present(cell) else {}


def _time(date: str, others: dict[str, str]) -> str:
    times = (time_in(cell) for name, cell in others.items() if fold(name) in _TIME_NAMES)
    return time_in(date.strip()) or next(filter(None, times), "")


def _note_type(cell: str, warnings: list[str]) -> str:
    note_type = cell and cells.present(cell)
    if len(note_type) > limits.NOTE_TYPE_CHARACTERS:
        warnings.append(f"The note type was cut to {limits.NOTE_TYPE_CHARACTERS} characters.")
    return note_type[: limits.NOTE_TYPE_CHARACTERS]


def _label(cell: str, warnings: list[str]) -> bool | None:
    if not cell:
        return None
    label = cells.LABELS.get(cell.strip().lower())
    if label is None and cells.present(cell):
        warnings.append(
            "The label is not a yes or a no (1, true, positive; 0, false, negative), and was left out."
        )
    return label


def _codes(cell: str, warnings: list[str]) -> tuple[str, ...]:
    if not cell:
        return ()
    if _DECIMAL_COMMA.fullmatch(cell):
        warnings.append("A code such as 174,9 was read as two codes. Write a point if it is one.")
    codes = cells.read_codes(cell)
    if max(map(len, codes), default=0) <= limits.CODE_CHARACTERS:
        return codes
    warnings.append(f"A code of over {limits.CODE_CHARACTERS} characters was left out.")
    return tuple(code for code in codes if len(code) <= limits.CODE_CHARACTERS)


def _sections(cell: str, warnings: list[str]) -> dict[str, str]:
    sections = cells.read_sections(cell) if cell and cells.present(cell) else {}
    if sections is None:
        warnings.append("The sections are not a JSON object of names and texts, and were left out.")
    return sections or {}
