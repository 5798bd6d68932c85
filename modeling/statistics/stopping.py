"""When to stop reading: two guides, and the audit that certifies."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from modeling.statistics.interval import Floats, Interval

# The first audit may err 4% of the time and each later one a fifth as often: 5% over any number of them.
_FIRST_RISK = 0.04
_RISK_RATIO = 0.2
_LOW_TAIL = 0.05 - _FIRST_RISK
_WINDOWS = 40
_FEWEST_OF_A_LABEL = 10
_FORGETTING = 6


@dataclass(frozen=True)
class AuditResult:
    recall: float
    confidence: float
    missed: Interval


def stopping_p(labels: Sequence[bool], unread: int, target: float) -> float:
    """Callaghan and Müller-Hansen's (2020) p for "recall is below `target`", from labels in reading order.

    Each window of the latest records is tested as if it were a random sample, and the least p is returned.
    """
    positives = np.flatnonzero(np.asarray(labels, bool)[::-1])
    too_many = _fewest_missed_below_target(len(positives), target)
    if too_many > unread:
        return 0.0
    if not len(labels):
        return 1.0
    # Of the windows that hold k positives, the longest says most.
    lengths = np.append(positives, len(labels)).astype(float)
    held = np.arange(len(lengths))
    pools, needed = lengths + unread, held + too_many
    # The exact tail is slow, so the normal approximation picks the windows that are worth it.
    share = lengths / pools
    variance = needed * share * (1 - share) * (1 - needed / pools)
    best = np.argsort((held + 0.5 - needed * share) / np.sqrt(variance + 1e-9))[:_WINDOWS]
    return float(_hypergeometric_cdf(held[best], pools[best], needed[best], lengths[best]).min())


def expected_unread(read: Sequence[tuple[float, bool]], unread_scores: Sequence[float]) -> float | None:
    """The positives still unread, by a logistic curve from score to label fitted to the records read.

    Scores are probabilities. None until enough records of each label have been read.
    """
    from scipy.optimize import minimize

    if not len(unread_scores):
        return 0.0
    labels = np.array([label for _, label in read], bool)
    if min(labels.sum(), (~labels).sum()) < _FEWEST_OF_A_LABEL:
        return None
    odds = _log_odds([score for score, _ in read])
    # The latest records count most: they resemble the unread ones, and a recent model scored them.
    weights = np.exp(np.linspace(-_FORGETTING, 0, len(read)))

    def loss(curve: Floats) -> float:
        fitted = curve[0] + curve[1] * odds
        # The top of a queue says little of the slope, so its prior is normal around the model's own.
        prior = (curve[1] - 1) ** 2 / 2
        return float(weights @ (np.logaddexp(0, fitted) - labels * fitted) + prior)

    shift, slope = minimize(loss, [0, 1], bounds=[(None, None), (0, None)]).x
    return float(scipy.special.expit(shift + slope * _log_odds(unread_scores)).sum())


def audit_size(found: int, unread: int, target: float, *, attempt: int = 1, allowed: int = 0) -> int:
    """The smallest random sample of the unread that certifies `target` if it has at most `allowed` hits.

    Zero if the target is met even if every unread record is positive.
    """

    def needed(hits: int) -> int:
        positives = hits + _fewest_missed_below_target(found + hits, target)
        if positives > unread:
            return 0
        return bisect_left(
            range(unread),
            True,
            key=lambda size: _hypergeometric_cdf(hits, unread, positives, size) <= _risk(attempt),
        )

    return max(needed(hits) for hits in range(allowed + 1))


def audit_result(found: int, unread: int, size: int, hits: int, *, attempt: int = 1) -> AuditResult:
    """What `hits` positives in a random sample of `size` of the `unread` records show.

    `found` and `unread` are as they were at the draw. `missed.high` is the bound behind `recall`.
    """
    if not 0 <= hits <= size <= unread:
        raise ValueError(f"An audit of {size} of {unread} records cannot find {hits}.")
    risk, left = _risk(attempt), unread - size
    if not size or not left:
        missed = Interval(0, 0, left)
    else:
        possible = range(left + 1)
        low = bisect_left(
            possible,
            True,
            key=lambda n: 1 - _hypergeometric_cdf(hits - 1, unread, hits + n, size) > _LOW_TAIL,
        )
        high = (
            bisect_left(
                possible, True, key=lambda n: _hypergeometric_cdf(hits, unread, hits + n, size) <= risk
            )
            - 1
        )
        missed = Interval(min(hits * left / size, high), low, high)
    recall = (found + hits) / (found + hits + missed.high) if missed.high else 1.0
    return AuditResult(recall, 1 - risk, missed)


def _fewest_missed_below_target(found: int, target: float) -> int:
    """The fewest missed positives that put recall below `target`. In floats, 9 // 0.9 is one short."""
    if not 0 < target <= 1:
        raise ValueError(f"A recall of {target} is not above 0 and at most 1.")
    return found // Fraction(str(target)) + 1 - found


def _risk(attempt: int) -> float:
    if attempt < 1:
        raise ValueError(f"Audits are counted from 1, not {attempt}.")
    return _FIRST_RISK * _RISK_RATIO ** (attempt - 1)


def _hypergeometric_cdf(hits: ArrayLike, records: ArrayLike, positives: ArrayLike, size: ArrayLike) -> Any:
    from scipy.stats import hypergeom

    return hypergeom.cdf(hits, records, positives, size)


def _log_odds(scores: Sequence[float]) -> Floats:
    return scipy.special.logit(np.clip(scores, 1e-6, 1 - 1e-6))
