"""A row of cells as a note."""

import datetime
import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Literal

from annotator.formats import cells, limits
from annotator.formats.columns import FIELDS, choose_columns, find_column
from annotator.formats.dates import DateColumn, DateOrder
from annotator.formats.rows import BadRow, Problem, Row, Rows
from modeling.errors import Refusal

_EXCEL_CELL_CHARACTERS = 32_767
_NO_VALUES = dict.fromkeys(FIELDS, "")


@dataclass(frozen=True)
class Options:
    # By field, the column to use instead of the guess; None or "" for no column.
    columns: Mapping[str, str | None] = field(default_factory=dict)
    date_order: DateOrder | None = None
    unit: Literal["patient", "report"] = "patient"


@dataclass(slots=True)
class NoteRow:
    line: int
    document_id: str
    patient_key: str
    note_id: str
    text: str
    date: str = ""  # or "YYYY", "YYYY-MM" or "YYYY-MM-DD"
    note_type: str = ""
    label: bool | None = None
    codes: tuple[str, ...] = ()
    index_date: datetime.date | None = None
    spans: tuple[cells.CodedSpan, ...] | None = None  # None: not underlined; (): nothing to underline
    metadata: dict[str, str] = field(default_factory=dict)
    sections: dict[str, str] = field(default_factory=dict)


class Interpreter:
    """Reads the rows of one file. `reread` starts them afresh, for dates that need a look ahead."""

    def __init__(
        self, columns: Mapping[str, str | None], options: Options, reread: Callable[[], Rows]
    ) -> None:
        self._columns = columns
        self._options = options
        self._reread = reread
        self._layout = lru_cache(maxsize=64)(self._find_layout)
        self._dates = {
            name: DateColumn(options.date_order, partial(self._values, name))
            for name in ("date", "index_date")
        }

    def read(self, row: Row) -> list[NoteRow | Problem]:
        warnings = [row.remark] if row.remark else []
        try:
            note = self._note(row, warnings)
        except BadRow as error:
            return [Problem(row.line, f"{error} {row.remark}".strip(), skipped=True)]
        return [note, *(Problem(row.line, warning, skipped=False) for warning in warnings)]

    def _note(self, row: Row, warnings: list[str]) -> NoteRow:
        positions, others = self._layout(row.names)
        texts = row.cells
        try:
            whole = "".join(texts)
        except TypeError:  # JSON values other than strings
            for name in ("text", "patient", "id", "note_id"):
                if name in positions and isinstance(texts[positions[name]], (list, dict, bool)):
                    raise BadRow(f'The value of "{name}" is not text.') from None
            texts = [cells.as_text(cell) for cell in texts]
            whole = "".join(texts)
        if cells.storable(whole) != whole:
            texts = [cells.storable(text) for text in texts]
            warnings.append("NUL or another character that cannot be stored was replaced by \ufffd.")
        values = _NO_VALUES.copy()
        for name, at in positions.items():
            values[name] = texts[at]

        text = cells.read_note(values["text"])
        if len(text) > limits.NOTE_CHARACTERS:
            raise Refusal(
                f"Line {row.line}: the note is over the limit of {limits.NOTE_CHARACTERS:,} characters."
            )
        if len(text) == _EXCEL_CELL_CHARACTERS:
            warnings.append("The note has exactly 32,767 characters: Excel has probably cut it short.")
        date = self._date("date", row.line, values["date"], warnings)
        index_date = self._date("index_date", row.line, values["index_date"], warnings)
        if 0 < len(index_date) < len("YYYY-MM-DD"):
            warnings.append("The index date has no day, and was left out.")
            index_date = ""
        note_type = _note_type(values["note_type"], warnings)
        document_id, patient_key, note_id = self._ids(row, values, (date, note_type, text))
        spans = cells.present(values["spans"])
        if row.record_metadata is None:
            metadata = {name: value for name, at in others.items() if (value := texts[at].strip())}
        else:
            metadata = {
                cells.storable(name): cells.storable(cells.as_text(cell))
                for name, cell in row.record_metadata.items()
            }
        return NoteRow(
            line=row.line,
            document_id=document_id,
            patient_key=patient_key,
            note_id=note_id,
            text=text,
            date=date,
            note_type=note_type,
            label=_label(values["label"], warnings),
            codes=_codes(values["codes"], warnings),
            index_date=datetime.date.fromisoformat(index_date) if index_date else None,
            spans=cells.read_spans(spans, len(text)) if spans else None,
            metadata=metadata,
            sections=_sections(values["sections"], warnings),
        )

    def _ids(self, row: Row, values: dict[str, str], content: tuple[str, ...]) -> tuple[str, str, str]:
        """Return the ids of the record, its patient and the note."""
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
            document_id = note_id = _digest(patient, *content)
        if not document_id:
            raise BadRow("The row has no id for its patient or record.")
        return document_id, patient or document_id, note_id or _digest(document_id, *content)

    def _date(self, name: str, line: int, cell: str, warnings: list[str]) -> str:
        if not (value := cell and cells.present(cell)):
            return ""
        date = self._dates[name].read(line, value)
        if date is None:
            order = f" in the order {self._options.date_order}" if self._options.date_order else ""
            warnings.append(f"The {name.replace('_', ' ')} cannot be read{order}, and was left out.")
        return date or ""

    def _values(self, name: str) -> Iterator[tuple[int, str]]:
        for row in self._reread():
            if isinstance(row, Row) and (at := self._layout(row.names)[0].get(name)) is not None:
                yield row.line, cells.as_text(row.cells[at]).strip()

    def _find_layout(self, names: tuple[str, ...]) -> tuple[dict[str, int], dict[str, int]]:
        """Return the positions of the fields, and of the other columns."""
        # A JSON line may bring a key, such as "spans", that the start of the file did not have.
        settled = {
            name: column and find_column(column, names)
            for name, column in self._columns.items()
            if column or name in self._options.columns or name in ("patient", "id", "note_id")
        }
        chosen = choose_columns(names, settled)
        used = set(chosen.values())
        if self._options.unit == "patient" and all(chosen[name] for name in ("patient", "id", "note_id")):
            used.discard(chosen["id"])
        return (
            {name: names.index(column) for name, column in chosen.items() if column},
            {cells.storable(name): at for at, name in enumerate(names) if name not in used},
        )


def _digest(*parts: str) -> str:
    """Derive an id from content. Projects store these: a change here would double re-imported notes."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def _note_type(cell: str, warnings: list[str]) -> str:
    note_type = cells.present(cell)
    if len(note_type) > limits.NOTE_TYPE_CHARACTERS:
        warnings.append(f"The note type was cut to {limits.NOTE_TYPE_CHARACTERS} characters.")
    return note_type[: limits.NOTE_TYPE_CHARACTERS]


def _label(cell: str, warnings: list[str]) -> bool | None:
    label = cells.LABELS.get(cell.strip().lower())
    if label is None and cells.present(cell):
        warnings.append(
            "The label is not a yes or a no (1, true, positive; 0, false, negative), and was left out."
        )
    return label


def _codes(cell: str, warnings: list[str]) -> tuple[str, ...]:
    if not cell:
        return ()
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
