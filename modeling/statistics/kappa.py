"""Kappa: one minus the disagreement seen over the disagreement expected by chance.

An answer is a set of marks, one for a plain answer and any number for codes, and both disagreements are
summed over marks (the pooled kappa of De Vries et al. 2008). For plain answers that is exactly Cohen's or
Fleiss's kappa, and a code that nobody gave adds nothing to either sum.
"""

from collections.abc import Collection, Hashable, Sequence

import numpy as np
import scipy

from modeling.statistics.interval import DRAWS, Floats, Interval, from_draws, resample

Answers = Sequence[Collection[Hashable]]


def kappa(patterns: Sequence[Answers], counts: Sequence[int], *, paired: bool) -> Interval | None:
    """`counts[i]` records got the answers `patterns[i]`. If `paired`, from the same two raters in order.

    The interval is a Bayesian bootstrap of records. None if everyone always gave the same answer.
    """
    disagreements, first, second = _tabulate(patterns, paired)
    weights = np.array(counts, float)
    total = weights.sum()
    shares = weights @ first / total, weights @ second / total
    chance = (shares[0] + shares[1] - 2 * shares[0] * shares[1]).sum()
    if chance < 1e-12:
        return None

    # Chance disagreement is the marks given less twice the marks shared by chance. The second is a product
    # of two means, which makes its resampling slow for many codes, so it is taken to first order.
    given = (first + second).sum(axis=1)
    shared = first @ shares[1] + second @ shares[0] - shares[0] @ shares[1]
    expected = given - 2 * shared
    rng = np.random.default_rng(0)
    observed, by_chance = resample(np.column_stack([disagreements, expected]), weights, rng).T

    # The pseudo-records: a disagreement of the usual size, and an agreement on rare marks.
    mean_marks = max(np.average(given, weights=weights), 1)
    extra = rng.exponential(size=DRAWS) * mean_marks
    return from_draws(
        1 - weights @ disagreements / total / chance,
        np.maximum(1 - (observed + extra) / (by_chance + extra), -1),
        1 - observed / (by_chance + 2 * extra),
    )


# Quoted, so that scipy.sparse loads on first use and not at the start of every command.
def _tabulate(
    patterns: Sequence[Answers], paired: bool
) -> "tuple[Floats, scipy.sparse.csr_array, scipy.sparse.csr_array]":
    """For each pattern of answers, the marks on which two raters differ, and each side's use of each mark."""
    sizes = np.array([len(answers) for answers in patterns])
    flat = [marks for answers in patterns for marks in answers]
    names = sorted({mark for marks in flat for mark in marks}, key=repr)
    column = {mark: number for number, mark in enumerate(names)}
    rows = np.repeat(np.arange(len(flat)), [len(marks) for marks in flat])
    columns = np.array([column[mark] for marks in flat for mark in marks], int)
    marked = scipy.sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(flat), len(names)))
    pattern = np.repeat(np.arange(len(patterns)), sizes)
    used = scipy.sparse.csr_array((1 / sizes[pattern], (pattern, np.arange(len(flat))))) @ marked
    disagreements = np.maximum(2 * sizes / (sizes - 1) * (used - used * used).sum(axis=1), 0)
    return (disagreements, marked[::2], marked[1::2]) if paired else (disagreements, used, used)
