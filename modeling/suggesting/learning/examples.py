"""What one classifier has to learn from, gathered a batch of records at a time."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from modeling.forms.answer_types import Value
from modeling.suggesting.choices import ChoiceModel
from modeling.suggesting.evidence import Evidence
from modeling.suggesting.features import features
from modeling.suggesting.index import Index
from modeling.suggesting.interface import QuestionSpec, Quote, Record
from modeling.suggesting.learning.cohort import Rows
from modeling.suggesting.signals import softmax, wording_signals

UNANSWERED = -1

_MOST_OF_A_KIND = 12  # sentences in a record
_CLEAR = 0.3


class Verdict(IntEnum):
    """What a person made of a sentence. One that is not quoted was passed over while another was."""

    QUOTED = 0
    REJECTED = 1
    NOT_QUOTED = 2


class Sentence(NamedTuple):
    """`outcome` is what a quote supports, and `strength` is by the wording."""

    record: int
    verdict: Verdict
    outcome: int
    strength: float


class Examples:
    """`outcomes` are by record, `chances` by batch and record, and `signals` by batch and answered record.

    `sentence_rows` has the features of `sentences`. `in_evidence` counts, for each batch, the sentences with
    each feature among those that the wording found, which number `evidence_count` in all.
    """

    def __init__(self, question: QuestionSpec, model: ChoiceModel, number: int) -> None:
        self._variable, self._values, self.untrained = (
            question.variable,
            model.values,
            model.classifiers[number],
        )
        self._ticked = model.values[number] if model.is_list else None
        self.outcomes: list[int] = []
        self.chances: list[np.ndarray] = []
        self.signals: list[np.ndarray] = []
        self.sentences: list[Sentence] = []
        self.sentence_rows: list[Rows] = []
        self.in_evidence: list[Rows] = []
        self.evidence_count = 0

    def add(self, index: Index, evidence: Evidence, rng: np.random.Generator) -> None:
        outcomes = np.array([self._answered(parsed.record) for parsed in index.records])
        signals = wording_signals(evidence, index, len(self.untrained.wording.claims))
        self.chances.append(softmax((signals * self.untrained.weights).sum(-1)))
        self.signals.append(signals[outcomes != UNANSWERED])

        by_sentence, names = index.cached(_by_sentence), index.cached(features).names
        clear = np.unique(
            index.sentence_of[evidence.tokens[(evidence.strengths > _CLEAR) & (evidence.answers >= 0)]]
        )
        self.in_evidence.append(Rows.summed(by_sentence[clear], names))
        self.evidence_count += len(clear)

        strengths, places = np.zeros(len(index.spans)), []
        np.maximum.at(strengths, index.sentence_of[evidence.tokens], evidence.strengths)
        for number, outcome in enumerate(outcomes.tolist()):
            for place, label in self._labelled(index, number, outcome, rng).items():
                self.sentences.append(Sentence(len(self.outcomes) + number, *label, strengths[place]))
                places.append(place)
        if places:
            self.sentence_rows.append(Rows(by_sentence[places], names))
        self.outcomes += outcomes.tolist()

    def _labelled(
        self, index: Index, number: int, outcome: int, rng: np.random.Generator
    ) -> dict[int, tuple[Verdict, int]]:
        record = index.records[number].record
        quoted = [
            (place, (Verdict.QUOTED, supported))
            for quote in record.quotes.get(self._variable, ())
            if (supported := self._supported(quote, record, outcome)) != UNANSWERED
            for place in index.sentences_within(number, quote)
        ]
        rejected = [
            (place, (Verdict.REJECTED, UNANSWERED))
            for quote in record.rejections.get(self._variable, ())
            if self._ticked is None or quote.supports in ("", self._ticked)
            for place in index.sentences_within(number, quote)
        ]
        others = (
            rng.permutation(range(*index.first_sentences[number : number + 2])).tolist() if quoted else []
        )
        not_quoted = [(place, (Verdict.NOT_QUOTED, UNANSWERED)) for place in others[:_MOST_OF_A_KIND]]
        return dict(not_quoted + rejected[:_MOST_OF_A_KIND] + quoted[:_MOST_OF_A_KIND])

    def _answered(self, record: Record) -> int:
        return (
            self._outcome(record.answers[self._variable]) if self._variable in record.answers else UNANSWERED
        )

    def _outcome(self, value: Value | None) -> int:
        if value is None:
            return len(self.untrained.wording.claims)
        if self._ticked is not None:
            return int(self._ticked not in value)
        # A retired choice teaches nothing.
        return self._values.index(value) if value in self._values else UNANSWERED

    def _supported(self, quote: Quote, record: Record, outcome: int) -> int:
        if self._ticked is not None:
            codes = [quote.supports] if quote.supports else record.answers.get(self._variable)
            return 0 if codes == [self._ticked] else UNANSWERED
        if not quote.supports:
            return outcome
        return self._outcome(quote.supports == "1" if self.untrained.wording.is_yes_no else quote.supports)


def _by_sentence(index: Index) -> csr_array:
    """A copied sentence has no features of its own."""
    return index.cached(features).in_sentences.tocsr()
