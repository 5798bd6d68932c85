"""What a question is about, and where a sentence names it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from modeling.suggesting.values import lexicon
from modeling.suggesting.values.shorthand import ENDINGS, LOOSE, OTHER_NAMES, Phrase
from modeling.suggesting.values.tokens import DATE, NUMBER, Token, american, stem
from modeling.terminology import abbreviations, meanings, synonyms
from modeling.text.folding import fold
from modeling.text.words import WORD

ESSENTIAL, _MODIFIER, _OPTIONAL = 1.0, 0.5, 0.15
_LONGEST_PHRASE = 5
_MOST_WORDS = 40
_LONGEST_PREFIX = 2
_BEFORE_A_VALUE = lexicon.FUNCTION_WORDS | lexicon.FILLERS | {":", "=", ",", "("}


class Hit(NamedTuple):
    """The tokens `first:last` stand for these words of the question, by their stems, this surely."""

    first: int
    last: int
    words: frozenset[str] = frozenset()
    strength: float = 1.0


class Topic:
    """`weights` has the stem of each word that names the subject. `head`, if given, is the essential one."""

    def __init__(
        self,
        wording: str,
        *,
        ignored: frozenset[str] = frozenset(),
        optional: frozenset[str] = frozenset(),
        head: str = "",
    ) -> None:
        words = [word for word in WORD.findall(fold(wording))[:_MOST_WORDS] if not word.isdigit()]
        self.weights = _weights(words, ignored | lexicon.ASKING_WORDS, optional | lexicon.OPTIONAL_WORDS)
        if head:
            self.weights = {word: min(weight, _MODIFIER) for word, weight in self.weights.items()} | {
                head: ESSENTIAL
            }
        self._names: dict[str, dict[tuple[Phrase, frozenset[str]], float]] = defaultdict(dict)
        self._initials: dict[str, frozenset[str]] = {}
        for phrase in self._phrases(words):
            own = tuple(map(stem, phrase))
            covered = frozenset(self.weights.keys() & own)
            names = {own: 1.0, (stem("".join(phrase)),): 1.0} | OTHER_NAMES.get(own, {})
            names |= _from_terminologies(" ".join(map(american, phrase))) | names
            for name, strength in names.items():
                if name and name[0] not in lexicon.FUNCTION_WORDS:
                    self._names[name[0]][name, covered] = strength
            if len(covered) > 1:
                self._initials["".join(word[0] for word in phrase if stem(word) in covered)] = covered
        self._openers = {
            first for first, names in self._names.items() if any(self._matters(words) for _, words in names)
        }
        self._others = OTHER_NAMES.keys() - {name for names in self._names.values() for name, _ in names}
        self._endings = tuple(ending for word in self.weights for ending in ENDINGS.get(word, ()))

    def may_open(self, word: str) -> bool:
        """Whether a sentence with this stem may name the subject."""
        return word in self._openers or word.endswith(self._endings) or bool(self._abbreviated(word))

    def hits(self, tokens: Sequence[Token], text: str) -> list[Hit]:
        """`text` is the note as written, since capitals tell initials from a word."""
        found, words = [], [token.stem for token in tokens]
        for index, word in enumerate(words):
            for (name, covered), strength in self._names.get(word, {}).items():
                last, is_doubtful = index + len(name), strength < 1 and len(word) < 3
                # "Hemoglobin A1c" is a thing of its own.
                is_cut = last < len(words) and (*name, words[last]) in self._others
                if (
                    tuple(words[index:last]) == name
                    and not is_cut
                    and (not is_doubtful or _has_value(words, last))
                ):
                    found.append(Hit(index, last, covered, strength))
            if covered := self._abbreviated(word):
                signs = text[slice(*tokens[index][:2])].isupper() + _has_value(words, index + 1)
                signs += len(covered) > 2 or any(
                    word[skip:] in self._names for skip in range(_LONGEST_PREFIX + 1)
                )
                if signs > 1 and self._may_mean(word, covered):
                    found.append(Hit(index, index + 1, covered, 1 if signs > 2 else LOOSE))
            if word.endswith(self._endings):
                kinds = frozenset(each for each in self.weights if word.endswith(ENDINGS.get(each, ())))
                found.append(Hit(index, index + 1, kinds, LOOSE))
        return found

    def _may_mean(self, initials: str, covered: frozenset[str]) -> bool:
        """Whether the initials can mean the words, by the terminologies.

        Failing them, one letter before the initials makes another term: FEF.
        """
        if known := meanings(initials):
            return any(len(covered.intersection(map(stem, WORD.findall(fold(each))))) > 1 for each in known)
        return initials in self._initials or initials[_LONGEST_PREFIX:] in self._initials

    def _abbreviated(self, word: str) -> frozenset[str]:
        """Initials may have a few more before them, as LVEF has."""
        if word not in lexicon.FUNCTION_WORDS:
            for skip in range(_LONGEST_PREFIX + 1):
                if word[skip:] in self._initials:
                    return self._initials[word[skip:]]
        return frozenset()

    def _matters(self, words: frozenset[str]) -> bool:
        return any(self.weights[word] > _OPTIONAL for word in words)

    def _phrases(self, words: list[str]) -> Iterator[list[str]]:
        """The wording's phrases that begin and end with a word of the subject."""
        places = [index for index, word in enumerate(words) if stem(word) in self.weights]
        for first in places:
            yield from (words[first : last + 1] for last in places if 0 <= last - first < _LONGEST_PHRASE)


def _has_value(words: list[str], place: int) -> bool:
    following = (word for word in words[place : place + 4] if word not in _BEFORE_A_VALUE)
    return next(following, "") in (NUMBER, DATE)


def _weights(words: list[str], ignored: frozenset[str], optional: frozenset[str]) -> dict[str, float]:
    """The first noun phrase's last word is essential, and so is the next one if that is a general word."""
    runs = [
        list(run) for is_ignored, run in groupby(map(stem, words), ignored.__contains__) if not is_ignored
    ]
    weights = {word: _OPTIONAL if word in optional else _MODIFIER for run in runs for word in run}
    heads = [word for run in runs for word in reversed(run)]
    for word in [word for word in heads if word not in optional] or heads:
        weights[word] = ESSENTIAL
        if word not in lexicon.GENERAL_WORDS:
            break
    return weights


def _from_terminologies(phrase: str) -> dict[Phrase, float]:
    names = dict.fromkeys(abbreviations(phrase), LOOSE) | dict.fromkeys(synonyms(phrase), 1.0)
    return {tuple(map(stem, WORD.findall(fold(name)))): strength for name, strength in names.items()}
