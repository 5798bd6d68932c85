"""A naive Bayes classifier for each code.

A feature is present or absent, with Laplace's correction. Under a weighting other than binary, its value
when present is normal, with one variance for both classes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from modeling.coding.interface import Parameters, TrainingSet
from modeling.coding.paper.features import Features
from modeling.coding.paper.suggester import PaperSuggester, Problem, restored, trained
from modeling.model_file import Arrays

MOST_REASONS = 3


@dataclass(frozen=True)
class NaiveBayes:
    """`having` and `sums` are codes by features: the code's reports that have it, and their values' sum.

    `overall` has those two rows for all reports, and a third for the sum of squares.
    """

    reports: int
    support: np.ndarray
    having: sparse.csr_array
    sums: sparse.csr_array
    overall: np.ndarray

    def probabilities(self, matrix: sparse.csr_array) -> np.ndarray:
        present, odds = matrix.astype(bool), np.zeros((matrix.shape[0], len(self.support)))
        for code, support in enumerate(self.support):
            absence, presence, slope = self._log_ratios(code, slice(None))
            prior = np.log((support + 1) / (self.reports - support + 1))
            odds[:, code] = prior + absence.sum() + present @ (presence - absence) + matrix @ slope
        return expit(odds)

    def reasons(self, code: int, values: Mapping[int, float]) -> list[int]:
        features = np.fromiter(values, int)
        _, presence, slope = self._log_ratios(code, features)
        pulls = presence + slope * np.fromiter(values.values(), float)
        return [features[at] for at in np.argsort(-pulls)[:MOST_REASONS] if pulls[at] > 0]

    def rules(self, code: int, features: Features) -> None:
        return None

    def arrays(self) -> Arrays:
        counts = {"reports": np.array(self.reports), "support": self.support, "overall": self.overall}
        cells = {"indices": self.having.indices, "indptr": self.having.indptr}
        return counts | cells | {"having": self.having.data, "sums": self.sums.data}

    @cached_property
    def _normal(self) -> tuple[np.ndarray, np.ndarray]:
        """Each feature's mean and variance when present. One more report, off by the mean, keeps it wide."""
        having, sums, squares = self.overall
        mean = sums / having
        return mean, (squares - sums * mean + mean**2) / having

    def _log_ratios(self, code: int, features: np.ndarray | slice) -> tuple[np.ndarray, ...]:
        """What a feature adds to the log-odds: if absent, if present, and for each unit of its value."""
        mean, variance = (part[features] for part in self._normal)
        inside = np.array([_row(self.having, code)[features], _row(self.sums, code)[features]])
        having, sums = np.stack([self.overall[:2, features] - inside, inside], axis=1)
        rate = (having + 1) / (np.array([[self.reports - self.support[code]], [self.support[code]]]) + 2)
        centre = (sums + mean) / (having + 1)
        by_class = np.log1p(-rate), np.log(rate) - centre**2 / (2 * variance), centre / variance
        return tuple(with_code - without for without, with_code in by_class)


def fit(problem: Problem) -> NaiveBayes:
    matrix, present = problem.matrix, problem.matrix.astype(bool).astype(float)
    truth = sparse.vstack([sparse.csr_array(labels[None], dtype=float) for labels in problem.labels()], "csr")
    overall = np.array([present.sum(0), matrix.sum(0), matrix.power(2).sum(0)])
    having, sums = ((truth @ cells).sorted_indices() for cells in (present, matrix))
    return NaiveBayes(matrix.shape[0], truth.sum(1), having, sums, overall)


def train(training_set: TrainingSet) -> PaperSuggester:
    return trained(training_set, fit)


def restore(parameters: Parameters) -> PaperSuggester:
    arrays, shape = parameters.arrays, (len(parameters.values["codes"]), len(parameters.values["names"]))
    having, sums = (
        sparse.csr_array((arrays[name], arrays["indices"], arrays["indptr"]), shape)
        for name in ("having", "sums")
    )
    having.check_format()
    return restored(
        parameters, NaiveBayes(int(arrays["reports"]), arrays["support"], having, sums, arrays["overall"])
    )


def _row(matrix: sparse.csr_array, row: int) -> np.ndarray:
    cells, dense = slice(*matrix.indptr[row : row + 2]), np.zeros(matrix.shape[1])
    dense[matrix.indices[cells]] = matrix.data[cells]
    return dense
