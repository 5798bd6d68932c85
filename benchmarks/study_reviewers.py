"""Synthetic reviewers, whose true agreement and true gain from highlights are known."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.statistics.agreement import Agreement, agreement, code_agreement
from modeling.statistics.interval import Floats, Interval
from modeling.statistics.trial import TrialRecord, trial

DOUBLE_REVIEWED = 500
DOUBLE_CODED = 200
CODES = 20


@dataclass(frozen=True)
class Check:
    name: str
    interval: Interval | None
    truth: float


def double_review(rng: np.random.Generator, prevalence: float) -> Iterator[Check]:
    """A random share of the cohort, read by the same two reviewers or by two or three of three."""
    answers, chances = _answers(rng, np.array([prevalence]), DOUBLE_REVIEWED)
    rows = answers[..., 0].tolist()
    yield from _checks("two reviewers", agreement([dict(enumerate(row[:2])) for row in rows]), *chances)
    rota = [{who: row[who] for who in range(3) if who != number % 4} for number, row in enumerate(rows)]
    yield from _checks("three reviewers", agreement(rota), *chances)


def double_coding(rng: np.random.Generator, prevalence: float) -> Iterator[Check]:
    answers, chances = _answers(rng, 3 * prevalence / np.arange(1, CODES + 1), DOUBLE_CODED)
    coded = [
        {
            coder: frozenset(str(code) for code, given in enumerate(row) if given)
            for coder, row in enumerate(rows)
        }
        for rows in answers[:, :2].tolist()
    ]
    yield from _checks("two coders", code_agreement(coded), *chances)


def highlight_trial(rng: np.random.Generator, positive: NDArray[np.bool]) -> Iterator[Check]:
    """Halfway down the queue the admin lowers the share. Highlights save time, and hide some positives."""
    count = len(positive)
    share = np.where(np.arange(count) < count / 2, 0.3, 0.1)
    highlighted = rng.random(count) >= share
    in_full = rng.lognormal(5, 0.8, count) * (1 + positive)
    quick = in_full * rng.uniform(0.1, 1) * rng.lognormal(0, 0.3, count)
    noticed = positive & (rng.random(count) > rng.uniform(0, 0.15))
    columns = (
        highlighted,
        share,
        np.where(highlighted, quick, in_full),
        np.where(highlighted, noticed, positive),
    )
    result = trial([TrialRecord(*row) for row in zip(*(each.tolist() for each in columns), strict=True)])
    weights = share * (1 - share)
    saved, gained = np.average([in_full - quick, 1.0 * noticed - positive], axis=1, weights=weights)
    yield Check("trial: seconds saved", result.seconds_saved if result else None, saved)
    yield Check("trial: positives gained", result.positives_gained if result else None, gained)


def _answers(
    rng: np.random.Generator, prevalence: Floats, count: int
) -> tuple[NDArray[np.bool], tuple[Floats, Floats]]:
    """Answers (record, reviewer, mark), and for each mark the chances of a disagreement and of a yes."""
    hit, false_alarm = rng.uniform(0.75, 0.98), prevalence * rng.uniform(0.02, 0.3)
    truth = rng.random((count, 1, len(prevalence))) < prevalence
    answers = rng.random((count, 3, len(prevalence))) < np.where(truth, hit, false_alarm)
    apart = 2 * (prevalence * hit * (1 - hit) + (1 - prevalence) * false_alarm * (1 - false_alarm))
    return answers, (apart, prevalence * hit + (1 - prevalence) * false_alarm)


def _checks(name: str, result: Agreement | None, apart: Floats, yes: Floats) -> Iterator[Check]:
    kappa = 1 - apart.sum() / (2 * yes * (1 - yes)).sum()
    yield Check(f"{name}: raw agreement", result.raw if result else None, (1 - apart).prod())
    yield Check(f"{name}: kappa", result.kappa if result else None, kappa)
