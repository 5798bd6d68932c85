"""Where a text can be cut, and turning highlighted words into ranked, tagged passages."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from modeling.highlighting.interface import Passage
from modeling.text.context import TAGS, scopes
from modeling.text.sentences import sentence_spans
from modeling.text.vocabulary import word_offsets
from modeling.text.words import Span

MID_SENTENCE, NEW_SENTENCE, NEW_PARAGRAPH = 0, 1, 2
RESERVE = 20

_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")


def uncertainty(chances: np.ndarray | float) -> float:
    """From 0 where every chance is 0 or 1, to 1 where each is a half."""
    return float(np.mean(4 * chances * (1 - chances)))


class Layout:
    """The words of a text that has some. `gaps[t]` says what kind of gap comes before word t."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.starts, self.ends = word_offsets(text)
        self.sentences = sentence_spans(text)
        sentences = np.array(self.sentences)
        self.sentence_firsts = np.searchsorted(self.starts, sentences[:, 0])
        self.sentence_ends = np.append(self.sentence_firsts[1:], len(self.starts))
        self.sentence_lengths = self.sentence_ends - self.sentence_firsts
        paragraphs = np.searchsorted(self.starts, [blank.start() for blank in _BLANK_LINE.finditer(text)])
        self.gaps = np.full(len(self.starts), MID_SENTENCE, np.uint8)
        self.gaps[self.sentence_firsts] = NEW_SENTENCE
        self.gaps[paragraphs[paragraphs < len(self.gaps)]] = NEW_PARAGRAPH
        # A passage takes in the punctuation at its sentence's ends.
        self._opens, self._closes = self.starts.copy(), self.ends.copy()
        self._opens[self.sentence_firsts], self._closes[self.sentence_ends - 1] = sentences.T

    @cached_property
    def contexts(self) -> np.ndarray:
        """For each word, bit i says that it lies in a scope of `TAGS[i]`."""
        contexts = np.zeros(len(self.starts), np.uint8)
        found = scopes(self.text, sentences=self.sentences)
        words = np.searchsorted(self.starts, [scope[:2] for scope in found]).tolist()
        for scope, (first, end) in zip(found, words, strict=True):
            contexts[first:end] |= 1 << TAGS.index(scope.tag)
        return contexts

    def runs(self, highlighted: np.ndarray) -> Iterator[slice]:
        """A run of words ends with its paragraph, so none joins two notes."""
        carries_on = highlighted[:-1] & highlighted[1:] & (self.gaps[1:] != NEW_PARAGRAPH)
        firsts = np.flatnonzero(highlighted & np.append(True, ~carries_on))
        lasts = np.flatnonzero(highlighted & np.append(~carries_on, True))
        return map(slice, firsts, lasts + 1)

    def span(self, run: slice) -> Span:
        return int(self._opens[run.start]), int(self._closes[run.stop - 1])

    def ranked(
        self, highlighted: np.ndarray, weights: np.ndarray, evidence: np.ndarray
    ) -> tuple[list[Passage], list[Passage]]:
        """The passages, and the best untouched sentences to keep in reserve, each best first.

        `weights` has one for each sentence, and a passage takes its best. It is tagged by the context of
        its word with most `evidence`: "no fever" does not negate the diagnosis beside it.
        """
        by_word = np.repeat(weights, self.sentence_lengths)

        def passage(run: slice) -> Passage:
            context = self.contexts[run][evidence[run].argmax()]
            tags = tuple(tag for bit, tag in enumerate(TAGS) if context >> bit & 1)
            return Passage(*self.span(run), float(by_word[run].max()), tags)

        passages = sorted(map(passage, self.runs(highlighted)), key=lambda passage: -passage.weight)
        touched = np.logical_or.reduceat(highlighted, self.sentence_firsts)
        order = np.argsort(-weights, kind="stable")
        seen = {self.text[slice(*self.sentences[s])] for s in np.flatnonzero(touched)}
        reserve: list[Passage] = []
        for s in order[~touched[order]]:
            if len(reserve) == RESERVE:
                break
            if (sentence := self.text[slice(*self.sentences[s])]) not in seen:
                seen.add(sentence)
                reserve.append(passage(slice(self.sentence_firsts[s], self.sentence_ends[s])))
        return passages, reserve
