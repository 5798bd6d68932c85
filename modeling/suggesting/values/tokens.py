"""A note's sentences as words, numbers and dates. Each is read on first use, once for all questions."""

import re
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from itertools import compress
from typing import NamedTuple
from weakref import WeakKeyDictionary

import Stemmer

from modeling.suggesting.parsed import ParsedNote
from modeling.text.dates import DateMention, Order, find_dates, orders_shown
from modeling.text.quantities import Quantity, find_quantities, may_hold_a_number
from modeling.text.section_names import kinds_of, plain_name
from modeling.text.structure import Structure

NUMBER, DATE = "#", "@"
_WORD = re.compile(r"[^\W\d_]\w*")
_TOKEN = re.compile(r"\w+|[,;:=()]")
_BRITISH = re.compile(r"(?<=\w)[ao](?=e\w\w)|^o(?=e)|(?<=\w\wo)u(?=r)")


class Token(NamedTuple):
    """`stem` is NUMBER for a whole expression, such as "3 x 2 cm", and DATE for a date."""

    start: int
    end: int
    stem: str


def american(word: str) -> str:
    return _BRITISH.sub("", word)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A folded word's stem, which is the same for British and American spellings."""
    # A stemmer must not be shared by threads, and is cheap to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(american(word))) if len(word) > 3 else word


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


class Sentence:
    def __init__(self, folded: str, start: int, end: int, note_date: str) -> None:
        self._folded, self.start, self.end, self._note_date = folded, start, end, note_date

    @cached_property
    def dates(self) -> list[DateMention]:
        return find_dates(self._folded, self.start, self.end, self._note_date)

    @cached_property
    def quantities(self) -> list[Quantity]:
        if not may_hold_a_number(self._folded, self.start, self.end):
            return []
        return find_quantities(self._folded, self.start, self.end, [each[:2] for each in self.dates])

    @cached_property
    def tokens(self) -> list[Token]:
        values = {Token(each.start, each.end, NUMBER) for each in self.quantities}
        values |= {Token(each.start, each.end, DATE) for each in self.dates}
        tokens, start = list[Token](), self.start
        for value in [*sorted(values), Token(self.end, self.end, "")]:
            words = _TOKEN.finditer(self._folded, start, value.start)
            tokens += [Token(word.start(), word.end(), stem(word[0])) for word in words]
            tokens.append(value)
            start = value.end
        return tokens[:-1]

    @cached_property
    def stems(self) -> list[str]:
        return [token.stem for token in self.tokens]


class TokenizedNote:
    """It holds no reference to its `ParsedNote`, so that both are freed together."""

    def __init__(self, structure: Structure, date: str) -> None:
        self.structure, self.date = structure, date
        self._sentences: dict[int, Sentence] = {}

    def sentence(self, index: int) -> Sentence:
        if index not in self._sentences:
            self._sentences[index] = Sentence(
                self.structure.folded, *self.structure.sentences[index], self.date
            )
        return self._sentences[index]

    def sentences_at(self, offsets: Iterable[int]) -> set[int]:
        return {
            bisect_right(self.structure.sentences, offset, key=lambda span: span[0]) - 1 for offset in offsets
        } - {-1}

    def offsets_of(self, is_wanted: Callable[[str], bool]) -> list[int]:
        """Where the words with wanted stems begin."""
        words = compress(self._words, map(is_wanted, self.stems))
        patterns = (re.compile(rf"{word}\b(?<!\w{word})") for word in words)
        return [found.start() for each in patterns for found in each.finditer(self.structure.folded)]

    def section_at(self, offset: int) -> tuple[int, str]:
        """The start and the kind of the last usual heading before the offset."""
        return self._sections[bisect_right(self._sections, offset, key=lambda section: section[0]) - 1]

    @cached_property
    def date_orders(self) -> set[Order]:
        return orders_shown(self.structure.folded)

    @cached_property
    def stems(self) -> tuple[str, ...]:
        """The stem of each distinct word."""
        return tuple(map(stem, self._words))

    @cached_property
    def _words(self) -> tuple[str, ...]:
        return tuple(map(sys.intern, set(_WORD.findall(self.structure.folded))))

    @cached_property
    def _sections(self) -> list[tuple[int, str]]:
        known = (section for section in self.structure.sections if kinds_of(section.name))
        return [(0, ""), *((section.start, plain_name(section.name)) for section in known)]


_TOKENIZED: WeakKeyDictionary[ParsedNote, TokenizedNote] = WeakKeyDictionary()


def tokenized(note: ParsedNote) -> TokenizedNote:
    if note not in _TOKENIZED:
        _TOKENIZED[note] = TokenizedNote(note.structure, note.date)
    return _TOKENIZED[note]
