"""A stratified validation sample, and the accuracy of a prediction as weighted by how it was drawn."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import sqrt

import numpy as np

from modeling.statistics.interval import DRAWS, Floats, Interval, from_draws

# The cells of the table, as (truth, predicted).
_CELLS = [(True, True), (False, True), (True, False), (False, False)]
_TP, _FP, _FN, _TN = np.eye(4)


@dataclass(frozen=True)
class Stratum:
    """`outcomes` are (truth, predicted) for a simple random sample of `size` records, or for them all.

    `flagged` is how many of all `size` are predicted positive, if that is known.
    """

    size: int
    outcomes: Sequence[tuple[bool, bool]]
    flagged: int | None = None


@dataclass(frozen=True)
class Accuracy:
    ppv: Interval | None
    npv: Interval | None
    sensitivity: Interval | None
    specificity: Interval | None
    prevalence: Interval | None


def allocate(sizes: Sequence[int], total: int) -> list[int]:
    """Two from each stratum, and beyond that in proportion to the square root of its size.

    In proportion to size, the few flagged records would hardly be drawn; in equal parts, one missed
    positive among the many unflagged would stand for too many.
    """
    taken = [0] * len(sizes)

    def claim(stratum: int) -> tuple[int, float, int]:
        return min(taken[stratum], 2), (taken[stratum] + 0.5) / sqrt(sizes[stratum]), stratum

    claims = sorted(claim(stratum) for stratum, size in enumerate(sizes) if size)
    for _ in range(min(total, sum(sizes))):
        *_, stratum = heapq.heappop(claims)
        taken[stratum] += 1
        if taken[stratum] < sizes[stratum]:
            heapq.heappush(claims, claim(stratum))
    return taken


def draw(ids: Sequence[int], size: int, seed: int | str) -> list[int]:
    """A simple random sample in random order: the ids with the least SHA-256 of "seed:id".

    Samples with the same seed are not independent of each other.
    """
    return sorted(ids, key=lambda each: hashlib.sha256(f"{seed}:{each}".encode()).digest())[:size]


def accuracy(strata: Sequence[Stratum]) -> Accuracy:
    table = _Table([group for stratum in strata for group in _groups(stratum)])
    return Accuracy(
        ppv=table.share(_TP, _FP),
        npv=table.share(_TN, _FN),
        sensitivity=table.share(_TP, _FN),
        specificity=table.share(_TN, _FP),
        prevalence=table.share(_TP + _FN, _FP + _TN),
    )


@dataclass(frozen=True)
class _Group:
    """Records that a sample stands for. The arrays are over the cells."""

    seen: Floats
    unseen: int
    possible: Floats
    # How the unseen are shared out in the estimate: all zero if the stratum had no sample.
    guess: Floats


def _groups(stratum: Stratum) -> Iterator[_Group]:
    """The stratum, split by prediction if the number flagged is known."""
    counts = Counter(stratum.outcomes)
    seen = np.array([counts[cell] for cell in _CELLS], float)
    positives, negatives = seen @ (_TP + _FN), seen @ (_FP + _TN)
    if stratum.flagged is None:
        parts = [(stratum.size, np.ones(4))]
    else:
        parts = [(stratum.flagged, _TP + _FP), (stratum.size - stratum.flagged, _FN + _TN)]
    for size, possible in parts:
        own = seen * possible
        if own.sum() > size:
            raise ValueError(f"{own.sum():.0f} outcomes cannot come from {size} records.")
        guess = own if own.any() else possible * [positives, negatives, positives, negatives]
        yield _Group(own, size - int(own.sum()), possible, guess / max(guess.sum(), 1))


class _Table:
    """The whole cohort's table: the records seen, plus the unseen drawn from each group's Pólya urn."""

    def __init__(self, groups: Sequence[_Group]) -> None:
        self.rng = np.random.default_rng(0)
        self.seen = sum((group.seen for group in groups), np.zeros(4))
        self.open = [group for group in groups if group.unseen]
        self.estimate = self.seen + sum(group.unseen * group.guess for group in self.open)
        self.unseen = cache(self._draw_unseen)

    def share(self, part: Floats, rest: Floats) -> Interval | None:
        """The cells `part` over the cells `part` and `rest`."""
        whole = part + rest
        unsampled = any(group.possible @ whole and not group.guess.any() for group in self.open)
        if unsampled or not self.seen @ whole:
            return None
        value = float(self.estimate @ part / (self.estimate @ whole))
        if not any(group.possible @ whole for group in self.open):
            return Interval(value, value, value)
        return from_draws(value, 1 - self._upper_draws(rest, whole), self._upper_draws(part, whole))

    def _upper_draws(self, part: Floats, whole: Floats) -> Floats:
        """Draws of the share, with a pseudo-record added where it raises the share most.

        That is Fay and Feuer's (1997) device. A group that the sample happened to miss is taken at its
        most favourable.
        """

        def share_after(choice: tuple[int, int]) -> float:
            group = self.open[choice[0]]
            moved = group.unseen * (np.eye(4)[choice[1]] - group.guess) / (group.seen.sum() + 1)
            return (self.estimate + moved) @ part / ((self.estimate + moved) @ whole)

        choices = [
            max(((number, cell) for cell in range(4) if group.possible[cell]), key=share_after)
            for number, group in enumerate(self.open)
        ]
        pseudo_record = {choice for choice in choices if not self.open[choice[0]].seen.any()}
        if sampled := [choice for choice in choices if choice not in pseudo_record]:
            pseudo_record.add(max(sampled, key=share_after))
        tables = self.seen + sum(
            self.unseen(number, cell if (number, cell) in pseudo_record else None) for number, cell in choices
        )
        return tables @ part / (tables @ whole)

    def _draw_unseen(self, number: int, pseudo_record: int | None) -> Floats:
        group = self.open[number]
        urn = group.seen + (np.arange(4) == pseudo_record)
        tables = np.zeros((DRAWS, 4))
        tables[:, urn > 0] = self.rng.multinomial(group.unseen, self.rng.dirichlet(urn[urn > 0], DRAWS))
        return tables
