"""JSON Lines and JSON arrays, as rows."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from annotator.formats import limits
from annotator.formats.cells import text_of
from annotator.formats.decoding import row_too_long, split_lines
from annotator.formats.rows import Problem, Row, Rows
from modeling.errors import Refusal

# Decimal keeps the last digit of the code 593.70; NaN is how pandas writes a missing value.
_DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=lambda _: None, strict=False)
_COMMENTS = ("#", "//", "```")
_JSON = re.compile(r"\s*(?:(?:#|//|```)[^\r\n]*[\r\n]\s*)*+(\{|\[\s*[{\]])")
_SPREAD_OVER_LINES = re.compile(r"\s*(\[|\{[ \t]*[\r\n])")
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")
_NESTED_NAMES = ("id", "patient", "codes", "index_date", "note_id", "date", "note_type", "text", "sections")


def is_json(start: str) -> bool:
    return bool(_JSON.match(start))


def read_json(start: str, blocks: Iterable[str]) -> Rows:
    for line, value in _stream(iter(blocks)) if _SPREAD_OVER_LINES.match(start) else _lines(blocks):
        if not isinstance(value, dict):
            yield Problem(line, "The line is not a valid JSON object.", True)
            continue
        if len(value) > limits.COLUMNS:
            raise Refusal(f"Line {line}: {len(value):,} keys are over the limit of {limits.COLUMNS:,}.")
        _check_depth(line, value)
        if isinstance(value.get("notes"), list) and "text" not in value:
            yield from _nested_rows(line, value)
        else:
            if isinstance(value.get("sections"), dict) and not value.get("text"):
                value["text"] = text_of(value["sections"])
            yield Row(line, tuple(value), list(value.values()))


def _lines(blocks: Iterable[str]) -> Iterator[tuple[int, Any]]:
    for line, text in enumerate(split_lines(blocks), 1):
        # Files joined end to end bring their byte-order marks along.
        text = text.strip().lstrip("\ufeff").rstrip(",")
        if text and not text.startswith(_COMMENTS):
            try:
                yield line, _DECODER.decode(text)
            except (ValueError, ArithmeticError):
                yield line, None
            except RecursionError:
                raise _too_deep(line) from None


def _stream(blocks: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Yield the objects of an array, or indented objects in a run, without holding them all."""
    text, position, line, open_arrays = "", 0, 1, 0
    while True:
        gap = _BETWEEN_VALUES.match(text, position)
        assert gap
        line += gap[0].count("\n")
        open_arrays += gap[0].count("[") - gap[0].count("]")
        position = gap.end()
        if open_arrays > limits.NESTING:
            raise _too_deep(line)
        try:
            value, end = _DECODER.raw_decode(text, position)
        except RecursionError:
            raise _too_deep(line) from None
        except (ValueError, ArithmeticError):
            text, position = text[position:], 0
            if len(text) > limits.ROW_CHARACTERS:
                raise Refusal(f"{row_too_long(line)} Its JSON may be broken.") from None
            # Doubling what is held keeps the repeated attempts linear in a long value.
            if more := _take(blocks, min(len(text), limits.ROW_CHARACTERS - len(text)) + 1):
                text += more
                continue
            if text or open_arrays:
                raise Refusal(f"Line {line}: the JSON from here on is broken or cut short.") from None
            return
        yield line, value
        line += text.count("\n", position, end)
        position = end


def _take(blocks: Iterator[str], characters: int) -> str:
    taken = []
    for block in blocks:
        taken.append(block)
        characters -= len(block)
        if characters <= 0:
            break
    return "".join(taken)


def _nested_rows(line: int, record: dict[str, Any]) -> Rows:
    """Yield a row for each note of a record, as `chartlight export` writes it."""
    shared = [record.get(name) for name in _NESTED_NAMES[:4]]
    metadata = record["metadata"] if isinstance(record.get("metadata"), dict) else {}
    if not record["notes"]:
        yield Problem(line, "The record has no notes.", True)
    for note in record["notes"]:
        if isinstance(note, dict):
            own = [note.get(key) for key in ("id", "date", "type", "text", "sections")]
            yield Row(line, _NESTED_NAMES, shared + own, metadata)
        else:
            yield Problem(line, "One of the record's notes is not a JSON object.", True)


def _check_depth(line: int, value: dict[str, Any]) -> None:
    level: list[Any] = [value]
    for _ in range(limits.NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
        if not level:
            return
    raise _too_deep(line)


def _too_deep(line: int) -> Refusal:
    return Refusal(f"Line {line}: the JSON is nested over the limit of {limits.NESTING} levels.")
