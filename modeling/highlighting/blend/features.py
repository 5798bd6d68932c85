"""A record's sentences as sets of features: words, stems and pairs, each known by a 64-bit key."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from modeling.highlighting.compiled import kernel
from modeling.highlighting.passages import Layout
from modeling.text.folding import fold
from modeling.text.vocabulary import code_points

WORD, STEM, PAIR = range(3)
HIDDEN = 0
STEM_LETTERS = 5
MOST_FEATURES = 150_000

_PRIME = np.uint64(0x9E3779B97F4A7C15)
_LEAD = 17
_TAIL = np.uint64(64 - _LEAD)


def word_keys(layout: Layout) -> np.ndarray:
    """A row for each word: the keys of the word, of its stem, and of its stem after the one before.

    A negated, hypothetical or family mention shares only its stem with a plain one.
    """
    letters = code_points(fold(layout.text))
    return _keys(letters, _unaccented(), layout.starts, layout.ends, layout.gaps, layout.contexts)


def plain_keys(layout: Layout, words: np.ndarray) -> np.ndarray:
    """The keys that these words would have outside any scope."""
    letters, plain = code_points(fold(layout.text)), np.zeros(len(words), np.uint8)
    gaps = layout.gaps[words] | (np.diff(words, prepend=-2) > 1)
    return _keys(letters, _unaccented(), layout.starts[words], layout.ends[words], gaps, plain)


def first_copies(keys: np.ndarray, layout: Layout) -> np.ndarray:
    """For each sentence, the first one in the record that has the same words."""
    fingerprints = np.add.reduceat(keys[:, WORD] * keys[:, PAIR], layout.sentence_firsts)
    _, firsts, groups = np.unique(fingerprints, return_index=True, return_inverse=True)
    return firsts[groups]


def common_keys(records: Sequence[np.ndarray]) -> np.ndarray:
    """In order, the keys found in most records. One found in a single record cannot help with another."""
    keys, counts = np.unique(np.concatenate([_distinct(keys) for keys in records]), return_counts=True)
    shared = (counts > 1) & (keys != HIDDEN)
    keys, counts = keys[shared], counts[shared]
    return np.sort(keys[np.argsort(-counts, kind="stable")[:MOST_FEATURES]])


class Features:
    """Numbers the known keys from 1. Any other key is 0."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = keys
        # Keys are spread evenly, so their leading bits say where to start looking.
        self._guide = np.searchsorted(keys >> _TAIL, np.arange(2**_LEAD, dtype=np.uint64)).astype(np.int32)
        self._stopped = np.append(keys, ~np.uint64(0))

    def __len__(self) -> int:
        return len(self.keys) + 1

    def number(self, keys: np.ndarray) -> np.ndarray:
        return _numbers(keys.ravel(), self._stopped, self._guide).reshape(keys.shape)

    def by_sentence(self, numbers: np.ndarray, lengths: np.ndarray) -> csr_array:
        """Which features each run of words has."""
        indices, edges = _distinct_in_runs(numbers.ravel(), lengths * numbers.shape[1], len(self))
        return csr_array((np.ones(len(indices), np.float32), indices, edges), (len(lengths), len(self)))


def _distinct(keys: np.ndarray) -> np.ndarray:
    ordered = np.sort(keys, axis=None)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]


@cache
def _unaccented() -> np.ndarray:
    """Latin, Greek and Cyrillic letters without their accents, which people often leave off."""
    return np.array([ord(unicodedata.normalize("NFD", chr(point))[0]) for point in range(0x500)], np.uint32)


@kernel
def _mixed(key: np.uint64, more: np.uint64) -> np.uint64:
    key = (key ^ np.uint64(more)) * _PRIME
    return key ^ (key >> np.uint64(29))


@kernel
def _keys(
    letters: np.ndarray,
    unaccented: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    gaps: np.ndarray,
    contexts: np.ndarray,
) -> np.ndarray:
    keys = np.empty((len(starts), 3), np.uint64)
    previous = _PRIME
    for t in range(len(starts)):
        word = stem = _PRIME
        for at in range(starts[t], ends[t]):
            letter = letters[at]
            word = _mixed(word, unaccented[letter] if letter < len(unaccented) else letter)
            if at - starts[t] < STEM_LETTERS:
                stem = word
        keys[t, WORD] = _mixed(word, contexts[t])
        keys[t, STEM] = _mixed(stem, _PRIME)
        keys[t, PAIR] = _mixed(_mixed(stem, contexts[t]), _PRIME if gaps[t] else previous * _PRIME)
        previous = stem
    return keys


@kernel
def _numbers(keys: np.ndarray, known: np.ndarray, guide: np.ndarray) -> np.ndarray:
    """`known` ends with the largest possible key, which stops every search and is no feature."""
    numbers = guide[keys >> _TAIL]
    # Steps without a branch let the processor fetch many keys at once. Few searches need more.
    for _ in range(3):
        for t, key in enumerate(keys):
            numbers[t] += known[numbers[t]] < key
    for t, key in enumerate(keys):
        at = numbers[t]
        while known[at] < key:
            at += 1
        numbers[t] = (at + 1) * ((known[at] == key) & (at + 1 < len(known)))
    return numbers


@kernel
def _distinct_in_runs(numbers: np.ndarray, lengths: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    last_run = np.zeros(size, np.int32)
    kept, edges = np.empty(len(numbers), np.int32), np.zeros(len(lengths) + 1, np.int32)
    start = used = 0
    for run, length in enumerate(lengths):
        for number in numbers[start : start + length]:
            if number and last_run[number] <= run:
                last_run[number], kept[used] = run + 1, number
                used += 1
        start += length
        edges[run + 1] = used
    return kept[:used].copy(), edges
