"""The trained blend: from reports to suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_type_hints

import numpy as np
from scipy import sparse
from scipy.special import expit

from modeling.coding.blend import mentions
from modeling.coding.blend.candidates import Mentions, gather
from modeling.coding.blend.evidence import Evidence
from modeling.coding.blend.network import Network
from modeling.coding.blend.phrases import Matches, Phrases
from modeling.coding.blend.regressions import Regressions, presence
from modeling.coding.blend.storage import flattened, rebuilt
from modeling.coding.blend.tagger import Tagger, features_of
from modeling.coding.blend.words import Words, read
from modeling.coding.interface import LEAST_PLAUSIBLE, Parameters, Report, Suggestion

_VALUES = ("codes", "threshold")


@dataclass(frozen=True)
class Blend:
    """The trained parts. Their names are the model file's keys, down to those of the parts' own fields.

    `together` counts the training reports that have both of two codes. `mention_judge` scores a match as a
    mention of its code, and `code_judge` scores a code for a report.
    """

    codes: list[str]
    threshold: float
    together: sparse.csr_array
    phrases: Phrases
    record: mentions.PhraseCounts
    regressions: Regressions
    tagger: Tagger
    mention_judge: Network
    code_judge: Network

    def suggest(self, reports: Sequence[Report]) -> list[list[Suggestion]]:
        """A code that no passage speaks for is not suggested, however common it is."""
        words = read(reports)
        matches = self.phrases.find(words)
        features = features_of(words, self.tagger.templates)
        tags = self.tagger.tag(words, features.rows, np.ones(len(reports), bool))
        odds = self.mention_judge.log_odds(mentions.signals(words, self.phrases, self.record, matches, tags))
        found = as_mentions(words, self.phrases, matches, odds)
        margins = self.regressions.margins(presence(words, self.regressions.known))
        candidates = gather(found, margins, self.regressions.codes, self.together)
        probabilities = expit(self.code_judge.log_odds(candidates.signals)).tolist()
        evidence = Evidence(words, found, self.regressions)
        suggestions: list[list[Suggestion]] = [[] for _ in reports]
        for report, code, probability in zip(candidates.report, candidates.code, probabilities, strict=True):
            if probability >= min(self.threshold, LEAST_PLAUSIBLE) and (
                passages := evidence.of(report, code)
            ):
                chosen = probability >= self.threshold
                suggestions[report].append(Suggestion(self.codes[code], probability, chosen, passages))
        return suggestions

    def rules(self, code: str) -> None:
        return None

    def parameters(self) -> Parameters:
        parts = (flattened(getattr(self, name), name) for name in _parts())
        arrays = {name: array for part in parts for name, array in part.items()}
        return Parameters({name: getattr(self, name) for name in _VALUES}, arrays)


def restore(parameters: Parameters) -> Blend:
    parts = {name: rebuilt(kind, name, parameters.arrays) for name, kind in _parts().items()}
    return Blend(**parameters.values, **parts)


def as_mentions(words: Words, phrases: Phrases, matches: Matches, odds: np.ndarray) -> Mentions:
    report, code = words.report[matches.anchor], phrases.code[matches.phrase]
    ahead, _ = mentions.competitors(matches, code, odds.astype(float))
    return Mentions(report, code, matches.first, matches.last, odds, -ahead).plausible()


def _parts() -> dict[str, type]:
    return {name: kind for name, kind in get_type_hints(Blend).items() if name not in _VALUES}
