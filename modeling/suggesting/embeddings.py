"""Evidence from a sentence encoder: sentences that mean what an answer says, in other words."""

from collections.abc import MutableMapping, Sequence
from hashlib import blake2b
from typing import Protocol

import numpy as np

from modeling.suggesting.classifier import Classifier
from modeling.suggesting.evidence import Evidence
from modeling.suggesting.index import NEGATED, Index

MOST_SENTENCES = 40
"""The most sentences of a record that are encoded."""

_FEWEST_TOKENS = 2
_MOST_REMEMBERED = 50_000
# The cosine at which a sentence is as good as a plain statement, and how fast it falls below that.
_SAME, _FALL = 0.85, 7.0
_STRONGEST, _WEAKEST = 0.6, 0.01


class Encoder(Protocol):
    name: str

    def encode(self, sentences: Sequence[str]) -> np.ndarray: ...


class CachedEncoder:
    """Remembers vectors by a digest, so that a sentence which many records have is encoded once."""

    def __init__(self, encoder: Encoder) -> None:
        self.name, self._encoder = encoder.name, encoder
        self._recent: dict[bytes, bytes] = {}

    def packed(self, sentence: str, stored: MutableMapping[bytes, bytes]) -> bytes:
        """A byte for each dimension, from `stored` or else added to it."""
        text = " ".join(sentence.split())
        key = blake2b(f"{self.name} {text}".encode(errors="replace"), digest_size=12).digest()
        if key not in stored:
            if len(self._recent) >= _MOST_REMEMBERED:
                self._recent = {}
            stored[key] = self._recent[key] = self._recent.get(key) or self._encoded(text)
        return stored[key]

    def _encoded(self, text: str) -> bytes:
        # Only alone in its batch does a sentence always get the same vector.
        [vector] = self._encoder.encode([text])
        return np.round(vector * (127 / np.abs(vector).max())).astype(np.int8).tobytes()


class SentenceEmbeddings:
    """The vectors of each record's most promising sentences, by what all questions' wording has found."""

    def __init__(self, encoder: CachedEncoder, index: Index, found: Sequence[Evidence]) -> None:
        self._encoder, self._index = encoder, index
        best_strengths, evidence = np.zeros(len(index.spans)), Evidence.joined(found)
        np.maximum.at(best_strengths, index.sentence_of[evidence.tokens], evidence.strengths)
        sentences = np.flatnonzero(~index.is_copy & (np.diff(index.first_tokens) >= _FEWEST_TOKENS))
        self._sentences = np.sort(
            sentences[index.best_in_records(sentences, best_strengths[sentences], MOST_SENTENCES)]
        )
        self._vectors = _unpacked([self._of_sentence(sentence) for sentence in self._sentences.tolist()])

    def added_to(self, evidence: Evidence, classifier: Classifier) -> Evidence:
        if not len(self._sentences):
            return evidence
        index, found = self._index, [evidence]
        tags = index.sentence_tags[self._sentences]
        # Where the wording matched, its reading of negation is the better one.
        is_new = ~np.isin(self._sentences, index.sentence_of[evidence.tokens[evidence.raw_strengths > 0.5]])
        for answer, claim in enumerate(classifier.wording.claims):
            if claim.text and claim.status in ("affirmed", "negated"):
                cosines = (self._vectors * _unpacked([self._encoder.packed(claim.text, {})])).sum(1)
                strengths = np.minimum(np.exp(_FALL * (cosines - _SAME)), _STRONGEST)
                kept = is_new & (strengths > _WEAKEST) & ((tags & NEGATED > 0) == (claim.status == "negated"))
                answers = np.full(kept.sum(), answer)
                alike = Evidence.of_sentences(index, self._sentences[kept], answers, strengths[kept])
                found.append(alike.of_relatives() if classifier.wording.is_about_family else alike)
        return Evidence.joined(found).usable(index, classifier.dismissed)

    def _of_sentence(self, sentence: int) -> bytes:
        record = self._index.records[self._index.record_of[sentence]].record
        return self._encoder.packed(self._index.sentence(sentence), record.vectors)


def _unpacked(packed: list[bytes]) -> np.ndarray:
    vectors = np.array([np.frombuffer(each, np.int8) for each in packed], np.float32, ndmin=2)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
