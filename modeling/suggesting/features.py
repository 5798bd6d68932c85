"""What the learners see of a sentence: its stems, their pairs and their meanings, each as a 32-bit hash."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np

from modeling.suggesting import lexicon
from modeling.suggesting.index import NEGATED, Index
from modeling.suggesting.terms import FUNCTION_WORDS, stem

if TYPE_CHECKING:
    from scipy.sparse import csc_array

_LOW_BITS = 2**31 - 1
_MIX = np.uint32(0x9E3779B1)


class Features(NamedTuple):
    """`names` are sorted hashes, one for each column of the matrices.

    `in_sentences` and `present` say which features a sentence and a record have. `in_records` has a
    record's damped counts, scaled to unit length.
    """

    names: np.ndarray
    in_sentences: "csc_array"
    present: "csc_array"
    in_records: "csc_array"


def features(index: Index) -> Features:
    # A model of the wording alone never gets here, and starts sooner without SciPy.
    from scipy.sparse import csc_array

    tokens, hashes = map(np.concatenate, zip(*_occurrences(index), strict=True))
    cells = np.sort(hashes.astype(np.int64) << 31 | index.sentence_of[tokens])
    cells = cells[np.diff(cells, prepend=-1) > 0]
    cells = cells[~index.is_copy[cells & _LOW_BITS]]
    starts = np.flatnonzero(np.diff(cells >> 31, prepend=-1, append=2**32)).astype(np.int32)
    names, sentences = (cells[starts[:-1]] >> 31).astype(np.uint32), (cells & _LOW_BITS).astype(np.int32)
    ones = np.ones(len(cells), np.float32)
    in_sentences = csc_array((ones, sentences, starts), (len(index.spans), len(names)))
    shape = len(index.records), len(names)
    counts = csc_array((ones, index.record_of[sentences].astype(np.int32), starts), shape, copy=True)
    counts.sum_duplicates()
    counts.data = np.log1p(counts.data)
    counts.data /= np.sqrt(np.bincount(counts.indices, counts.data**2))[counts.indices].astype(np.float32)
    present = csc_array((ones[: counts.nnz], counts.indices, counts.indptr), shape)
    return Features(names, in_sentences, present, counts)


def _occurrences(index: Index) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Tokens with a hash for each. A word that is negated, supposed or a relative's is another feature."""
    described = [_hashes(spelling) for spelling in index.spellings]
    sizes = np.fromiter(map(len, described), np.int64, len(described))
    flat = np.fromiter(chain.from_iterable(described), np.uint32)
    firsts = np.cumsum(sizes) - sizes
    context = np.where(index.tags & NEGATED, 1, 2 * (index.tags > 0)).astype(np.uint32)

    counts = sizes[index.word_types]
    tokens = np.repeat(np.arange(len(counts)), counts)
    shifts = np.repeat(firsts[index.word_types] - (np.cumsum(counts) - counts), counts)
    yield tokens, flat[shifts + np.arange(len(tokens))] + context[tokens]

    words = np.flatnonzero(counts)
    first, second = words[:-1], words[1:]
    is_pair = index.sentence_of[first] == index.sentence_of[second]
    first, second = first[is_pair], second[is_pair]
    own = flat[firsts[index.word_types[first]]], flat[firsts[index.word_types[second]]]
    yield first, own[0] * _MIX + own[1] + context[second]

    # With numbers reduced to zero or not, "0/12" and "3 of 12" each have one spelling.
    is_number = np.array([spelling.isdigit() for spelling in index.spellings], bool)
    numbered = is_number[index.word_types[first]] | is_number[index.word_types[second]]
    first, second = first[numbered], second[numbered]
    shapes = [
        flat[firsts[index.word_types[each]] + is_number[index.word_types[each]]] for each in (first, second)
    ]
    marks = index.next_marks[first]
    yield first, (shapes[0] * _MIX + shapes[1]) * _MIX + marks.astype(np.uint32)


@lru_cache(2**17)
def _hashes(spelling: str) -> tuple[int, ...]:
    """The stem's comes first. A number's second says only whether it is zero."""
    if spelling.isdigit():
        # A long number may identify somebody.
        names = [
            spelling.lstrip("0") if len(spelling) < 4 else "#long",
            "#some" if spelling.strip("0") else "#zero",
        ]
    elif spelling.lower() in FUNCTION_WORDS:
        names = []
    else:
        meanings = dict.fromkeys([*lexicon.meanings(spelling), *lexicon.implied(spelling)])
        names = [stem(spelling), *(f"={meaning}" for meaning in meanings)]
    return tuple(crc32(name.encode(errors="replace")) for name in names)
