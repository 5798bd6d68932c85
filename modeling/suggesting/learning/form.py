"""Learning every question of a form from one reading of the notes, and measuring it on held-out patients."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from modeling.suggesting import values
from modeling.suggesting.choices import ChoiceModel
from modeling.suggesting.features import features
from modeling.suggesting.index import Index
from modeling.suggesting.interface import Progress, Record
from modeling.suggesting.learning.classifiers import Learner
from modeling.suggesting.learning.cohort import Batch, Cohort, Rows
from modeling.suggesting.learning.examples import Examples
from modeling.suggesting.learning.quality import measure_quality
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.sampling import batches, for_training, is_labelled
from modeling.suggesting.suggester import Model, Suggester

FOLDS = 4


def learn(untrained: Suggester, records: Sequence[Record], seed: int, progress: Progress) -> Suggester:
    records = for_training(records, seed)
    patients = _patients(records)
    folds = patients % FOLDS  # The records are shuffled.
    labelled = [ParsedRecord(record) for record in records if is_labelled(record)]
    by_fold: dict[int, list[ParsedRecord]] = {}
    for parsed, fold in zip(labelled, folds.tolist(), strict=False):
        by_fold.setdefault(fold, []).append(parsed)
    others = map(ParsedRecord, records[len(labelled) :])
    examples, cohort = _read(untrained, chain(labelled, others), patients, seed, progress)

    # The models of all the answers, and of all but each fold's.
    models: dict[int | None, dict[str, Model]] = {fold: {} for fold in [None, *by_fold]}
    for done, question in enumerate(untrained.questions):
        model = untrained.models[question.variable]
        learners = [
            Learner(each, cohort, patients, folds, seed)
            for each in examples.pop(question.variable, [])
            if cohort
        ]
        for step, (held_out, learned) in enumerate(models.items()):
            progress("Learning", done * len(models) + step, len(untrained.questions) * len(models))
            if isinstance(model, ChoiceModel):
                without = frozenset([] if held_out is None else [held_out])
                learned[question.variable] = replace(
                    model, classifiers=[each.classifier(without) for each in learners]
                )
            else:
                used = [each for fold, own in by_fold.items() if fold != held_out for each in own]
                learned[question.variable] = values.learn(question, used, seed)
    trials = [(replace(untrained, models=models[fold]), own) for fold, own in by_fold.items()]
    return replace(untrained, models=models[None], quality=measure_quality(untrained, trials, progress))


def _patients(records: Sequence[Record]) -> np.ndarray:
    """A number for each record's patient. Where none is named, the same notes are the same patient's."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(each.patient or tuple(each.notes), len(numbers)) for each in records])


def _read(
    untrained: Suggester, records: Iterable[ParsedRecord], patients: np.ndarray, seed: int, progress: Progress
) -> tuple[dict[str, list[Examples]], Cohort | None]:
    """Each classifier's examples by variable, and the cohort. A form of numbers and dates needs neither."""
    examples = {
        question.variable: [Examples(question, model, number) for number in range(len(model.classifiers))]
        for question in untrained.questions
        if isinstance(model := untrained.models[question.variable], ChoiceModel)
    }
    if not examples:
        return examples, None
    read, done, rng = list[Batch](), 0, np.random.default_rng(seed)
    for batch in batches(records, lambda each: each.record):
        progress("Reading records", done, len(patients))
        index = Index(batch)
        names, in_sentences, _, in_records = index.cached(features)
        sentences = int((~index.is_copy).sum())
        read.append(Batch(Rows(in_records.tocsr(), names), Rows.summed(in_sentences, names), sentences))
        for variable, evidence in untrained.evidence(index).items():
            for own, each in zip(examples[variable], evidence, strict=True):
                own.add(index, each, rng)
        done += len(batch)
    width = max(len(each.untrained.weights) for own in examples.values() for each in own)
    return examples, Cohort(read, patients, width)
