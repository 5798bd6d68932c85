"""Export files, written from the nested form that JSON Lines holds. docs/exporting.md describes them."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

VERSION = 1

Json = dict[str, Any]
Cells = list[Any]


@dataclass(frozen=True)
class Format:
    title: str
    file_name: str
    content_type: str
    write: Callable[[Iterable[Json]], Iterator[str]]


def _json_lines(documents: Iterable[Json]) -> Iterator[str]:
    for document in documents:
        yield json.dumps({"format": VERSION, **document}, ensure_ascii=False).translate(_LINE_ENDS) + "\n"


# Legal inside a JSON string, but many readers split lines at them.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def _table(
    header: list[str], rows_of: Callable[[Json], Iterable[Cells]]
) -> Callable[[Iterable[Json]], Iterator[str]]:
    def write(documents: Iterable[Json]) -> Iterator[str]:
        # Without the byte-order mark, Excel reads the file as Windows-1252.
        yield "\ufeff" + _line(["record_id", "patient_id", "question", *header])
        for document in documents:
            for work in document["questions"]:
                for row in rows_of(work):
                    yield _line([document["id"], document["patient"], work["question"], *row])

    return write


def _line(cells: Cells) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerow(map(_cell, cells))
    return buffer.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value  # A spreadsheet would run it as a formula.
    return value


def _label_rows(work: Json) -> Iterator[Cells]:
    reviews = [review for review in work["reviews"] if review["current"]]
    quotes = [_with_code(u, u["quote"]) for u in work["underlinings"] if "quote" in u]
    yield [
        *(work[name] for name in ("status", "label", "event_date", "new_notes", "weak_label", "score")),
        "; ".join(work["codes"]),
        "; ".join(f"{r['author']}: {', '.join(r['codes']) or r['answer']}" for r in reviews),
        " | ".join(review["comment"] for review in reviews if review.get("comment")),
        " | ".join(dict.fromkeys(quotes)),
    ]


def _with_code(place: Json, quote: str) -> str:
    return f"{place['code']}: {quote}" if "code" in place else quote


def _underlining_rows(work: Json) -> Iterator[Cells]:
    for underlining in work["underlinings"]:
        yield [
            underlining.get(name) for name in ("note", "start", "end", "quote", "author", "origin", "code")
        ]


def _highlight_rows(work: Json) -> Iterator[Cells]:
    for rank, passage in enumerate(work["highlights"], 1):
        place = [passage.get(name) for name in ("note", "start", "end", "quote", "weight")]
        yield [work["model"], rank, *place, " ".join(passage["tags"]), passage.get("code")]


_LABELS = [
    "status",
    "label",
    "event_date",
    "new_notes",
    "weak_label",
    "score",
    "codes",
    "answers",
    "comments",
    "evidence",
]
_PLACE = ["note_id", "start", "end", "quote"]

FORMATS = {
    "jsonl": Format("Everything, as JSON Lines", "records.jsonl", "application/jsonl", _json_lines),
    "csv": Format("Labels, as CSV", "labels.csv", "text/csv", _table(_LABELS, _label_rows)),
    "underlinings-csv": Format(
        "Underlinings, as CSV",
        "underlinings.csv",
        "text/csv",
        _table([*_PLACE, "author", "origin", "code"], _underlining_rows),
    ),
    "highlights-csv": Format(
        "Highlights, as CSV",
        "highlights.csv",
        "text/csv",
        _table(["model", "rank", *_PLACE, "weight", "tags", "code"], _highlight_rows),
    ),
}
