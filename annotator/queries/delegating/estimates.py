"""Prevalences and means over people's answers and automatic ones, corrected by what the audits found."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from django.db.models import Count, QuerySet, TextField
from django.db.models.functions import Cast

from annotator.models import SETTLED, UNSETTLED, WAITING, Delegation, Question, Status
from modeling.forms import summaries
from modeling.forms.answer_types import AnswerType, Value
from modeling.forms.summaries import Tally
from modeling.statistics.interval import Floats, Interval
from modeling.statistics.prediction_powered import Stratum, mean_interval

MOST_SHARES = 25
NO_VALUE = summaries.Group("Not documented or left blank", lambda value: value is None)


@dataclass(frozen=True)
class Estimate:
    """`people` and `automatic` count the records in a share, or those that a mean is of."""

    key: str
    label: str
    people: int
    automatic: int
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Estimates:
    """Shares are of the `records` with a final or automatic answer. They say nothing of those `waiting`."""

    records: int
    waiting: int
    shares: list[Estimate]
    mean: Estimate | None


@dataclass
class _Group:
    """One value's part of a certified set. `audited` pairs the source's answer with the people's."""

    left: list[tuple[Value | None, int]] = field(default_factory=list)
    audited: list[tuple[Value | None, Value | None]] = field(default_factory=list)


def estimates_of(question: Question) -> Estimates | None:
    """The question's corrected estimates; None unless some of its answers are automatic."""
    if not (groups := _groups(question)):
        return None
    kind, known = question.answer_type, _tally(question.cases.filter(status=Status.FINAL))
    everything = [*known, *(each for group in groups for each in group.left)]
    return Estimates(
        records=sum(records for _, records in everything),
        waiting=question.cases.filter(status__in=[*WAITING, *UNSETTLED]).count(),
        shares=[_share(key, bar, known, groups) for key, bar in _bars(kind, everything).items()],
        mean=_mean(kind, known, groups) if summaries.has_mean(kind) else None,
    )


def _groups(question: Question) -> list[_Group]:
    groups = defaultdict[tuple[int, int], _Group](_Group)
    for delegation in question.delegations.filter(state=Delegation.State.CERTIFIED):
        left = delegation.answers.filter(case__delegation=delegation)
        for index, text, records in _counted(left, "group"):
            groups[delegation.pk, index].left.append((json.loads(text or "null"), records))
        audited = delegation.answers.filter(is_audited=True, case__status__in=SETTLED)
        for index, proposed, answer in audited.order_by("pk").values_list("group", "value", "case__value"):
            groups[delegation.pk, index].audited.append((proposed, answer))
    return [groups[key] for key in sorted(groups) if groups[key].left]


def _counted(rows: QuerySet, *by: str) -> QuerySet:
    """Values are grouped as text, since the two databases compare JSON differently."""
    return rows.values_list(*by, Cast("value", TextField())).annotate(Count("pk")).order_by()


def _tally(cases: QuerySet) -> Tally:
    return [(json.loads(text or "null"), records) for text, records in _counted(cases)]


def _bars(kind: AnswerType, tally: Tally) -> dict[str, summaries.Group]:
    """The groups to estimate a share for: each choice, or the commonest codes."""
    if not (kind.categories or kind.is_list):
        return {}
    bars = summaries.summarise(kind, _with_value(tally)).bars[: None if kind.categories else MOST_SHARES]
    found = {bar.key: summaries.group(kind, bar.key) for bar in bars}
    return found | ({"no-value": NO_VALUE} if any(value is None for value, _ in tally) else {})


def _share(key: str, bar: summaries.Group, known: Tally, groups: Sequence[_Group]) -> Estimate:
    def is_in(value: Value | None) -> bool:
        return (value is not None or bar is NO_VALUE) and bar.holds(value)

    people, strata = _numbers(known, is_in), [_stratum(group, is_in) for group in groups]
    found = mean_interval(people, strata, bounds=(0, 1))
    return _estimate(
        key, bar.label, int(sum(people)), int(sum(sum(each.predicted) for each in strata)), found
    )


def _mean(kind: AnswerType, known: Tally, groups: Sequence[_Group]) -> Estimate | None:
    """The mean over the records that have a value.

    An audited one that turned out to have none shows no error in it.
    """
    valued = [
        _Group(left, [pair for pair in group.audited if None not in pair])
        for group in groups
        if (left := _with_value(group.left))
    ]
    if not valued:
        return None
    people, strata = _numbers(_with_value(known), float), [_stratum(group, float) for group in valued]
    low, high = kind.options["minimum"], kind.options["maximum"]
    found = mean_interval(people, strata, bounds=None if low is None or high is None else (low, high))
    return _estimate("mean", "Mean", len(people), sum(len(each.predicted) for each in strata), found)


def _with_value(tally: Tally) -> list[tuple[Value, int]]:
    return [(value, records) for value, records in tally if value is not None]


def _numbers(tally: Tally, number: Callable[[Value], float]) -> list[float]:
    """A number for each record in the tally."""
    distinct: Floats = np.array([number(value) for value, _ in tally], float)
    return np.repeat(distinct, np.array([records for _, records in tally], int)).tolist()


def _stratum(group: _Group, number: Callable[[Value], float]) -> Stratum:
    proposed, true = ([float(number(pair[side])) for pair in group.audited] for side in (0, 1))
    return Stratum(_numbers(group.left, number), proposed, true)


def _estimate(key: str, label: str, people: int, automatic: int, found: Interval) -> Estimate:
    return Estimate(key, label, people, automatic, found.value, found.low, found.high)
