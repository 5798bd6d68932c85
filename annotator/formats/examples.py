"""The JSON Lines that `chartlight train` and `chartlight highlight` read."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from io import TextIOWrapper
from pathlib import Path
from typing import Any, TypeVar

from annotator.errors import Refusal
from annotator.formats.reading.json_rows import is_record
from modeling.highlighting import Example
from modeling.text.words import Span

LONGEST_LINE = 20_000_000
"""Characters: about three million words."""

Row = dict[str, Any]
Parsed = TypeVar("Parsed")

_LABELS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": None}


@dataclass(frozen=True)
class Request:
    """A record to highlight. `words` fixes the length."""

    id: str | int
    text: str
    words: int | None


def read_examples(path: Path) -> Iterator[Example]:
    return read_lines(path, _example)


def read_requests(path: Path) -> Iterator[Request]:
    return read_lines(path, request_in)


def read_lines(path: Path, parse: Callable[[Row], Parsed]) -> Iterator[Parsed]:
    with path.open("rb") as file:
        lines = TextIOWrapper(file, json.detect_encoding(file.peek(4)), "surrogateescape")
        number = 1
        try:
            while line := lines.readline(LONGEST_LINE + 1):
                if line.strip():
                    yield parse(_row(line))
                number += 1
        except UnicodeError:
            raise Refusal(f"{path}, line {number}: this is not UTF-8 text. Save the file as UTF-8.") from None
        except Refusal as refusal:
            raise Refusal(f"{path}, line {number}: {refusal}") from None


def _row(line: str) -> Row:
    if len(line) > LONGEST_LINE:
        raise Refusal(f"a line may have at most {LONGEST_LINE:,} characters.")
    encoded = line.encode()  # fails on any bytes that were not text
    try:
        row = json.loads(encoded, strict=False)
    except json.JSONDecodeError as error:
        raise Refusal(f"not valid JSON at column {error.pos + 1}. Put one record on each line.") from None
    except (RecursionError, ValueError):
        raise Refusal("the JSON is nested too deeply, or has a number that is too long.") from None
    if not isinstance(row, dict):
        raise Refusal('expected one object on each line, such as {"id": "1", "text": "..."}.')
    return {key.strip().lower(): value for key, value in row.items()}


def _example(row: Row) -> Example:
    text, spans = text_in(row), row.get("spans")
    if "label" not in row and spans is None:
        raise Refusal('"label" is missing. Give true or false, or null for a record without one.')
    return Example(text, _label(row.get("label")), spans_in(spans, text), finished=spans is not None)


def request_in(row: Row) -> Request:
    if type(row.get("id")) not in (str, int):
        raise Refusal('"id" must be given, as text or a whole number.')
    words = row.get("words")
    if words is not None and (words := _whole_number(words)) is None:
        raise Refusal('"words" must be a whole number, 0 or more.')
    return Request(row["id"], text_in(row), words)


def text_in(row: Row) -> str:
    if is_record(row):
        raise Refusal('this is a project\'s export, with "notes". Give each record\'s whole "text" instead.')
    if not isinstance(row.get("text"), str):
        raise Refusal('"text" must be given, as a string.')
    return row["text"]


def _label(value: object) -> bool | None:
    spelling = "" if value is None else str(value).strip().lower().removesuffix(".0")
    if spelling not in _LABELS:
        raise Refusal('"label" must be true, false or null.')
    return _LABELS[spelling]


def spans_in(value: object, text: str) -> list[Span]:
    if value is None:
        return []
    if not isinstance(value, list) or not all(isinstance(span, list) and len(span) == 2 for span in value):
        raise Refusal('"spans" must be a list of [start, end] pairs.')
    spans = []
    for position, span in enumerate(value, start=1):
        start, end = map(_whole_number, span)
        if start is None or end is None or not start < end <= len(text):
            raise Refusal(
                f"span {position} must be whole numbers with 0 <= start < end <= {len(text)}, "
                "the text's length in code points."
            )
        spans.append((start, end))
    return spans


def _whole_number(value: object) -> int | None:
    """Tables exported as JSON write 5 as 5.0 or "5"."""
    digits = str(value).strip().removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 19 else None
