"""The chance of each answer to a yes-or-no or one-choice question, and the evidence for it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from modeling.suggesting import attribution, learned_evidence
from modeling.suggesting.evidence import NO_ANSWER, Evidence
from modeling.suggesting.index import Index
from modeling.suggesting.matching import find_evidence
from modeling.suggesting.signals import softmax, wording_signals
from modeling.suggesting.tables import Tables
from modeling.suggesting.wording import Wording


class Assessment(NamedTuple):
    """By record: each outcome's probability, and the answer to suggest, or `NO_ANSWER`."""

    probabilities: np.ndarray
    chosen: np.ndarray
    evidence: Evidence


@dataclass(frozen=True)
class Classifier:
    """The outcomes are the wording's claims, then "not documented". `weights` are on the signals."""

    wording: Wording
    dismissed: frozenset[int]
    weights: np.ndarray
    tables: Tables = Tables()  # noqa: RUF009
    has_answers: bool = False

    def evidence(self, index: Index) -> Evidence:
        """What the wording and the keywords find."""
        return find_evidence(self.wording, index).usable(index, self.dismissed)

    def assess(self, index: Index, evidence: Evidence) -> Assessment:
        probabilities = self._probabilities(index, evidence)
        evidence = evidence.where(evidence.is_shown)
        if self.tables.triggers or self.tables.bearing:
            evidence = learned_evidence.with_learned(
                evidence, index, self.wording, self.tables, self.dismissed
            )

        likeliest = probabilities.argmax(1)
        is_lacking = ~self._has_evidence(index, evidence)[np.arange(len(likeliest)), likeliest]
        is_lacking &= (likeliest < len(self.wording.claims)) & (
            (probabilities.max(1) > 0.5) | self.has_answers
        )
        if is_lacking.any():
            wanted = np.where(is_lacking, likeliest, NO_ANSWER)
            nearest = learned_evidence.nearest(
                wanted, evidence, index, self.wording, self.tables, self.dismissed
            )
            evidence = Evidence.joined([evidence, nearest])

        possible = np.where(self._has_evidence(index, evidence), probabilities, 0)[:, :-1]
        is_documented = (possible.max(1) > 0) & ((probabilities[:, -1] < 0.5) | (not self.has_answers))
        chosen = np.where(is_documented, possible.argmax(1), NO_ANSWER)
        return Assessment(
            probabilities, chosen, attribution.attribute_sentences(evidence, index, self.wording, chosen)
        )

    def _probabilities(self, index: Index, evidence: Evidence) -> np.ndarray:
        logits = (wording_signals(evidence, index, len(self.wording.claims)) * self.weights).sum(-1)
        if self.tables.context:
            logits += self.tables.context.of_records(index)
        if self.tables.triggers:
            logits += self.tables.triggers.of_records(index, once_each=True)
        return softmax(logits)

    def _has_evidence(self, index: Index, evidence: Evidence) -> np.ndarray:
        """Records × outcomes."""
        found = np.zeros((len(index.records), len(self.weights)), bool)
        found[index.record_of[index.sentence_of[evidence.tokens]], evidence.answers] = True
        return found
