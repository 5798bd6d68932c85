"""The passages behind a code: its likely mentions, and the words that its regression leans on most."""

from collections import defaultdict

import numpy as np
from scipy.special import expit

from modeling.coding.blend.candidates import Mentions
from modeling.coding.blend.regressions import Regressions, feature_keys
from modeling.coding.blend.words import Words, positions
from modeling.text.words import Span

MOST_PLACES = 8
LEAST_WEIGHT = 0.02


class Evidence:
    def __init__(self, words: Words, found: Mentions, regressions: Regressions) -> None:
        self._words = words
        self._mentions: dict[tuple[int, int], list[tuple[float, int, int]]] = defaultdict(list)
        for report, code, first, last, odds, _ in zip(*(column.tolist() for column in found), strict=True):
            self._mentions[report, code].append((expit(odds), first, last))
        self._weights = regressions.weights
        self._row_of = {code: row for row, code in enumerate(regressions.codes.tolist())}
        keys, first, last = feature_keys(words)
        column = positions(keys, regressions.features)
        known = np.flatnonzero(column >= 0)
        self._occurrences = np.stack([column, first, last])[:, known[np.argsort(first[known], kind="stable")]]
        self._bounds = np.searchsorted(self._occurrences[1], words.first)

    def of(self, report: int, code: int) -> list[Span]:
        """The strongest places, and those at least half as strong."""
        best = sorted(self._mentions[report, code] + self._leanings(report, code), reverse=True)[:MOST_PLACES]
        return [
            (int(self._words.start[first]), int(self._words.end[last]))
            for strength, first, last in best
            if strength >= best[0][0] / 2
        ]

    def _leanings(self, report: int, code: int) -> list[tuple[float, int, int]]:
        """A weight counts for half, so that a likely mention, which is a whole phrase, comes first."""
        if (row := self._row_of.get(code)) is None:
            return []
        cells, weights = slice(*self._weights.indptr[row : row + 2]), np.zeros(self._weights.shape[1])
        weights[self._weights.indices[cells]] = self._weights.data[cells]
        column, first, last = self._occurrences[:, slice(*self._bounds[report : report + 2])]
        strong = np.flatnonzero(weights[column] >= LEAST_WEIGHT)
        return list(zip(weights[column[strong]].clip(max=1) / 2, first[strong], last[strong], strict=True))
