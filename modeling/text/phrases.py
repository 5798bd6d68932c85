"""Finding a list of phrases in a text, faster than one pattern can scan it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, groupby

import numpy as np

from modeling.text.vocabulary import code_points, word_offsets
from modeling.text.words import Span

_LAST_SIGN = 2**17 - 1


class Phrases:
    """Each begins and ends with a word. A space in one stands for white space or a hyphen."""

    def __init__(self, phrases: Collection[str]) -> None:
        self._pattern = re.compile(_any_of(phrases))
        self._opens_one = np.zeros(_LAST_SIGN + 1, bool)
        for phrase in phrases:
            starts, alone, with_next = _signs(phrase)
            self._opens_one[alone[0] if len(starts) == 1 else with_next[0]] = True

    def within(self, text: str, stretches: Sequence[Span]) -> Iterator[tuple[Span, list[Span]]]:
        """Each stretch that holds any, and where. Of two that overlap, the earlier or longer wins."""
        starts, alone, with_next = _signs(text)
        likely = starts[self._opens_one[alone] | self._opens_one[with_next]]
        places = likely.tolist()
        limits = np.searchsorted(likely, np.fromiter(chain.from_iterable(stretches), int)).reshape(-1, 2)
        holding = np.flatnonzero(limits[:, 0] < limits[:, 1])
        for index, (first, last) in zip(holding.tolist(), limits[holding].tolist(), strict=True):
            found, (reached, end) = [], stretches[index]
            for place in places[first:last]:
                if place >= reached and (match := self._pattern.match(text, place, end)):
                    found.append(match.span())
                    reached = match.end()
            if found:
                yield stretches[index], found


def _signs(text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each word's start, a rough hash of it, and one of it with the next. Few words share a phrase's."""
    letters, (starts, ends) = code_points(text), word_offsets(text)
    middles = (starts + ends) // 2
    alone = ((ends - starts + 23 * letters[starts]) * 29 + letters[middles]) * 31 + letters[ends - 1]
    return starts, alone & _LAST_SIGN, (alone * 8191 + np.append(alone[1:], 0)) & _LAST_SIGN


def _any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases, shaped as a trie so that each letter is tried once."""
    branches = []
    for first, group in groupby(sorted(phrases, reverse=True), key=lambda phrase: phrase[:1]):
        head = r"[\s-]{1,20}+" if first == " " else re.escape(first)
        branches.append(head + _any_of(phrase[1:] for phrase in group) if first else r"\b")
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
