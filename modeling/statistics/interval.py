"""An estimate with its 95% interval, and the ways of making one that several statistics share."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

TAIL = 0.025
DRAWS = 10_000
# With more kinds of record than this, they are resampled in this many bundles.
_BUNDLES = 400

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float


def exact_share(count: float, total: float) -> Interval:
    """Clopper and Pearson's interval. The counts may be fractions."""
    rest = total - count
    low = scipy.special.betaincinv(count, rest + 1, TAIL) if count > 0 else 0
    high = scipy.special.betaincinv(count + 1, rest, 1 - TAIL) if rest > 0 else 1
    return Interval(float(count / total), float(low), float(high))


def from_draws(value: float, pessimistic: Floats, optimistic: Floats) -> Interval:
    """The low end from draws with an unfavourable pseudo-record, the high end from the reverse.

    For a plain share this is `exact_share`. Without the pseudo-record, a sample in which something rare
    did not happen would rule it out.
    """
    low, high = np.quantile(pessimistic, TAIL), np.quantile(optimistic, 1 - TAIL)
    return Interval(float(value), float(min(low, value)), float(max(high, value)))


def resample(rows: Floats, counts: Floats, rng: np.random.Generator) -> Floats:
    """Column sums (draws, columns), with an exponential weight for each of a row's `counts` records."""
    if len(rows) <= _BUNDLES:
        return rng.gamma(counts, size=(DRAWS, len(rows))) @ rows
    records = rng.permutation(np.repeat(rows, counts.astype(int), axis=0))
    bundles = np.array([bundle.sum(axis=0) for bundle in np.array_split(records, _BUNDLES)])
    return rng.exponential(size=(DRAWS, _BUNDLES)) @ bundles
