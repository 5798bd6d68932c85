"""Viterbi's table over words, labels and lengths, holding only the cells whose regret is within a slack.

A label's row holds the least regret for each number of highlighted words so far. On most words a
label can afford no predecessor but itself, and its row is then neither computed nor stored.
"""

from typing import NamedTuple

import numpy as np

from modeling.highlighting.compiled import kernel

_UNCHANGED = np.iinfo(np.int32).min


class _Rows(NamedTuple):
    """For `a < width[j]`, label j with `low[j] + a` highlighted has regret `least[j] + extra[j, a]`."""

    least: np.ndarray
    extra: np.ndarray
    low: np.ndarray
    width: np.ndarray


@kernel
def least_regret(
    steps: np.ndarray,
    kinds: np.ndarray,
    highlighted: int,
    futures: np.ndarray,
    length: int,
    slack: float,
    most_cells: int,
) -> tuple[np.ndarray, bool]:
    """The best labels of the length if their regret is within `slack`, and whether the table fitted.

    `parents[origin[t, j] + a]` is the label before j at word t, on the best path there with `a` highlighted.
    """
    n_words, n_labels = futures.shape
    onto = steps.transpose(0, 2, 1).copy()
    parents, used = np.empty(min(most_cells, n_words * n_labels * (length + 1)), np.uint8), 0
    origin = np.full((n_words, n_labels), _UNCHANGED, np.int32)
    rows, merged = _first_rows(futures[0], highlighted, length), _first_rows(futures[0], highlighted, length)
    least, extra, low, width = rows
    through, merges = np.empty((n_labels + 1, n_labels)), np.empty(n_labels, np.bool_)
    parent = np.empty(length + 1, np.int64)

    for t in range(1, n_words):
        _affordable_steps(onto, kinds[t], futures, t, least, slack, through, merges)
        fewest = length - (n_words - 1 - t)
        for j in range(n_labels):
            if merges[j]:
                skipped = _merge(rows, through[j], int(j < highlighted), fewest, slack, merged, j, parent)
                if used + merged.width[j] > len(parents):
                    return np.empty(0, np.uint8), False
                _copy(parent[skipped : skipped + merged.width[j]], parents[used:])
                origin[t, j] = used - merged.low[j]
                used += merged.width[j]
        for j in range(n_labels):
            if merges[j]:
                least[j], low[j], width[j] = merged.least[j], merged.low[j], merged.width[j]
                _copy(merged.extra[j, : width[j]], extra[j])
            else:
                least[j] = through[j, j]
                low[j] += j < highlighted

    for j in range(n_labels):
        least[j] += extra[j, length - low[j]] if 0 <= length - low[j] < width[j] else np.inf
    if least.min() > slack:
        return np.empty(0, np.uint8), True
    labels = np.empty(n_words, np.uint8)
    labels[-1] = least.argmin()
    for t in range(n_words - 1, 0, -1):
        j = labels[t]
        labels[t - 1] = j if origin[t, j] == _UNCHANGED else parents[origin[t, j] + length]
        length -= j < highlighted
    return labels, True


@kernel
def _first_rows(future: np.ndarray, highlighted: int, length: int) -> _Rows:
    low = (np.arange(len(future)) < highlighted).astype(np.int64)
    return _Rows(future.max() - future, np.zeros((len(future), length + 1)), low, np.ones_like(low))


@kernel
def _affordable_steps(
    onto: np.ndarray,
    kind: int,
    futures: np.ndarray,
    t: int,
    least: np.ndarray,
    slack: float,
    through: np.ndarray,
    merges: np.ndarray,
) -> None:
    """`through[j, i]`: the least regret on reaching j from i. `merges[j]`: whether another label can."""
    k = len(least)  # the spare row k holds each label's best way on
    for i in range(k):
        through[k, i] = -np.inf
    for j in range(k):
        future = futures[t, j]
        for i in range(k):
            way, best = onto[kind, j, i] + future, through[k, i]
            through[k, i] = way if way > best else best
    for j in range(k):
        future, affordable = futures[t, j], 0
        for i in range(k):
            through[j, i] = regret = least[i] + (through[k, i] - (onto[kind, j, i] + future))
            affordable += regret <= slack
        merges[j] = affordable > (through[j, j] <= slack)


@kernel
def _merge(
    rows: _Rows,
    through: np.ndarray,
    shift: int,
    fewest: int,
    slack: float,
    merged: _Rows,
    j: int,
    parent: np.ndarray,
) -> int:
    """Fill row j of `merged` from its affordable predecessors. Returns where it starts in `parent`."""
    _, extra, low, width = rows
    start, end = len(parent), 0
    for i in range(len(through)):
        if through[i] <= slack:
            start, end = min(start, low[i] + shift), max(end, low[i] + width[i] + shift)
    start, end = max(start, fewest), min(end, len(parent))
    regret = merged.extra[j]
    regret[start:end] = np.inf
    for i in range(len(through)):
        first = low[i] + shift
        a, b = max(start, first), min(end, first + width[i])
        if through[i] <= slack and a < b:
            _relax(regret[a:b], parent[a:b], extra[i, a - first : b - first], through[i], i)
    while start < end and regret[start] > slack:
        start += 1
    while start < end and regret[end - 1] > slack:
        end -= 1
    least = np.inf
    for a in range(start, end):
        least = min(least, regret[a])
    for a in range(start, end):
        regret[a - start] = regret[a] - least
    merged.least[j], merged.low[j], merged.width[j] = least, start, max(end - start, 0)
    return start


# Loops that count from zero over a slice are the ones that numba vectorises.
@kernel
def _relax(regret: np.ndarray, parent: np.ndarray, extra: np.ndarray, least: float, label: int) -> None:
    for a in range(len(regret)):
        through, so_far = least + extra[a], regret[a]
        parent[a] = label if through < so_far else parent[a]
        regret[a] = through if through < so_far else so_far


@kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for a in range(len(source)):
        target[a] = source[a]
