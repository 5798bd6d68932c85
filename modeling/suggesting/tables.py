"""Learned weights, by the hashes of features."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from modeling.suggesting.features import features
from modeling.suggesting.index import Index

if TYPE_CHECKING:
    from scipy.sparse import csc_array


class Table(NamedTuple):
    """`names` are sorted, and `weights` has a row for each."""

    names: np.ndarray
    weights: np.ndarray

    def of_sentences(self, index: Index) -> np.ndarray:
        """The sums of the weights that each sentence has."""
        found = index.cached(features)
        return self._times(found.in_sentences, found.names)

    def of_records(self, index: Index, *, once_each: bool = False) -> np.ndarray:
        found = index.cached(features)
        return self._times(found.present if once_each else found.in_records, found.names)

    def _times(self, matrix: "csc_array", names: np.ndarray) -> np.ndarray:
        columns, known = find_columns(self.names, names)
        return matrix[:, columns] @ self.weights[known].astype(np.float32)


class Tables(NamedTuple):
    """What a classifier has learned of words. The first two have a column for each outcome."""

    context: Table | None = None
    """Log-odds from all of a record's words."""
    triggers: Table | None = None
    """Log-odds from a few decisive words."""
    bearing: Table | None = None
    """How much a sentence is like those that people quoted, rather than rejected."""
    related: Table | None = None
    """How much a sentence is like those that the wording finds."""


def find_columns(wanted: np.ndarray, names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where the wanted hashes are among the sorted names, and which of them are there at all."""
    at = np.searchsorted(names, wanted)
    known = np.flatnonzero(at < len(names))
    known = known[names[at[known]] == wanted[known]]
    return at[known], known


def top_weights(names: np.ndarray, weights: np.ndarray, most: int, least: float = 0) -> Table | None:
    """The rows with the largest weights, in half precision. None if all are under `least`."""
    sizes = np.abs(weights).max(axis=1, initial=0)
    kept = np.flatnonzero(sizes > least)
    kept = np.sort(kept[np.argsort(-sizes[kept], kind="stable")[:most]])
    return Table(names[kept], weights[kept].astype(np.float16)) if len(kept) else None
