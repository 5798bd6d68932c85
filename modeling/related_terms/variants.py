"""Other ways in which the notes write a phrase: its inflections, spellings and hyphenations."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase

import Stemmer

from modeling import terminology
from modeling.related_terms.corpus import Corpus
from modeling.text.common_words import FUNCTION_WORDS

# Endings of one root that the stemmer does not join: Latin and Greek plurals, adjectives, and people.
_ENDINGS = (
    ("sis", "ses", "tic"),
    ("us", "i"),
    ("ism", "i", "us", "ic"),
    ("um", "a"),
    ("a", "ae"),
    ("ia", "ic"),
    ("e", "ing", "er", "ers"),
)
_SHORTEST_ROOT = 4
# One letter turns a shorter word into too many others.
_SHORTEST_MISSPELLED, _LONGEST_MISSPELLED = 7, 30


class Variants:
    """A variant differs from the phrase in one word, and may or may not occur as a whole."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._stemmer = corpus, Stemmer.Stemmer("english", 0)
        self._by_opening = defaultdict(list)
        for word in filter(str.isalpha, corpus.words):
            self._by_opening[word[:3]].append(word)

    def inflections(self, phrase: str) -> Iterator[str]:
        return _one_word_changed(phrase, self._inflections)

    def spellings(self, phrase: str) -> Iterator[str]:
        yield from _one_word_changed(phrase, self._spellings)
        yield from _one_word_changed(phrase, self._hyphenations)
        words = phrase.split()
        for cut in range(1, len(words)):
            yield " ".join(words[:cut]) + " ".join(words[cut:])

    def _inflections(self, word: str) -> Iterator[str]:
        if len(stem := self._stemmer.stemWord(word)) < _SHORTEST_ROOT:
            yield from [f"{word}s"] * (len(word) > 2)
            return
        yield from (each for each in self._by_opening[word[:3]] if self._stemmer.stemWord(each) == stem)
        for endings in _ENDINGS:
            for root in (word.removesuffix(ending) for ending in endings if word.endswith(ending)):
                yield from (root + ending for ending in endings if len(root) >= _SHORTEST_ROOT)

    def _spellings(self, word: str) -> Iterator[str]:
        """Two known words are never spellings of each other, as dysphagia and dysphasia are not."""
        if _SHORTEST_MISSPELLED <= len(word) <= _LONGEST_MISSPELLED and word.isalpha():
            for other in sorted(filter(self._corpus.frequency, _one_edit_from(word))):
                if _american(other) == _american(word) or not (_is_known(other) and _is_known(word)):
                    yield other

    def _hyphenations(self, word: str) -> Iterator[str]:
        for cut in range(2, len(word) - 1):
            if word[:cut] not in FUNCTION_WORDS and self._corpus.frequency(word[cut:]):
                yield f"{word[:cut]}-{word[cut:]}"


def reordered(phrase: str) -> list[str]:
    """Breast cancer is also cancer of the breast."""
    words = phrase.split()
    return [f"{words[1]} {link} {words[0]}" for link in ("of", "of the")] if len(words) == 2 else []


def _one_word_changed(phrase: str, changes: Callable[[str], Iterable[str]]) -> Iterator[str]:
    words = phrase.split()
    for place, word in enumerate(words):
        if word not in FUNCTION_WORDS:
            yield from (" ".join([*words[:place], other, *words[place + 1 :]]) for other in changes(word))


def _one_edit_from(word: str) -> set[str]:
    """The first letter is kept: people seldom mistype it, and "afebrile" is no spelling of "febrile"."""
    edits = {_american(word), f"o{word}" if word.startswith("e") else word}
    for cut in range(1, len(word) + 1):
        head, tail = word[:cut], word[cut:]
        edits |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        # Another last letter makes another word, such as colonoscope.
        rests = {tail, tail[1:]} if len(tail) > 1 else {tail}
        edits |= {head + letter + rest for letter in ascii_lowercase for rest in rests}
    return edits - {word}


def _american(word: str) -> str:
    return re.sub(r"[ao](?=e\w)|(?<=o)u(?=r)", "", word)


def _is_known(word: str) -> bool:
    return terminology.is_word(word) or bool(terminology.synonyms(word))
