"""Fitting the blend's weights to scores of records that the scorers did not learn from."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from modeling.highlighting.blend.lessons import Lessons
from modeling.highlighting.blend.signals import RECORD_SIGNALS, SENTENCE_SIGNALS, WORD_SIGNALS, word_signals

_SENTENCE_FIRMNESS = 3.0
_RECORD_FIRMNESS = 2.0
_BELOW_TYPICAL = 0.7
_LIKELY_TRIGGER = np.log(np.log(4))
"""The trigger signal of a sentence that fires three times in four."""
_TOPIC_WEIGHTS = (1.2, 2.0)
"""As the nearby topic's weight in the score rises between these, evidence goes from sentence to topic."""


@dataclass(frozen=True)
class Calibration:
    """A record's probability.

    Twice the words give twice the chances of a false alarm, so past the usual length they halve the odds.
    """

    intercept: float
    weights: list[float]
    usual_words: float
    bar: float
    """With less evidence than this, whatever its length, and no trigger, a record is not highlighted."""

    @property
    def breadth(self) -> float:
        weight = dict(zip(RECORD_SIGNALS, self.weights, strict=True))["topic_nearby"]
        return float(np.interp(weight, _TOPIC_WEIGHTS, (0, 1)))

    def has_evidence(self, signals: np.ndarray) -> np.ndarray:
        triggered = signals[:, list(RECORD_SIGNALS).index("trigger")] > _LIKELY_TRIGGER
        return triggered | (self.intercept + signals @ self.weights > self.bar)

    def log_odds(self, signals: np.ndarray, words: np.ndarray) -> np.ndarray:
        return self.intercept + signals @ self.weights - _dilution(words, self.usual_words)


def sentence_weights(lessons: Lessons, signals: np.ndarray, breadth: float) -> np.ndarray:
    """For the share of a sentence that is evidence, in a record that has some."""
    sentences, shares = lessons.sentences, lessons.shares
    whole = sentences.spread(lessons.finished & sentences.peak(shares > 0))
    # Stray marks are not a fair draw of sentences, so they have an intercept of their own.
    stray = sentences.spread(~lessons.finished) & ~np.isnan(shares)
    rows = whole | stray
    usual = np.array([*SENTENCE_SIGNALS.values(), (0, 0)]) @ (1 - breadth, breadth)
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
    usual_words, centre = float(np.median(words[~lessons.positive])), signals.mean(axis=0)
    columns = np.column_stack([np.ones(len(words)), signals - centre, -_dilution(words, usual_words)])
    usual = np.array([0, *RECORD_SIGNALS.values(), 1])
    firmness = np.array([0.001, *[_RECORD_FIRMNESS] * len(RECORD_SIGNALS), np.inf])
    # Weak labels can be wrong in step with the topic, as a code given at a benign biopsy is. They may not
    # silence the scorers that underlinings have taught.
    underlined = np.count_nonzero(lessons.sentences.peak(lessons.verdicts == 1))
    taught = np.array([0, *(name in ("trigger", "regression") for name in RECORD_SIGNALS), 0])
    least = usual * taught * underlined / (underlined + 10)
    fitted = _logistic(columns, lessons.positive, stands_for, usual, firmness, least)
    firmness[0] = 0.5
    fitted = _logistic(
        columns[final], lessons.positive[final], stands_for[final], fitted, firmness, 0 * least
    )
    weights, typical = fitted[1:-1], np.average(expit(columns @ fitted), weights=stands_for)
    bar = float(logit(typical)) - _BELOW_TYPICAL
    return Calibration(float(fitted[0] - centre @ weights), weights.tolist(), usual_words, bar)


def _dilution(words: np.ndarray, usual_words: float) -> np.ndarray:
    return np.log(np.maximum(words / usual_words, 1))


def _logistic(
    columns: np.ndarray,
    targets: np.ndarray,
    counts: np.ndarray,
    usual: np.ndarray,
    firmness: np.ndarray,
    least: np.ndarray | None = None,
) -> np.ndarray:
    """Logistic regression with a normal prior around `usual`. No slope falls below its `least`.

    A weight of infinite firmness stays as it is.
    """
    free = np.isfinite(firmness)
    offsets, columns, centre = columns[:, ~free] @ usual[~free], columns[:, free], usual[free]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, pull = offsets + columns @ weights, firmness[free] * (weights - centre)
        value = counts @ (np.logaddexp(0, logits) - targets * logits) + pull @ (weights - centre) / 2
        return value, (counts * (expit(logits) - targets)) @ columns + pull

    bounds = None if least is None else [(None, None), *((slope, None) for slope in least[free][1:])]
    fitted = usual.astype(float)
    fitted[free] = minimize(loss, centre, jac=True, method="L-BFGS-B", bounds=bounds).x
    return fitted
