"""A Gibbs sampler for the few features that trigger an answer, in a logistic regression with an offset.

Each feature's weight is one of `LEVELS`, and almost always 0. The result is the posterior mean, so words
that explain the same answers share the credit.
"""

import math

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from modeling.highlighting.compiled import kernel

LEVELS = np.array([0, 1.2, 2.5, 4, -1.2, -2.5])
PRIOR_LOG_ODDS = -7.0
"""The prior log-odds of each level against 0."""

MOST_TRIGGERS, LEAST_WEIGHT = 1000, 0.02
"""The most triggers that a model keeps, and the least weight of one."""

_CANDIDATES = 200
_SWEEPS, _BURN_IN = 40, 8


def trigger_weights(
    present: csr_array,
    labels: np.ndarray,
    offsets: np.ndarray,
    prior_boost: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """`present` is examples × features, of 0 and 1. `prior_boost` adds to each feature's prior log-odds."""
    chances = expit(offsets)
    variances = chances * (1 - chances)
    slopes, curvatures = np.stack([labels - chances, variances]).astype(np.float32) @ present
    # Only the features that do best in a score test are sampled.
    gains = slopes**2 / (2 * curvatures * (1 - curvatures / (variances.sum() + 1e-6)) + 1) + prior_boost
    gains[curvatures == 0] = -np.inf
    chosen = np.sort(np.argpartition(-gains, min(_CANDIDATES, len(gains) - 1))[:_CANDIDATES])
    chosen = chosen[curvatures[chosen] > 0]
    columns, weights = present[:, chosen].tocsc(), np.zeros(len(gains), np.float32)
    weights[chosen] = posterior_means(
        columns.indptr.astype(np.int64),
        columns.indices.astype(np.int64),
        labels.astype(float),
        np.exp(offsets),
        PRIOR_LOG_ODDS + prior_boost[chosen].astype(float),
        rng.random((_SWEEPS, len(chosen))),
    )
    return weights


def intercept(offsets: np.ndarray, labels: np.ndarray) -> float:
    """What to add to the offsets so that they expect as many positive labels as there are."""
    shift = 0.0
    for _ in range(10):
        chances = expit(offsets + shift)
        shift += ((labels - chances).sum() - shift / 4) / ((chances * (1 - chances)).sum() + 0.75)
    return shift


@kernel
def posterior_means(
    starts: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
    odds: np.ndarray,
    prior: np.ndarray,
    draws: np.ndarray,
) -> np.ndarray:
    """Feature j is in the examples `rows[starts[j] : starts[j + 1]]`, whose `odds` change as it runs.

    `draws` is sweeps × features, uniform from 0 to 1.
    """
    weights, means, chances = np.zeros(len(prior)), np.zeros(len(prior)), np.zeros(len(LEVELS))
    for sweep in range(len(draws)):
        for j in range(len(prior)):
            own, best = rows[starts[j] : starts[j + 1]], -np.inf
            for k, level in enumerate(LEVELS):
                chances[k] = _log_likelihood(own, labels, odds, level - weights[j]) + (prior[j] if k else 0.0)
                best = max(best, chances[k])
            total = expected = 0.0
            for k, level in enumerate(LEVELS):
                chances[k] = math.exp(chances[k] - best)
                total, expected = total + chances[k], expected + chances[k] * level
            if sweep >= _BURN_IN:
                means[j] += expected / total / (len(draws) - _BURN_IN)
            k, left = 0, draws[sweep, j] * total - chances[0]
            while left > 0 and k < len(LEVELS) - 1:
                k += 1
                left -= chances[k]
            factor, weights[j] = math.exp(LEVELS[k] - weights[j]), LEVELS[k]
            for i in own:
                odds[i] *= factor
    return means


@kernel
def _log_likelihood(rows: np.ndarray, labels: np.ndarray, odds: np.ndarray, change: float) -> float:
    """The log-likelihood of those examples with `change` added to their log-odds, up to a constant."""
    total, product, factor = 0.0, 1.0, math.exp(change)
    for i in rows:
        total += labels[i] * change
        # One logarithm serves many examples.
        product *= 1 + odds[i] * factor
        if product > 1e100:
            total, product = total - math.log(product), 1.0
    return total - math.log(product)
