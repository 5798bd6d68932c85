"""The mean of answers of which some were left to a source, corrected by the source's errors in its audit.

This is prediction-powered inference (Angelopoulos et al., Science 2023), by stratum. An audit that passed has
few errors or none, where the paper's normal interval is too narrow, so the errors are drawn from a Pólya urn.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modeling.statistics.interval import DRAWS, Floats, Interval, from_draws

# Errors of nearly the same size count as their mean, so that a large audit takes no more memory.
_BINS = 64


@dataclass(frozen=True)
class Stratum:
    """`predicted` are the values still left to the source. The audit is a random sample of the same set."""

    predicted: Sequence[float]
    audit_predicted: Sequence[float]
    audit_true: Sequence[float]


def mean_interval(
    known: Sequence[float], strata: Sequence[Stratum], *, bounds: tuple[float, float] | None
) -> Interval:
    """The mean of people's values, audited ones included, and those left.

    A prevalence is a mean of 0s and 1s.

    It is these records' mean, so with nothing left the interval is a point. Without `bounds`, no value is
    taken to lie beyond all those given.
    """
    left = [_Errors(each) for each in strata if len(each.predicted)]
    values = np.concatenate([known, *(each.predicted for each in left)])
    if not len(values):
        raise ValueError("A mean needs at least one value.")
    low, high = bounds or (values.min(), values.max())
    rng = np.random.default_rng(0)

    def mean(errors: Sequence[Floats | float]) -> Floats:
        totals = (
            np.clip(each.predicted.sum() + error, low * each.size, high * each.size)
            for each, error in zip(left, errors, strict=True)
        )
        return np.asarray(sum(totals, np.sum(known)) / len(values))

    def towards(end: float) -> Floats:
        """Draws with an audited pseudo-record, whose value is `end`, where that moves the mean most."""
        audited = [each for each in left if each.counts.any()]
        chosen = max(audited, key=lambda each: each.influence(end), default=None)
        return mean([each.draw(rng, end if each is chosen or each not in audited else None) for each in left])

    return from_draws(float(mean([each.size * each.mean for each in left])), towards(low), towards(high))


class _Errors:
    """A stratum's true values less its predicted ones."""

    def __init__(self, stratum: Stratum) -> None:
        self.predicted = np.asarray(stratum.predicted, float)
        self.size = len(self.predicted)
        pairs = zip(stratum.audit_true, stratum.audit_predicted, strict=True)
        errors = np.array([true - predicted for true, predicted in pairs], float)
        self.mean = errors.sum() / max(len(errors), 1)
        # Rounding can leave errors that differ too little to be binned.
        counts, edges = np.histogram(binned := errors.astype(np.float32).astype(float), _BINS)
        self.counts = counts[counts > 0]
        self.errors = np.histogram(binned, edges, weights=errors)[0][counts > 0] / self.counts

    def influence(self, value: float) -> float:
        return self.size * abs(value - self.predicted.mean() - self.mean) / (self.counts.sum() + 1)

    def draw(self, rng: np.random.Generator, pseudo_record: float | None) -> Floats:
        """The sum of the errors among those left."""
        counts, errors = self.counts, self.errors
        if pseudo_record is not None:
            counts, errors = np.append(counts, 1), np.append(errors, pseudo_record - self.predicted.mean())
        return rng.multinomial(self.size, rng.dirichlet(counts, DRAWS)) @ errors
