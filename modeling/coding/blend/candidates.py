"""The codes worth weighing for each report, and what speaks for each."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from modeling.coding.blend.network import Signals

PRIOR = {"mention_odds": 1.0, "margin": 4.0}
LEAST_MENTION = -4.5
LEAST_MARGIN = -0.85


class Mentions(NamedTuple):
    """Words `first` to `last` may mention `code`, with these log-odds. The next code is so far `behind`."""

    report: np.ndarray
    code: np.ndarray
    first: np.ndarray
    last: np.ndarray
    odds: np.ndarray
    behind: np.ndarray

    def plausible(self) -> "Mentions":
        """The likeliest of each code's mentions at a place, unless even that is far-fetched."""
        order = np.lexsort((-self.odds, self.first, self.code))
        order = order[self.odds[order] > LEAST_MENTION]
        opens = np.ones(len(order), bool)
        opens[1:] = (np.diff(self.code[order]) != 0) | (self.first[order[1:]] > self.last[order[:-1]])
        place = np.cumsum(opens)
        best = order[np.lexsort((-self.odds[order], place))][opens]
        return Mentions(*(column[best] for column in self))


class Candidates(NamedTuple):
    report: np.ndarray
    code: np.ndarray
    signals: Signals


def gather(
    mentions: Mentions, margins: np.ndarray, learned: np.ndarray, together: sparse.csr_array
) -> Candidates:
    """`margins` is reports by the `learned` codes. `together` is the `Blend`'s."""
    support = together.diagonal()
    codes = len(support)
    best_margin = margins.max(1, initial=-2)
    rows, columns = np.nonzero((margins > LEAST_MARGIN) | (margins == best_margin[:, None]))
    mentioned = mentions.report * codes + mentions.code
    pairs = np.union1d(mentioned, rows * codes + learned[columns])
    report, code = np.divmod(pairs, codes)
    pair = np.searchsorted(pairs, mentioned)
    odds = np.full(len(pairs), LEAST_MENTION)
    np.maximum.at(odds, pair, mentions.odds)
    lead = np.full(len(pairs), -6.0)
    np.maximum.at(lead, pair, np.minimum(mentions.behind, mentions.odds + 3))
    column = np.full(codes, -1)
    column[learned] = np.arange(len(learned))
    has_margin = column[code] >= 0
    margin = np.full(len(pairs), -1.0)
    margin[has_margin] = margins[report[has_margin], column[code[has_margin]]].clip(-2, 2)
    score = np.where(has_margin, 3 * margin + (odds - LEAST_MENTION) / 2, odds)
    best = np.full(len(margins), -np.inf)
    np.maximum.at(best, report, score)
    likely = expit(score)
    probabilities = sparse.csr_array((likely, (report, code)), (len(margins), codes))
    signals = {
        "mention": expit(odds),
        "mention_odds": odds,
        "mentions": np.log1p(np.bincount(pair, expit(mentions.odds), len(pairs))),
        "lead": np.tanh(lead / 2),
        "unmentioned": odds == LEAST_MENTION,
        "margin": np.maximum(margin + 1, 0),
        "doubt": np.minimum(margin + 1, 0),
        "unlearned": ~has_margin,
        "support": np.log1p(support[code]) / 3,
        "behind": (best[report] - score) / 3,
        "leads": best[report] == score,
        "others": np.log1p(probabilities.sum(1)[report] - likely),
    }
    return Candidates(report, code, {**signals, **_co_occurrence_signals(probabilities, together)})


def _co_occurrence_signals(probabilities: sparse.csr_array, together: sparse.csr_array) -> Signals:
    """How often each code occurs with the report's other likely codes. Pneumonia displaces cough."""
    cells, support = probabilities.tocoo(), together.diagonal()
    likely = np.flatnonzero((cells.data > 0.2) & (support[cells.col] > 0))
    by_report = sparse.csr_array(
        (np.ones(len(likely)), (cells.row[likely], likely)), (probabilities.shape[0], cells.nnz)
    )
    own, other = by_report[cells.row].nonzero()
    own, other = own[own != other], other[own != other]
    one, two = cells.col[own], cells.col[other]
    both = together[one, two] if len(own) else np.zeros(0)
    co_occurrences = together.sum(0) - support
    expected = co_occurrences[one] * co_occurrences[two] / (co_occurrences.sum() + 1)
    lift = np.log((both + 0.5) / (expected + 0.5)) * cells.data[other]
    highest_lift, lowest_lift, confidence = np.zeros((3, cells.nnz))
    np.maximum.at(highest_lift, own, lift)
    np.minimum.at(lowest_lift, own, lift)
    np.maximum.at(confidence, own, cells.data[other] * both / (support[two] + 1))
    cardinality = np.log((co_occurrences[cells.col] + 1) / (support[cells.col] + 1))
    return {
        "highest_lift": highest_lift,
        "lowest_lift": lowest_lift,
        "confidence": confidence,
        "cardinality": cardinality / 2,
    }
