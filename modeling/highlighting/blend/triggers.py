"""Triggers: the few features that are each enough to make a bag of words positive, found by Gibbs sampling.

Feature f fires with a strength from `STRENGTHS`, nearly always 0. A bag is *quiet* with chance
q = Π (1 - strength) over its features, and its label has likelihood `if_fired + (if_quiet - if_fired) q`.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csc_array

from modeling.highlighting.compiled import kernel

STRENGTHS = np.array([0.0, 0.15, 0.5, 0.85, 0.98])


def sample(
    bags: csc_array,
    if_fired: np.ndarray,
    if_quiet: np.ndarray,
    prior: np.ndarray,
    sweeps: int,
    rng: np.random.Generator,
    heartbeat: Callable[[], None],
) -> tuple[np.ndarray, list[float]]:
    """Each feature's mean strength after a burn-in, and the log-likelihood after each sweep.

    `prior[f]` is the chance that feature f is a trigger.
    """
    state, quiet = np.zeros(bags.shape[1], np.int64), np.ones(bags.shape[0])
    total, trace, burn_in = np.zeros(len(state)), [], sweeps // 4
    slope = if_quiet - if_fired
    odds = prior / (1 - prior) / (len(STRENGTHS) - 1)
    for sweep in range(sweeps):
        heartbeat()
        order, chances = rng.permutation(len(state)), rng.random(len(state))
        means = _sweep(bags.indptr, bags.indices, if_fired, slope, odds, order, chances, state, quiet)
        trace.append(float(np.log(if_fired + slope * quiet).sum()))
        if sweep >= burn_in:
            total += means
    return total / (sweeps - burn_in), trace


@kernel
def _sweep(
    edges: np.ndarray,
    bags: np.ndarray,
    if_fired: np.ndarray,
    slope: np.ndarray,
    odds: np.ndarray,
    order: np.ndarray,
    chances: np.ndarray,
    state: np.ndarray,
    quiet: np.ndarray,
) -> np.ndarray:
    """Redraw every strength given the others. Returns their conditional means, which vary less than draws."""
    means, weights = np.zeros(len(state)), np.empty(len(STRENGTHS))
    for f in order:
        holders, without = bags[edges[f] : edges[f + 1]], 1 / (1 - STRENGTHS[state[f]])
        weights[:] = odds[f]
        weights[0] = 1
        logs = np.zeros(len(STRENGTHS))
        for start in range(0, len(holders), 32):  # a longer product could underflow
            for bag in holders[start : start + 32]:
                base, change = if_fired[bag], slope[bag] * quiet[bag] * without
                for level in range(len(STRENGTHS)):
                    weights[level] *= base + change * (1 - STRENGTHS[level])
            for level in range(len(STRENGTHS)):
                logs[level] += np.log(weights[level])
                weights[level] = 1
        best, total = logs.max(), 0.0
        for level in range(len(STRENGTHS)):
            weight = np.exp(logs[level] - best)
            total += weight
            weights[level] = total
            means[f] += weight * STRENGTHS[level]
        means[f] /= total
        drawn = np.searchsorted(weights, chances[f] * total)
        if drawn != state[f]:
            state[f] = drawn
            for bag in holders:
                quiet[bag] *= without * (1 - STRENGTHS[drawn])
    return means
