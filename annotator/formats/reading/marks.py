"""Other tools' underlinings, whose offsets may count in another unit, as code points."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from annotator.formats import limits
from annotator.formats.cells import CodedSpan, storable, whole_number
from annotator.formats.reading.items import Passes

UNFINISHED = "Underlinings that are no part of a finished pass were left out."
_AUTHOR_CHARACTERS = 100


class Mark(NamedTuple):
    start: Any
    end: Any
    code: str
    quote: str = ""


class OffsetConverter:
    """Converts offsets in one text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tables: dict[str, dict[int, int]] = {}

    def convert(self, mark: Mark, unit: str) -> tuple[int, int] | None:
        """None if the mark is no passage of the text in that unit."""
        start, end = whole_number(mark.start), whole_number(mark.end)
        if start is None or end is None or not 0 <= start < end:
            return None
        if unit == "code-points" or self._is_simple:
            return (start, end) if end <= len(self._text) else None
        if unit not in self._tables:
            self._tables[unit] = self._table(unit)
        table = self._tables[unit]
        return (table[start], table[end]) if start in table and end in table else None

    @cached_property
    def _is_simple(self) -> bool:
        return self._text.isascii() and "\r\n" not in self._text

    def _table(self, unit: str) -> dict[int, int]:
        if unit == "utf-16":
            ends = accumulate((1 + (character > "\uffff") for character in self._text), initial=0)
            return {offset: position for position, offset in enumerate(ends)}
        import regex

        # "lines" is how a tool counts after it has read CRLF as LF.
        pattern = r"\X" if unit == "graphemes" else r"(?s)\r\n|."
        return dict(enumerate([0, *(match.end() for match in regex.finditer(pattern, self._text))]))


def place_quoted(passes: Mapping[str, Iterable[Mark]], text: str, warnings: list[str]) -> Passes:
    """Place each mark where its quote is found, in whichever unit that takes."""
    converter, placed = OffsetConverter(text), dict[str, list[CodedSpan]]()
    for author, marks in passes.items():
        placed[author] = []
        for mark in marks:
            units = ("code-points", "utf-16", "lines") if mark.quote else ("code-points",)
            places = filter(None, (converter.convert(mark, unit) for unit in units))
            if place := next((p for p in places if says(text, [p], mark.quote)), None):
                placed[author].append((*place, mark.code))
            else:
                warnings.append(misplaced(mark))
    return tidy(placed, warnings)


def misplaced(mark: Mark) -> str:
    where = f" at {mark.start} to {mark.end}" if type(mark.start) is type(mark.end) is int else ""
    return f"The underlining{where} does not fit the text or its quote, and was left out."


def tidy(passes: Mapping[str, Iterable[CodedSpan]], warnings: list[str]) -> Passes:
    """Make authors and codes storable, and list each span once, in order."""
    tidied: dict[str, set[CodedSpan]] = {}
    for author, spans in passes.items():
        kept = tidied.setdefault(storable(author.strip()[:_AUTHOR_CHARACTERS]), set())
        for start, end, code in spans:
            if len(code) > limits.CODE_CHARACTERS:
                warnings.append(f"An underlining's code was cut to {limits.CODE_CHARACTERS} characters.")
            kept.add((start, end, storable(code.strip()[: limits.CODE_CHARACTERS])))
    return {author: tuple(sorted(spans)) for author, spans in tidied.items()}


def says(text: str, places: list[tuple[int, int]], quote: str) -> bool:
    """Whether the passages, taken together, are the quote. There may be none to check."""
    if not quote:
        return True
    # Without this, many short quotes on one long passage would take quadratic time.
    if sum(end - start for start, end in places) > 10 * len(quote) + 100:
        return False
    return _flattened(" ".join(text[start:end] for start, end in places)) == _flattened(storable(quote))


def _flattened(text: str) -> str:
    # Label Studio writes a line break as a backslash and an n; brat writes a space.
    return re.sub(r"(?:\\[nr]|\s)+", " ", text).strip()
