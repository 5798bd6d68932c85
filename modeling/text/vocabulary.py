"""A text's words as arrays: where each one is, and its number in a vocabulary."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import repeat

import numpy as np

from modeling.text.words import WORD, Span

UNKNOWN = 0


def lowered_words(text: str) -> list[str]:
    # The dotted capital I is the one letter whose lower case would split a word in two.
    return WORD.findall(text.replace("İ", "i").lower())


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def word_offsets(text: str) -> tuple[np.ndarray, np.ndarray]:
    """The start and the end of every word."""
    in_word = _word_characters().take(code_points(f" {text} "))
    edges = (in_word[1:] != in_word[:-1]).nonzero()[0]
    return edges[::2], edges[1::2]


def words_touched(text: str, spans: Iterable[Span]) -> np.ndarray:
    """For every word, whether any of it lies in a span."""
    return touched_by(spans, *word_offsets(text))


def touched_by(spans: Iterable[Span], starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    touched = np.zeros(len(starts), bool)
    for start, end in spans:
        if start < end:
            touched[np.searchsorted(ends, start, "right") : np.searchsorted(starts, end)] = True
    return touched


@cache
def _word_characters() -> np.ndarray:
    everything = np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    table = np.zeros(len(everything), bool)
    for run in WORD.finditer(everything):
        table[run.start() : run.end()] = True
    return table


class Vocabulary:
    """Lower-case words, numbered from 1. Any other word is `UNKNOWN`."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._numbers = {word: number for number, word in enumerate(words, start=1)}

    def __len__(self) -> int:
        return len(self.words) + 1

    def encode(self, text: str) -> np.ndarray:
        words = lowered_words(text)
        return np.fromiter(map(self._numbers.get, words, repeat(UNKNOWN)), np.int32, len(words))
