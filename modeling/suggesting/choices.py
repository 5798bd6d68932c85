"""Suggestions for yes-or-no questions, and for those of one choice or several."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Self

from modeling.forms.answer_types import Value, YesNo
from modeling.suggesting import wording
from modeling.suggesting.classifier import Classifier
from modeling.suggesting.evidence import NO_ANSWER, Evidence, digest
from modeling.suggesting.index import Index
from modeling.suggesting.interface import Candidate, QuestionSpec, Suggestion
from modeling.suggesting.passages import AnswerPassages, passages_by_answer
from modeling.suggesting.signals import wording_weights
from modeling.suggesting.wording import Wording

_GOOD_EVIDENCE = 0.62
# A choice such as "Current smoker" is seldom stated in all its words, and its state leaves little doubt.
_GOOD_EVIDENCE_OF_A_STATE = 0.45
_MOST_CHOICES_LOOKED_UP = 100
_YES, _NO = 0, 1


@dataclass(frozen=True)
class ChoiceModel:
    """`values` are the answers that it can suggest. If `is_list`, each has a classifier of its own."""

    values: Sequence[Value]
    classifiers: Sequence[Classifier]
    is_list: bool

    @classmethod
    def untrained(cls, question: QuestionSpec, *, with_terminologies: bool) -> Self:
        choices = [choice for choice in question.answer_type.categories if not choice.retired]
        values: list[Value] = [choice.code for choice in choices]
        with_terminologies &= len(choices) <= _MOST_CHOICES_LOOKED_UP
        if isinstance(question.answer_type, YesNo):
            values, wordings = (
                [True, False],
                [wording.yes_no(question, with_terminologies=with_terminologies)],
            )
        elif question.answer_type.is_list:
            wordings = [
                wording.ticked(question, choice, with_terminologies=with_terminologies) for choice in choices
            ]
        else:
            wordings = [wording.one_choice(question, choices, with_terminologies=with_terminologies)]
        dismissed = frozenset(map(digest, question.dismissed))
        classifiers = [
            Classifier(w, dismissed, wording_weights(len(w.claims), w.is_yes_no)) for w in wordings
        ]
        return cls(values, classifiers, question.answer_type.is_list)

    def suggest(self, index: Index, evidence: Sequence[Evidence]) -> list[Suggestion]:
        """A suggestion for each record, given each classifier's evidence."""
        by_classifier = [
            _by_record(index, classifier, found)
            for classifier, found in zip(self.classifiers, evidence, strict=True)
        ]
        if self.is_list:
            return [self._several(verdicts) for verdicts in zip(*by_classifier, strict=True)]
        return [self._one(*verdict) for verdict in by_classifier[0]]

    def _one(self, chances: list[float], chosen: int, found: dict[int, AnswerPassages]) -> Suggestion:
        answers = sorted(found, key=lambda answer: -chances[answer])
        return Suggestion(
            value=None if chosen == NO_ANSWER else self.values[chosen],
            probability=chances[chosen],
            candidates=[
                Candidate(self.values[each], chances[each], found[each].passages) for each in answers
            ],
            score=chances[_YES] if self.classifiers[0].wording.is_yes_no else None,
            conflict=_conflicts(found, self.classifiers[0].wording),
        )

    def _several(self, verdicts: Sequence[tuple[list[float], int, dict[int, AnswerPassages]]]) -> Suggestion:
        candidates, ticked, agreements = [], [], []
        for code, (chances, chosen, found) in zip(self.values, verdicts, strict=True):
            passages = [
                passage for answer in (_YES, _NO) if answer in found for passage in found[answer].passages
            ]
            if passages:
                candidates.append(Candidate(code, chances[_YES], list(dict.fromkeys(passages))))
            ticked += [code] * (chosen == _YES)
            agreements.append(chances[_YES if chosen == _YES else _NO] / (chances[_YES] + chances[_NO]))
        candidates.sort(key=lambda candidate: -candidate.probability)
        undocumented = min(chances[-1] for chances, _, _ in verdicts)
        if all(chosen == NO_ANSWER for _, chosen, _ in verdicts):
            return Suggestion(None, undocumented, candidates)
        conflict = any(
            _conflicts(found, each.wording)
            for (_, _, found), each in zip(verdicts, self.classifiers, strict=True)
        )
        return Suggestion(
            sorted(ticked), (1 - undocumented) * prod(agreements), candidates, conflict=conflict
        )


def _by_record(
    index: Index, classifier: Classifier, found: Evidence
) -> list[tuple[list[float], int, dict[int, AnswerPassages]]]:
    probabilities, chosen, evidence = classifier.assess(index, found)
    return list(
        zip(
            probabilities.tolist(),
            chosen.tolist(),
            passages_by_answer(index, evidence, found, classifier.wording),
            strict=True,
        )
    )


def _conflicts(found: dict[int, AnswerPassages], question: Wording) -> bool:
    good = _GOOD_EVIDENCE_OF_A_STATE if question.has_states and not question.is_yes_no else _GOOD_EVIDENCE
    return len({each.passages[0][:3] for each in found.values() if each.strength >= good}) > 1
