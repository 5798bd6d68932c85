"""How one question's values are distributed, and which values each bar stands for.

A bar's key says by itself what the bar holds, so a link to it stays true when more answers come in.
"""

import math
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

from modeling.errors import Refusal
from modeling.forms.answer_types import (
    AnswerType,
    Codes,
    Date,
    Number,
    OneChoice,
    SeveralChoices,
    Text,
    Value,
    YesNo,
)
from modeling.forms.answer_types.date import bounds

MOST_BINS = 12
MOST_PERIODS = 20
NONE = "none"

Kind = TypeVar("Kind", bound=AnswerType)
# Each value with the number of records that have it.
Tally = Sequence[tuple[Value, int]]


class Bar(NamedTuple):
    key: str
    label: str
    records: int


class Statistic(NamedTuple):
    name: str
    value: Value
    text: str


class Group(NamedTuple):
    """The values behind a bar."""

    label: str
    holds: Callable[[Value], bool]


@dataclass(frozen=True)
class Summary:
    """`partial` counts the values that are only partly known. They are in `bars` as well."""

    bars: list[Bar] = field(default_factory=list)
    statistics: list[Statistic] = field(default_factory=list)
    partial: list[Bar] = field(default_factory=list)


def summarise(kind: AnswerType, tally: Tally) -> Summary:
    return _SUMMARISERS[type(kind)](kind).summarise(tally) if tally else Summary()


def group(kind: AnswerType, key: str) -> Group:
    """Raises Refusal if no bar of this type could have the key."""
    if found := _SUMMARISERS[type(kind)](kind).group(key):
        return found
    raise Refusal("The question's results have no such bar.")


def has_mean(kind: AnswerType) -> bool:
    """If so, its options have a `minimum` and a `maximum`, which may be None."""
    return _SUMMARISERS[type(kind)] is _Numbers


class _Summariser(Generic[Kind]):
    """By itself it gives nothing, which suits free text: that is only counted."""

    def __init__(self, kind: Kind) -> None:
        self.kind = kind

    def summarise(self, tally: Tally) -> Summary:
        return Summary()

    def group(self, key: str) -> Group | None:
        return None

    def _bars(self, keys: Iterable[str], counts: Counter[str]) -> list[Bar]:
        return [Bar(key, found.label, counts[key]) for key in keys if (found := self.group(key))]


class _Choices(_Summariser[AnswerType]):
    def __init__(self, kind: AnswerType) -> None:
        super().__init__(kind)
        self._choices = {f"is:{choice.code}": choice for choice in kind.categories}

    def summarise(self, tally: Tally) -> Summary:
        counts = _count(tally, self._keys)
        offered = [key for key, choice in self._choices.items() if counts[key] or not choice.retired]
        return Summary(self._bars([*offered, NONE], counts))

    def group(self, key: str) -> Group | None:
        label = self.kind.display([]) if key == NONE and self.kind.is_list else self._label(key)
        return Group(label, lambda value: key in self._keys(value)) if label else None

    def _label(self, key: str) -> str:
        choice = self._choices.get(key)
        return choice.label + " (retired)" * choice.retired if choice else ""

    def _keys(self, value: Value) -> list[str]:
        codes = self.kind.raw(value)
        return [f"is:{code}" for code in ([codes] if isinstance(codes, str) else codes)] or [NONE]


class _Codes(_Choices):
    kind: Codes

    def summarise(self, tally: Tally) -> Summary:
        counts = _count(tally, self._keys)
        return Summary(self._bars(sorted(counts, key=lambda key: (-counts[key], key)), counts))

    def _label(self, key: str) -> str:
        code = key.removeprefix("is:")
        return f"{code} {self.kind.describe(code)}".strip() if code != key else ""


class _Numbers(_Summariser[Number]):
    """In decimal, since in binary 0.3 falls short of three bins of 0.1."""

    _BIN = re.compile(r"(-?\d{1,17}(?:\.\d{1,330})?):(-?\d{1,17}(?:\.\d{1,330})?)", re.ASCII)

    def summarise(self, tally: Tally) -> Summary:
        exact = [(Decimal(repr(value)), records) for value, records in sorted(tally)]
        values = [value for value, records in exact for _ in range(records)]
        low, high = values[0], values[-1]
        width = self._width([value for value, _ in exact])
        places = _count(exact, lambda value: [math.floor(value / width)])
        counts = Counter(
            {
                f"{place * width:f}:{(place + 1) * width:f}": places[place]
                for place in range(min(places), max(places) + 1)
            }
        )
        # The inclusive method is the default of R, NumPy and spreadsheets.
        lower, median, upper = statistics.quantiles(values, method="inclusive") if low < high else [low] * 3
        figures = {
            "lowest": low,
            "lower_quartile": lower,
            "median": median,
            "upper_quartile": upper,
            "highest": high,
        }
        return Summary(
            self._bars(counts, counts),
            [Statistic(name, float(each), self.kind.display(float(each))) for name, each in figures.items()],
        )

    def group(self, key: str) -> Group | None:
        if not (edges := self._BIN.fullmatch(key)):
            return None
        start, end = map(Decimal, edges.groups())
        first, last = self.kind.raw(float(start)), self.kind.display(float(end - self.kind.whole))
        if self.kind.whole:
            label = last if end - start == 1 else f"{first} to {last}"
        else:
            label = f"{first} to under {last}"
        return Group(label, lambda value: start <= Decimal(repr(value)) < end)

    def _width(self, ordered: list[Decimal]) -> Decimal:
        """The narrowest round width that needs no more than `MOST_BINS`, down to the values' last digit."""
        low, high = ordered[0], ordered[-1]
        last_digit = min(0, *(int(each.normalize().as_tuple().exponent) for each in ordered))
        exponent = max(((high - low) or abs(high) or Decimal(1)).adjusted() - 1, last_digit)
        widths = (Decimal(step).scaleb(power) for power in count(exponent) for step in (1, 2, 5))
        return next(each for each in widths if math.floor(high / each) - math.floor(low / each) < MOST_BINS)


class _Dates(_Summariser[Date]):
    """A period's key is the start that its dates share: 2019-07, 2019, 201 for a decade, 20 for a century."""

    _PARTIAL = {"month-only": ("Known only to the month", 7), "year-only": ("Known only to the year", 4)}

    def summarise(self, tally: Tally) -> Summary:
        # A partial date may be as early as the start of its period, and as late as the end.
        earliest = min(value for value, _ in tally)
        latest = max((value for value, _ in tally), key=lambda value: value.ljust(10, "9"))
        first, last = bounds(earliest)[0], bounds(latest)[1]
        months = range(12 * first.year + first.month - 1, 12 * last.year + last.month)
        if len(months) <= MOST_PERIODS and any(len(value) > 4 for value, _ in tally):
            # A year alone is never put into one of its months.
            counts = _count(tally, lambda value: [value[:7] if len(value) > 4 else f"{value}-unknown"])
            keys = sorted({*counts, *(f"{month // 12}-{month % 12 + 1:02}" for month in months)})
        else:
            years = next((n for n in (1, 10) if last.year // n - first.year // n < MOST_PERIODS), 100)
            counts = _count(tally, lambda value: [str(int(value[:4]) // years)])
            keys = [str(period) for period in range(first.year // years, last.year // years + 1)]
        lengths = _count(tally, lambda value: [len(value)])
        return Summary(
            self._bars(keys, counts),
            [Statistic("earliest", earliest, earliest), Statistic("latest", latest, latest)],
            [Bar(key, label, lengths[size]) for key, (label, size) in self._PARTIAL.items() if lengths[size]],
        )

    def group(self, key: str) -> Group | None:
        if key in self._PARTIAL:
            label, size = self._PARTIAL[key]
            return Group(label, lambda value: len(value) == size)
        if re.fullmatch(r"\d{4}-unknown", key, re.ASCII):
            return Group(f"{key[:4]}, month unknown", lambda value: value == key[:4])
        if re.fullmatch(r"\d{2,4}|\d{4}-\d\d", key, re.ASCII):
            label = key if len(key) > 3 else f"{key:0<4} to {key:9<4}"
            return Group(label, lambda value: value.startswith(key))
        return None


def _count(tally: Tally, keys_of: Callable[[Value], Iterable[Any]]) -> Counter[Any]:
    counts = Counter[Any]()
    for value, records in tally:
        for key in keys_of(value):
            counts[key] += records
    return counts


_SUMMARISERS: dict[type[AnswerType], type[_Summariser[Any]]] = {
    YesNo: _Choices,
    OneChoice: _Choices,
    SeveralChoices: _Choices,
    Codes: _Codes,
    Number: _Numbers,
    Date: _Dates,
    Text: _Summariser,
}
