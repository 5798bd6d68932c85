"""Highlighting with the averaged parameters."""

import numpy as np

from modeling.highlighting.interface import Highlighting, Parameters, Passage
from modeling.highlighting.viterbi import Chain, best_of_length
from modeling.text.vocabulary import Vocabulary, word_offsets


class WordLabelHighlighter:
    def __init__(self, vocabulary: Vocabulary, m: np.ndarray, theta: np.ndarray, share: float) -> None:
        self.vocabulary, self.m, self.theta, self.share = vocabulary, m, theta, share
        self.arrive, self.leave = np.log(theta), -np.log(theta @ m.T)

    def parameters(self) -> Parameters:
        return Parameters(
            {"words": self.vocabulary.words, "share": self.share}, {"m": self.m, "theta": self.theta}
        )

    def highlight(self, text: str, words: int | None) -> Highlighting:
        rows = self.vocabulary.encode(text)
        if not len(rows):
            return Highlighting(0.0, [])
        chain = Chain(np.log(self.m)[None], self.arrive, self.leave, rows, np.zeros(len(rows), np.uint8), 1)
        length = int(self.share * len(rows)) + 1 if words is None else words
        path = best_of_length(chain, min(length, len(rows)))
        edges = np.flatnonzero(np.diff(path.labels == 0, prepend=False, append=False)).reshape(-1, 2)
        starts, ends = word_offsets(text)
        odds = self.arrive[rows, 0] - self.arrive[rows, 1]
        passages = [
            Passage(int(starts[a]), int(ends[b - 1]), float(1 / (1 + np.exp(-odds[a:b].mean()))))
            for a, b in edges
        ]
        passages.sort(key=lambda passage: -passage.weight)
        return Highlighting(float(1 / (1 + np.exp(-odds.mean()))), passages, path.shortfall)
