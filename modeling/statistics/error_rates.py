"""How often a source is likely to be wrong, from its confidences and the answers that people checked.

People check the likeliest positives first, and their plain error rate says little of the rest. So each of
a grid of calibration curves is weighed by how well it explains the checks. This guides a plan, never a bound.
"""

from collections.abc import Sequence

import numpy as np
import scipy

from modeling.statistics.interval import Floats

# What is expected of a source that gives no confidence, until people's answers say otherwise.
_UNTRIED_ERROR = 0.001
_LEAST_ERROR = 0.0001
# A curve shifts and stretches the log-odds of the claimed error, above a floor. Each floor has its prior.
_FLOORS = {0.0: 0.7, 0.001: 0.17, 0.003: 0.08, 0.01: 0.03, 0.03: 0.013, 0.1: 0.005, 0.3: 0.002}
_SHIFT, _SLOPE, _FLOOR = (
    each.reshape(-1, 1) for each in np.meshgrid(np.linspace(-4, 4, 17), np.linspace(0.5, 2.5, 9), [*_FLOORS])
)
_LOG_PRIOR = (
    np.log([_FLOORS[floor] for floor in _FLOOR[:, 0]])
    - (_SHIFT[:, 0] / 1.2) ** 2 / 2
    - (np.log(_SLOPE[:, 0]) / 0.3) ** 2 / 2
)
# The log-odds about which a curve is stretched, and the width of the bins in which answers count alike.
_PIVOT, _BIN = -3.0, 0.25
_QUANTILES = (np.arange(40) + 0.5) / 40


def curve_log_likelihoods(checked: Sequence[tuple[float, bool]]) -> Floats:
    """Each curve's log-likelihood. A check is a confidence, or NaN, and whether the answer was right."""
    confidences, is_right = np.array(checked, float).reshape(-1, 2).T
    curves, bins = _curves(confidences)
    right, wrong = (np.bincount(bins, each, curves.shape[1]) for each in (is_right, 1 - is_right))
    return np.log(curves) @ wrong + np.log1p(-curves) @ right


def pooled(evidence: Sequence[Floats | float]) -> list[Floats | float]:
    """The evidence of a source's like groups, pooled.

    For each, all the others together count as much as one.
    """
    total, others = sum(evidence), max(len(evidence) - 1, 1)
    return [own + (total - own) / others for own in evidence]


def likely_rates(ranked: Floats, sizes: Sequence[int], evidence: Floats | float) -> Floats:
    """Equally likely error rates (sizes, rates), rising, among the first so many `ranked` confidences."""
    weights = scipy.special.softmax(_LOG_PRIOR + evidence)
    curves, bins = _curves(ranked)
    rates = np.array([curves @ np.bincount(bins[:size], minlength=curves.shape[1]) / size for size in sizes])
    return np.quantile(rates, _QUANTILES, axis=1, weights=weights, method="inverted_cdf").T


def _curves(confidences: Floats) -> tuple[Floats, np.ndarray]:
    """The chance of an error (curves, bins), and each confidence's bin."""
    claimed = np.nan_to_num(1 - confidences, nan=_UNTRIED_ERROR).clip(_LEAST_ERROR, 0.99)
    steps, bins = np.unique(np.round(scipy.special.logit(claimed) / _BIN), return_inverse=True)
    log_odds = _PIVOT + _SHIFT + _SLOPE * (steps * _BIN - _PIVOT)
    return _FLOOR + (1 - _FLOOR) * scipy.special.expit(log_odds), bins
