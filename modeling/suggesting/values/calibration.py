"""How often the best value is right, on answers that the weights have not seen."""

import random
from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from modeling.suggesting.interface import QuestionSpec
from modeling.suggesting.values.fitting import Regression
from modeling.suggesting.values.model import UNCALIBRATED
from modeling.suggesting.values.outcomes import logit, outcomes

_FOLDS = 3
_PRIOR_DEVIATIONS = (0.25, 0.45)  # the prior's standard deviations, for the slope and the intercept


def calibration(question: QuestionSpec, regression: Regression, seed: int, *, summed: bool) -> list[float]:
    """Platt scaling, with a prior that few answers move little."""
    results = list(_held_out(question, regression, seed, summed=summed))
    inputs = np.array([(logit(chance), 1) for chance, _ in results]).reshape(-1, 2)
    signs = np.array([1 if is_right else -1 for _, is_right in results])

    def loss(line: np.ndarray) -> float:
        penalty = np.sum(((line - UNCALIBRATED) / _PRIOR_DEVIATIONS) ** 2) / 2
        return float(penalty - log_expit(signs * (inputs @ line)).sum())

    return [round(float(each), 3) for each in minimize(loss, UNCALIBRATED, bounds=[(0.1, 3), (-5, 5)]).x]


def _held_out(
    question: QuestionSpec, regression: Regression, seed: int, *, summed: bool
) -> Iterator[tuple[float, bool]]:
    """For each answered record, the chance of its best value and whether that is right."""
    examples = regression.examples
    patients = list(dict.fromkeys(example.patient for example in examples))
    random.Random(seed).shuffle(patients)
    folds = {patient: place % _FOLDS for place, patient in enumerate(patients)}
    for fold in range(min(_FOLDS, len(patients))):
        changes = regression.fit(
            [index for index, each in enumerate(examples) if folds[each.patient] != fold]
        )
        scores = regression.scores(changes)
        for example, rows in zip(examples, regression.rows, strict=True):
            if folds[example.patient] == fold and example.likelihood:
                answer = example.record.record.answers[question.variable]
                for best in outcomes(example.mentions, scores[rows].tolist(), summed=summed)[:1]:
                    yield (
                        best.probability,
                        answer is not None and question.answer_type.agree(best.value, answer),
                    )
