"""One synthetic study with known truth, from the first queue to the last audit."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from benchmarks.study_queue import queue
from benchmarks.study_reviewers import Check, double_coding, double_review, highlight_trial
from modeling.statistics.accuracy import Stratum, accuracy, allocate, draw
from modeling.statistics.stopping import audit_result, audit_size, expected_unread, stopping_p

RECORDS = 10_000
TARGET = 0.95
BATCH = 250
VALIDATION = 600
TRIAL_BATCHES = 4
HASTY_AUDITS = 4

Mask = NDArray[np.bool]
Ids = NDArray[np.intp]


@dataclass(frozen=True)
class Audit:
    recall_before: float
    recall_after: float
    bound: float


@dataclass
class Outcome:
    checks: list[Check] = field(default_factory=list)
    audits: list[Audit] = field(default_factory=list)
    hasty_audits: list[Audit] = field(default_factory=list)
    # Positives unread after the trial: the guide's figure, and the truth.
    guide: tuple[float | None, int] = (None, 0)
    share_read: float = 0


class Study:
    """The weak label and the model vary in quality. In half the studies, some positives look negative."""

    def __init__(self, prevalence: float, seed: int) -> None:
        rng = self.rng = np.random.default_rng([seed, round(1000 * prevalence)])
        self.prevalence = prevalence
        self.truth = rng.random(RECORDS) < prevalence
        self.visible = self.truth & (rng.random(RECORDS) > rng.choice([0, rng.uniform(0, 0.15)]))
        flag_chance = np.where(self.visible, rng.uniform(0.7, 0.98), rng.uniform(0.01, 0.1))
        self.weak = rng.random(RECORDS) < flag_chance
        self.noise, self.draws = rng.normal(size=RECORDS), rng.permutation(RECORDS)
        self.unread = np.ones(RECORDS, bool)
        self.read: list[int] = []
        self.scores_shown = np.zeros(RECORDS)
        self.outcome = Outcome()
        self.train(separation=2)

    def run(self) -> Outcome:
        checks = self.outcome.checks
        checks += double_review(self.rng, self.prevalence)
        checks += double_coding(self.rng, self.prevalence)
        first = self.read_queue()
        census, strata = self.draw_validation()
        self.train(separation=self.rng.uniform(2.5, 5))
        checks += self.validate("weak label", self.weak, census, strata)
        checks += self.validate("model", self.scores > 0.5, census, strata)
        self.audit_hastily()
        tried = np.concatenate([first, *(self.read_queue() for _ in range(TRIAL_BATCHES - 1))])
        checks += highlight_trial(self.rng, self.truth[tried])
        shown = list(zip(self.scores_shown[self.read], self.truth[self.read], strict=True))
        guide = expected_unread(shown, self.scores[self.unread].tolist())
        self.outcome.guide = guide, int(self.truth[self.unread].sum())
        self.read_until_certified()
        self.outcome.share_read = 1 - self.unread.mean()
        return self.outcome

    def train(self, separation: float) -> None:
        """Scores lean on the weak label, are too sure of themselves, and have ties."""
        self.noise = 0.8 * self.noise + 0.6 * self.rng.normal(size=RECORDS)
        signal = separation * (self.visible - 0.5) + self.weak + self.noise
        self.scores = expit(logit(self.prevalence) / 2 + 2 * signal).round(4)

    def read_queue(self) -> Ids:
        batch = queue(self.scores, self.draws, self.unread)[:BATCH]
        self.review(batch)
        return batch

    def review(self, batch: Ids) -> None:
        self.scores_shown[batch], self.unread[batch] = self.scores[batch], False
        self.read += batch.tolist()

    def sample(self, frame: Mask, size: int) -> Ids:
        return np.array(draw(np.flatnonzero(frame).tolist(), size, int(self.rng.integers(2**62))), int)

    def draw_validation(self) -> tuple[Mask, list[tuple[Mask, Ids]]]:
        """The records already read, and each stratum of the rest with its sample."""
        census, kind = ~self.unread, 2 * self.weak + (self.scores > 0.5)
        frames = [self.unread & (kind == each) for each in range(4)]
        sizes = allocate([int(frame.sum()) for frame in frames], VALIDATION)
        strata = [(frame, self.sample(frame, size)) for frame, size in zip(frames, sizes, strict=True)]
        self.review(self.rng.permutation(np.concatenate([drawn for _, drawn in strata])))
        return census, strata

    def validate(
        self, name: str, flags: Mask, census: Mask, strata: list[tuple[Mask, Ids]]
    ) -> Iterator[Check]:
        truth, pairs = self.truth, list(zip(self.truth.tolist(), flags.tolist(), strict=True))
        result = accuracy(
            [
                Stratum(int(frame.sum()), [pairs[each] for each in drawn], int(flags[frame].sum()))
                for frame, drawn in [(census, np.flatnonzero(census)), *strata]
            ]
        )
        yield Check(f"{name}: PPV", result.ppv, truth[flags].mean())
        yield Check(f"{name}: NPV", result.npv, (~truth)[~flags].mean())
        yield Check(f"{name}: sensitivity", result.sensitivity, flags[truth].mean())
        yield Check(f"{name}: specificity", result.specificity, (~flags)[~truth].mean())
        yield Check(f"{name}: prevalence", result.prevalence, truth.mean())

    def read_until_certified(self) -> None:
        """Read until the stopping test passes, then audit. After a failure, read on and audit again."""
        audits = self.outcome.audits
        while self.unread.any() and not (audits and audits[-1].bound >= TARGET):
            self.read_queue()
            if stopping_p(self.truth[self.read].tolist(), int(self.unread.sum()), TARGET) < 0.05:
                audit, check, drawn = self.audit(self.unread, len(audits) + 1, allowed=1)
                audits.append(audit)
                self.outcome.checks.append(check)
                self.review(drawn)

    def audit_hastily(self) -> None:
        """The hardest case, as a side branch: audit where the queue is one positive short of the target."""
        order = queue(self.scores, self.draws, self.unread)
        found = self.truth[~self.unread].sum() + np.cumsum(self.truth[order])
        short = found / self.truth.sum() < TARGET
        if short.any():
            unread = self.unread.copy()
            unread[order[: short.sum()]] = False
            self.outcome.hasty_audits = [self.audit(unread, 1, allowed=0)[0] for _ in range(HASTY_AUDITS)]

    def audit(self, unread: Mask, attempt: int, allowed: int) -> tuple[Audit, Check, Ids]:
        found, left, positives = int(self.truth[~unread].sum()), int(unread.sum()), int(self.truth.sum())
        drawn = self.sample(unread, audit_size(found, left, TARGET, attempt=attempt, allowed=allowed))
        hits = int(self.truth[drawn].sum())
        result = audit_result(found, left, len(drawn), hits, attempt=attempt)
        check = Check("audit: positives missed", result.missed, positives - found - hits)
        return Audit(found / positives, (found + hits) / positives, result.recall), check, drawn
