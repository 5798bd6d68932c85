"""Cutting a grown tree back. Both ways change the tree in place, and leave dead nodes for `compact`."""

from collections.abc import Iterator
from math import sqrt
from statistics import NormalDist

import numpy as np
from scipy import sparse

from modeling.coding.paper.growing import LEAF, Tree

# The simpler tree wins unless it is expected to make this many more errors.
_ALLOWANCE = 0.1


def descend(
    tree: Tree, columns: sparse.csc_array, rows: np.ndarray, root: int = 0
) -> Iterator[tuple[int, np.ndarray]]:
    """Every node from `root` down, parents first, with the rows that reach it."""
    pending = [(root, rows)]
    while pending:
        node, rows = pending.pop()
        yield node, rows
        if (feature := tree.feature[node]) != LEAF:
            cells = slice(*columns.indptr[feature : feature + 2])
            is_high = np.zeros(columns.shape[0], bool)
            is_high[columns.indices[cells]] = columns.data[cells] > tree.threshold[node]
            pending += [(tree.high[node], rows[is_high[rows]]), (tree.low[node], rows[~is_high[rows]])]


def pessimistic_errors(negatives: int, positives: int, confidence: float) -> float:
    """A leaf's errors at the upper confidence limit of its error rate."""
    total, errors = negatives + positives, min(negatives, positives)
    if not errors:
        return total * (1 - confidence ** (1 / total)) if total else 0.0
    z, rate = NormalDist().inv_cdf(1 - confidence), (errors + 0.5) / total
    spread = z * sqrt(rate * (1 - rate) / total + z * z / (4 * total * total))
    return total * (rate + z * z / (2 * total) + spread) / (1 + z * z / total)


def prune_pessimistically(
    tree: Tree, columns: sparse.csc_array, labels: np.ndarray, confidence: float, raising: bool
) -> None:
    """From the leaves up, replace a test by a leaf or by its larger branch where that is no worse."""

    def as_leaf(rows: np.ndarray) -> float:
        positives = int(np.count_nonzero(labels[rows]))
        return pessimistic_errors(len(rows) - positives, positives, confidence)

    errors = np.zeros(len(tree.feature))
    pending = list(descend(tree, columns, np.arange(len(labels))))
    while pending:
        node, rows = pending.pop()
        tree.counts[node] = np.bincount(labels[rows], minlength=2)
        errors[node] = as_leaf(rows)
        if tree.feature[node] == LEAF:
            continue
        low, high = tree.low[node], tree.high[node]
        larger = high if tree.counts[high].sum() > tree.counts[low].sum() else low
        as_tree, as_branch = errors[low] + errors[high], np.inf
        if raising:
            reached = descend(tree, columns, rows, larger)
            as_branch = sum(as_leaf(some) for end, some in reached if tree.feature[end] == LEAF)
        if errors[node] <= min(as_tree, as_branch) + _ALLOWANCE:
            tree.feature[node] = LEAF
        elif as_branch <= as_tree + _ALLOWANCE:
            for part in tree:
                part[node] = part[larger]
            pending += descend(tree, columns, rows, node)
        else:
            errors[node] = as_tree


def prune_by_reduced_error(
    tree: Tree, columns: sparse.csc_array, labels: np.ndarray, held_out: np.ndarray
) -> None:
    """From the leaves up, replace a test by a leaf where that makes no more errors on the held-out rows."""
    errors = np.zeros(len(tree.feature))
    for node, rows in reversed(list(descend(tree, columns, held_out))):
        errors[node] = np.count_nonzero(labels[rows] != tree.counts[node].argmax())
        if tree.feature[node] != LEAF:
            below = errors[tree.low[node]] + errors[tree.high[node]]
            if errors[node] <= below:
                tree.feature[node] = LEAF
            else:
                errors[node] = below


def compact(tree: Tree) -> Tree:
    """The live nodes, each after its parent."""
    live = [0]
    for node in live:
        if tree.feature[node] != LEAF:
            live += [tree.low[node], tree.high[node]]
    number = np.zeros(len(tree.feature), int)
    number[live] = np.arange(len(live))
    feature, threshold, low, high, counts = (part[live] for part in tree)
    return Tree(feature, threshold, number[low], number[high], counts)
