"""Suggested answers to number and date questions. docs/suggested-values.md describes the method."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from modeling.suggesting.interface import QuestionSpec
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.values.model import Learned, ValueModel

__all__ = ["ValueModel", "learn", "restore"]


def learn(question: QuestionSpec, records: Sequence[ParsedRecord], seed: int) -> ValueModel:
    name = question.variable
    labelled = [each for each in records if name in each.record.answers or each.record.rejections.get(name)]
    if not labelled:
        return ValueModel(question, Learned())
    # SciPy is slow to import, and a reviewer may be waiting for a question that has no answers yet.
    from modeling.suggesting.values.training import train

    return ValueModel(question, train(question, labelled, seed))


def restore(question: QuestionSpec, stored: Mapping[str, Any]) -> ValueModel:
    return ValueModel(question, msgspec.convert(stored, Learned))
