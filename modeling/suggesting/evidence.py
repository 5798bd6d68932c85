"""Which sentences bear on a question, and which answer each supports."""

from collections.abc import Collection, Iterable
from hashlib import blake2b
from typing import NamedTuple, Self

import numpy as np

from modeling.suggesting.index import FAMILY, HYPOTHETICAL, Index
from modeling.suggesting.interface import sentence_key
from modeling.suggesting.patterns import Hits

NO_ANSWER = -1
"""The answer of a sentence that bears on the question and supports none."""

WHOLE = 8
"""A tag for evidence that is its whole sentence."""

FAINTEST_SHOWN = 0.2

# By tags: what is left of a statement that is only supposed, or is about a relative.
_TAG_DISCOUNTS = np.array(
    [0.2 if tags & FAMILY else 0.25 if tags & HYPOTHETICAL else 1 for tags in range(2 * WHOLE)]
)


def digest(key: str) -> int:
    """What a model keeps of a dismissed sentence."""
    return int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=6).digest())


class Evidence(NamedTuple):
    """Parallel arrays. A token stands for its sentence, and a strength of 1 is a plain statement."""

    tokens: np.ndarray
    answers: np.ndarray
    strengths: np.ndarray
    tags: np.ndarray

    @classmethod
    def of(cls, answer: int, hits: Hits) -> Self:
        return cls(
            hits.tokens,
            np.full(len(hits.tokens), answer),
            hits.strengths * _TAG_DISCOUNTS[hits.tags],
            hits.tags,
        )

    @classmethod
    def joined(cls, parts: Iterable["Evidence"]) -> Self:
        empty = (np.zeros(0, int), np.zeros(0, int), np.zeros(0), np.zeros(0, int))
        return cls(*map(np.concatenate, zip(empty, *parts, strict=True)))

    @property
    def raw_strengths(self) -> np.ndarray:
        """How plainly each speaks of the question, whoever it is about."""
        return self.strengths / _TAG_DISCOUNTS[self.tags]

    @property
    def is_shown(self) -> np.ndarray:
        return self.raw_strengths >= FAINTEST_SHOWN - 1e-9

    def where(self, chosen: np.ndarray) -> Self:
        return type(self)(*(column[chosen] for column in self))

    @classmethod
    def of_sentences(
        cls, index: Index, sentences: np.ndarray, answers: np.ndarray, strengths: np.ndarray
    ) -> Self:
        """Where no one word is the evidence."""
        tags = index.sentence_tags[sentences]
        return cls(index.first_tokens[sentences], answers, strengths * _TAG_DISCOUNTS[tags], tags | WHOLE)

    def of_relatives(self) -> Self:
        """For a question about the family: only what is said of relatives, which is then in no doubt."""
        tags = self.tags & ~FAMILY
        return self._replace(strengths=self.raw_strengths * _TAG_DISCOUNTS[tags], tags=tags).where(
            self.tags & FAMILY > 0
        )

    def usable(self, index: Index, dismissed: Collection[int]) -> Self:
        """The strongest of each sentence and answer, without copies and dismissed sentences."""
        kept = self.where(~index.is_copy[index.sentence_of[self.tokens]]).strongest(index.sentence_of)
        if not dismissed:
            return kept
        sentences = map(index.sentence, index.sentence_of[kept.tokens].tolist())
        return kept.where(np.array([digest(sentence_key(each)) not in dismissed for each in sentences], bool))

    def strongest(self, sentence_of: np.ndarray) -> Self:
        """One entry for each sentence and answer, in the order of the sentences."""
        ordered = self.where(np.lexsort((-self.strengths, self.answers, sentence_of[self.tokens])))
        is_new = np.diff(sentence_of[ordered.tokens], prepend=-1) | np.diff(ordered.answers, prepend=-2)
        return ordered.where(is_new != 0)
