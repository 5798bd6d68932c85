"""A sparse linear classifier for each code, over a report's words and pairs of words."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from modeling.coding.blend.words import FAMILY, Words, joined, positions

FEWEST_EXAMPLES = 2
MOST_FEATURES = 400
COST = 0.5


def feature_keys(words: Words) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every occurrence of a feature: its key, and its first and last word.

    A word that is negated or about a relative is another word.
    """
    every = np.arange(len(words.stem))
    word = joined(words.stem, words.context * (words.context >= FAMILY))
    paired = np.flatnonzero(words.sentence[1:] == words.sentence[:-1])
    keys = word, joined(word, words.section), joined(word[paired], word[paired + 1])
    return (
        np.concatenate(keys),
        np.concatenate([every, every, paired]),
        np.concatenate([every, every, paired + 1]),
    )


def presence(words: Words, known: np.ndarray) -> sparse.csr_array:
    """Reports by known features."""
    keys, first, _ = feature_keys(words)
    column = positions(keys, known)
    cells = words.report[first[column >= 0]].astype(np.int32), column[column >= 0].astype(np.int32)
    return sparse.csr_array((np.ones(len(cells[0]), bool), cells), (words.reports, len(known))).astype(float)


def repeated_features(words: Words) -> np.ndarray:
    keys, counts = np.unique(feature_keys(words)[0], return_counts=True)
    return keys[counts > 1]


@dataclass(frozen=True)
class Regressions:
    """`weights` is the learned `codes` by `features`, which are sorted keys."""

    features: np.ndarray
    codes: np.ndarray
    weights: sparse.csr_array
    bias: np.ndarray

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
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    reports, support = present.shape[0], truth.sum(0)
    codes = np.flatnonzero(wanted & (support >= FEWEST_EXAMPLES) & (support < reports) & (present.nnz > 0))
    by_feature, by_code, frequency = present.tocsc(), truth.T.tocsr(), present.sum(0)
    weights, bias = sparse.lil_array((len(codes), len(features))), np.zeros(len(codes))
    spread = np.sqrt(frequency * (reports - frequency)) + 1e-9
    with warnings.catch_warnings(), config_context(assume_finite=True, skip_parameter_validation=True):
        warnings.simplefilter("ignore", ConvergenceWarning)
        for row, code in enumerate(codes):
            heartbeat()
            examples = by_code.indices[by_code.indptr[code] : by_code.indptr[code + 1]]
            correlation = abs(present[examples].sum(0) - frequency * len(examples) / reports) / spread
            kept = np.sort(
                np.argpartition(-correlation, min(MOST_FEATURES, len(features) - 1))[:MOST_FEATURES]
            )
            machine = LinearSVC(
                penalty="l1", dual=False, C=COST, tol=1e-2, intercept_scaling=3, random_state=0
            )
            machine.fit(by_feature[:, kept], np.isin(np.arange(reports), examples))
            weights[row, kept], bias[row] = machine.coef_[0], machine.intercept_[0]
    return Regressions(features, codes, weights.tocsr(), bias)
