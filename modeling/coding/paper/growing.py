"""Growing a C4.5 tree (Quinlan 1993, release 8) for two classes, on sparse features of 0 or more."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from modeling.highlighting.compiled import kernel

LEAF = -1
_TINY = 1e-6
# A test's gain may fall this far short of the average, and still compete.
_SLACK = 1e-3
_CLOSEST_VALUES = 1e-5
_LARGEST_SMALLEST_SIDE = 25


class Cells(NamedTuple):
    """A matrix's values above zero, ordered by feature and then value. Sorted once, for all codes."""

    row: np.ndarray
    feature: np.ndarray
    value: np.ndarray

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> "Cells":
        cells = matrix.tocoo()
        order = np.lexsort((cells.data, cells.col))
        return cls(cells.row[order].astype(np.int32), cells.col[order].astype(np.int32), cells.data[order])


class Tree(NamedTuple):
    """Node 0 is the root. A report goes to `low` if its value of `feature` is at most `threshold`.

    `counts` holds each node's training reports without and with the code.
    """

    feature: np.ndarray
    threshold: np.ndarray
    low: np.ndarray
    high: np.ndarray
    counts: np.ndarray


def grow(cells: Cells, labels: np.ndarray, rows: np.ndarray, smallest_leaf: int, numeric: bool) -> Tree:
    """Grow on the given rows, then drop the tests that do not lower the errors on them.

    `numeric` features get C4.5's extra guards against lucky thresholds. Others must be 0 or 1.
    """
    grown = _grow(*cells, labels.astype(np.int64), rows.copy(), smallest_leaf, numeric)
    feature, threshold, low, high, counts = grown
    errors = counts.min(1)
    for node in np.flatnonzero(feature != LEAF)[::-1]:
        below = errors[low[node]] + errors[high[node]]
        if below >= errors[node]:
            feature[node] = LEAF
        else:
            errors[node] = below
    return Tree(feature, threshold, low, high, counts)


@kernel
def _grow(
    row: np.ndarray,
    column: np.ndarray,
    value: np.ndarray,
    labels: np.ndarray,
    rows: np.ndarray,
    smallest: int,
    numeric: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each node owns a range of `rows` and a range of `owned`, its cells in their first order."""
    size = 2 * len(rows) + 1
    feature, threshold = np.full(size, LEAF), np.zeros(size)
    low, high, counts = np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros((size, 2), np.int64)
    n_log_n = np.arange(len(rows) + 1) * np.log2(np.maximum(np.arange(len(rows) + 1), 1))
    is_high = np.zeros(len(labels), np.bool_)
    is_high[rows] = True
    owned, spare = np.flatnonzero(is_high[row]), np.empty(max(len(row), len(rows)), np.int64)
    itself = np.arange(len(labels)).astype(np.int32)
    pending, nodes = [(0, 0, len(rows), 0, len(owned))], 1
    while pending:
        node, first_row, end_row, first_cell, end_cell = pending.pop()
        members, mine = rows[first_row:end_row], owned[first_cell:end_cell]
        total, positives = len(members), labels[members].sum()
        counts[node, 0], counts[node, 1] = total - positives, positives
        if total < 2 * smallest or positives == 0 or positives == total:
            continue
        side = max(smallest, min(0.1 * total / 2, _LARGEST_SMALLEST_SIDE) if numeric else 0.0)
        lowest, end, cut = _best_test(
            row, column, value, labels, mine, total, positives, side, numeric, n_log_n
        )
        if lowest < 0:
            continue
        feature[node] = column[mine[lowest]]
        threshold[node] = _value_below(column, value, feature[node], cut)
        is_high[members] = False
        is_high[row[mine[lowest:end]]] = True
        row_cut = first_row + _partition(members, itself, is_high, spare)
        cell_cut = first_cell + _partition(mine, row, is_high, spare)
        low[node], high[node], nodes = nodes, nodes + 1, nodes + 2
        pending.append((low[node], first_row, row_cut, first_cell, cell_cut))
        pending.append((high[node], row_cut, end_row, cell_cut, end_cell))
    return feature[:nodes], threshold[:nodes], low[:nodes], high[:nodes], counts[:nodes]


@kernel
def _best_test(
    row: np.ndarray,
    column: np.ndarray,
    value: np.ndarray,
    labels: np.ndarray,
    mine: np.ndarray,
    total: int,
    positives: int,
    side: float,
    numeric: bool,
    n_log_n: np.ndarray,
) -> tuple[int, int, float]:
    """Of the tests with at least average gain, that with the best gain ratio.

    Gives the range of `mine` that lies above its cut, or -1 for none, and the cut.
    """
    before = _entropy(positives, total, n_log_n)
    tests = []
    gains, useless, end = 0.0, 0, 0
    while end < len(mine):
        start, high_positives = end, 0
        while end < len(mine) and column[mine[end]] == column[mine[start]]:
            high_positives += labels[row[mine[end]]]
            end += 1
        best, lowest, cut, cuts, previous = 0.0, -1, 0.0, 0, 0.0
        for at in range(start, end):
            above, current = end - at, value[mine[at]]
            if above < side:
                break
            if previous + _CLOSEST_VALUES < current and total - above >= side:
                cuts += 1
                after = _entropy(high_positives, above, n_log_n)
                after += _entropy(positives - high_positives, total - above, n_log_n)
                if (before - after) / total > best + _TINY:
                    best, lowest, cut = (before - after) / total, at, (previous + current) / 2
            high_positives -= labels[row[mine[at]]]
            previous = current
        # Choosing among many cuts costs bits, which release 8 takes from the gain.
        gain = best - np.log2(cuts) / total if cuts > 1 else best
        if gain > _TINY:
            tests.append((gain, gain * total / _entropy(end - lowest, total, n_log_n), lowest, end, cut))
            gains += gain
        elif cuts and not numeric:
            useless += 1
    winner, best_ratio = (-1, -1, 0.0), 0.0
    for gain, ratio, lowest, end, cut in tests:
        if gain >= gains / (len(tests) + useless) - _SLACK and ratio > best_ratio + _TINY:
            winner, best_ratio = (lowest, end, cut), ratio
    return winner


@kernel
def _entropy(part: int, whole: int, n_log_n: np.ndarray) -> float:
    """In bits, for all `whole` reports."""
    return n_log_n[whole] - n_log_n[part] - n_log_n[whole - part]


@kernel
def _value_below(column: np.ndarray, value: np.ndarray, feature: int, cut: float) -> float:
    """A threshold is a value that some training report has."""
    values = value[np.searchsorted(column, feature) : np.searchsorted(column, feature + 1)]
    below = np.searchsorted(values, cut + _TINY)
    return values[below - 1] if below else 0.0


@kernel
def _partition(items: np.ndarray, row: np.ndarray, is_high: np.ndarray, spare: np.ndarray) -> int:
    """Move the items of high rows to the end, keeping their order. Gives the number of the rest."""
    lows = highs = 0
    for item in items:
        if is_high[row[item]]:
            spare[highs] = item
            highs += 1
        else:
            items[lows] = item
            lows += 1
    for at in range(highs):
        items[lows + at] = spare[at]
    return lows
