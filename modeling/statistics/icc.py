"""The intraclass correlation ICC(1,1) of Shrout and Fleiss (1979): one-way random effects, single rater.

It is the form for raters who vary between records, and it counts any difference against agreement.
"""

from collections.abc import Sequence

import numpy as np

from modeling.statistics.interval import DRAWS, Floats, Interval, from_draws, resample

FEWEST_RECORDS = 5


def icc(records: Sequence[Sequence[float]]) -> Interval | None:
    """Each record has two or more raters' values. None for too few records, or if all values are equal.

    The interval is a Bayesian bootstrap of records. The usual one, from the F distribution, needs normal
    errors, whereas chart reviewers mostly copy the same number and now and then take a wholly different one.
    """
    values = np.array([value for record in records for value in record], float)
    if len(records) < FEWEST_RECORDS or values.min() == values.max():
        return None
    values = (values - values.mean()) / values.std()
    raters = np.array([len(record) for record in records])
    record = np.repeat(np.arange(len(records)), raters)
    means = np.bincount(record, values) / raters
    within = np.bincount(record, (values - means[record]) ** 2)
    ones = np.ones(len(records))
    rows = np.column_stack([ones, raters, raters**2, raters * means, raters * means**2, within])
    rng = np.random.default_rng(0)
    drawn = resample(rows, ones, rng)

    # The pseudo-records: two values as far apart as unrelated ones, and two equal ones off the mean.
    extra = rng.exponential(size=(DRAWS, 1))
    return from_draws(
        float(_from_sums(rows.sum(axis=0), len(records))),
        _from_sums(drawn + extra * [1, 2, 4, 0, 0, 2], len(records)),
        _from_sums(drawn + extra * [1, 2, 4, 0, 8, 0], len(records)),
    )


def _from_sums(sums: Floats, records: int) -> Floats:
    """A one-way analysis of variance. `sums` (..., 6) are over records, whose weights may have any total."""
    _, values, raters_squared, total, squares, within = (sums * records / sums[..., :1]).T
    between_mean_square = (squares - total**2 / values) / (records - 1)
    within_mean_square = within / (values - records)
    raters = (values - raters_squared / values) / (records - 1)
    return (between_mean_square - within_mean_square) / (
        between_mean_square + (raters - 1) * within_mean_square
    )
