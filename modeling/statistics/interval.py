"""An estimate with its 95% interval, and the ways of making one that several statistics share."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

TAIL = 0.025
DRAWS = 10_000

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float


def exact_share(count: float, total: float) -> Interval:
    """Clopper and Pearson's interval. The counts may be fractions."""
    rest = total - count
    low = special.betaincinv(count, rest + 1, TAIL) if count > 0 else 0
    high = special.betaincinv(count + 1, rest, 1 - TAIL) if rest > 0 else 1
    return Interval(float(count / total), float(low), float(high))


def from_draws(value: float, pessimistic: Floats, optimistic: Floats) -> Interval:
    """The low end from draws that imagine one more unfavourable record, the high end from the reverse.

    For a plain share this is `exact_share`. Without the imagined record, a sample in which something rare
    did not happen would rule it out.
    """
    low, high = np.quantile(pessimistic, TAIL), np.quantile(optimistic, 1 - TAIL)
    return Interval(float(value), float(min(low, value)), float(max(high, value)))
