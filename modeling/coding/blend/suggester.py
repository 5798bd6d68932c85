"""The trained blend: from reports to suggestions."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import expit

from modeling.coding.blend import mentions, tagger
from modeling.coding.blend.candidates import Mentions, gather
from modeling.coding.blend.judge import Judge
from modeling.coding.blend.phrases import Matches, Phrases
from modeling.coding.blend.regressions import Regressions, feature_keys, presence
from modeling.coding.blend.words import Words, positions, read
from modeling.coding.interface import LEAST_PLAUSIBLE, Parameters, Report, Suggestion
from modeling.text.words import Span

MOST_PASSAGES = 8


@dataclass(frozen=True)
class Blend:
    codes: list[str]
    threshold: float
    together: sparse.csr_array
    phrases: Phrases
    record: mentions.Record
    regressions: Regressions
    tagger: np.ndarray
    mention_judge: Judge
    code_judge: Judge

    def suggest(self, reports: Sequence[Report]) -> list[list[Suggestion]]:
        words = read(reports)
        matches = self.phrases.find(words)
        tags = tagger.Tags(np.zeros((len(words.stem), 3)), np.zeros((len(words.stem), 3)))
        tagger.tag(tagger.feature_rows(words), tagger.sentence_bounds(words), self.tagger, tags)
        odds = self.mention_judge.log_odds(mentions.signals(words, self.phrases, self.record, matches, tags))
        found = as_mentions(words, self.phrases, matches, odds)
        margins = self.regressions.margins(presence(words, self.regressions.features))
        candidates = gather(found, margins, self.regressions.codes, self.together)
        probabilities = expit(self.code_judge.log_odds(candidates.signals)).tolist()
        evidence = _Evidence(words, found, self.regressions)
        suggestions: list[list[Suggestion]] = [[] for _ in reports]
        for report, code, probability in zip(candidates.report, candidates.code, probabilities, strict=True):
            chosen = probability >= self.threshold
            if (chosen or probability >= LEAST_PLAUSIBLE) and words.first[report] < words.first[report + 1]:
                suggestion = Suggestion(self.codes[code], probability, chosen, evidence.of(report, code))
                suggestions[report].append(suggestion)
        return suggestions

    def rules(self, code: str) -> None:
        return None

    def parameters(self) -> Parameters:
        weights = self.regressions.weights
        parts: dict[str, dict[str, Any]] = {
            "phrases": _fields(self.phrases),
            "record": self.record._asdict(),
            "regressions": _fields(self.regressions),
            "weights": {"data": weights.data, "indices": weights.indices, "indptr": weights.indptr},
            "mention_judge": _fields(self.mention_judge),
            "code_judge": _fields(self.code_judge),
        }
        del parts["regressions"]["weights"]
        arrays = {f"{part}.{name}": array for part, named in parts.items() for name, array in named.items()}
        return Parameters(
            {"codes": self.codes, "threshold": self.threshold}, arrays | {"support": self.support}
        )


def restore(parameters: Parameters) -> Blend:
    parts: dict[str, dict[str, Any]] = defaultdict(dict)
    for path, array in parameters.arrays.items():
        part, _, name = path.partition(".")
        parts[part][name] = array
    stored, regressions = parts["weights"], parts["regressions"]
    shape = len(regressions["codes"]), len(regressions["features"])
    weights = sparse.csr_array((stored["data"], stored["indices"], stored["indptr"]), shape)
    weights.check_format()
    return Blend(
        parameters.values["codes"],
        parameters.values["threshold"],
        parameters.arrays["support"],
        Phrases(**parts["phrases"]),
        mentions.Record(**parts["record"]),
        Regressions(weights=weights, **regressions),
        Judge(**parts["mention_judge"]),
        Judge(**parts["code_judge"]),
    )


def as_mentions(words: Words, phrases: Phrases, matches: Matches, odds: np.ndarray) -> Mentions:
    report, code = words.report[matches.anchor], phrases.code[matches.phrase]
    return Mentions(report, code, matches.first, matches.last, odds).plausible()


def _fields(part: Any) -> dict[str, Any]:
    return {field.name: getattr(part, field.name) for field in fields(part)}


class _Evidence:
    """The passages behind a code: its likely mentions, and the words that its regression leans on most."""

    def __init__(self, words: Words, found: Mentions, regressions: Regressions) -> None:
        self._words = words
        self._places: dict[tuple[int, int], list[tuple[float, int, int]]] = defaultdict(list)
        self._add(found.code, found.first, found.last, expit(found.odds))
        keys, first, last = feature_keys(words)
        column = positions(keys, regressions.features)
        pulls = regressions.weights.T.tocsr()[column[column >= 0]].tocoo()
        at = np.flatnonzero(column >= 0)[pulls.row]
        self._add(regressions.codes[pulls.col], first[at], last[at], pulls.data.clip(max=1) / 2)

    def of(self, report: int, code: int) -> list[Span]:
        best = sorted(self._places[report, code], reverse=True)[:MOST_PASSAGES]
        return [
            (int(self._words.start[first]), int(self._words.end[last]))
            for strength, first, last in best
            if strength >= best[0][0] / 2
        ]

    def _add(self, code: np.ndarray, first: np.ndarray, last: np.ndarray, strength: np.ndarray) -> None:
        columns = self._words.report[first], code, strength, first, last
        for report, one, *place in zip(*(column[strength > 0].tolist() for column in columns), strict=True):
            self._places[report, one].append(tuple(place))
