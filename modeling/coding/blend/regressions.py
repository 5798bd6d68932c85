"""A sparse linear classifier for each code, over a report's words and pairs of words."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from modeling.coding.blend.words import FAMILY, Words, joined
from modeling.highlighting.features import ABSENT, Features

WORD, IN_SECTION, PAIR = range(3)
FEW_REPORTS = 200
"""Up to this many reports, a code or a feature that occurs once is worth learning."""
MOST_FEATURES = 400
PAIR_SCALE = 0.6
"""Pairs are many, so more of them fit by luck. A smaller value makes their weights cost more."""
SVMS = (("l1", 0.4, 0.5), ("l2", 1.0, 1.0))
"""Each SVM's penalty and cost, and the power of a feature's correlation with the code that scales it."""


def word_keys(words: Words) -> np.ndarray:
    """A row for each word: its keys alone, in its section, and after the word before. A pair's is odd.

    A word that is negated or about a relative is another word.
    """
    word = joined(words.stem, words.context * (words.context >= FAMILY))
    pair = np.where(np.diff(words.sentence, prepend=-1), ABSENT, joined(np.roll(word, 1), word) | 1)
    return np.column_stack([word & -2, joined(word, words.section) & -2, pair])


def presence(words: Words, features: Features) -> sparse.csr_array:
    """Reports by known features."""
    present = features.presence(features.number(word_keys(words)), np.diff(words.first))
    return present[:, 1:].astype(float).sorted_indices()


def useful_features(words: Words) -> Features:
    keys, counts = np.unique(word_keys(words), return_counts=True)
    return Features(keys[(counts > (words.reports > FEW_REPORTS)) & (keys != ABSENT)])


@dataclass(frozen=True)
class Regressions:
    """`weights` is the learned `codes` by `features`, which are sorted keys."""

    features: np.ndarray
    codes: np.ndarray
    weights: sparse.csr_array
    bias: np.ndarray

    @cached_property
    def known(self) -> Features:
        return Features(self.features)

    def margins(self, present: sparse.csr_array) -> np.ndarray:
        """Reports by learned codes."""
        return (present @ self.weights.T).toarray() + self.bias

    def trimmed(self) -> "Regressions":
        used = np.unique(self.weights.indices)
        return Regressions(self.features[used], self.codes, self.weights[:, used], self.bias)


def fit(
    features: np.ndarray,
    present: sparse.csr_array,
    truth: sparse.csr_array,
    wanted: np.ndarray,
    heartbeat: Callable[[], None],
) -> Regressions:
    """Learn those of the `wanted` codes that have enough examples. `truth` is reports by codes."""
    reports, support = present.shape[0], truth.sum(0)
    fewest = 1 if reports <= FEW_REPORTS else 2
    codes = np.flatnonzero(wanted & (support >= fewest) & (support < reports) & (present.nnz > 0))
    by_feature, by_code, frequency = present.tocsc(), truth.T.tocsr(), present.sum(0)
    weights, bias = sparse.lil_array((len(codes), len(features))), np.zeros(len(codes))
    spread = np.sqrt(frequency * (reports - frequency)) + 1e-3
    scale = np.where(features & 1, PAIR_SCALE, 1)
    for row, code in enumerate(codes):
        heartbeat()
        examples = by_code.indices[by_code.indptr[code] : by_code.indptr[code + 1]]
        correlation = abs(present[examples].sum(0) - frequency * len(examples) / reports) / spread
        kept = np.argpartition(-correlation * scale, min(MOST_FEATURES, len(features) - 1))[:MOST_FEATURES]
        relevance = correlation[kept] / (correlation.max() + 1e-9)
        labels = np.isin(np.arange(reports), examples)
        weights[row, kept], bias[row] = _fit_svms(by_feature[:, kept].tocsr(), labels, scale[kept], relevance)
    return Regressions(features, codes, weights.tocsr(), bias)


def _fit_svms(
    present: sparse.csr_array, labels: np.ndarray, scale: np.ndarray, relevance: np.ndarray
) -> tuple[np.ndarray, float]:
    """The mean of a support vector machine that picks a few words, and one that uses many."""
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    weights, bias, scaled = np.zeros(len(scale)), 0.0, present.copy()
    with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
        warnings.simplefilter("ignore", ConvergenceWarning)
        for penalty, cost, power in SVMS:
            value = scale * relevance**power
            scaled.data = value[present.indices]
            svm = LinearSVC(penalty, dual=False, C=cost, tol=1e-2, intercept_scaling=3, random_state=0)
            svm.fit(scaled, labels)
            weights += svm.coef_[0] * value
            bias += svm.intercept_[0]
    return weights / len(SVMS), bias / len(SVMS)
