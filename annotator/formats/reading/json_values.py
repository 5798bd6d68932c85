"""The objects of a JSON file, one at a time: lines, an array's items, or a FHIR Bundle's entries."""

import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain
from typing import Any

from annotator.formats import limits
from annotator.formats.reading.decoding import read_text, row_too_long, split_lines
from annotator.formats.reading.files import File
from annotator.formats.reading.items import Problem
from modeling.errors import Refusal

Json = dict[str, Any]

# Decimal keeps the last digit of the code 593.70; NaN is how pandas writes a missing value.
_DECODER = json.JSONDecoder(parse_float=Decimal, parse_constant=lambda _: None, strict=False)
_COMMENTS = ("#", "//", "```")
_OPENING = r"\s*(?:(?:#|//|```)[^\r\n]*[\r\n]\s*)*+"
_JSON = re.compile(_OPENING + r"(\{|\[\s*[{\]])")
_SPREAD_OVER_LINES = re.compile(_OPENING + r"(\[|\{[ \t]*[\r\n])")
_BUNDLE = re.compile(
    r'\s*\{\s*(?:"entry"\s*:\s*\[\s*\{\s*"(fullUrl|resource)"|[^{]*"resourceType"\s*:\s*"Bundle")'
)
_BETWEEN_VALUES = re.compile(r"(?:[\s,:\ufeff]++|(?:#|//|```)[^\r\n]*)*+")


def is_json(start: str) -> bool:
    return bool(_JSON.match(start))


def read_objects(file: File) -> Iterator[tuple[int, Json] | Problem]:
    """Yield each object with its line."""
    blocks = read_text(file)
    start = next(blocks)
    text = chain([start], blocks)
    if _BUNDLE.match(start):
        values = _Scanner(text).bundles()
    else:
        values = _Scanner(text).items() if _SPREAD_OVER_LINES.match(start) else _lines(text)
    for line, value in values:
        if not isinstance(value, dict):
            yield Problem(line, "The line is not a valid JSON object.", True)
            continue
        if len(value) > limits.COLUMNS:
            raise Refusal(f"Line {line}: {len(value):,} keys are over the limit of {limits.COLUMNS:,}.")
        _check_depth(line, value)
        yield line, value


def look_ahead(file: File) -> Iterator[Json]:
    return (found[1] for found in read_objects(file.aside()) if not isinstance(found, Problem))


def parsed(text: str) -> Any:
    """None unless the text is JSON."""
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
                yield line, _DECODER.decode(text)
            except (ValueError, ArithmeticError):
                yield line, None
            except RecursionError:
                raise _too_deep(line) from None


class _Scanner:
    """Steps through the outer brackets of a text too long to hold, and decodes the values inside them."""

    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks = blocks
        self._text, self._position, self._line = "", 0, 1

    def items(self) -> Iterator[tuple[int, Any]]:
        """Yield the items of arrays, or indented objects in a run."""
        depth = 0
        while mark := self._next():
            if mark not in "[]":
                yield self._line, self._value()
                continue
            self._position += 1
            depth += 1 if mark == "[" else -1
            if depth > limits.NESTING:
                raise _too_deep(self._line)
        if depth:
            raise self._broken()

    def bundles(self) -> Iterator[tuple[int, Any]]:
        """Yield each entry as a Bundle of its own, and then what else its object held."""
        while self._skip("{"):
            line, rest = self._line, Json()
            while not self._skip("}"):
                key = str(self._value())
                if key == "entry" and self._skip("["):
                    while not self._skip("]"):
                        yield self._line, {"resourceType": "Bundle", "entry": [self._value()]}
                elif len(rest) <= limits.COLUMNS:
                    rest[key] = self._value()
            yield line, rest
        if self._next():
            raise self._broken()

    def _skip(self, mark: str) -> bool:
        found = self._next() == mark
        self._position += found
        return found

    def _next(self) -> str:
        """Move to the next character that matters, and return it; "" at the end."""
        while True:
            gap = _BETWEEN_VALUES.match(self._text, self._position)
            assert gap
            self._move(gap.end())
            if self._position < len(self._text) or not self._extend():
                return self._text[self._position : self._position + 1]

    def _value(self) -> Any:
        self._next()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._position)
            except RecursionError:
                raise _too_deep(self._line) from None
            except (ValueError, ArithmeticError):
                if not self._extend():
                    raise self._broken() from None
            else:
                # A number at the very end may go on in the next block.
                if end < len(self._text) or not isinstance(value, (int, Decimal)) or not self._extend():
                    self._move(end)
                    return value

    def _move(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _extend(self) -> bool:
        held = len(self._text) - self._position
        if held > limits.ROW_CHARACTERS:
            raise Refusal(f"{row_too_long(self._line)} Its JSON may be broken.")
        # Doubling what is held keeps the repeated attempts linear in a long value.
        wanted, taken = min(held, limits.ROW_CHARACTERS - held) + 1, []
        for block in self._blocks:
            taken.append(block)
            if (wanted := wanted - len(block)) <= 0:
                break
        if any(taken):
            self._text, self._position = "".join([self._text[self._position :], *taken]), 0
        return any(taken)

    def _broken(self) -> Refusal:
        return Refusal(f"Line {self._line}: the JSON from here on is broken or cut short.")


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
