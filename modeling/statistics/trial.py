"""The randomised comparison of reading with and without highlights."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot, sqrt

import numpy as np
import scipy

from modeling.statistics.interval import TAIL, Floats, Interval


@dataclass(frozen=True)
class TrialRecord:
    """`share` is the chance that this record had of being read without highlights."""

    highlighted: bool
    share: float
    seconds: float
    positive: bool


@dataclass(frozen=True)
class Arm:
    records: int
    seconds: float
    positive_share: float


@dataclass(frozen=True)
class Trial:
    with_highlights: Arm
    without: Arm
    seconds_saved: Interval
    positives_gained: Interval


def trial(records: Sequence[TrialRecord]) -> Trial | None:
    """Compares only records that had the same chance, and pools with Mantel and Haenszel's weights.

    A share under which only one arm has records is left out. None until each arm has two records.
    """
    highlighted = np.array([record.highlighted for record in records], bool)
    seconds = np.array([record.seconds for record in records], float)
    positive = np.array([record.positive for record in records], float)
    _, period = np.unique([record.share for record in records], return_inverse=True)
    share_highlighted = (np.bincount(period, highlighted) / np.bincount(period))[period]
    weights = np.where(highlighted, 1 - share_highlighted, share_highlighted)
    arms = [(highlighted == shown) & (weights > 0) for shown in (True, False)]
    if min(arm.sum() for arm in arms) < 2:
        return None
    times = [_mean(seconds[arm], weights[arm]) for arm in arms]
    shares = [_wilson(positive[arm], weights[arm]) for arm in arms]
    with_highlights, without = (
        Arm(int(arm.sum()), time.value, share.value)
        for arm, time, share in zip(arms, times, shares, strict=True)
    )
    return Trial(with_highlights, without, _difference(times[1], times[0]), _difference(*shares))


def _difference(first: Interval, second: Interval) -> Interval:
    """Newcombe's (1998) way of combining two intervals, which keeps their skew."""
    value = first.value - second.value
    return Interval(
        value,
        value - hypot(first.value - first.low, second.high - second.value),
        value + hypot(first.high - first.value, second.value - second.low),
    )


def _mean(values: Floats, weights: Floats) -> Interval:
    """Student's interval."""
    size = _effective_size(weights)
    mean = float(np.average(values, weights=weights))
    degrees_of_freedom = max(size - 1, 1)
    error = (
        sqrt(((weights * (values - mean)) ** 2).sum() * (degrees_of_freedom + 1) / degrees_of_freedom)
        / weights.sum()
    )
    margin = float(scipy.special.stdtrit(degrees_of_freedom, 1 - TAIL) * error)
    return Interval(mean, mean - margin, mean + margin)


def _wilson(values: Floats, weights: Floats) -> Interval:
    size = _effective_size(weights)
    share = float(np.average(values, weights=weights))
    shrinkage = float(scipy.special.ndtri(TAIL)) ** 2 / size
    margin = sqrt(shrinkage * (share * (1 - share) + shrinkage / 4))
    return Interval(
        share,
        (share + shrinkage / 2 - margin) / (1 + shrinkage),
        (share + shrinkage / 2 + margin) / (1 + shrinkage),
    )


def _effective_size(weights: Floats) -> float:
    return float(weights.sum() ** 2 / (weights**2).sum())
