"""Fitting the blend's weights to scores of records that the scorers did not learn from."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from modeling.highlighting.blend.lessons import Lessons
from modeling.highlighting.blend.signals import RECORD_SIGNALS, SENTENCE_SIGNALS, WORD_SIGNALS, word_signals

_SENTENCE_FIRMNESS = 5.0
_RECORD_FIRMNESS = 2.0
_JOINED = 4
_BELOW_TYPICAL = 0.7


@dataclass(frozen=True)
class Calibration:
    """A record's probability. Its peaks count for what they exceed those of a negative of its length."""

    intercept: float
    weights: list[float]
    drifts: list[float]
    """How much each signal rises by chance as the logarithm of the length grows by 1."""
    usual_words: float
    bar: float = 0.0
    """With less evidence than this, whatever its length, a record is not highlighted."""

    def has_evidence(self, signals: np.ndarray) -> np.ndarray:
        return self.intercept + signals @ self.weights > self.bar

    def corrected(self, signals: np.ndarray, words: np.ndarray) -> np.ndarray:
        return signals - np.outer(np.log(np.maximum(words / self.usual_words, 1)), self.drifts)

    def log_odds(self, signals: np.ndarray, words: np.ndarray) -> np.ndarray:
        return self.intercept + self.corrected(signals, words) @ self.weights


def sentence_weights(lessons: Lessons, signals: np.ndarray) -> np.ndarray:
    """For the share of a sentence that is evidence, in a record that has some."""
    sentences, shares = lessons.sentences, lessons.shares
    whole = sentences.spread(lessons.finished & sentences.peak(shares > 0))
    # Stray marks are not a fair draw of sentences, so they have an intercept of their own.
    stray = sentences.spread(~lessons.finished) & ~np.isnan(shares)
    rows = whole | stray
    usual = np.array([*SENTENCE_SIGNALS.values(), 0])
    firmness = np.full(len(usual), _SENTENCE_FIRMNESS)
    firmness[[0, -1]] = 0.3, 0.01
    columns = np.column_stack([signals[rows], stray[rows]])
    return _logistic(columns, shares[rows], np.ones(len(columns)), usual, firmness)[:-1]


def word_weights(lessons: Lessons, logits: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """From the sentences' held-out logits and the words' held-out evidence."""
    sentences = lessons.sentences
    whole = sentences.spread(lessons.finished & sentences.peak(lessons.shares > 0))
    usual = np.array([*WORD_SIGNALS.values()])
    if not whole.any():
        return usual
    words = np.repeat(whole, sentences.lengths)
    signals = word_signals(sentences.lengths[whole], logits[whole], evidence[words])
    # Neighbouring words are marked together, so ten of them count as one observation.
    counts, firmness = np.full(len(signals), 0.1), np.array([5.0, 50.0, 5.0, 5.0, 5.0])
    return _logistic(signals, lessons.underlined[words], counts, usual, firmness)


def wholeness(lessons: Lessons) -> float:
    """The share of underlined sentences that are underlined throughout. It starts out at 1."""
    shares = lessons.shares[lessons.shares > 0]
    return float((np.count_nonzero(shares > 0.9) + 3) / (len(shares) + 3))


def calibration(
    lessons: Lessons, signals: np.ndarray, words: np.ndarray, stands_for: np.ndarray, final: np.ndarray
) -> Calibration:
    """Each record `stands_for` so many of the cohort. Final labels have the last word."""
    negatives = ~lessons.positive
    unfitted = Calibration(0, [], _drifts(signals[negatives]), float(np.median(words[negatives])))
    corrected = unfitted.corrected(signals, words)
    centre = corrected.mean(axis=0)
    columns = np.column_stack([np.ones(len(words)), corrected - centre])
    fitted = np.array([0, *RECORD_SIGNALS.values()])
    for rows, intercept_firmness in ((np.ones_like(final), 0.001), (final, 0.5)):
        firmness = np.array([intercept_firmness, *[_RECORD_FIRMNESS] * len(RECORD_SIGNALS)])
        fitted = _logistic(columns[rows], lessons.positive[rows], stands_for[rows], fitted, firmness, True)
    intercept = float(fitted[0] - centre @ fitted[1:])
    typical = np.average(expit(columns @ fitted), weights=stands_for)
    bar = float(logit(typical)) - _BELOW_TYPICAL
    return replace(unfitted, intercept=intercept, weights=fitted[1:].tolist(), bar=bar)


def _drifts(negatives: np.ndarray) -> list[float]:
    """Measured by joining negative records, whose peak is then the highest of their peaks."""
    peaks = np.sort(negatives[:, :-1], axis=0)
    chance_of_being_highest = np.diff(np.linspace(0, 1, len(peaks) + 1) ** _JOINED)
    rises = chance_of_being_highest @ peaks - peaks.mean(axis=0)
    return [*(rises / np.log(_JOINED)).tolist(), 0.0]


def _logistic(
    columns: np.ndarray,
    targets: np.ndarray,
    counts: np.ndarray,
    usual: np.ndarray,
    firmness: np.ndarray,
    rising: bool = False,
) -> np.ndarray:
    """Logistic regression with a normal prior around `usual`. If `rising`, no slope is negative."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, pull = columns @ weights, firmness * (weights - usual)
        value = counts @ (np.logaddexp(0, logits) - targets * logits) + pull @ (weights - usual) / 2
        return value, (counts * (expit(logits) - targets)) @ columns + pull

    bounds = [(None, None)] + [(0 if rising else None, None)] * (len(usual) - 1)
    return minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds).x
