"""The most probable weights, given people's answers and the wording's weights as the prior mean."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_expit

from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.values.likelihood import Likelihood
from modeling.suggesting.values.mentions import Mention

_ITERATIONS = 30
# The prior's standard deviations, for a named feature and for a word.
_NAMED_DEVIATION, _WORD_DEVIATION = 0.9, 0.5
# The chance of an answer that the notes do not explain, which keeps such answers from bending the weights.
_UNEXPLAINED = 0.02


class Example(NamedTuple):
    """`labelled` is 1 for a mention that was quoted for the answer, -1 for a rejected one, and otherwise 0.

    `likelihood` is None if the record has rejections but no answer.
    """

    record: ParsedRecord
    mentions: list[Mention]
    likelihood: Likelihood | None
    labelled: list[int]

    @property
    def patient(self) -> object:
        return self.record.record.patient or self.record


class Regression:
    """The examples as one sparse matrix, with a row for each mention and a column for each of `names`."""

    def __init__(self, examples: Sequence[Example], prior: Mapping[str, float]) -> None:
        self.examples = examples
        patients: dict[str, set[object]] = defaultdict(set)
        for example in examples:
            for name in {name for mention in example.mentions for name in mention.features}:
                patients[name].add(example.patient)
        words = {name for name in patients if "=" in name and name not in prior}
        # A word of one patient alone teaches little, and may be somebody's name.
        self.names = sorted(name for name in patients if name not in words or len(patients[name]) > 1)
        self._deviations = np.array(
            [_WORD_DEVIATION if name in words else _NAMED_DEVIATION for name in self.names]
        )
        mentions = [mention for example in examples for mention in example.mentions]
        self._matrix = _matrix(mentions, self.names)
        self._prior_scores = np.array([mention.score(prior) for mention in mentions])
        limits = np.cumsum([0, *(len(example.mentions) for example in examples)])
        self.rows = [slice(first, last) for first, last in pairwise(limits)]

    def scores(self, changes: np.ndarray) -> np.ndarray:
        return self._prior_scores + self._matrix @ changes

    def fit(self, chosen: Sequence[int]) -> np.ndarray:
        """The changes to the prior's weights, by the chosen examples."""
        labelled = np.zeros(len(self._prior_scores))
        for index in chosen:
            labelled[self.rows[index]] = self.examples[index].labelled

        def loss(standardized: np.ndarray) -> tuple[float, np.ndarray]:
            scores = self.scores(standardized * self._deviations)
            fit, slopes = abs(labelled) @ log_expit(labelled * scores), labelled * expit(-labelled * scores)
            for index in chosen:
                if likelihood := self.examples[index].likelihood:
                    chance, gradient = likelihood(scores[self.rows[index]])
                    fit += np.log(chance + _UNEXPLAINED)
                    slopes[self.rows[index]] += gradient / (chance + _UNEXPLAINED)
            gradient = standardized - (slopes @ self._matrix) * self._deviations
            return standardized @ standardized / 2 - fit, gradient

        start = np.zeros(len(self.names))
        found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
        return found.x * self._deviations


def _matrix(mentions: list[Mention], names: list[str]) -> csr_array:
    columns = {name: column for column, name in enumerate(names)}
    rows = [
        sorted(
            (columns[name], amount) for name, amount in each.features.items() if amount and name in columns
        )
        for each in mentions
    ]
    cells = np.array([cell for row in rows for cell in row], float)
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((cells[:, 1], cells[:, 0].astype(int), starts), (len(rows), len(columns)))
