"""Learning a number or date question from people's answers, quotes and rejections."""

import random
from collections.abc import Sequence

import numpy as np

from modeling.suggesting.interface import Passage, QuestionSpec, Quote, Record
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.values.calibration import calibration
from modeling.suggesting.values.cues import find_cues
from modeling.suggesting.values.fitting import Example, Regression
from modeling.suggesting.values.likelihood import Likelihood
from modeling.suggesting.values.mentions import Anchor, Mention
from modeling.suggesting.values.model import PLAUSIBLE, Learned, ValueModel
from modeling.suggesting.values.outcomes import expit

_MOST_RECORDS = 1000
_MOST_MENTIONS = 100
_MOST_WEIGHTS = 1500
_EXPLAINED = 0.1


def train(question: QuestionSpec, records: Sequence[ParsedRecord], seed: int) -> Learned:
    """Each of the records has an answer or a rejection."""
    if len(records) > _MOST_RECORDS:
        records = random.Random(seed).sample(records, _MOST_RECORDS)
    model = ValueModel(question, Learned())
    examples = [_example(question, model, record) for record in records]
    if cues := _cues(question, model, examples):
        model = ValueModel(question, Learned(cues=cues))
        examples = [_example(question, model, record) for record in records]
    undocumented = _undocumented(question.variable, model, examples)
    if not (examples := [each for each in examples if each.mentions]):
        return Learned(undocumented=undocumented)
    regression = Regression(examples, model.prior)
    changes = regression.fit(range(len(examples))).round(3)
    largest = np.sort(np.argsort(-abs(changes), kind="stable")[:_MOST_WEIGHTS])
    weights = {regression.names[at]: float(changes[at]) for at in largest if abs(changes[at]) > 0.01}
    line = calibration(question, regression, seed, summed=model.summed)
    return Learned(weights, cues, line, undocumented)


def _example(question: QuestionSpec, model: ValueModel, record: ParsedRecord) -> Example:
    name, given = question.variable, record.record
    mentions = model.mentions(record, _anchor(question, given))
    if len(mentions) > _MOST_MENTIONS:
        best = set(sorted(mentions, key=lambda each: -each.score(model.prior))[:_MOST_MENTIONS])
        mentions = [each for each in mentions if each in best]
    answer, quotes, rejections = (
        given.answers.get(name),
        given.quotes.get(name, ()),
        given.rejections.get(name, ()),
    )
    labelled = [
        -1 if _is_within(each, rejections) else int(each.value == answer and _is_within(each, quotes))
        for each in mentions
    ]
    if name not in given.answers:
        return Example(record, mentions, None, labelled)
    return Example(
        record,
        mentions,
        Likelihood(mentions, answer, question.answer_type.agree, summed=model.summed),
        labelled,
    )


def _anchor(question: QuestionSpec, record: Record) -> Anchor | None:
    """People's own answer stands in for the suggestion that the question will follow."""
    parent = next(iter(question.depends_on), "")
    answer = record.answers.get(parent)
    if answer is None or answer is False:
        return None
    return Anchor(
        answer, [Passage(note, start, end) for note, start, end, _ in record.quotes.get(parent, ())]
    )


def _is_within(mention: Mention, quotes: Sequence[Quote]) -> bool:
    start, end = mention.span
    return any(
        each.note == mention.snippet.number and each.start < end and start < each.end for each in quotes
    )


def _cues(question: QuestionSpec, model: ValueModel, examples: list[Example]) -> list[str]:
    explained, unexplained = list[ParsedRecord](), list[ParsedRecord]()
    for record, mentions, likelihood, _ in examples:
        if likelihood:
            chance, _ = likelihood(np.array([each.score(model.prior) for each in mentions], float))
            (explained if chance > _EXPLAINED else unexplained).append(record)
    return find_cues(question.variable, explained, unexplained) if len(unexplained) > 1 else []


def _undocumented(name: str, model: ValueModel, examples: list[Example]) -> float:
    answers = [
        example.record.record.answers[name]
        for example in examples
        if example.likelihood and all(expit(each.score(model.prior)) < PLAUSIBLE for each in example.mentions)
    ]
    return round((answers.count(None) + 1) / (len(answers) + 2), 3)
