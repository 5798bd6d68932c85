"""Patterns over billing codes, such as `174.*, C50.*`. The syntax is in docs/weak-labels.md."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import translate

from modeling.errors import Refusal

MAX_LENGTH = 20_000
MAX_PATTERN_LENGTH = 40

_DASH = re.compile(r"(?<![\s])\s*+(?:[-–—]|(?<=\s)(?:TO|THROUGH)\s)\s*+")
_PATTERN = re.compile(r"[^\s,;|\"'“”‘’]+")
_CODE = re.compile(r"[A-Z0-9.*?]*[A-Z0-9][A-Z0-9.*?]*")
_RANGE = re.compile(r"([A-Z]?\d[A-Z0-9]*)\**-([A-Z]?\d[A-Z0-9]*)\**")
# A final x after the dot is how papers write "any digits". ICD-10's own filler X is never last.
_FINAL_X = re.compile(r"(\.\d*|\d{3})X+(?=-|$)")


@dataclass(frozen=True)
class CodePatterns:
    _exact: frozenset[str]
    _wildcards: re.Pattern[str]
    _ranges: tuple[tuple[str, str], ...]

    def matching(self, codes: Iterable[str]) -> list[str]:
        """The codes that fit a pattern, in the order and spelling given."""
        return [code for code in codes if self._fits(_bare(code))]

    def _fits(self, code: str) -> bool:
        return (
            code in self._exact
            or self._wildcards.match(code) is not None
            or any(low <= code and code[: len(high)] <= high for low, high in self._ranges)
        )


def parse(source: str) -> CodePatterns:
    if len(source) > MAX_LENGTH:
        raise Refusal(f"The codes run to {len(source):,} characters. Shorten them to {MAX_LENGTH:,} with *.")
    exact, wildcards, ranges = set(), [], []
    for typed in _PATTERN.findall(_DASH.sub("-", source.upper())):
        if typed == "OR":
            continue
        pattern = _FINAL_X.sub(r"\1*", typed.rstrip(".").replace("%", "*"))
        _check(typed, pattern)
        if ends := _range_ends(typed, pattern):
            ranges.append(ends)
        elif "*" in pattern or "?" in pattern:
            wildcards.append(translate(_bare(pattern)))
        else:
            exact.add(_bare(pattern))
    if not (exact or wildcards or ranges):
        raise Refusal("No code is given. Type codes or patterns, such as 174.*, C50.*.")
    return CodePatterns(frozenset(exact), re.compile("|".join(wildcards) or "(?!)"), tuple(ranges))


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


def _range_ends(typed: str, pattern: str) -> tuple[str, str] | None:
    ends = _RANGE.fullmatch(_bare(pattern))
    is_loinc = re.fullmatch(r"\d{3,}-\d", pattern)  # Its hyphen sets off a check digit.
    if not ends or is_loinc:
        return None
    low, high = ends.groups()
    if low[0].isdigit() != high[0].isdigit() or low[: len(high)] > high or len(high) < 3 or len(low) < 3:
        raise Refusal(f"“{typed}” is not a range. Write both ends in full, the lower first: C50.0-C50.9.")
    return low, high
