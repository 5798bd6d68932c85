"""The numbers in an English sentence, with their units and their parts in ranges, ratios and sizes."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from modeling.text.number_words import NUMBER_WORDS, number_from_words
from modeling.text.section_names import kinds_of
from modeling.text.units import UNIT, converted, unit_named
from modeling.text.words import Span

Role = Literal[
    "",
    "low",  # 35-40%
    "high",
    "part",  # 3/12, 3 of 12
    "whole",
    "upper",  # 120/80
    "lower",
    "longest",  # 3 x 2 cm
    "side",
    "sum",  # 3+4=7
    "term",
    "label",  # #3, COVID-19
]


class Quantity(NamedTuple):
    """The numbers of one expression share its span, which takes in the unit."""

    start: int
    end: int
    value: float
    unit: str = ""
    role: Role = ""
    comparator: Literal["", "<", ">"] = ""
    in_words: bool = False


_NUMBER = re.compile(
    rf"""(?=[\d.aefinostvxz]) (?![a-z](?<=[a-wyz].))  # Most places fail these two quick tests.
    (?: (?<![\w.]) | (?<=\dx) | (?<=[a-z]{{2}}\.)(?=\d) | (?<=[cm]mx)
        | (?:(?<=\bbp)|(?<=\bhr)|(?<=\brr))(?=\d\d) | (?<=\bt)(?=\d\d\.\d) ) (?:
        (?P<time>\d\d?:\d\d(?::\d\d)?\b | \d++(?:\.\d++){{2,}} | \d++(?:-\d++){{2,}})
      | (?P<grouped>[1-9]\d{{0,2}}(?:,\d{{3}}){{1,4}}(?:\.\d{{1,9}})?)(?!\d)
      | (?P<digits>\d{{1,12}}(?:\.\d{{1,9}}|(?<!,\d),\d\d?(?!,?\d))? | (?<![^\s(<>=~])\.\d{{1,9}})(?!\d)
      | (?P<words>{NUMBER_WORDS}) | (?P<none>none|nil)\b | (?P<single>single|solitary)\b
      | (?P<roman>(?=[ivx])x{{0,3}}(?:ix|iv|v?i{{0,3}})\b(?<=[ivx]))
    ) (?P<half>[\s-]1/2(?![\d/])|\s?½|[\s-]and[\s-](?:a|one)[\s-]half)?""",
    re.VERBOSE | re.ASCII,
)
_GAP_BEFORE_UNIT = re.compile(r"[ -]{0,3}")
_GOES_ON_AS_A_WORD = re.compile(r"(?!x\s?\d)[^\W_]")
_IS_NEGATIVE = re.compile(r"(?:(?:[a-z:=]\s|[(=])[-−]|\bminus\s)\Z")
_IS_LABEL = re.compile(r"(?:#\s?|[a-z]-)\Z")
_ENDS_A_LIST_NUMBER = re.compile(r"""[.:]\s+[^\s\d]|\s?[)\]]|\s-\s["“a-z]""")
_BEFORE_A_LIST_NUMBER = re.compile(r"[\s(\[•*-]*")
_BEFORE_A_NUMERAL = re.compile(
    r"\b(?:no|grade|stage|class|level|type|group|score|category)\W{1,3}\Z|[ivx] ?[/-] ?\Z"
)
_NUMERAL_RATIO = re.compile(r" ?/ ?[ivx]+\b")
_NUMERALS = {"i": 1, "v": 5, "x": 10}
_COMPARATOR = re.compile(
    r"""(?: (?P<below><=?|≤|\b(?:(?:less|lower|fewer)\sthan|under|below|up\sto|at\smost|no\smore\sthan))
          | >=?|≥|\b(?:(?:more|greater|higher)\sthan|over|above|at\sleast) )
        (?:\sor\sequal\sto)? \s*\Z""",
    re.VERBOSE,
)
_JOINT = re.compile(
    r"""(?P<ratio>\s?/\s?|\s+\(?(?:out\s+)?of\s+(?:the\s+|a\s+total\s+of\s+)?|-of-|\sover\s)
      | (?P<range>\s?[-–—]\s?|[\s-]+(?:to|or)[\s-]+) | (?P<size>\.?\s*[x×]\.?\s*|\sby\s)
      | (?P<sum>\s?\+\s?|\splus\s) | (?P<equals>\s?=\s?) | (?P<again>\s?\(\s?) | (?P<and>\sand\s)
      | (?P<space>,?\s?)""",
    re.VERBOSE,
)
_WORDY_RATIO = re.compile(
    r"\s(?:(?!(?:with|an?|and|the)\s)[a-z-]+\s+){1,5}?(?:out\s+)?of\s+(?:the\s+|a\s+total\s+of\s+)?"
)
_HEART_RATE = re.compile(r"\shr\s?[:=]?\s*\d\d")
_HEIGHT = re.compile(r"\d' ?\d")
_TEMPERATURE = re.compile(r"(?:3\d|4[0-3]|9\d|10\d)(?:[.,]\d+)?")
_SMALLER_UNIT = {"ft": "inch", "lb": "oz", "hour": "minute", "week": "day", "year": "month"}


def may_hold_a_number(text: str, start: int, end: int) -> bool:
    return _NUMBER.search(text, start, end) is not None


def find_quantities(text: str, start: int, end: int, dates: Sequence[Span] = ()) -> list[Quantity]:
    """In order, within the sentence `start:end` of a folded text, without times, list numbers or `dates`."""
    numbers = [
        number
        for number in _numbers(text, start, end)
        if not any(first <= number.start < last for first, last in dates)
    ]
    found: list[Quantity] = []
    for joint, run in _runs(text, _merged(text, numbers)):
        before = _COMPARATOR.search(text, max(start, run[0].start - 30), run[0].start)
        comparator: Literal["", "<", ">"] = "" if not before else "<" if before["below"] else ">"
        shared = {"start": run[0].start, "end": run[-1].end, "comparator": comparator}
        expression = [number._replace(**shared) for number in _with_roles(joint, run)]  # type: ignore[arg-type]
        if found and not joint and _is_part_of(text, found[-1], expression[0]):
            found[-1], expression = found[-1]._replace(role="part"), [expression[0]._replace(role="whole")]
        found += expression
    return found


def _numbers(text: str, start: int, end: int) -> Iterator[Quantity]:
    for found in _NUMBER.finditer(text, start, end):
        first, last = found.span()
        if found["time"] or _is_list_number(text, found, start, end):
            continue
        if found["roman"] and not (
            _BEFORE_A_NUMERAL.search(text, max(0, first - 12), first) or _NUMERAL_RATIO.match(text, last, end)
        ):
            continue
        gap = _GAP_BEFORE_UNIT.match(text, last, end)
        unit = UNIT.match(text, gap.end(), end) if gap else None
        if unit and not _is_meant(unit[0], text, found):
            unit = None
        if not unit and _GOES_ON_AS_A_WORD.match(text, last, end):
            continue
        value, earlier = _value(found), max(start, first - 7)
        is_label = found["digits"] and not unit and value % 1 == 0 and _IS_LABEL.search(text, earlier, first)
        yield Quantity(
            first,
            unit.end() if unit else last,
            -value if value and _IS_NEGATIVE.search(text, earlier, first) else value,
            unit_named(unit[0]) if unit else "",
            "label" if is_label else "",
            in_words=not (found["digits"] or found["grouped"]),
        )


def _is_list_number(text: str, found: re.Match[str], start: int, end: int) -> bool:
    if not (found[0].isdigit() and len(found[0]) < 3):
        return False
    if _BEFORE_A_LIST_NUMBER.fullmatch(text, start, found.start()):
        # A number that has its sentence to itself is a value only after a label.
        is_alone = end - found.end() < 2 and not text[max(0, start - 10) : start].rstrip(" \n,").endswith(":")
        return is_alone or bool(_ENDS_A_LIST_NUMBER.match(text, found.end(), end))
    heading, colon, rest = text[start : found.start()].partition(":")
    is_first = found[0] == "1" and colon and rest.isspace() and kinds_of(heading)
    return bool(is_first and _ENDS_A_LIST_NUMBER.match(text, found.end(), end))


def _is_meant(unit: str, text: str, number: re.Match[str]) -> bool:
    """Some are units only in their place: the marks of 5'4", the C of 37.2C, an hr that is no pulse."""
    if unit == "hr":
        return not _HEART_RATE.match(text, number.end())
    if unit in ("c", "f"):
        return bool(_TEMPERATURE.fullmatch(number[0]))
    return unit not in "'\"" or bool(_HEIGHT.search(text, max(0, number.start() - 3), number.end() + 3))


def _value(found: re.Match[str]) -> float:
    if found["words"]:
        value = float(number_from_words(found["words"]))
    elif found["roman"]:
        digits = [_NUMERALS[letter] for letter in found["roman"]]
        value = float(sum(-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True)))
    elif found["none"] or found["single"]:
        value = float(bool(found["single"]))
    else:
        value = float(
            found["grouped"].replace(",", "") if found["grouped"] else found["digits"].replace(",", ".")
        )
    return value + 0.5 * bool(found["half"])


def _joint(text: str, first: Quantity, second: Quantity) -> str:
    found = _JOINT.fullmatch(text, first.end, second.start)
    return (found and found.lastgroup) or ""


def _merged(text: str, numbers: list[Quantity]) -> list[Quantity]:
    """With one number for "twelve (12)", and one for "5 feet 4 inches"."""
    merged: list[Quantity] = []
    for number in numbers:
        last = merged[-1] if merged else number
        joint = _joint(text, last, number) if merged else ""
        if joint == "again" and number.value == last.value and text.startswith(")", number.end):
            merged[-1] = last._replace(end=number.end + 1)
        elif joint in ("space", "and") and _SMALLER_UNIT.get(last.unit) == number.unit:
            value = last.value + (converted(number.value, number.unit, last.unit) or 0)
            merged[-1] = last._replace(end=number.end, value=round(value, 4))
        else:
            merged.append(number)
    return merged


def _runs(text: str, numbers: list[Quantity]) -> Iterator[tuple[str, list[Quantity]]]:
    """The numbers of each expression, and what joins them."""
    index = 0
    while index < len(numbers):
        run, kind = [numbers[index]], ""
        for number in numbers[index + 1 :]:
            joint = _joint(text, run[-1], number)
            if joint == "and" and text.endswith("between ", 0, run[0].start):
                joint = "range"
            if not _extends(run, kind, joint, number):
                break
            run, kind = [*run, number], "equals" if joint == "equals" else kind or joint
        yield kind, run
        index += len(run)


def _extends(run: list[Quantity], kind: str, joint: str, number: Quantity) -> bool:
    last = run[-1]
    if joint == "equals":
        return kind == "sum" and number.value == sum(each.value for each in run)
    if joint in ("size", "sum"):
        return kind in ("", joint)
    if kind or last.unit not in ("", number.unit):
        return False
    return joint == "ratio" or (joint == "range" and last.value < number.value)


def _with_roles(joint: str, run: list[Quantity]) -> list[Quantity]:
    if not joint:
        return run
    run = [number._replace(unit=number.unit or run[-1].unit) for number in run]
    if joint == "size":
        longest = max(run, key=lambda each: converted(each.value, each.unit, "mm") or each.value)
        return [number._replace(role="longest" if number is longest else "side") for number in run]
    if joint in ("sum", "equals"):
        terms = run[:-1] if joint == "equals" else run
        total = run[-1]._replace(value=round(sum(term.value for term in terms), 9), role="sum")
        return [total, *(term._replace(role="term") for term in terms)]
    first, second = run
    if joint == "range":
        return [first._replace(role="low"), second._replace(role="high")]
    if first.value > second.value:
        return [first._replace(role="upper"), second._replace(role="lower")]
    return [first._replace(role="part"), second._replace(role="whole")]


def _is_part_of(text: str, part: Quantity, whole: Quantity) -> bool:
    """As in "two positive samples out of nine"."""
    is_plain = not (part.role or whole.role or part.unit or whole.unit or part.value % 1 or whole.value % 1)
    return (
        is_plain and part.value <= whole.value and bool(_WORDY_RATIO.fullmatch(text, part.end, whole.start))
    )
