"""What a sentence says of something that it mentions: that it is so, is not, or once was."""

import re

import numpy as np

from modeling.suggesting.index import NEGATED, WORD_STEP, Index
from modeling.suggesting.patterns import AnyOf, Hits, Pattern, Unless
from modeling.suggesting.phrases import any_literal

_NEGATIVE = any_literal("negative, neg, absent, none, never")
_NEGATIVE_RESULT = AnyOf((_NEGATIVE, any_literal("uninvolved, undetectable, free, clear of, benign, no")))
_POSITIVE = any_literal("positive, pos, present, involved, detected")
# In "Lasix, dose unknown" and "stroke of uncertain cause", only a detail is unknown.
_UNKNOWN = Unless(
    any_literal(
        "unknown, cannot be, not assessed, not applicable, not specified, indeterminate, uncertain, pending"
    ),
    any_literal("dose, dosage, strength, frequency, amount, duration, date, cause, etiology"),
    40,
    240,
)
_ENDED = any_literal(
    "former, ex, quit, stopped, discontinued, gave up, used to, no longer, anymore, resolved"
)
_EARLIER = any_literal("in the past, remote, previous, prior, ago, until")
_GOES_ON = any_literal("to quit, to stop, not quit, still, now, continues, current")
_COUNT = re.compile(
    r"(?<![\d./])(\d\d?|zero)(?: ?/ ?| (?:out )?of )\d\d?(?![\d/])|(?<=: )(0|zero)(?![./]?\d)", re.IGNORECASE
)
_UNSAID = 200
_RESULT_REACH = 12


def is_negated(hits: Hits, index: Index, *, is_result: bool) -> np.ndarray:
    """What has a result, such as a margin, is also negated by being "negative for" something."""
    negative = steps_to(_NEGATIVE_RESULT if is_result else _NEGATIVE, hits, index)
    # The word stands beside one end of a phrase, and holds for all of it.
    beside = hits.where(
        (negative <= (_RESULT_REACH if is_result else WORD_STEP))
        & (negative < _steps_to_positive(hits, index))
    )
    steps = beside._replace(costs=0 * beside.costs).nearest(index, hits.tokens, 1).costs
    is_denied = (hits.tags & NEGATED > 0) | (steps <= 2 * WORD_STEP)
    return is_denied | index.cached(_clauses_counted_zero)[index.clause_of[hits.tokens]]


def is_past(hits: Hits, index: Index) -> np.ndarray:
    ended, earlier, goes_on = (steps_to(words, hits, index) for words in (_ENDED, _EARLIER, _GOES_ON))
    # "Quit, no smoking" is past, and "no previous smoking" is not.
    steps = np.where(hits.tags & NEGATED, ended, np.minimum(ended, earlier + 8))
    return (steps < 25) & (steps < goes_on)


def uncertainty_costs(hits: Hits, index: Index, status: str) -> np.ndarray:
    """The costs of taking the hits for statements. A margin or a receptor is not positive for being named."""
    costs = _UNSAID * (steps_to(_UNKNOWN, hits, index) <= 8)
    if status == "positive":
        costs += np.clip(7 * _steps_to_positive(hits, index) - 30, 0, _UNSAID)
    return costs


def steps_to(words: Pattern, hits: Hits, index: Index) -> np.ndarray:
    """The distance from each hit to the nearest of the words."""
    return index.cached(words.find).nearest(index, hits.tokens, 1).costs


def _steps_to_positive(hits: Hits, index: Index) -> np.ndarray:
    words = index.cached(_POSITIVE.find)
    steps = words.where(words.tags & NEGATED == 0).nearest(index, hits.tokens, 1).costs
    return np.where(index.next_marks[hits.tokens] == ord("+"), 0, steps)


def _clauses_counted_zero(index: Index) -> np.ndarray:
    """Whether all the counts in each clause are zero, as in "Falls: 0" and "0 of 3 cultures grew"."""
    found: dict[int, bool] = {}
    for sentence in np.unique(index.sentence_of[np.append(index.find("0"), index.find("zero"))]).tolist():
        for count in _COUNT.finditer(index.text, *index.spans[sentence].tolist()):
            clause = index.clause_of[np.searchsorted(index.ends, count.start(), "right")]
            found[clause] = found.get(clause, True) and (count[1] or count[2]).lower() in ("0", "zero")
    is_zero = np.zeros(len(index.starts) + 1, bool)
    is_zero[list(found)] = list(found.values())
    return is_zero
