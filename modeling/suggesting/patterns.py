"""Soft patterns over tokens. A match has a cost, in hundredths of a nat: its strength is exp(-cost / 100).

Costs are whole numbers, so a record's matches are exactly the same whatever else is in the index.
"""

from typing import NamedTuple, Self

import msgspec
import numpy as np

from modeling.suggesting.ages import ages
from modeling.suggesting.index import FAMILY, NEGATED, Index

MAX_COST = 450
"""A match of this cost is none."""

_TAG_BITS = 3
_WHOLE_MATCH = 50


class Hits(NamedTuple):
    """Parallel arrays, in the order of the tokens."""

    tokens: np.ndarray
    costs: np.ndarray
    tags: np.ndarray

    @property
    def strengths(self) -> np.ndarray:
        return np.exp(self.costs / -100)

    def where(self, chosen: np.ndarray) -> Self:
        return type(self)(*(column[chosen] for column in self))

    def plus(self, costs: np.ndarray | int) -> Self:
        return self._replace(costs=self.costs + costs).where(self.costs + costs < MAX_COST)

    def nearest(self, index: Index, tokens: np.ndarray, slope: int) -> Self:
        """For each of the tokens, the cheapest hit when each step of distance costs `slope`."""
        costs = np.full(len(tokens), MAX_COST << _TAG_BITS)
        if len(self.tokens) and len(tokens):
            # The tags ride along in the low bits.
            own = (self.costs << _TAG_BITS) + self.tags
            here, there = (index.positions[each] * (slope << _TAG_BITS) for each in (tokens, self.tokens))
            far = [2**60]
            before = np.minimum.accumulate(np.append(far, own - there))
            after = np.minimum.accumulate(np.append(own + there, far)[::-1])[::-1]
            at = np.searchsorted(self.tokens, tokens)
            costs = np.minimum(costs, np.minimum(before[at] + here, after[at] - here))
        return type(self)(tokens, costs >> _TAG_BITS, costs & (2**_TAG_BITS - 1))


NO_HITS = Hits(np.zeros(0, int), np.zeros(0, int), np.zeros(0, int))


def union(all_hits: list[Hits]) -> Hits:
    """The cheapest at each token."""
    found = [hits for hits in all_hits if len(hits.tokens)]
    if len(found) < 2:
        return found[0] if found else NO_HITS
    hits = Hits(*map(np.concatenate, zip(*found, strict=True)))
    hits = hits.where(np.lexsort((hits.costs, hits.tokens)))
    return hits.where(np.diff(hits.tokens, prepend=-1) > 0)


class _Pattern(msgspec.Struct, frozen=True, tag=True, array_like=True):
    pass


class Run(_Pattern, frozen=True):
    """Tokens in a row, by the keys of `Index.find`. It has the tags that both its ends have."""

    keys: tuple[str, ...]
    cost: int = 0

    def find(self, index: Index) -> Hits:
        if not all(map(index.has, self.keys)):
            return NO_HITS
        tokens, length = index.find(self.keys[0]), len(self.keys) - 1
        for shift, key in enumerate(self.keys[1:], 1):
            tokens = np.intersect1d(tokens, index.find(key) - shift, assume_unique=True)
        if self.keys[0].isdigit():
            tokens = tokens[
                (index.starts[tokens] != index.starts[tokens - 1]) | (tokens == 0)
            ]  # not in a code
        if length:
            tokens = tokens[index.clause_of[tokens] == index.clause_of[tokens + length]]
        tags = index.tags[tokens] & index.tags[tokens + length]
        return Hits(tokens + length, np.full(len(tokens), self.cost), tags.astype(int))


class AnyOf(_Pattern, frozen=True):
    options: tuple["Pattern", ...]
    cost: int = 0

    def find(self, index: Index) -> Hits:
        hits = union([option.find(index) for option in self.options])
        return hits.plus(self.cost) if self.cost else hits


class Part(msgspec.Struct, frozen=True, array_like=True):
    """What it costs if the pattern is only `elsewhere` in the note, or is `missing` from it."""

    pattern: "Pattern"
    elsewhere: int
    missing: int


class Near(_Pattern, frozen=True):
    """Parts close together, in any order. `slack` is how many steps of distance are free."""

    parts: tuple[Part, ...]
    slope: int
    slack: int

    def find(self, index: Index) -> Hits:
        found = [part.pattern.find(index) for part in self.parts]
        if (tokens := union(found).tokens) is NO_HITS.tokens:
            return NO_HITS
        costs, tags, joints = np.zeros((3, len(tokens)), int)
        for part, hits in zip(self.parts, found, strict=True):
            near = hits.nearest(index, tokens, self.slope)
            without = np.minimum(part.elsewhere + least_in_note(index, hits, tokens), part.missing)
            is_near = near.costs < without
            costs += np.where(is_near, near.costs, without)
            tags |= near.tags * is_near
            joints += is_near
        free = self.slope * self.slack * (joints - 1) // (len(self.parts) - 1)
        return Hits(tokens, np.maximum(costs - free, 0), tags).plus(0)


class Unless(_Pattern, frozen=True):
    """A match costs up to `cost` more where its rival is near."""

    pattern: "Pattern"
    rival: "Pattern"
    slope: int
    cost: int

    def find(self, index: Index) -> Hits:
        hits = self.pattern.find(index)
        rivals = self.rival.find(index)
        nearest = rivals.where(rivals.costs < _WHOLE_MATCH).nearest(index, hits.tokens, self.slope)
        return hits.plus(np.maximum(self.cost - nearest.costs, 0))


class Aged(_Pattern, frozen=True):
    """A stated age in years, which counts as negated unless `least <= age < below`."""

    least: int
    below: int

    def find(self, index: Index) -> Hits:
        tokens, years, is_relative = index.cached(ages)
        tags = NEGATED * ((years < self.least) | (years >= self.below))
        return Hits(tokens, np.zeros(len(tokens), int), tags).where(
            ~is_relative & (index.tags[tokens] & FAMILY == 0)
        )


Pattern = Run | AnyOf | Near | Unless | Aged


def least_in_note(index: Index, hits: Hits, tokens: np.ndarray) -> np.ndarray:
    least = np.full(len(index.offsets), MAX_COST)
    np.minimum.at(least, index.note_of[index.sentence_of[hits.tokens]], hits.costs)
    return least[index.note_of[index.sentence_of[tokens]]]
