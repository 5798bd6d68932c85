"""An audit of a set of answers: its sample, its size and its exact bound. See docs/certification.md.

Each value's answers are a group with its own exact test, and a set is certified only if all of them pass.
So the set errs no more often than one test does.
"""

import random
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from modeling.statistics.interval import Floats

# The first try may err 3% of the time and each later one 0.4 times as often: 5% over any number of them.
_FIRST_RISK = 0.03
_RISK_RATIO = 0.4

Counts = NDArray[np.int64]


def risk(attempt: int) -> float:
    return _FIRST_RISK * _RISK_RATIO ** (attempt - 1)


def draw_audit(strata: Sequence[tuple[Sequence[int], int]], seed: int) -> list[list[int]]:
    """A simple random sample of each stratum's ids. All follow one shuffle, so they share what they can."""
    order = sorted({each for ids, _ in strata for each in ids})
    random.Random(seed).shuffle(order)
    place = {each: index for index, each in enumerate(order)}
    return [sorted(ids, key=place.__getitem__)[:count] for ids, count in strata]


def error_upper_bound(size: int, audited: int, seen: int, attempt: int) -> int:
    """The exact upper bound on the errors among a group's other answers, when its audit showed `seen`."""

    def is_ruled_out(unseen: int) -> bool:
        return bool(_hypergeometric_cdf(seen, size, seen + unseen, audited) <= risk(attempt))

    return bisect_left(range(size - audited + 1), True, key=is_ruled_out) - 1


def most_wrong(error: float, left: ArrayLike) -> Counts:
    """The errors that so many answers may have."""
    return (error * np.asarray(left) + 1e-9).astype(int)


def audit_sizes(sizes: Counts, allowed: Counts, *, error: float, limit: int | None, attempt: int) -> Counts:
    """Audits that pass with `allowed` errors, where one record fewer would not. The arrays broadcast.

    To pass is to bound the errors among the other answers by the share `error`, and by `limit`.
    """
    sizes, allowed = np.broadcast_arrays(sizes, allowed)
    too_few, enough = np.zeros_like(sizes), sizes
    while (enough - too_few > 1).any():
        audits = (too_few + enough + 1) // 2
        too_many = allowed + 1 + most_wrong(error, sizes - audits).clip(0, limit)
        passes = _hypergeometric_cdf(allowed, sizes, too_many.clip(max=sizes), audits) <= risk(attempt)
        too_few, enough = np.where(passes, too_few, audits), np.where(passes, audits, enough)
    return enough


def _hypergeometric_cdf(seen: ArrayLike, size: ArrayLike, wrong: ArrayLike, audited: ArrayLike) -> Floats:
    """The hypergeometric distribution function. SciPy's takes seconds for one question's plans."""
    seen, size, wrong, audited = (np.asarray(each)[..., None] for each in (seen, size, wrong, audited))
    counts = np.arange(seen.max() + 1)
    ways = _log_choose(wrong, counts) + _log_choose(size - wrong, audited - counts)
    return np.exp(ways - _log_choose(size, audited)).sum(axis=-1, where=counts <= seen)


def _log_choose(total: Counts, chosen: Counts) -> Floats:
    """Minus infinity where there is no way."""
    log_gamma = scipy.special.gammaln
    return log_gamma(total + 1) - log_gamma(chosen + 1) - log_gamma(total - chosen + 1)
