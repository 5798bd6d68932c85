"""Choosing which of a source's answers to leave to it, and how many of them to audit."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np
import scipy

from modeling.statistics import certification
from modeling.statistics.error_rates import likely_rates
from modeling.statistics.interval import Floats

_SHARES_TRIED = (1, 0.99, 0.98, 0.97, 0.95, 0.93, 0.9, 0.87, 0.84, 0.8, 0.75, 0.7, 0.6, 0.5, 0.35, 0.2)
_ALLOWANCES = np.array([0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 26, 34])
LEAST_CHANCE = 0.8
# Asked of each group in turn, so that the first does not take all of the set's risk.
_CHANCES_OF_EACH = (LEAST_CHANCE, 0.9, 0.95, 0.98)
# To miss 1% of the positives is as bad as to give this percentage of the answers.
_COST_OF_MISSING = 2
# A record that another question's audit needs too is nearly free. Not quite, as that offer may be declined.
_COST_OF_SHARED = 0.1

Key = TypeVar("Key")


@dataclass(frozen=True)
class Group:
    """One value's answers from one source. A confidence is NaN where the source gave none.

    `evidence` is what people's answers say of those confidences, from `error_rates.curve_log_likelihoods`.
    A negative value is one that finds nothing: no, none or not documented.

    People answer the whole form for an audited record, which takes back `other_answers` automatic ones on
    average. Those answers' own audits read the share `shared` of them anyway.
    """

    is_negative: bool
    confidences: Floats
    evidence: Floats | float = 0
    other_answers: float = 0
    shared: float = 0


@dataclass(frozen=True)
class Plan:
    """The `size` answers with at least the `threshold`, or all with None, of which `audit` are to be read.

    It passes if at most `most_wrong` of the others can be wrong, and at most `most_missed` can be positives.
    `allowed` errors in the audit still show that, and `chance` is how likely that is thought to be.
    """

    threshold: float | None
    size: int
    audit: int
    allowed: int
    most_wrong: int
    most_missed: int | None
    chance: float


@dataclass(frozen=True)
class Requirements:
    """`found` counts the positives that are known, and `missed` the most that earlier sets can hide."""

    error: float
    recall: float
    found: int
    attempt: int
    missed: int = 0


class _Forecast(NamedTuple):
    """For a set: the chances that all its groups pass, and the gain and the audit's cost, in answers.

    There is a chance for each of the likely rates, as a source that is poor in one group tends to be in all.
    """

    chances: Floats | float = 1
    gain: float = 0
    cost: float = 0

    @property
    def net_benefit(self) -> float:
        return float(np.mean(self.chances)) * self.gain - self.cost


def plan(groups: Mapping[Key, Group], requirements: Requirements) -> dict[Key, Plan]:
    """A plan for each of the groups that are worth an audit, given that one failure sends them all back."""
    # A group too small to be allowed one error would have to be read nearly whole.
    large = {key: group for key, group in groups.items() if len(group.confidences) * requirements.error >= 1}
    choices = {key: _Thresholds(group, requirements) for key, group in large.items()}
    largest_first = sorted(choices, key=lambda key: -len(groups[key].confidences))
    # Positives that are certified count as found, but a small group of them may not be worth its risk.
    positives_first = sorted(largest_first, key=lambda key: groups[key].is_negative)
    orders = dict.fromkeys(map(tuple, (largest_first, positives_first)))
    outcomes = [
        _plan_in_turn({key: choices[key] for key in order}, requirements, least)
        for order in orders
        for least in _CHANCES_OF_EACH
    ]
    return max(outcomes, key=lambda outcome: outcome[1].net_benefit)[0]


def _plan_in_turn(
    choices: Mapping[Key, "_Thresholds"], requirements: Requirements, least_chance: float
) -> tuple[dict[Key, Plan], _Forecast]:
    answers = sum(each.size for each in choices.values())
    positives = requirements.found + sum(each.positives for each in choices.values())
    negatives = sum(each.size for each in choices.values() if each.group.is_negative)
    plans, forecast, found = {}, _Forecast(), requirements.found
    for key, each in choices.items():
        most_missed, cost_of_error = None, 0.0
        if each.group.is_negative:
            room = found * (1 - requirements.recall) / requirements.recall - requirements.missed
            most_missed = int(max(room, 0) * each.size / negatives + 1e-9)
            cost_of_error = _COST_OF_MISSING * answers / positives
        if best := each.best(forecast, least_chance, most_missed, cost_of_error):
            plans[key], forecast = best
            if not each.group.is_negative:
                found += max(0, best[0].size - best[0].allowed - best[0].most_wrong)
    return plans, forecast


class _Thresholds:
    """A group's thresholds, each with the size of its set and that set's likely error rates."""

    def __init__(self, group: Group, requirements: Requirements) -> None:
        ranked = np.sort(group.confidences)[::-1]
        self.group, self.requirements, self.size = group, requirements, len(ranked)
        self.thresholds: list[float | None] = [None]
        sizes = [self.size]
        if not np.isnan(ranked).any():
            levels = sorted({float(ranked[max(int(share * self.size) - 1, 0)]) for share in _SHARES_TRIED})
            self.thresholds, sizes = [*levels], [int((ranked >= level).sum()) for level in levels]
        self.sizes, self.rates = np.array(sizes)[:, None], likely_rates(ranked, sizes, group.evidence)
        self.positives = self.size * (self.rates[0].mean() if group.is_negative else 1)
        self.audits = cache(self._audits)

    def best(
        self, before: _Forecast, least_chance: float, most_missed: int | None, cost_of_error: float
    ) -> tuple[Plan, _Forecast] | None:
        """The plan that adds most to the set so far, if any does. Arrays are (thresholds, allowances)."""
        audits, chances = self.audits(most_missed)
        left, shared = self.sizes - audits, self.group.shared * self.sizes
        own, together = chances.mean(axis=-1), (before.chances * chances).mean(axis=-1)
        benefit_each = 1 - cost_of_error * self.rates.mean(axis=1, keepdims=True)
        gain = before.gain + np.minimum(left, self.sizes - shared) * benefit_each
        beyond = (audits - shared).clip(0)
        cost = before.cost + self.group.other_answers * beyond + _COST_OF_SHARED * (audits - beyond)
        is_feasible = (own >= least_chance) & (together >= LEAST_CHANCE) & (2 * left >= audits)
        net_benefit = np.where(is_feasible, together * gain - cost, -np.inf)
        at = np.unravel_index(net_benefit.argmax(), net_benefit.shape)
        if net_benefit[at] <= before.net_benefit:
            return None
        chosen = Plan(
            threshold=self.thresholds[at[0]],
            size=int(self.sizes[at[0], 0]),
            audit=int(audits[at]),
            allowed=int(_ALLOWANCES[at[1]]),
            most_wrong=int(certification.most_wrong(self.requirements.error, left[at])),
            most_missed=most_missed,
            chance=float(own[at]),
        )
        return chosen, _Forecast(before.chances * chances[at], gain[at], cost[at])

    def _audits(self, most_missed: int | None) -> tuple[certification.Counts, Floats]:
        """The audits' sizes (thresholds, allowances), and each one's chance of a pass at each likely rate."""
        audits = certification.audit_sizes(
            self.sizes,
            _ALLOWANCES,
            error=self.requirements.error,
            limit=most_missed,
            attempt=self.requirements.attempt,
        )
        allowed = np.minimum(_ALLOWANCES, audits)
        return audits, scipy.special.bdtr(allowed[..., None], audits[..., None], self.rates[:, None])
