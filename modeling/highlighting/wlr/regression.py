"""The regression factor: a record's label, given its shares of the word labels."""

import math

import numpy as np

from modeling.highlighting.compiled import kernel


@kernel
def log_sigmoid(x: float) -> float:
    return min(x, 0.0) - math.log1p(math.exp(-abs(x)))


@kernel
def draw_phi(
    phi: np.ndarray, shares: np.ndarray, signs: np.ndarray, scale: float, rng: np.random.Generator
) -> float:
    """Redraw each weight by slice sampling, keeping `phi[0]` the largest. Returns the log-likelihood."""
    margin = signs * (shares * phi).sum(axis=1)
    likelihood = _log_likelihood(margin, signs, 0.0)
    for k in range(len(phi)):
        slopes = signs * shares[:, k]
        level = likelihood - abs(phi[k]) / scale - rng.standard_exponential()
        low = phi[k] - 2 * scale * rng.random()
        high = low + 2 * scale
        if k == 0:
            low = max(low, phi[1:].max())
        else:
            high = min(high, phi[0])
        while True:
            candidate = low + (high - low) * rng.random()
            likelihood = _log_likelihood(margin, slopes, candidate - phi[k])
            if likelihood - abs(candidate) / scale >= level:
                break
            low, high = (candidate, high) if candidate < phi[k] else (low, candidate)
        margin += slopes * (candidate - phi[k])
        phi[k] = candidate
    return likelihood


@kernel
def _log_likelihood(margin: np.ndarray, slopes: np.ndarray, change: float) -> float:
    total = 0.0
    for d in range(len(margin)):
        total += log_sigmoid(margin[d] + slopes[d] * change)
    return total
