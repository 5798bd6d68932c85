"""The training reports, read once, from which each phrase's counts in any subset can be taken."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from modeling.coding.blend.mentions import PhraseCounts, is_whole
from modeling.coding.blend.phrases import LONGEST_PHRASE, REACH, Phrase, collect
from modeling.coding.blend.words import FAMILY, Words, read, stem_key
from modeling.coding.interface import TrainingSet
from modeling.coding.systems import gist
from modeling.text.words import WORD

_NAME = re.compile(r"[^\W\d]{3}")
_FILLERS = ENGLISH_STOP_WORDS - {"back", "front", "side", "full", "thick", "thin", "first", "third", "other"}


class Examples:
    """`truth` is reports by codes. `spans` has rows of report, code, first word and end.

    `is_correct` says whether each of `matches` is underlined for its code. Where a report has the code but
    no underlining for it, every affirmed match is taken to be right.
    """

    def __init__(self, training_set: TrainingSet) -> None:
        reports = training_set.reports
        self.codes = sorted(
            {*training_set.descriptions, *(code for report in reports for code in report.codes)}
        )
        numbers = {code: number for number, code in enumerate(self.codes)}
        cells = [(row, numbers[code]) for row, report in enumerate(reports) for code in report.codes]
        shape = len(reports), len(self.codes)
        self.truth = sparse.csr_array((np.ones(len(cells)), np.array(cells, int).reshape(-1, 2).T), shape)
        self.words = words = read([report.report for report in reports])

        spans = [
            (row, numbers[code], *words.within(row, start, end))
            for row, report in enumerate(reports)
            for start, end, code in report.spans
        ]
        self.spans = np.array([span for span in spans if span[2] < span[3]], int).reshape(-1, 4)
        known: dict[Phrase, int] = {}
        sources = set()
        for row, code, places, alone in _wordings(self.spans, words):
            phrase = Phrase(tuple(sorted(set(words.stem[places].tolist()))), code, False)
            denied = words.context[places[-1]] >= FAMILY
            sources.add((row, known.setdefault(phrase, len(known)), denied, alone))
        self._sources = np.array(sorted(sources), int).reshape(-1, 4).T
        described = (
            _described(code, training_set.descriptions.get(code, ""), numbers[code]) for code in self.codes
        )
        self.phrases = collect([*known, *(phrase for phrase in described if phrase.stems)], words)

        self.matches = self.phrases.find(words)
        self.report = words.report[self.matches.anchor]
        self._label_matches()

    def phrase_counts(self, seen: np.ndarray) -> PhraseCounts:
        """Each phrase's counts over the reports where `seen` is true."""
        size = len(self.phrases.code)

        def count(phrases: np.ndarray) -> np.ndarray:
            return np.bincount(phrases, minlength=size).astype(np.int32)

        def reports(rows: np.ndarray) -> np.ndarray:
            return count(np.unique(self.report[rows] * size + self.matches.phrase[rows]) % max(size, 1))

        row, phrase, denied, alone = self._sources
        affirmed = seen[self.report] & (self.words.context[self.matches.anchor] < FAMILY)
        whole = is_whole(self.matches, self.phrases)
        said, partly = affirmed & whole, affirmed & ~whole
        return PhraseCounts(
            underlined=count(phrase[seen[row]]),
            denied=count(phrase[seen[row] & (denied > 0)]),
            alone=count(phrase[seen[row] & (alone > 0)]),
            said=reports(said),
            coded=reports(said & self._coded),
            matched=count(self.matches.phrase[said]),
            marked=count(self.matches.phrase[said & self.is_correct]),
            partly=count(self.matches.phrase[partly]),
            partly_marked=count(self.matches.phrase[partly & self.is_correct]),
        )

    def has(self, report: np.ndarray, code: np.ndarray) -> np.ndarray:
        cells = self.truth.tocoo()
        return np.isin(report * len(self.codes) + code, cells.row.astype(int) * len(self.codes) + cells.col)

    def _label_matches(self) -> None:
        size, code = len(self.codes), self.phrases.code[self.matches.phrase]
        self._coded = self.has(self.report, code)
        marked = [word * size + one for _, one, low, high in self.spans for word in range(low, high)]
        shown = np.isin(self.report * size + code, self.spans[:, 0] * size + self.spans[:, 1])
        affirmed = self.words.context[self.matches.anchor] < FAMILY
        self.is_correct = np.where(
            shown, np.isin(self.matches.anchor * size + code, marked), self._coded & affirmed
        )


def _wordings(spans: np.ndarray, words: Words) -> Iterator[tuple[int, int, list[int], bool]]:
    """The report, code and words of each underlining, and whether it stands alone.

    Underlinings of one code that lie close, as "pain" and "left knee" may, also count as one.
    """
    ordered = np.unique(spans[spans[:, 3] - spans[:, 2] <= LONGEST_PHRASE], axis=0).tolist()
    joins = set()
    for index, ((row, code, low, high), (_, other, after, end)) in enumerate(pairwise(ordered)):
        close = words.sentence[low] == words.sentence[after] and high <= after < high + REACH
        if code == other and close and not set(words.stem[low:high]) & set(words.stem[after:end]):
            joins |= {index, index + 1}
            yield row, code, [*range(low, high), *range(after, end)], True
    for index, (row, code, low, high) in enumerate(ordered):
        yield row, code, list(range(low, high)), index not in joins


def _described(code: str, description: str, number: int) -> Phrase:
    """A code such as "Pleural effusion" describes itself."""
    text = gist(description or (code if _NAME.search(code) else "")).replace("_", " ")
    stems = {
        stem_key(word) for word in WORD.findall(text.lower())[: 3 * LONGEST_PHRASE] if word not in _FILLERS
    }
    return Phrase(tuple(sorted(stems)), number, True)
