"""Where a text can be cut, and turning highlighted words into passages."""

import re
from collections.abc import Iterator

import numpy as np

from modeling.text.sentences import sentence_spans
from modeling.text.vocabulary import word_offsets
from modeling.text.words import Span

MID_SENTENCE, NEW_SENTENCE, NEW_PARAGRAPH = 0, 1, 2

_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")


class Layout:
    """The words of a text that has some. `gaps[t]` says what kind of gap comes before word t."""

    def __init__(self, text: str) -> None:
        self._starts, self._ends = word_offsets(text)
        sentences = np.array(sentence_spans(text))
        self.sentence_firsts = np.searchsorted(self._starts, sentences[:, 0])
        self.sentence_ends = np.append(self.sentence_firsts[1:], len(self._starts))
        paragraphs = np.searchsorted(self._starts, [blank.start() for blank in _BLANK_LINE.finditer(text)])
        self.gaps = np.full(len(self._starts), MID_SENTENCE, np.uint8)
        self.gaps[self.sentence_firsts] = NEW_SENTENCE
        self.gaps[paragraphs[paragraphs < len(self.gaps)]] = NEW_PARAGRAPH
        # A passage takes in the punctuation at its sentence's ends.
        self._starts[self.sentence_firsts], self._ends[self.sentence_ends - 1] = sentences.T

    def passages(self, highlighted: np.ndarray) -> Iterator[tuple[slice, Span]]:
        """Each run's words and offsets. A run ends with its paragraph, so none joins two notes."""
        carries_on = highlighted[:-1] & highlighted[1:] & (self.gaps[1:] != NEW_PARAGRAPH)
        firsts = np.flatnonzero(highlighted & np.append(True, ~carries_on))
        lasts = np.flatnonzero(highlighted & np.append(~carries_on, True))
        for first, last in zip(firsts, lasts, strict=True):
            yield slice(first, last + 1), (int(self._starts[first]), int(self._ends[last]))
