"""The objects of a JSON file, one at a time: lines, an array's items, or a FHIR Bundle's entries."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain
from typing import Any

import ijson

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.reading.decoding import read_text, row_too_long, split_lines
from annotator.formats.reading.files import File
from annotator.formats.reading.items import Problem
from annotator.formats.reading.json_repair import as_one_array

Json = dict[str, Any]

# Decimal keeps the last digit of the code 593.70; NaN is how pandas writes a missing value.
_DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=lambda _: None, strict=False)
_COMMENTS = ("#", "//", "```")
_OPENING = r"\s*(?>(?:#|//|```)[^\r\n]*[\r\n]\s*)*+"
_JSON = re.compile(_OPENING + r"(\{|\[\s*[{\]])")
_SPREAD_OVER_LINES = re.compile(_OPENING + r"(\[|\{[ \t]*[\r\n])")
_BUNDLE = re.compile(
    r'\s*\{\s*(?:"entry"\s*:\s*\[\s*\{\s*"(fullUrl|resource)"|[^{]*"resourceType"\s*:\s*"Bundle")'
)
_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def is_json(start: str) -> bool:
    return bool(_JSON.match(start))


def read_objects(file: File) -> Iterator[tuple[int, Json] | Problem]:
    """Yield each object with its line."""
    blocks = read_text(file)
    start = next(blocks)
    text = chain([start], blocks)
    has_bundles = bool(_BUNDLE.match(start))
    is_streamed = has_bundles or _SPREAD_OVER_LINES.match(start)
    for line, value in _Stream(text).values(has_bundles=has_bundles) if is_streamed else _lines(text):
        if isinstance(value, dict):
            _check_width(line, value)
            yield line, value
        else:
            yield Problem(line, "The line is not a valid JSON object.", True)


def look_ahead(file: File) -> Iterator[Json]:
    return (found[1] for found in read_objects(file.aside()) if not isinstance(found, Problem))


def parsed(text: str) -> Any:
    """The text as JSON; None if it is not JSON."""
    try:
        return _DECODER.decode(text)
    except (ValueError, ArithmeticError, RecursionError):
        return None


def objects(value: Any) -> list[Json]:
    """The objects of a list, or the object itself. Files are not trusted to keep to their schema."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def at(value: Any, *path: str) -> Any:
    """Follow keys through objects, and through the first object of each list; None where that fails."""
    for key in path:
        value = next(iter(objects(value)), {}).get(key)
    return value


def text_at(value: Any, *path: str) -> str:
    found = at(value, *path)
    return str(found) if isinstance(found, (str, int, Decimal)) else ""


def _lines(blocks: Iterable[str]) -> Iterator[tuple[int, Any]]:
    for line, text in enumerate(split_lines(blocks), 1):
        # Files joined end to end bring their byte-order marks along.
        text = text.strip().lstrip("\ufeff").rstrip(",")
        if text and not text.startswith(_COMMENTS):
            try:
                value = _DECODER.decode(text)
            except (ValueError, ArithmeticError):
                value = None
            except RecursionError:
                raise _too_deep(line) from None
            if isinstance(value, dict):
                _check_depth(line, value)
            yield line, value


class _Stream:
    """The values inside the outer brackets of a text that is too long to hold."""

    def __init__(self, blocks: Iterable[str]) -> None:
        self._line = 1  # where the parser is
        self._value_line = 0  # where the value that is being read starts, if there is one
        self._held = 0
        self._events = ijson.basic_parse(ijson.from_iter(self._lines(blocks)))

    def values(self, *, has_bundles: bool) -> Iterator[tuple[int, Any]]:
        """Yield the items of arrays, or objects in a run."""
        depth = 0
        try:
            for event, value in self._events:
                if event.endswith("array"):
                    depth += _STEPS[event]
                    if depth > limits.NESTING + 1:
                        raise _too_deep(self._line)
                elif has_bundles and event == "start_map":
                    yield from self._bundle()
                else:
                    yield self._value((event, value))
        except OverflowError:
            raise Refusal(f"{row_too_long(self._value_line or self._line)} Its JSON may be broken.") from None
        except (ijson.JSONError, ValueError, ArithmeticError):
            line = self._value_line or self._line
            raise Refusal(f"Line {line}: the JSON from here on is broken or cut short.") from None

    def _bundle(self) -> Iterator[tuple[int, Any]]:
        """Yield each entry as a Bundle of its own, and then what else the object held."""
        line, rest = self._line, Json()
        for _, key in iter(self._events.__next__, ("end_map", None)):
            first = next(self._events)
            if key == "entry" and first[0] == "start_array":
                for entry_line, entry in map(self._value, iter(self._events.__next__, ("end_array", None))):
                    yield entry_line, {"resourceType": "Bundle", "entry": [entry]}
            else:
                rest[key] = self._value(first)[1]
                _check_width(line, rest)
        yield line, rest

    def _value(self, first: tuple[str, Any]) -> tuple[int, Any]:
        """Return the value that starts with this event, and its line."""
        line = self._value_line = self._line
        builder, depth = ijson.ObjectBuilder(), 0
        for event, value in chain([first], self._events):
            builder.event(event, value)
            depth += _STEPS.get(event, 0)
            if depth == 0:
                break
            if depth > limits.NESTING:
                raise _too_deep(line)
        self._value_line = self._held = 0
        return line, builder.value

    def _lines(self, blocks: Iterable[str]) -> Iterator[bytes]:
        """The parser tells no positions, so it is given one line at a time."""
        for piece in as_one_array(blocks):
            for line in io.StringIO(piece):
                if self._held > limits.ROW_CHARACTERS:
                    raise OverflowError
                self._held += len(line)
                yield line.encode()
                self._line += line.endswith("\n")


def _check_width(line: int, value: Json) -> None:
    if len(value) > limits.COLUMNS:
        raise Refusal(f"Line {line}: {len(value):,} keys are over the limit of {limits.COLUMNS:,}.")


def _check_depth(line: int, value: Json) -> None:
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
