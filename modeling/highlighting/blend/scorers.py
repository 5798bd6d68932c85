"""Three weights for each feature: as a trigger, in a sentence regression, and as a sign of the topic.

All learn from *bags*. A sentence that a person ruled on is a bag with its verdict. What is left of a record
is a bag with the record's label, unless an underlining has already explained that label.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from modeling.highlighting.blend import triggers
from modeling.highlighting.blend.keys import PAIR
from modeling.highlighting.blend.training_data import TrainingData
from modeling.highlighting.compiled import kernel
from modeling.highlighting.odds import log_odds

SCORERS = ("trigger", "regression", "topic")
TRIGGER, REGRESSION, TOPIC = range(len(SCORERS))

# The chance of a yes from a bag with evidence, and from one without where half of the labels are yes.
_WEAK_LABEL = (0.95, 0.1)
_FINAL_LABEL = (0.98, 0.03)
_SENTENCE = (0.9, 0.003)

_TRIGGER_CANDIDATES = 4000
_REGRESSION_FEATURES = 20_000
_REGRESSION_VARIANCE = 1.5
_REGRESSION_STEPS = 20


class Bags(NamedTuple):
    """Bag b holds the `sizes[b]` sentences that come next in `members`."""

    members: np.ndarray
    sizes: np.ndarray
    records: np.ndarray
    positive: np.ndarray
    is_sentence: np.ndarray
    if_fired: np.ndarray
    """The likelihood of the bag's label if it has evidence; `if_quiet`, if it has none."""
    if_quiet: np.ndarray

    def only(self, kept: np.ndarray) -> "Bags":
        return Bags(self.members[np.repeat(kept, self.sizes)], *(column[kept] for column in self[1:]))


class Scorers:
    def __init__(self, data: TrainingData, settings: Mapping[str, float]) -> None:
        self.data, self.settings, self.bags = data, settings, _bags(data)
        sentences = data.sentences
        self.in_bags = _unions(data.presence, self.bags.members, self.bags.sizes)
        self.in_records = _unions(data.presence, np.arange(len(sentences.lengths)), sentences.per_record)
        self.is_pair = np.zeros(len(data.features), bool)
        self.is_pair[data.numbers[:, PAIR]] = True

    def fit(
        self, records: np.ndarray, rng: np.random.Generator, heartbeat: Callable[[], None]
    ) -> tuple[np.ndarray, list[float]]:
        """From the flagged records, a row of weights for each feature, and the sampler's trace."""
        kept = records[self.bags.records]
        counts = self._counts(records)
        odds = _both_odds(counts, smoothing=20)
        rates, trace = self._triggers(kept, odds, rng, heartbeat)
        regression = _regression(self.data.presence, self.bags.only(kept), odds, heartbeat)
        topic = np.where(self.is_pair, 0, _both_odds(counts, smoothing=8))
        return np.column_stack([rates, regression, topic]).astype(np.float32), trace

    def _counts(self, records: np.ndarray) -> np.ndarray:
        """How many positive and negative records have each feature, then how many such sentences."""
        data, sentences = self.data, self.data.sentences
        by_record = np.array([records & data.positive, records & ~data.positive], np.float32)
        unexplained = sentences.spread(~data.positive) & np.isnan(data.verdicts)
        classes = np.array([data.verdicts == 1, (data.verdicts == 0) | unexplained])
        by_sentence = (classes & sentences.spread(records) & sentences.is_new).astype(np.float32)
        return np.vstack([by_record @ self.in_records, by_sentence @ data.presence]).astype(float)

    def _triggers(
        self, kept: np.ndarray, odds: np.ndarray, rng: np.random.Generator, heartbeat: Callable[[], None]
    ) -> tuple[np.ndarray, list[float]]:
        """Rates, which add up over a bag: it is quiet with chance exp(-sum)."""
        candidates = _largest(odds, _TRIGGER_CANDIDATES)
        lean = np.exp(odds[candidates] / odds.max(initial=1e-9) * 3)
        prior = np.minimum(self.settings["triggers"] * lean / lean.sum(), 0.1)
        bags, sweeps = self.in_bags[:, candidates][kept].tocsc(), int(self.settings["sweeps"])
        likelihoods = self.bags.if_fired[kept], self.bags.if_quiet[kept]
        strengths, trace = triggers.sample(bags, *likelihoods, prior, sweeps, rng, heartbeat)
        rates = np.zeros(len(odds))
        rates[candidates] = -np.log1p(-strengths)
        return rates, trace


@kernel
def score_words(
    weights: np.ndarray, numbers: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's three scores, in which a feature counts once, and each word's evidence."""
    scores, evidence = np.zeros((len(lengths), len(SCORERS))), np.zeros(len(numbers))
    last_sentence, start = np.zeros(len(weights), np.int32), 0
    for sentence, length in enumerate(lengths):
        for word in range(start, start + length):
            for kind in range(numbers.shape[1]):
                number = numbers[word, kind]
                evidence[word] += 2 * weights[number, TRIGGER] + weights[number, REGRESSION]
                is_first, last_sentence[number] = last_sentence[number] <= sentence, sentence + 1
                for scorer in range(len(SCORERS)):
                    scores[sentence, scorer] += is_first * weights[number, scorer]
        start += length
    return scores, evidence


def _regression(
    presence: csr_array, bags: Bags, odds: np.ndarray, heartbeat: Callable[[], None]
) -> np.ndarray:
    """Logistic regression on sentences, where a bag has evidence if any of its sentences is evidence.

    A feature's prior is as wide as its log-odds are large.
    """
    weights, chosen = np.zeros(len(odds)), _largest(np.abs(odds), _REGRESSION_FEATURES)
    if not len(chosen):
        return weights
    scales = np.abs(odds[chosen]) / np.sort(np.abs(odds[chosen]))[-100:].mean()
    rows = presence[:, chosen][bags.members]
    base = -1 - np.log(np.bincount(bags.records, bags.sizes)[np.unique(bags.records)].mean())

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        heartbeat()
        logits = rows @ (point[1:] * scales).astype(np.float32) + np.float32(base + point[0])
        value, slopes = bag_loss(logits, bags)
        gradient = np.append(slopes.sum(), (slopes @ rows) * scales + point[1:] / _REGRESSION_VARIANCE)
        return value + point[1:] @ point[1:] / (2 * _REGRESSION_VARIANCE), gradient

    options = {"maxiter": _REGRESSION_STEPS}
    best = minimize(loss, np.zeros(len(chosen) + 1), jac=True, method="L-BFGS-B", options=options).x
    weights[chosen] = best[1:] * scales
    return weights


def bag_loss(logits: np.ndarray, bags: Bags) -> tuple[float, np.ndarray]:
    """The labels' negative log-likelihood, and its slope in each sentence's logit."""
    rates = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits)))
    quiet = np.exp(-np.add.reduceat(rates, np.cumsum(bags.sizes) - bags.sizes, dtype=float))
    # A sentence's own chance already allows for doubt.
    if_fired = np.where(bags.is_sentence, bags.positive, bags.if_fired)
    change = (np.where(bags.is_sentence, ~bags.positive, bags.if_quiet) - if_fired) * quiet
    likelihoods = if_fired + change + 1e-12
    slopes = np.repeat((change / likelihoods).astype(logits.dtype), bags.sizes) * expit(logits)
    return -np.log(likelihoods).sum(), slopes


def _bags(data: TrainingData) -> Bags:
    sentences, verdicts = data.sentences, data.verdicts
    record_of = sentences.spread(np.arange(len(data.positive)))
    judged = np.flatnonzero(sentences.is_new & ~np.isnan(verdicts))
    explained = data.positive & sentences.peak(verdicts == 1)
    rest = np.flatnonzero(sentences.is_new & np.isnan(verdicts) & ~sentences.spread(explained))
    records, sizes = np.unique(record_of[rest], return_counts=True)
    positive = np.append(verdicts[judged] == 1, data.positive[records])
    by_label = np.where(data.trusted[records, None], _FINAL_LABEL, _WEAK_LABEL)
    by_label[:, 1] *= min(1, 2 * data.positive.mean())  # or every rare yes would pass for a slip
    of_yes = np.vstack([np.tile(_SENTENCE, (len(judged), 1)), by_label])
    if_fired, if_quiet = np.where(positive, of_yes.T, 1 - of_yes.T)
    return Bags(
        members=np.append(judged, rest),
        sizes=np.append(np.ones(len(judged), int), sizes),
        records=np.append(record_of[judged], records),
        positive=positive,
        is_sentence=np.arange(len(positive)) < len(judged),
        if_fired=if_fired,
        if_quiet=if_quiet,
    )


def _unions(presence: csr_array, members: np.ndarray, sizes: np.ndarray) -> csr_array:
    """Which features each group of sentences has."""
    edges = np.append(0, np.cumsum(sizes)).astype(np.int32)
    ones = np.ones(len(members), np.float32)
    unions = csr_array((ones, members.astype(np.int32), edges), (len(sizes), presence.shape[0])) @ presence
    unions.data[:] = 1
    return unions


def _both_odds(counts: np.ndarray, smoothing: float) -> np.ndarray:
    odds = log_odds(counts[0], counts[1], smoothing)
    if not counts[2].any():
        return odds
    # With few underlinings, a word must be in more than one of them to count for much.
    return odds + log_odds(counts[2], counts[3], max(smoothing, counts[3].sum() / counts[2].sum() / 2)) / 2


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of up to `count` positive values."""
    places = np.flatnonzero(values > 0)
    return (
        places if len(places) <= count else np.sort(places[np.argpartition(-values[places], count)[:count]])
    )
