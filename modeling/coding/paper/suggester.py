"""What C4.5 and naive Bayes share: the features, and a yes-or-no classifier for each code."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from modeling.coding.interface import (
    LEAST_PLAUSIBLE,
    CodedReport,
    Parameters,
    Progress,
    Report,
    Suggestion,
    TrainingSet,
)
from modeling.coding.paper.features import Features, Tokeniser, choose
from modeling.model_file import Arrays


@dataclass(frozen=True)
class Problem:
    """Reports by features, and for each code the rows that have it."""

    matrix: sparse.csr_array
    examples: Mapping[str, list[int]]
    settings: Mapping[str, float]
    seed: int
    progress: Progress

    def labels(self) -> Iterator[np.ndarray]:
        for done, rows in enumerate(self.examples.values()):
            self.progress("Learning the codes", done, len(self.examples))
            labels = np.zeros(self.matrix.shape[0], bool)
            labels[rows] = True
            yield labels


class Classifiers(Protocol):
    """Codes are known by their position."""

    def probabilities(self, matrix: sparse.csr_array) -> np.ndarray:
        """Reports by codes."""

    def reasons(self, code: int, values: Mapping[int, float]) -> list[int]:
        """Those of a report's features that speak for the code."""

    def rules(self, code: int, features: Features) -> list[str] | None: ...

    def arrays(self) -> Arrays: ...


@dataclass(frozen=True)
class PaperSuggester:
    settings: Mapping[str, float]
    terms: Sequence[str] | None
    features: Features
    codes: list[str]
    classifiers: Classifiers

    def suggest(self, reports: Sequence[Report]) -> list[list[Suggestion]]:
        tokens = list(map(Tokeniser(self.settings, self.terms), reports))
        matrix = self.features.matrix(tokens)
        found: list[list[Suggestion]] = [[] for _ in reports]
        for row, probabilities in enumerate(self.classifiers.probabilities(matrix)):
            if not any(tokens[row]):
                continue
            cells = slice(*matrix.indptr[row : row + 2])
            values = dict(zip(matrix.indices[cells].tolist(), matrix.data[cells].tolist(), strict=True))
            places = defaultdict(list)
            for name, span in self.features.occurrences(tokens[row]):
                places[name].append(span)
            for code in np.flatnonzero(probabilities >= LEAST_PLAUSIBLE).tolist():
                reasons = self.classifiers.reasons(code, values)
                evidence = [span for feature in reasons for span in places[self.features.names[feature]]]
                probability = float(probabilities[code])
                found[row].append(Suggestion(self.codes[code], probability, probability > 0.5, evidence))
        return found

    def rules(self, code: str) -> list[str] | None:
        return self.classifiers.rules(self.codes.index(code), self.features) if code in self.codes else None

    def parameters(self) -> Parameters:
        values = {
            "settings": self.settings,
            "terms": None if self.terms is None else list(self.terms),
            "weighting": self.features.weighting,
            "bigrams": sorted(self.features.bigrams),
            "names": self.features.names,
            "codes": self.codes,
        }
        return Parameters(values, self.classifiers.arrays())


def examples_of(reports: Sequence[CodedReport]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, report in enumerate(reports):
        for code in report.codes:
            rows[code].append(row)
    return dict(sorted(rows.items()))


def trained(training_set: TrainingSet, fit: Callable[[Problem], Classifiers]) -> PaperSuggester:
    training_set.progress("Reading the reports", 0, 1)
    tokenise = Tokeniser(training_set.settings, training_set.terms)
    tokens = [tokenise(report.report) for report in training_set.reports]
    features, examples = choose(tokens, training_set.settings), examples_of(training_set.reports)
    classifiers = fit(
        Problem(
            features.matrix(tokens), examples, training_set.settings, training_set.seed, training_set.progress
        )
    )
    return PaperSuggester(training_set.settings, training_set.terms, features, list(examples), classifiers)


def restored(parameters: Parameters, classifiers: Classifiers) -> PaperSuggester:
    values = parameters.values
    bigrams = frozenset((first, second) for first, second in values["bigrams"])
    features = Features(values["weighting"], bigrams, values["names"])
    return PaperSuggester(values["settings"], values["terms"], features, values["codes"], classifiers)
