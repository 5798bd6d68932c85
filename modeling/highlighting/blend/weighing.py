"""Fitting the blend's weights to scores of records that the scorers did not learn from."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from modeling.highlighting.blend.signals import RECORD_SIGNALS, SENTENCE_SIGNALS, WORD_SIGNALS, word_signals
from modeling.highlighting.blend.training_data import TrainingData
from modeling.highlighting.blend.weights import Weights, in_order, named

_SENTENCE_PRECISION = 3.0
_RECORD_PRECISION = 2.0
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
    weights: Weights
    usual_words: float
    bar: float
    """With less evidence than this, whatever its length, and no trigger, a record is not highlighted."""

    @property
    def breadth(self) -> float:
        return float(np.interp(self.weights["topic_nearby"], _TOPIC_WEIGHTS, (0, 1)))

    def has_evidence(self, signals: np.ndarray) -> np.ndarray:
        triggered = signals[:, list(RECORD_SIGNALS).index("trigger")] > _LIKELY_TRIGGER
        return triggered | (self._evidence(signals) > self.bar)

    def log_odds(self, signals: np.ndarray, words: np.ndarray) -> np.ndarray:
        return self._evidence(signals) - _dilution(words, self.usual_words)

    def _evidence(self, signals: np.ndarray) -> np.ndarray:
        return self.intercept + signals @ in_order(RECORD_SIGNALS, self.weights)


def sentence_prior(breadth: float, defaults: Mapping[str, tuple[float, float]] = SENTENCE_SIGNALS) -> Weights:
    weighed = {name: pair for name, pair in defaults.items() if any(pair)}
    return {name: narrow + breadth * (broad - narrow) for name, (narrow, broad) in weighed.items()}


def sentence_weights(data: TrainingData, signals: np.ndarray, prior: Weights) -> Weights:
    """For the share of a sentence that is evidence, in a record that has some."""
    sentences, shares = data.sentences, data.shares
    whole = sentences.spread(data.finished & sentences.peak(shares > 0))
    # Stray marks are not a fair draw of sentences, so they have an intercept of their own.
    stray = sentences.spread(~data.finished) & ~np.isnan(shares)
    rows = whole | stray
    prior_mean = np.array([*prior.values(), 0])
    prior_precision = np.full(len(prior_mean), _SENTENCE_PRECISION)
    prior_precision[[0, -1]] = 0.3, 0.01
    weighed = [list(SENTENCE_SIGNALS).index(name) for name in prior]
    columns = np.column_stack([signals[rows][:, weighed], stray[rows]])
    fitted = _logistic(columns, shares[rows], np.ones(len(columns)), prior_mean, prior_precision)
    return named(prior, fitted[:-1])


def word_weights(data: TrainingData, logits: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """From the sentences' held-out logits and the words' held-out evidence."""
    sentences = data.sentences
    whole = sentences.spread(data.finished & sentences.peak(data.shares > 0))
    prior_mean, prior_precision = np.array([*WORD_SIGNALS.values()]).T
    if not whole.any():
        return prior_mean
    words = np.repeat(whole, sentences.lengths)
    signals = word_signals(sentences.lengths[whole], logits[whole], evidence[words])
    # Neighbouring words are marked together, so ten of them count as one observation.
    counts = np.full(len(signals), 0.1)
    return _logistic(signals, data.underlined[words], counts, prior_mean, prior_precision)


def wholeness(data: TrainingData) -> float:
    """The share of underlined sentences that are underlined throughout. It starts out at 1."""
    shares = data.shares[data.shares > 0]
    return float((np.count_nonzero(shares > 0.9) + 3) / (len(shares) + 3))


def calibration(
    data: TrainingData, signals: np.ndarray, words: np.ndarray, stands_for: np.ndarray, final: np.ndarray
) -> Calibration:
    """Each record `stands_for` so many of the cohort. Final labels have the last word."""
    usual_words, centre = float(np.median(words[~data.positive])), signals.mean(axis=0)
    columns = np.column_stack([np.ones(len(words)), signals - centre, -_dilution(words, usual_words)])
    prior_mean = np.array([0, *RECORD_SIGNALS.values(), 1])
    prior_precision = np.array([0.001, *[_RECORD_PRECISION] * len(RECORD_SIGNALS), np.inf])
    # Weak labels can be wrong in step with the topic, as a code given at a benign biopsy is. They may not
    # silence the scorers that underlinings have taught.
    underlined = np.count_nonzero(data.sentences.peak(data.verdicts == 1))
    taught = np.array([0, *(name in ("trigger", "regression") for name in RECORD_SIGNALS), 0])
    least = prior_mean * taught * underlined / (underlined + 10)
    fitted = _logistic(columns, data.positive, stands_for, prior_mean, prior_precision, least)
    prior_precision[0] = 0.5
    fitted = _logistic(
        columns[final], data.positive[final], stands_for[final], fitted, prior_precision, 0 * least
    )
    weights, typical = fitted[1:-1], np.average(expit(columns @ fitted), weights=stands_for)
    bar = float(logit(typical)) - _BELOW_TYPICAL
    return Calibration(float(fitted[0] - centre @ weights), named(RECORD_SIGNALS, weights), usual_words, bar)


def _dilution(words: np.ndarray, usual_words: float) -> np.ndarray:
    return np.log(np.maximum(words / usual_words, 1))


def _logistic(
    columns: np.ndarray,
    targets: np.ndarray,
    counts: np.ndarray,
    prior_mean: np.ndarray,
    prior_precision: np.ndarray,
    least: np.ndarray | None = None,
) -> np.ndarray:
    """Logistic regression with a normal prior around `prior_mean`. No slope falls below its `least`.

    A weight of infinite precision stays as it is.
    """
    free = np.isfinite(prior_precision)
    offsets, columns, centre = columns[:, ~free] @ prior_mean[~free], columns[:, free], prior_mean[free]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits, pull = offsets + columns @ weights, prior_precision[free] * (weights - centre)
        value = counts @ (np.logaddexp(0, logits) - targets * logits) + pull @ (weights - centre) / 2
        return value, (counts * (expit(logits) - targets)) @ columns + pull

    bounds = None if least is None else [(None, None), *((slope, None) for slope in least[free][1:])]
    fitted = prior_mean.astype(float)
    fitted[free] = minimize(loss, centre, jac=True, method="L-BFGS-B", bounds=bounds).x
    return fitted
