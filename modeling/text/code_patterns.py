"""Patterns over billing codes, such as `174.*, C50.*`. The syntax is in docs/weak-labels.md."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fnmatch import translate
from typing import NamedTuple

from modeling.errors import Refusal

MAX_LENGTH = 20_000
MAX_PATTERN_LENGTH = 40

_OPEN_DASH = re.compile(r"(?<=\.)-(?!\w)|(?<=\d)-(?=[,;]|$)")  # The code books write C50.- for C50.*
_DASH = re.compile(r"(?<!\s)\s*+(?:[-–—]|(?<=\s)(?:TO|THROUGH)\s)\s*+")
_PATTERN = re.compile(r"[^\s,;|\"'“”‘’]+")
_CODE = re.compile(r"[A-Z0-9.*?]*[A-Z0-9][A-Z0-9.*?]*")
_RANGE = re.compile(r"([A-Z]?\d[A-Z0-9]*)\**-([A-Z]?\d[A-Z0-9]*)\**")
# A final x is how papers write "any digits". The filler X of ICD-10-CM is never last.
_FINAL_X = re.compile(r"(\.\d*|\w\d\d)X+(?=-|$)")


class _Range(NamedTuple):
    low: str
    high: str

    def holds(self, code: str) -> bool:
        return self.low <= code and code[: len(self.high)] <= self.high


class _Pattern(NamedTuple):
    fits: Callable[[str], object]
    dot: int | None
    """Where the dot was typed, if that can tell diagnosis 174.1 from procedure 17.41."""


@dataclass(frozen=True)
class CodePatterns:
    _patterns: tuple[_Pattern, ...]
    # A cohort repeats a few thousand codes, so each is judged once.
    _verdicts: dict[str, bool] = field(default_factory=dict, compare=False)

    def matching(self, codes: Iterable[str]) -> list[str]:
        """The codes that fit a pattern, in the order and spelling given."""
        return [code for code in codes if self._fits(code)]

    def _fits(self, code: str) -> bool:
        if code not in self._verdicts:
            bare, dot = _bare(code), _dot(code.strip())
            self._verdicts[code] = any(
                pattern.fits(bare)
                for pattern in self._patterns
                if None in (dot, pattern.dot) or dot == pattern.dot
            )
        return self._verdicts[code]


def parse(source: str) -> CodePatterns:
    if len(source) > MAX_LENGTH:
        raise Refusal(f"The codes run to {len(source):,} characters. Shorten them to {MAX_LENGTH:,} with *.")
    tidied = _DASH.sub("-", _OPEN_DASH.sub("*", source.strip().upper()))
    patterns = tuple(_pattern(typed) for typed in _PATTERN.findall(tidied) if typed != "OR")
    if not patterns:
        raise Refusal("No code is given. Type codes or patterns, such as 174.*, C50.*.")
    return CodePatterns(patterns)


def _pattern(typed: str) -> _Pattern:
    pattern = _FINAL_X.sub(r"\1*", typed.rstrip(".").replace("%", "*"))
    _check(typed, pattern)
    if ends := _range_ends(typed, pattern):
        # The ends of 140-149 are whole categories, with the dot understood.
        return _Pattern(ends.holds, 3 if len(ends.low) == 3 and "." not in pattern else _dot(pattern))
    return _Pattern(re.compile(translate(_bare(pattern))).match, _dot(pattern))


def _dot(code: str) -> int | None:
    stem, dot, _ = code.partition(".")
    return len(stem) if dot and "*" not in stem else None


def _bare(code: str) -> str:
    return code.strip().upper().replace(".", "")


def _check(typed: str, pattern: str) -> None:
    shown = typed[:MAX_PATTERN_LENGTH]
    if len(typed) > MAX_PATTERN_LENGTH:
        raise Refusal(f"“{shown}…” is too long for a code. Put commas between codes.")
    if typed in ("AND", "NOT"):
        raise Refusal(
            f"Codes cannot be combined with {typed}. List them with commas: any one of them counts."
        )
    if not all(_CODE.fullmatch(part) for part in re.split("[-/]", pattern)) or not re.search(
        r"[\d*]", pattern
    ):
        raise Refusal(f"“{shown}” is not a code. Write codes as in 174.9, C50.* or 174.0-174.9.")


def _range_ends(typed: str, pattern: str) -> _Range | None:
    ends = _RANGE.fullmatch(_bare(pattern))
    is_loinc = re.fullmatch(r"\d{3,}-\d", pattern)  # Its hyphen sets off a check digit.
    if not ends or is_loinc:
        return None
    low, high = ends.groups()
    if low[0].isdigit() != high[0].isdigit() or low[: len(high)] > high or len(high) < 3 or len(low) < 3:
        raise Refusal(f"“{typed}” is not a range. Write both ends in full, the lower first: C50.0-C50.9.")
    return _Range(low, high)
