"""Which spans of words people underline, whatever the code: a conditional random field.

It learns the wording around a mention in any language, such as "sin" before one that is denied.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from modeling.coding.blend.words import Words, joined
from modeling.highlighting.compiled import kernel
from modeling.model_file import require_known

OUTSIDE, BEGIN, INSIDE = range(3)
BUCKETS = 2**19
EPOCHS = 4
RATE = 0.1
_STEPS = 3


class Tags(NamedTuple):
    """Words by states: each one's probability, and given it, the probability that the next word continues."""

    state: np.ndarray
    onward: np.ndarray

    def exactly(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The log-probability that words `first` to `last` are one whole underlining."""
        going_on = np.log(self.onward + 1e-9)
        so_far = np.cumsum(going_on[:, INSIDE]) - going_on[:, INSIDE]
        middle = going_on[first, BEGIN] + so_far[last] - so_far[np.minimum(first + 1, last)]
        stops = 1 - self.onward[last, np.where(first < last, INSIDE, BEGIN)]
        return np.log(self.state[first, BEGIN] * stops.clip(0) + 1e-9) + np.where(first < last, middle, 0)


@dataclass(frozen=True)
class Tagger:
    """`weights` is states by buckets: first one for the step from each state, then the hashed features."""

    templates: np.ndarray
    weights: sparse.csr_array

    def __post_init__(self) -> None:
        if self.weights.shape != (3, BUCKETS):
            raise ValueError("the kernels would read past the weights")

    def tag(self, words: Words, rows: np.ndarray, reports: np.ndarray) -> Tags:
        """Tag the reports where `reports` is true. Without any underlinings, all tags are zero."""
        tags = Tags(*np.zeros((2, len(words.stem), 3)))
        if self.weights.nnz:
            _tag(rows, _sentences(words, reports), self.weights.T.toarray("C"), *tags)
        return tags


class Features(NamedTuple):
    """`rows` is words by `templates`, as buckets."""

    templates: np.ndarray
    rows: np.ndarray


def features_of(words: Words, templates: np.ndarray | None = None) -> Features:
    """The words' features, under a stored tagger's templates or else all.

    A template's index salts its hash.
    """
    keys = _keys_by_template(words)
    templates = np.array(list(keys)) if templates is None else templates
    require_known(templates, keys)
    rows = np.empty((len(words.stem), len(templates)), np.int32)
    for number, template in enumerate(templates):
        rows[:, number] = _STEPS + (joined(keys[template], number) >> 20) % (BUCKETS - _STEPS)
    return Features(templates, rows)


def _keys_by_template(words: Words) -> dict[str, np.ndarray]:
    def near(keys: np.ndarray, offset: int) -> np.ndarray:
        return np.where(np.roll(words.sentence, -offset) == words.sentence, np.roll(keys, -offset), 0)

    stem = {offset: near(words.stem, offset) for offset in range(-3, 3)}
    return {
        **{f"stem[{offset}]": keys for offset, keys in stem.items()},
        **{f"shape[{offset}]": near(words.shape, offset) for offset in (-1, 0, 1)},
        **{f"head[{offset}]": near(words.head, offset) for offset in (-1, 0, 1)},
        "tail[0]": words.tail,
        "stem[-1] stem[0]": joined(stem[-1], stem[0]),
        "stem[0] stem[1]": joined(stem[0], stem[1]),
        "stem[-2] stem[-1]": joined(stem[-2], stem[-1]),
        "shape[0] stem[0]": joined(words.shape, stem[0]),
        "stem[-2] stem[0]": joined(stem[-2], stem[0]),
        "stem[0] stem[2]": joined(stem[0], stem[2]),
        "first stem": joined(stem[0][np.searchsorted(words.sentence, words.sentence)], 0),
        "context": words.context.astype(np.int64),
    }


def fit(
    words: Words, features: Features, spans: np.ndarray, seed: int, heartbeat: Callable[[], None]
) -> Tagger:
    """Train by AdaGrad, on the reports of `spans`: rows of report, code, first word and end."""
    states = np.full(len(words.stem), OUTSIDE)
    for _, _, first, end in spans:
        states[first:end] = INSIDE
    sentences = _sentences(words, np.isin(np.arange(words.reports), spans[:, 0]))
    states[spans[:, 2]] = BEGIN
    states[sentences[:, 0]] = np.minimum(states[sentences[:, 0]], BEGIN)
    weights, squared_gradients = np.zeros((BUCKETS, 3), np.float32), np.full((BUCKETS, 3), 0.1, np.float32)
    generator = np.random.default_rng(seed)
    for _ in range(EPOCHS if len(spans) else 0):
        heartbeat()
        _learn(features.rows, states, generator.permutation(sentences), weights, squared_gradients, RATE)
    return Tagger(features.templates, sparse.csr_array(weights.T))


def _sentences(words: Words, reports: np.ndarray) -> np.ndarray:
    """The first word and the end of each sentence of the reports where `reports` is true."""
    edges = np.flatnonzero(np.diff(words.sentence, prepend=-1, append=-1))
    return np.stack([edges[:-1], edges[1:]], axis=1)[reports[words.report[edges[:-1]]]]


@kernel
def _tag(
    rows: np.ndarray, sentences: np.ndarray, weights: np.ndarray, state: np.ndarray, onward: np.ndarray
) -> None:
    for first, end in sentences:
        steps = _posterior(rows[first:end], weights)
        for at in range(end - first):
            for now in range(3):
                state[first + at, now] = steps[at, 0, now] + steps[at, 1, now] + steps[at, 2, now]
                if first + at + 1 < end:
                    onward[first + at, now] = steps[at + 1, now, INSIDE] / (state[first + at, now] + 1e-30)


@kernel
def _learn(
    rows: np.ndarray,
    states: np.ndarray,
    sentences: np.ndarray,
    weights: np.ndarray,
    squared_gradients: np.ndarray,
    rate: float,
) -> None:
    for first, end in sentences:
        errors, previous = _posterior(rows[first:end], weights), OUTSIDE
        for at in range(end - first):
            errors[at, previous, states[first + at]] -= 1
            previous = states[first + at]
            for now in range(3):
                error = errors[at, 0, now] + errors[at, 1, now] + errors[at, 2, now]
                if abs(error) > 1e-3:
                    for row in rows[first + at]:
                        squared_gradients[row, now] += error**2
                        weights[row, now] -= rate * error / np.sqrt(squared_gradients[row, now])
                    for before in range(3):
                        squared_gradients[before, now] += errors[at, before, now] ** 2
                        weights[before, now] -= (
                            rate * errors[at, before, now] / np.sqrt(squared_gradients[before, now])
                        )


@kernel
def _posterior(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each word of a sentence, the joint probability of the state before it and its own."""
    length = len(rows)
    steps, forward = np.empty((length, 3, 3)), np.zeros((length + 1, 3))
    transitions = np.exp(weights[:_STEPS])
    transitions[OUTSIDE, INSIDE] = 0
    forward[0, OUTSIDE] = 1
    for at in range(length):
        total = 0.0
        for now in range(3):
            score = 0.0
            for row in rows[at]:
                score += weights[row, now]
            fit = np.exp(score)
            for before in range(3):
                steps[at, before, now] = forward[at, before] * transitions[before, now] * fit
                forward[at + 1, now] += steps[at, before, now]
            total += forward[at + 1, now]
        for now in range(3):
            for before in range(3):
                steps[at, before, now] /= forward[at + 1, now] + 1e-300
            forward[at + 1, now] /= total
    # `steps` now gives the state before, given a word's own. Going back turns `forward` into the marginals.
    for at in range(length - 1, -1, -1):
        for before in range(3):
            forward[at, before] = 0
            for now in range(3):
                steps[at, before, now] *= forward[at + 1, now]
                forward[at, before] += steps[at, before, now]
    return steps
