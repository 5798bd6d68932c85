"""Kernels that draw the words' labels, given the parameters. Label 0 is "underlined"."""

import math
from typing import NamedTuple

import numpy as np

from modeling.highlighting.compiled import kernel
from modeling.highlighting.corpus import BARRED, FREE, UNDERLINED
from modeling.highlighting.wlr.regression import log_sigmoid
from modeling.highlighting.wlr.simd import LANES, prefetch, row_product

_WORDS_AHEAD = 12


class Records(NamedTuple):
    """A corpus's arrays, with each word's label and each record's shares of the labels."""

    words: np.ndarray
    marks: np.ndarray
    starts: np.ndarray
    signs: np.ndarray
    labels: np.ndarray
    shares: np.ndarray


class Factors(NamedTuple):
    """The parameters as padded float32 rows over a word's label j. Label K is a record's edge.

    Between labels i and k, and before word v, word w has label j in proportion to
    `after[i, j] * theta[w, j] * before[k, j] * inverse_z[v, j]`.
    """

    after: np.ndarray
    """m[i, j]. Rows K + 1 onwards repeat the first K + 1 for barred words, with zero for label 0."""
    theta: np.ndarray
    before: np.ndarray
    """m[j, k]."""
    inverse_z: np.ndarray
    """1 / Z[j, v]. The last row, of ones, is for the word after a record's last."""


class Counts(NamedTuple):
    """How often label j is on word w, label i leads onto word w, and label i leads to label j."""

    on_word: np.ndarray
    onto_word: np.ndarray
    steps: np.ndarray


def empty_factors(n_words: int, n_labels: int) -> Factors:
    width = -(-n_labels // LANES) * LANES
    heights = 2 * (n_labels + 1), n_words, n_labels + 1, n_words + 1
    factors = Factors(*(np.zeros((height, width), np.float32) for height in heights))
    factors.before[-1] = factors.inverse_z[-1] = 1
    return factors


def empty_counts(n_words: int, n_labels: int) -> Counts:
    shapes = (n_words, n_labels), (n_words, n_labels + 1), (n_labels + 1, n_labels)
    return Counts(*(np.zeros(shape, np.int32) for shape in shapes))


def set_transitions(factors: Factors, m: np.ndarray) -> None:
    k = len(m)
    factors.after[:k, :k], factors.after[k, :k] = m, 1
    factors.after[k + 1 :, 1:] = factors.after[: k + 1, 1:]
    factors.before[:k, :k] = m.T


@kernel
def set_words(factors: Factors, theta: np.ndarray, first: int, last: int) -> None:
    """Fill the rows of words `first:last`, once the transitions are set."""
    _, padded_theta, before, inverse_z = factors
    z = np.empty(before.shape[1], np.float32)
    for w in range(first, last):
        z[:] = 0
        for j in range(theta.shape[1]):
            padded_theta[w, j] = affinity = np.float32(theta[w, j])
            for i in range(len(z)):
                z[i] += before[j, i] * affinity
        for i in range(theta.shape[1]):
            inverse_z[w, i] = 1 / z[i]


@kernel
def start_labels(records: Records, factors: Factors, first: int, last: int, rng: np.random.Generator) -> None:
    """Give records `first:last` labels by running the chain forwards. Negatives start without label 0."""
    words, marks, starts, signs, labels, shares = records
    after, theta, before, _ = factors
    edge = shares.shape[1]
    weights = np.empty(theta.shape[1], np.float32)
    for d in range(first, last):
        label = edge
        for t in range(starts[d], starts[d + 1]):
            row = label if marks[t] == FREE and signs[d] > 0 else label + edge + 1
            total = row_product(weights, after, row, theta, words[t], before, edge, before, edge)
            label = 0 if marks[t] == UNDERLINED else _pick(weights, rng.random() * total, edge - 1)
            labels[t] = label
            shares[d, label] += 1
        shares[d] /= starts[d + 1] - starts[d]


@kernel
def draw_labels(
    records: Records,
    factors: Factors,
    phi: np.ndarray,
    counts: Counts,
    first: int,
    last: int,
    rng: np.random.Generator,
) -> None:
    """Redraw each label of records `first:last` in turn, and add the new labels to `counts`.

    The chain's factors propose a label exactly, and a Metropolis step applies the regression factor.
    """
    words, marks, starts, signs, labels, shares = records
    after, theta, before, inverse_z = factors
    on_word, onto_word, steps = counts
    edge = len(phi)
    weights = np.empty(theta.shape[1], np.float32)
    for d in range(first, last):
        start, end = starts[d], starts[d + 1]
        margin = signs[d] * (phi * shares[d]).sum()
        per_word = signs[d] / (end - start)
        shares[d] = 0
        previous = edge
        for t in range(start, end):
            coming = words[min(t + _WORDS_AHEAD, len(words) - 1)]
            prefetch(theta, coming)
            prefetch(inverse_z, coming)
            prefetch(on_word, coming)
            prefetch(onto_word, coming)
            word, label = words[t], int(labels[t])
            if marks[t] != UNDERLINED:
                row = previous + edge + 1 if marks[t] == BARRED else previous
                next_label = labels[t + 1] if t + 1 < end else edge
                next_word = words[t + 1] if t + 1 < end else len(theta)
                total = row_product(
                    weights, after, row, theta, word, before, next_label, inverse_z, next_word
                )
                # Labels are sticky, so trying the current one first nearly always settles the draw.
                remainder = rng.random() * total - weights[label]
                if remainder >= 0:
                    weights[label] = 0
                    proposal = _pick(weights, remainder, label)
                    proposed = margin + per_word * (phi[proposal] - phi[label])
                    if proposed >= margin or rng.random() < _acceptance_ratio(proposed, margin):
                        labels[t] = label = proposal
                        margin = proposed
            on_word[word, label] += 1
            onto_word[word, previous] += 1
            steps[previous, label] += 1
            shares[d, label] += 1
            previous = label
        shares[d] /= end - start


@kernel
def _acceptance_ratio(proposed: float, current: float) -> float:
    return math.exp(log_sigmoid(proposed) - log_sigmoid(current))


@kernel
def _pick(weights: np.ndarray, remainder: float, otherwise: int) -> int:
    """Where the running sum passes `remainder`. Rounding can leave it just short."""
    for label in range(len(weights)):
        remainder -= weights[label]
        if remainder < 0:
            return label
    return otherwise
