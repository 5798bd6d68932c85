"""Synthetic studies with known truth: how often is a bad set certified, and do the intervals hold?"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import prod
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from scipy.stats import hypergeom

from benchmarks.report import Figure, say
from modeling.statistics import certification
from modeling.statistics.audit_plans import Group, Plan, Requirements, plan
from modeling.statistics.error_rates import curve_log_likelihoods
from modeling.statistics.interval import Floats
from modeling.statistics.prediction_powered import Stratum, mean_interval

RUNS = 250
RECORDS = 4000
ERROR, RECALL = 0.02, 0.5
MOST_TRIES = 4
JUST_OVER = "Just over the bound"
# By source: how many times too large its log-odds are. The rule gives no confidence.
SOURCES = {"Calibrated": 1, "Overconfident": 2, "Underconfident": 0.6, "A rule": np.nan, JUST_OVER: 1.5}

Ids = NDArray[np.intp]


@dataclass
class Outcome:
    """`chances` has, for each try of a set just over its bound, the exact chance that it passes."""

    tries: list[bool] = field(default_factory=list)
    chances: list[float] = field(default_factory=list)
    is_false: bool = False
    covers: bool = True
    keeps_recall_bound: bool = True
    recall: float = 1


class Study:
    """One yes/no question. `log_odds` are the source's, and each record is unread, read or left."""

    def __init__(self, truth: NDArray[np.bool], log_odds: Floats, rng: np.random.Generator) -> None:
        self.truth, self.rng, self.proposed = truth, rng, log_odds > 0
        self.confidence, self.queue = expit(abs(log_odds)), np.argsort(-log_odds)
        self.read, self.left = np.zeros(len(truth), bool), np.zeros(len(truth), bool)
        self.attempt = 1

    def read_queue(self, records: int) -> None:
        self.read[self.queue[~self.read[self.queue]][:records]] = True

    def offer(self) -> dict[bool, tuple[Plan, Ids]]:
        """By value, the plan and its set."""
        members, groups = {}, {}
        for value in (False, True):
            members[value], checked = (
                np.flatnonzero((self.proposed == value) & (self.read == r)) for r in (0, 1)
            )
            checks = list(zip(self.confidence[checked], self.truth[checked] == value, strict=True))
            groups[value] = Group(not value, self.confidence[members[value]], curve_log_likelihoods(checks))
        plans = plan(groups, Requirements(ERROR, RECALL, int(self.truth[self.read].sum()), self.attempt))
        return {
            value: (each, members[value][~(self.confidence[members[value]] < (each.threshold or 0))])
            for value, each in plans.items()
        }

    def audit(self, offer: dict[bool, tuple[Plan, Ids]]) -> dict[bool, tuple[Ids, int]] | None:
        """If it passes: by value, the sample and the bound on the other answers' errors."""
        strata = [(ids.tolist(), each.audit) for each, ids in offer.values()]
        samples = map(np.array, certification.draw_audit(strata, int(self.rng.integers(2**62))))
        results = {}
        for (value, (each, _)), sample in zip(offer.items(), samples, strict=True):
            seen = int((self.truth[sample] != value).sum())
            results[value] = (
                sample,
                certification.error_upper_bound(each.size, each.audit, seen, self.attempt),
            )
            self.read[sample] = True
        self.attempt += 1
        if any(results[value][1] > _limit(each) for value, (each, _) in offer.items()):
            return None
        for _, ids in offer.values():
            self.left[ids] = ~self.read[ids]
        return results


def model_scores(truth: NDArray[np.bool], separation: float, rng: np.random.Generator) -> Floats:
    """Calibrated log-odds, from a signal whose means in the two classes lie `separation` deviations apart."""
    return logit(truth.mean()) + separation * rng.normal(separation * (truth - 0.5))


def simulate(source: str, seed: int) -> Outcome:
    """People read the head of the queue. After each failure they read on, and the admin tries again."""
    rng = np.random.default_rng([seed, list(SOURCES).index(source)])
    truth = rng.permutation(RECORDS) < RECORDS * rng.choice([0.005, 0.02, 0.1, 0.4])
    log_odds = model_scores(truth, rng.uniform(2.5, 5), rng)
    if is_rule := np.isnan(SOURCES[source]):
        # It proposes "no" for the records that look least positive, and nothing for those that people read.
        log_odds -= np.quantile(log_odds, 1 - 2 * truth.mean() - 0.02)
    study, outcome = Study(truth, log_odds * np.nan_to_num(SOURCES[source], nan=1), rng), Outcome()
    if is_rule:
        study.confidence[:], study.read = np.nan, study.proposed.copy()
    study.read_queue(0 if is_rule else int(rng.integers(100, 600)))
    for _ in range(MOST_TRIES):
        if offer := study.offer():
            if source == JUST_OVER:
                outcome.chances.append(_put_just_over(study, offer))
            results = study.audit(offer)
            outcome.tries.append(bool(results))
            if results:
                _judge(study, results, outcome)
                break
        study.read_queue(100)
    return outcome


def _limit(chosen: Plan) -> int:
    return chosen.most_wrong if chosen.most_missed is None else min(chosen.most_wrong, chosen.most_missed)


def _put_just_over(study: Study, offer: dict[bool, tuple[Plan, Ids]]) -> float:
    """The worst case: one group has the fewest errors that make any certificate false, and the other none."""
    for value, (_, ids) in offer.items():
        study.truth[ids] = value
    value, (chosen, ids) = min(offer.items())
    wrong = chosen.allowed + _limit(chosen) + 1
    study.truth[study.rng.choice(ids, wrong, replace=False)] = not value
    return float(hypergeom.cdf(chosen.allowed, chosen.size, wrong, chosen.audit))


def _judge(study: Study, results: dict[bool, tuple[Ids, int]], outcome: Outcome) -> None:
    """People answer all that is not left."""
    truth, strata = study.truth, []
    found, most_missed = truth[~study.left].sum(), 0
    for value, (sample, bound) in results.items():
        left = truth[study.left & (study.proposed == value)]
        outcome.is_false |= bool((left != value).sum() > ERROR * len(left) + 1e-9)
        strata.append(Stratum([value] * len(left), [value] * len(sample), truth[sample].tolist()))
        found, most_missed = (found + len(left) - bound, most_missed) if value else (found, bound)
    outcome.recall = 1 - truth[study.left & ~study.proposed].sum() / truth.sum()
    outcome.is_false |= bool(outcome.recall < RECALL)
    outcome.keeps_recall_bound = outcome.recall >= found / (found + most_missed) - 1e-9
    interval = mean_interval(truth[~study.left].tolist(), strata, bounds=(0, 1))
    outcome.covers = interval.low - 1e-9 <= truth.mean() <= interval.high + 1e-9


def figures(runs: int = RUNS) -> Iterator[Figure]:
    say(f"Simulating {runs} certifications for each of {len(SOURCES)} sources…")
    studies = {source: [simulate(source, seed) for seed in range(runs)] for source in SOURCES}
    headings = ("Tried", "1st passes", "Certified", "False", "Covers", "If certif.", "Recall", "Its bound")
    print(f"\n{'Simulated source':20}" + "".join(f"{heading:>11}" for heading in headings))
    for source, outcomes in studies.items():
        print(f"{source:20}" + "".join(f"{share:11.1%}" for share in _shares(outcomes)))
    every = [outcome for outcomes in studies.values() for outcome in outcomes]
    yield Figure(
        "false_certificates", fmean(o.is_false for o in every), "<= 0.05", f"of {len(every)} studies"
    )
    worst = max(1 - prod(1 - chance for chance in outcome.chances) for outcome in studies[JUST_OVER])
    yield Figure(
        "false_certificates_worst", worst, "<= 0.05", "exact, in the worst study just over its bound"
    )
    covers = min(fmean(outcome.covers for outcome in outcomes) for outcomes in studies.values())
    yield Figure("automatic_coverage", covers, ">= 0.93", "of the prevalence, for the worst source")


def _shares(outcomes: list[Outcome]) -> list[float]:
    tried = [each for each in outcomes if each.tries]
    certified = [each for each in tried if each.tries[-1]]
    columns: list[list[float]] = [
        [bool(each.tries) for each in outcomes],
        [each.tries[0] for each in tried],
        [any(each.tries) for each in outcomes],
        [each.is_false for each in outcomes],
        [each.covers for each in outcomes],
        [each.covers for each in certified],
        [each.recall for each in certified],
        [each.keeps_recall_bound for each in outcomes],
    ]
    return [fmean(column or [np.nan]) for column in columns]
