"""Training records as flat arrays of word numbers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from modeling.errors import Refusal
from modeling.highlighting.interface import Example, Progress
from modeling.text.vocabulary import Vocabulary, lowered_words, words_touched

FREE, UNDERLINED, BARRED = 0, 1, 2
"""What a person has said of a word: nothing, that it is evidence, or that it is not."""

LARGEST_VOCABULARY = 50_000


@dataclass(frozen=True)
class Corpus:
    """Record d is `words[starts[d]:starts[d + 1]]`, and is never empty."""

    vocabulary: Vocabulary
    words: np.ndarray
    marks: np.ndarray
    """`FREE`, `UNDERLINED` or `BARRED`, for each word."""
    starts: np.ndarray
    positive: np.ndarray

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @cached_property
    def word_counts(self) -> np.ndarray:
        return np.bincount(self.words, minlength=len(self.vocabulary))

    def records(self) -> list[np.ndarray]:
        return np.split(self.words, self.starts[1:-1])

    def any_in_record(self, flags: np.ndarray) -> np.ndarray:
        """From a flag for each word to a flag for each record."""
        return np.logical_or.reduceat(flags, self.starts[:-1])


def within_budget(examples: Sequence[Example], characters: int, rng: np.random.Generator) -> list[Example]:
    """Every record with marks, and a draw of the rest, shared between the classes, final labels first."""
    sizes = np.array([len(example.text) for example in examples])
    positive = np.array([example.label for example in examples])
    weak = np.array([not example.final for example in examples])
    kept = np.array([example.finished or bool(example.spans or example.rejected) for example in examples])
    smaller_first = sorted((positive & ~kept, ~positive & ~kept), key=lambda group: sizes[group].sum())
    allowance = characters // 2
    for group in smaller_first:
        drawn = rng.permutation(np.flatnonzero(group))
        drawn = drawn[np.argsort(weak[drawn], kind="stable")]
        drawn = drawn[np.cumsum(sizes[drawn]) - sizes[drawn] < allowance]
        kept[drawn] = True
        allowance = max(characters - sizes[drawn].sum(), characters // 2)
    return [example for example, keep in zip(examples, kept, strict=True) if keep]


def prevalence(examples: Sequence[Example]) -> float:
    """In the cohort that they stand for."""
    return float(np.average([bool(e.label) for e in examples], weights=[e.stands_for for e in examples]))


def encode(examples: Sequence[Example], progress: Progress) -> Corpus:
    """Words found in only one record are all the unknown word: they cannot help with another."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    records, marks = [], []
    for done, example in enumerate(examples):
        if done % 20 == 0:
            progress("Reading words", done, len(examples))
        words = lowered_words(example.text)
        records.append(np.fromiter(map(numbers.__getitem__, words), np.int32, len(words)))
        marks.append(np.full(len(words), BARRED if example.finished else FREE, np.uint8))
        if example.rejected:
            marks[-1][words_touched(example.text, example.rejected)] = BARRED
        if example.spans:
            marks[-1][words_touched(example.text, example.spans)] = UNDERLINED

    records_with = np.zeros(len(numbers), np.int32)
    for record in records:
        records_with[record] += 1  # a repeated index counts once
    commonest = np.argsort(-records_with, kind="stable")[:LARGEST_VOCABULARY]
    kept = commonest[records_with[commonest] > 1]
    if not len(kept):
        raise Refusal("No word occurs in more than one record, so there is nothing to learn. Add records.")
    renumbered = np.zeros(len(numbers), np.int32)
    renumbered[kept] = np.arange(1, len(kept) + 1)
    spellings = list(numbers)
    return Corpus(
        vocabulary=Vocabulary([spellings[number] for number in kept]),
        words=np.concatenate([renumbered[record] for record in records]),
        marks=np.concatenate(marks),
        starts=np.cumsum([0, *map(len, records)]),
        positive=np.array([example.label for example in examples], bool),
    )
