"""The best labelling of a chain that highlights an exact number of words.

A price for each highlighted word stands in for the length. The best path at a price takes one pass,
and no path of the wanted length scores more than it does plus the price of the difference. At the
price where that bound is tightest, a step's *regret* is what it loses against the best way on, and
the answer is the path of the right length with the least regret. The table over words, labels and
lengths then needs only the cells whose regret is under a slack, which grows until a path is found.
"""

from typing import NamedTuple

import numpy as np

from modeling.highlighting.compiled import kernel
from modeling.highlighting.regret_table import least_regret

MOST_CELLS = 200_000_000
"""Cells of the table, a byte each. Past this the search settles for a path with a stated shortfall."""

_TOLERANCE = 1e-7


class Chain(NamedTuple):
    """Finite log-scores for K labels. Word 0 scores `arrive[rows[0], j]` for label j, and word t

        steps[kinds[t], i, j] + arrive[rows[t], j] + leave[rows[t], i]

    for label j after label i. Labels below `highlighted` count towards the length, and cost `edge`
    on the first word and on the last.
    """

    steps: np.ndarray
    arrive: np.ndarray
    leave: np.ndarray
    rows: np.ndarray
    kinds: np.ndarray
    highlighted: int
    edge: float = 0.0


class Path(NamedTuple):
    """`shortfall` bounds how far `score` is below the best path of the same length."""

    labels: np.ndarray
    score: float
    length: int
    shortfall: float = 0.0


def best_at_price(chain: Chain, price: float) -> Path:
    """The best path when each highlighted word costs `price`. Its score leaves the price out."""
    return _scored(chain, _follow(chain, _best_futures(chain, price)))


def best_of_length(chain: Chain, length: int, most_cells: int = MOST_CELLS) -> Path:
    """The best path with `length` highlighted words, from 0 to the number of words."""
    price, shorter, longer = _search_prices(chain, length)
    for path in (shorter, longer):
        if path.length == length:
            return path
    spliced = _spliced(chain, shorter, longer, length)
    gap = shorter.score + price * (length - shorter.length) - spliced.score
    if gap <= _TOLERANCE:
        return spliced
    futures = _best_futures(chain, price)
    ruled_out = 0.0
    for slack in gap * 2.0 ** np.arange(-5, 1):
        labels, fitted = least_regret(
            chain.steps, chain.kinds, chain.highlighted, futures, length, slack + _TOLERANCE, most_cells
        )
        if len(labels):
            return _scored(chain, labels)
        if not fitted:
            break
        ruled_out = slack
    return spliced._replace(shortfall=float(gap - ruled_out))


def _search_prices(chain: Chain, length: int) -> tuple[float, Path, Path]:
    """A price, and paths on both sides of `length` that are equally the best at it, or one of that length."""
    shorter, longer = _extreme(chain, highlighted=False), _extreme(chain, highlighted=True)
    price = 0.0
    while shorter.length < length < longer.length:
        price = (longer.score - shorter.score) / (longer.length - shorter.length)
        path = best_at_price(chain, price)
        if path.score - shorter.score <= price * (path.length - shorter.length) + _TOLERANCE:
            break
        shorter, longer = (path, longer) if path.length <= length else (shorter, path)
    return price, shorter, longer


def _extreme(chain: Chain, highlighted: bool) -> Path:
    """The best path that highlights every word, or none."""
    used = np.unique(chain.rows)
    widest_step = np.ptp(chain.steps) + np.ptp(chain.arrive[used]) + np.ptp(chain.leave[used])
    prohibitive = 2 * (widest_step + abs(chain.edge)) + 1
    return best_at_price(chain, -prohibitive if highlighted else prohibitive)


def _spliced(chain: Chain, shorter: Path, longer: Path, length: int) -> Path:
    """A good path of the given length: the head of one path, and the tail of the other."""
    candidates = []
    for head, tail in ((shorter, longer), (longer, shorter)):
        # Moving the joint by a word changes the length by at most one, so some joint is exact.
        gained = (head.labels < chain.highlighted).astype(int) - (tail.labels < chain.highlighted)
        joints = np.flatnonzero(tail.length + np.cumsum(gained) == length) + 1
        for joint in joints[[0, -1]]:
            candidates.append(_scored(chain, np.concatenate([head.labels[:joint], tail.labels[joint:]])))
    return max(candidates, key=lambda path: path.score)


def _scored(chain: Chain, labels: np.ndarray) -> Path:
    return Path(labels, _score(chain, labels), int(np.count_nonzero(labels < chain.highlighted)))


@kernel
def _score(chain: Chain, labels: np.ndarray) -> float:
    total = chain.arrive[chain.rows[0], labels[0]]
    total -= chain.edge * (int(labels[0] < chain.highlighted) + int(labels[-1] < chain.highlighted))
    for t in range(1, len(labels)):
        i, j, row = labels[t - 1], labels[t], chain.rows[t]
        total += chain.steps[chain.kinds[t], i, j] + chain.arrive[row, j] + chain.leave[row, i]
    return total


@kernel
def _best_futures(chain: Chain, price: float) -> np.ndarray:
    """`futures[t, j]`: the best priced score of arriving at word t with label j, and of all that follows."""
    steps, arrive, leave, rows, kinds, highlighted, edge = chain
    n_words, n_labels = len(rows), arrive.shape[1]
    onto = steps.transpose(0, 2, 1).copy()
    futures = np.empty((n_words, n_labels))
    best = np.zeros(n_labels)
    best[:highlighted] = -edge
    for t in range(n_words - 1, -1, -1):
        row, kind = rows[t], kinds[t]
        for j in range(n_labels):
            futures[t, j] = best[j] + arrive[row, j] - (price if j < highlighted else 0.0)
            best[j] = -np.inf
        for j in range(n_labels):
            future = futures[t, j]
            for i in range(n_labels):
                through = onto[kind, j, i] + future
                best[i] = through if through > best[i] else best[i]
        for i in range(n_labels):
            best[i] += leave[row, i]
    futures[0, :highlighted] -= edge
    return futures


@kernel
def _follow(chain: Chain, futures: np.ndarray) -> np.ndarray:
    steps, kinds = chain.steps, chain.kinds
    labels = np.empty(len(futures), np.uint8)
    labels[0] = futures[0].argmax()
    for t in range(1, len(futures)):
        best = -np.inf
        for j in range(futures.shape[1]):
            through = steps[kinds[t], labels[t - 1], j] + futures[t, j]
            if through > best:
                best, labels[t] = through, j
    return labels
