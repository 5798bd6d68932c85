"""Labels, underlinings and highlights as tables: in CSV files, or as the sheets of a workbook."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from annotator.formats.temporary import temporary_folder
from annotator.formats.writing.streams import Cells, Json, blocks_of, csv_table, in_words, value_cell

SHEET_ROWS = 1 << 20
_CELL_UNITS = 32_767


@dataclass(frozen=True)
class Table:
    title: str
    columns: str
    rows_of: Callable[[Json], Iterable[Cells]]
    of_forms: tuple[str, ...] = ("variable",)
    """Further columns, which only a study with a form of several questions or of other types needs."""
    of_automatic: tuple[str, ...] = ()
    """The parts of an automatic answer that get a column, in a study that has any."""

    def fitted_to(self, study: Json) -> "Table":
        has_forms = any("variable" in question for question in study["questions"])
        has_automatic = any(question["has_automatic"] for question in study["questions"])
        return replace(
            self, of_forms=self.of_forms * has_forms, of_automatic=self.of_automatic * has_automatic
        )

    @property
    def header(self) -> list[str]:
        last = [*self.of_forms, *(f"automatic_{part}" for part in self.of_automatic)]
        return ["record_id", "patient_id", "question", *self.columns.split(), *last]

    def rows(self, document: Json) -> Iterator[Cells]:
        for work in document["questions"]:
            last = [value_cell(work.get(name)) for name in self.of_forms]
            last += [value_cell(_automatic(work).get(part)) for part in self.of_automatic]
            for row in self.rows_of(work):
                yield [document["id"], document["patient"], work["question"], *map(in_words, row), *last]

    def csv(self, documents: Iterable[Json], study: Json) -> Iterator[bytes]:
        table = self.fitted_to(study)
        return csv_table(table.header, (row for document in documents for row in table.rows(document)))


def summary(work: Json) -> dict[str, str]:
    """What people said of a record, each in one cell."""
    reviews = [review for review in work["reviews"] if review["current"]]
    quoted = (u for u in work["underlinings"] if "quote" in u)
    quotes = (f"{u['code']}: {u['quote']}" if "code" in u else u["quote"] for u in quoted)
    return {
        "codes": "; ".join(work["codes"]),
        "answers": "; ".join(
            f"{r['author']}{' (imported)' * ('imported' in r)}: {_answer(r)}" for r in reviews
        ),
        "comments": " | ".join(review["comment"] for review in reviews if review.get("comment")),
        "evidence": " | ".join(dict.fromkeys(quotes)),
    }


def _automatic(work: Json) -> Json:
    answer = work.get("automatic")
    return answer | {"missing": "not_documented" if answer["value"] is None else ""} if answer else {}


def _answer(review: Json) -> str:
    """Codes ticked by someone who ended unsure are not their answer."""
    if review["answer"] == "value" and "value" in review:
        return "none" if review["value"] == [] else str(value_cell(review["value"]))
    return ", ".join(review["codes"] if review["answer"] == "yes" else []) or review["answer"]


def _label_rows(work: Json) -> Iterator[Cells]:
    facts = [work[name] for name in ("status", "label", "event_date", "new_notes", "weak_label", "score")]
    yield [*facts, *summary(work).values(), work["note_withdrawn"]]


def _underlining_rows(work: Json) -> Iterator[Cells]:
    for place in work["underlinings"]:
        yield [place.get(name) for name in ("note", "start", "end", "quote", "author", "origin", "code")]


def _highlight_rows(work: Json) -> Iterator[Cells]:
    for rank, passage in enumerate(work["highlights"], 1):
        place = [passage.get(name) for name in ("note", "start", "end", "quote", "weight")]
        yield [work["model"], rank, *place, " ".join(passage["tags"]), passage.get("code")]


LABELS = Table(
    "Labels",
    "status label event_date new_notes weak_label score codes answers comments evidence note_withdrawn",
    _label_rows,
    ("variable", "value", "missing"),
    ("value", "missing", "source", "try"),
)
UNDERLININGS = Table("Underlinings", "note_id start end quote author origin code", _underlining_rows)
HIGHLIGHTS = Table("Highlights", "model rank note_id start end quote weight tags code", _highlight_rows)


def write_workbook(documents: Iterable[Json], study: Json) -> Iterator[bytes]:
    import xlsxwriter

    with temporary_folder() as folder:
        path = Path(folder, "export.xlsx")
        with xlsxwriter.Workbook(
            path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        ) as book:
            sheets = [_Sheets(book, table.fitted_to(study)) for table in (LABELS, UNDERLININGS, HIGHLIGHTS)]
            for document in documents:
                for sheet in sheets:
                    sheet.add(document)
        with path.open("rb") as file:
            yield from blocks_of(file)


class _Sheets:
    """One table, which goes on in a new sheet when one is full."""

    def __init__(self, book: Any, table: Table) -> None:
        self._book, self._table, self._count = book, table, 0
        self._begin()

    def add(self, document: Json) -> None:
        for cells in self._table.rows(document):
            if self._row == SHEET_ROWS:
                self._begin()
            self._write(cells)

    def _begin(self) -> None:
        self._count, self._row = self._count + 1, 0
        self._sheet = self._book.add_worksheet(self._table.title + f" {self._count}" * (self._count > 1))
        self._sheet.freeze_panes(1, 1)
        self._sheet.set_column(0, len(self._table.header) - 1, 16)
        self._write(self._table.header)

    def _write(self, cells: Cells) -> None:
        for column, cell in enumerate(cells):
            if isinstance(cell, (int, float)):
                self._sheet.write_number(self._row, column, cell)
            elif cell:
                self._sheet.write_string(self._row, column, _for_excel(cell))
        self._row += 1


def _for_excel(text: str) -> str:
    # XlsxWriter would copy text of this shape into the file as XML.
    if text.startswith("<r>") and text.endswith("</r>"):
        text += " "
    # Excel counts an emoji as two characters.
    units = text.encode("utf-16-le")
    return (
        text
        if len(units) <= 2 * _CELL_UNITS
        else units[: 2 * _CELL_UNITS - 2].decode("utf-16-le", "ignore") + "…"
    )
