"""How well reviewers agree, before adjudication."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from modeling.statistics.interval import Interval, exact_share
from modeling.statistics.kappa import kappa


@dataclass(frozen=True)
class Agreement:
    records: int
    raw: Interval
    kappa: Interval | None
    name: str


def agreement(records: Sequence[Mapping[Any, Hashable]]) -> Agreement | None:
    """Each record maps its raters to their answers. Records with fewer than two raters are left out."""
    return _measure(records, lambda answer: (answer,), "{} kappa")


def code_agreement(records: Sequence[Mapping[Any, frozenset[str]]]) -> Agreement | None:
    """Raw agreement asks for identical sets; kappa is over the decisions to give a record a code or not."""
    return _measure(records, lambda codes: codes, "{} kappa, pooled over codes")


def _measure(
    records: Sequence[Mapping[Any, Any]], marks: Callable[[Any], Collection[Hashable]], name: str
) -> Agreement | None:
    rated = [record for record in records if len(record) > 1]
    if not rated:
        return None
    raters = list(dict.fromkeys(rater for record in rated for rater in record))
    paired = len(raters) == 2
    patterns: Counter[tuple[Any, ...]] = Counter(
        (record[raters[0]], record[raters[1]]) if paired else tuple(record.values()) for record in rated
    )
    agreeing = sum(count * _share_of_pairs_agreeing(answers) for answers, count in patterns.items())
    marked = [[marks(answer) for answer in answers] for answers in patterns]
    return Agreement(
        records=len(rated),
        raw=exact_share(agreeing, len(rated)),
        kappa=kappa(marked, list(patterns.values()), paired=paired),
        name=name.format("Cohen's" if paired else "Fleiss's"),
    )


def _share_of_pairs_agreeing(answers: Sequence[Hashable]) -> float:
    pairs = [first == second for first, second in combinations(answers, 2)]
    return sum(pairs) / len(pairs)
