"""From the scores of a record's mentions to the chance of each answer.

A mention that stands alone is the answer with odds exp(score) against the rest. Each of the rest is true with
chance expit(score), and they give one answer between them: the first true one, or the sum of the true ones.
With none true, the answer is None.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from modeling.suggesting.values.mentions import Mention

_MOST_SUMS = 40
_NEGLIGIBLE = 0.02
LARGEST_SCORE = 25.0


class Outcome(NamedTuple):
    """`mentions` are the value's evidence, best first."""

    value: float | str
    probability: float
    mentions: list[Mention]


def expit(score: float) -> float:
    return 1 / (1 + math.exp(-max(-LARGEST_SCORE, min(score, LARGEST_SCORE))))


def logit(chance: float) -> float:
    chance = min(max(chance, 1e-4), 1 - 1e-3)
    return math.log(chance / (1 - chance))


def outcomes(mentions: Sequence[Mention], scores: Sequence[float], *, summed: bool) -> list[Outcome]:
    """The possible answers, likeliest first.

    Unless they are `summed`, the mentions are in the order in which they are wanted.
    """
    odds: dict[float | str, float] = defaultdict(float)
    evidence: dict[float | str, list[tuple[float, list[Mention]]]] = defaultdict(list)
    combined = []
    for mention, score in zip(mentions, scores, strict=True):
        if mention.stands_alone:
            odds[mention.value] += (weight := math.exp(min(score, LARGEST_SCORE)))
            evidence[mention.value].append((weight, [mention]))
        elif expit(score) > _NEGLIGIBLE:
            combined.append((mention, expit(score)))
    total = 1 + sum(odds.values())
    for value, chance, quoted in _sums(combined) if summed else _firsts(combined):
        odds[value] += chance
        evidence[value].append((chance, quoted))
    found = []
    for value, weight in odds.items():
        ranked = sorted(evidence[value], key=lambda each: -each[0])
        found.append(Outcome(value, weight / total, [mention for _, quoted in ranked for mention in quoted]))
    return sorted(found, key=lambda outcome: -outcome.probability)


def _firsts(mentions: list[tuple[Mention, float]]) -> list[Outcome]:
    found, none_yet = [], 1.0
    for mention, chance in mentions:
        found.append(Outcome(mention.value, none_yet * chance, [mention]))
        none_yet *= 1 - chance
    return found


class _Sum(NamedTuple):
    """The chance of a sum, and its likeliest addends with theirs. They are linked as (last, chance, rest)."""

    chance: float
    best: float
    addends: tuple | None


def _sums(mentions: list[tuple[Mention, float]]) -> list[Outcome]:
    """A beam search over partial sums. None is the sum of no mention."""
    sums: dict[float | None, _Sum] = {None: _Sum(1, 1, None)}
    for mention, chance in mentions:
        grown = {
            value: _Sum(a * (1 - chance), b * (1 - chance), rest) for value, (a, b, rest) in sums.items()
        }
        for value, each in sums.items():
            larger = round((value or 0) + float(mention.value), 6)
            added = _Sum(each.chance * chance, each.best * chance, (mention, chance, each.addends))
            other = grown.get(larger, _Sum(0, -1, None))
            grown[larger] = (other if other.best > added.best else added)._replace(
                chance=added.chance + other.chance
            )
        sums = dict(sorted(grown.items(), key=lambda item: -item[1].chance)[:_MOST_SUMS])
    return [
        Outcome(value, each.chance, _listed(each.addends))
        for value, each in sums.items()
        if value is not None
    ]


def _listed(addends: tuple | None) -> list[Mention]:
    """The addends in reading order. Zeros are listed only for a sum of 0, and the surest first."""
    chances = {}
    while addends:
        mention, chance, addends = addends
        chances[mention] = chance
    in_order = list(reversed(chances))
    return [each for each in in_order if each.value] or sorted(in_order, key=lambda each: -chances[each])
