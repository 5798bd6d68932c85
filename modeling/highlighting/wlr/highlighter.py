"""Highlighting with the averaged parameters."""

from dataclasses import asdict, dataclass

import numpy as np
from scipy.special import expit

from modeling.highlighting.interface import Highlighting, Parameters
from modeling.highlighting.layout import NEW_PARAGRAPH, Layout
from modeling.highlighting.passages import ranked, uncertainty
from modeling.highlighting.viterbi import Chain, best_at_price, best_of_length
from modeling.text.vocabulary import Vocabulary

# Evidence is in standard deviations of a training word's. These were tuned in those units.
_CUT_COSTS = np.array([40.0, 8.0, 4.0])
"""The costs of starting or ending a passage within a sentence, between sentences and between paragraphs."""
_PART_OF_PEAK = 0.28
_LEAST_EVIDENCE = 0.1
_SHORT_PASSAGE_PADDING = 10


@dataclass(frozen=True)
class Decoding:
    """The numbers besides M and θ. Labels are in order of φ, and the first few are highlighted."""

    highlighted: int
    passage_words: float
    gain_mean: float
    gain_spread: float
    score_intercept: float
    score_of_peak: float
    score_of_mean: float


def word_gains(m: np.ndarray, theta: np.ndarray, highlighted: int) -> np.ndarray:
    """For each word, the log-probability of staying highlighted on it, less that of staying out."""

    def staying(group: slice) -> np.ndarray:
        row = m[group].mean(axis=0)
        return np.log((theta[:, group] * row[group]).sum(axis=1) / (theta * row).sum(axis=1))

    return staying(slice(highlighted)) - staying(slice(highlighted, None))


def peak_and_mean(evidence: np.ndarray, passage_words: float) -> tuple[float, float]:
    """A record's mean evidence over its best stretch of a passage's length, and over all of it."""
    window = min(round(passage_words), len(evidence))
    running = np.append(0, np.cumsum(evidence))
    return (running[window:] - running[:-window]).max() / window, running[-1] / len(evidence)


class WordLabelHighlighter:
    def __init__(self, vocabulary: Vocabulary, m: np.ndarray, theta: np.ndarray, decoding: Decoding) -> None:
        self.vocabulary, self.m, self.theta, self.decoding = vocabulary, m, theta, decoding
        theta = theta.astype(float)
        gains = word_gains(m, theta, decoding.highlighted)
        self._evidence = (gains - decoding.gain_mean) / decoding.gain_spread
        self._arrive, self._leave = np.log(theta), -np.log(theta @ m.T)
        # Short passages must be cheap to cut out; long ones must ride over their weak sentences.
        length = decoding.passage_words
        self._cuts = _CUT_COSTS * decoding.gain_spread * min(1, length / 30) * max(1, length / 50) ** 0.5
        self._steps = _steps_by_gap(m, decoding.highlighted, self._cuts)

    def parameters(self) -> Parameters:
        values = {"words": self.vocabulary.words, "decoding": asdict(self.decoding)}
        return Parameters(values, {"m": self.m, "theta": self.theta})

    def chain(self, rows: np.ndarray, layout: Layout) -> Chain:
        highlighted, edge = self.decoding.highlighted, float(self._cuts[NEW_PARAGRAPH])
        return Chain(self._steps, self._arrive, self._leave, rows, layout.gaps, highlighted, edge)

    def highlight(self, layout: Layout, words: int | None) -> Highlighting:
        rows = self.vocabulary.encode(layout.text)
        evidence, decoding = self._evidence[rows], self.decoding
        peak, mean = peak_and_mean(evidence, decoding.passage_words)
        chain = self.chain(rows, layout)
        if words is None:
            highlighted, shortfall = self._highlight_by_threshold(chain, layout, evidence, peak), 0.0
        else:
            path = best_of_length(chain, min(words, len(rows)))
            highlighted, shortfall = path.labels < chain.highlighted, path.shortfall
        totals = np.add.reduceat(evidence, layout.sentence_firsts)
        weights = expit(np.arcsinh(_density(totals, layout.sentence_lengths)))
        passages, reserve = ranked(layout, highlighted, weights, evidence)
        log_odds = decoding.score_of_peak * np.arcsinh(peak) + decoding.score_of_mean * np.arcsinh(mean)
        score = float(expit(decoding.score_intercept + log_odds))
        return Highlighting(score, passages, shortfall, reserve, uncertainty(score))

    def _highlight_by_threshold(
        self, chain: Chain, layout: Layout, evidence: np.ndarray, peak: float
    ) -> np.ndarray:
        """The stretches that come near the record's best; failing that, a sentence with any evidence."""
        threshold = max(_PART_OF_PEAK * peak, _LEAST_EVIDENCE)
        price = self.decoding.gain_mean + self.decoding.gain_spread * threshold
        highlighted = best_at_price(chain, price).labels < chain.highlighted
        lengths = layout.sentence_lengths
        if highlighted.any():
            # A sentence that is mostly highlighted reads better whole.
            whole = 2 * np.add.reduceat(highlighted, layout.sentence_firsts, dtype=int) > lengths
        else:
            densities = _density(np.add.reduceat(evidence, layout.sentence_firsts), lengths)
            whole = (np.arange(len(lengths)) == densities.argmax()) & (densities > 0)
        return highlighted | np.repeat(whole, lengths)


def _steps_by_gap(m: np.ndarray, highlighted: int, costs: np.ndarray) -> np.ndarray:
    """log M for each kind of gap, with the cost of entering or leaving a highlight set by the gap."""
    inside = np.arange(len(m)) < highlighted
    crosses = inside[:, None] != inside
    own_cost = -np.log(m / m.sum(axis=1, keepdims=True))[crosses].mean()
    return np.log(m) - (costs - own_cost)[:, None, None] * crosses


def _density(total: np.ndarray, words: np.ndarray) -> np.ndarray:
    return total / (words + _SHORT_PASSAGE_PADDING)
