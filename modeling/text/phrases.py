"""Finding a list of phrases in a text, faster than one pattern can scan it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby

import numpy as np

from modeling.text.vocabulary import code_points, word_offsets
from modeling.text.words import Span

_LAST_HASH = 2**16 - 1


class HashedWords:
    """A text's words, with a rough hash of each `alone` and one of it `with_next`."""

    def __init__(self, text: str) -> None:
        self.text, self.letters = text, code_points(text)
        self.starts, self.ends = starts, ends = word_offsets(text)
        first, middle, last = (self.letters.take(at) for at in (starts, (starts + ends) >> 1, ends - 1))
        alone = (ends - starts) * 7919 + (first * 20677 + middle * 131 + last)
        with_next = alone * 8191
        with_next[:-1] += alone[1:]
        self.alone, self.with_next = alone & _LAST_HASH, with_next & _LAST_HASH


class PhraseFilter:
    """Picks out every word that begins one of the phrases, and few others."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._alone, self._with_next = np.zeros((2, _LAST_HASH + 1), bool)
        for words in map(HashedWords, phrases):
            if len(words.starts) == 1:
                self._alone[words.alone[0]] = True
            else:
                self._with_next[words.with_next[0]] = True

    def likely(self, words: HashedWords) -> np.ndarray:
        """The numbers of those words."""
        return (self._alone.take(words.alone) | self._with_next.take(words.with_next)).nonzero()[0]


class Phrases:
    """Each begins and ends with a word. A space in one stands for white space or a hyphen."""

    def __init__(self, phrases: Collection[str]) -> None:
        self._pattern, self._filter = re.compile(_any_of(phrases)), PhraseFilter(phrases)

    def within(
        self, text: str, words: HashedWords, stretches: Sequence[Span]
    ) -> Iterator[tuple[Span, list[Span]]]:
        """Each stretch that holds any, and where. Of two that overlap, the earlier or longer wins.

        Some of the `words` may have been blanked out of the text.
        """
        likely = words.starts[self._filter.likely(words)]
        places, match_at = likely.tolist(), self._pattern.match
        limits = likely.searchsorted(np.fromiter(chain.from_iterable(stretches), int)).tolist()
        for stretch, first, last in zip(stretches, limits[::2], limits[1::2], strict=True):
            found, (reached, end) = [], stretch
            for place in places[first:last]:
                if place >= reached and (match := match_at(text, place, end)):
                    reached = match.end()
                    found.append((place, reached))
            if found:
                yield stretch, found


def _any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases, shaped as a trie so that each letter is tried once."""
    branches = []
    for first, group in groupby(sorted(phrases, reverse=True), key=lambda phrase: phrase[:1]):
        head = r"[\s-]{1,20}+" if first == " " else re.escape(first)
        branches.append(head + _any_of(phrase[1:] for phrase in group) if first else r"\b")
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
