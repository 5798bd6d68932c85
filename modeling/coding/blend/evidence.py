"""The passages behind a code: its likely mentions, and the words that weigh most in its regression."""

from collections import defaultdict

import numpy as np
from scipy.special import expit

from modeling.coding.blend.candidates import Mentions
from modeling.coding.blend.regressions import PAIR, Regressions, word_keys
from modeling.coding.blend.words import Words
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
        self._numbers = regressions.known.number(word_keys(words))

    def of(self, report: int, code: int) -> list[Span]:
        """The strongest places, and those at least half as strong."""
        best = sorted(self._mentions[report, code] + self._weighted_words(report, code), reverse=True)[
            :MOST_PLACES
        ]
        return [
            (int(self._words.start[first]), int(self._words.end[last]))
            for strength, first, last in best
            if strength >= best[0][0] / 2
        ]

    def _weighted_words(self, report: int, code: int) -> list[tuple[float, int, int]]:
        """A weight counts for half, so that a likely mention, which is a whole phrase, comes first."""
        if (row := self._row_of.get(code)) is None:
            return []
        cells, weights = slice(*self._weights.indptr[row : row + 2]), np.zeros(self._weights.shape[1] + 1)
        weights[self._weights.indices[cells] + 1] = self._weights.data[cells]
        start, end = self._words.first[report : report + 2]
        found = weights[self._numbers[start:end]]
        last, kind = np.nonzero(found >= LEAST_WEIGHT)
        strengths = found[last, kind].clip(max=1) / 2
        return list(zip(strengths, start + last - (kind == PAIR), start + last, strict=True))
