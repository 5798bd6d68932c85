"""The training records' features, and ridge regressions on how alike records are."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.linalg import inv, solve
from scipy.sparse import csr_array, diags_array, sparray, vstack

from modeling.suggesting.tables import Table, find_columns, top_weights

FEWEST_PATIENTS = 3
"""A feature of fewer patients teaches little, and may be somebody's name."""

_SMOOTHING, _RIDGE = 1.0, 0.3
_MOST_WEIGHTS = 6000
_MOST_CELLS = 6_000_000
_BLOCK = 2000


class Rows(NamedTuple):
    """A matrix, and the sorted hashes of its columns."""

    matrix: csr_array
    names: np.ndarray

    @classmethod
    def summed(cls, matrix: sparray, names: np.ndarray) -> Self:
        return cls(csr_array(matrix.sum(0)[None]), names)

    def under(self, names: np.ndarray) -> csr_array:
        """The matrix with these columns in place of its own."""
        cells = self.matrix.tocoo()
        columns, known = find_columns(self.names[cells.col], names)
        places = cells.row[known], columns.astype(np.int32)
        return csr_array((cells.data[known], places), (cells.shape[0], len(names)))


def stacked(batches: Sequence[Rows], names: np.ndarray) -> csr_array:
    nothing = csr_array((0, len(names)), dtype=np.float32)
    return vstack([nothing, *(batch.under(names) for batch in batches)], "csr")


def is_widespread(rows: csr_array, patients: np.ndarray) -> np.ndarray:
    """Whether the rows of enough patients have each feature. `patients` has a number for each row."""
    return _patient_counts(rows, patients) >= FEWEST_PATIENTS


def _patient_counts(rows: csr_array, patients: np.ndarray) -> np.ndarray:
    shape = patients.max(initial=0) + 1, len(patients)
    owners = csr_array((np.ones(len(patients), np.float32), (patients, np.arange(len(patients)))), shape)
    return np.bincount((owners @ rows).indices, minlength=rows.shape[1])


class Batch(NamedTuple):
    """Some records' features, how many of their sentences have each, and how many sentences there are."""

    records: Rows
    sentence_counts: Rows
    sentences: int


class Cohort:
    """`counts` and `present` are records × `names`. `sentence_shares` says how many sentences have each.

    `width` is the most outcomes that a question has. With hundreds, only the commoner features are kept.
    """

    def __init__(self, batches: Sequence[Batch], patients: np.ndarray, width: int) -> None:
        records, sentence_counts, sentences = zip(*batches, strict=True)
        names = np.unique(np.concatenate([each.names for each in records]))
        counts = stacked(records, names)
        patient_counts = _patient_counts(counts, patients)
        most = min(_MOST_CELLS // width, int((patient_counts >= FEWEST_PATIENTS).sum()))
        kept = np.sort(np.argsort(-patient_counts, kind="stable")[:most])
        self.names, self.counts = names[kept], counts[:, kept]
        self.present = self.counts.sign()
        self.sentence_shares = stacked(sentence_counts, self.names).sum(0) / max(sum(sentences), 1)
        self._frequencies = np.bincount(self.counts.indices, minlength=len(kept))
        self._squares = self.counts.power(2).sum(0)
        rarity = np.log((len(patients) + 1) / self._frequencies) ** 2
        # The squares of inverse document frequencies, scaled so that the kernel's diagonal averages 1.
        self._importance = (rarity * len(patients) / (self._squares @ rarity or 1)).astype(np.float32)

    def smoothed(self, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Weights that predict every record's centred targets, and its prediction from the others alone."""
        targets = (targets - targets.mean(0)).astype(np.float32)
        duals = self._inverse @ targets
        return self.weights(np.arange(len(duals)), duals), targets - duals / self._inverse.diagonal()[:, None]

    def duals(self, rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """A ridge regression of those rows' centred targets, as a weight for each row."""
        if not len(rows):
            return targets
        kernel = self.kernel[np.ix_(rows, rows)] + _RIDGE * np.eye(len(rows), dtype=np.float32)
        return solve(kernel, (targets - targets.mean(0)).astype(np.float32), assume_a="pos")

    def weights(self, rows: np.ndarray, duals: np.ndarray) -> np.ndarray:
        return self._importance[:, None] * (self.counts[rows].T @ duals)

    def table(self, weights: np.ndarray) -> Table | None:
        """A table of the features that add most to the records' scores."""
        effects = np.abs(weights).max(1, initial=0) * np.sqrt(self._squares)
        kept = np.sort(np.argsort(-effects, kind="stable")[:_MOST_WEIGHTS])
        return top_weights(self.names[kept], weights[kept], _MOST_WEIGHTS, 1e-3)

    @cached_property
    def kernel(self) -> np.ndarray:
        """Products of the records' TF-IDF vectors."""
        weighted = (self.counts @ diags_array(np.sqrt(self._importance))).tocsc()
        # A sparse product is slow for the few features that many records have.
        is_common = self._frequencies > weighted.shape[0] / 20
        rare, common = weighted[:, np.flatnonzero(~is_common)], np.flatnonzero(is_common)
        kernel = (rare @ rare.T).toarray()
        for start in range(0, len(common), _BLOCK):
            block = weighted[:, common[start : start + _BLOCK]].toarray()
            kernel += block @ block.T
        return kernel

    @cached_property
    def _inverse(self) -> np.ndarray:
        return inv(self.kernel + _SMOOTHING * np.eye(len(self.kernel), dtype=np.float32))
