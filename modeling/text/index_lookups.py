"""What to ask a full-text engine for a term, and whether its answer is the last word."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from modeling.text.index_tokens import LONGEST_PHRASE, RUNS_ON, SYMBOL, tokens_of
from modeling.text.terms import BETWEEN_WORDS, LETTER, LONGEST_STAR, UNSPACED, script_marks


class Token(NamedTuple):
    text: str
    is_prefix: bool = False


Phrase = list[Token]
AnyPhrase = list[Phrase]


@dataclass
class Lookup:
    """A note with the term meets all of `required`, or else has one of the `doubtful` phrases."""

    required: list[AnyPhrase] = field(default_factory=list)
    doubtful: AnyPhrase = field(default_factory=list)
    is_exact: bool = True
    """Whether every note that meets `required` has the term."""


def lookup_for(spelling: str) -> Lookup:
    """`spelling` is one of `Term.spellings`. A wildcard that no token can express ends a phrase."""
    words = [word for word in BETWEEN_WORDS.split(spelling) if word]
    # No token records a hyphen, as in "ER-", or the marks that can continue a word in some scripts.
    is_exact = not (BETWEEN_WORDS.match(spelling[-1]) or _has_marks(words[0], 0) or _has_marks(words[-1], -1))
    lookup = Lookup(is_exact=is_exact)
    phrases: list[Phrase] = [[]]
    for word in words:
        opening = re.split(r"[*?]", word)[0]
        tokens = [Token(text) for text in tokens_of(opening)]
        if opening != word and tokens and not tokens[-1].text.startswith(SYMBOL):
            tokens[-1] = Token(tokens[-1].text, is_prefix=True)
            lookup.doubtful.append([Token(RUNS_ON + tokens[-1].text, is_prefix=True)])
        phrases[-1] += tokens
        lookup.is_exact &= len(opening) <= LONGEST_STAR
        if opening != word and not _is_plain_prefix(word, opening):
            lookup.is_exact = False
            phrases.append([])
    lookup.is_exact &= len(phrases[0]) <= LONGEST_PHRASE
    lookup.required = [_with_open_ends(phrase[:LONGEST_PHRASE]) for phrase in phrases if phrase]
    return lookup


def _has_marks(word: str, edge: int) -> bool:
    """Whether a mark of the word's script, standing beyond that edge, would make it another word."""
    marks = script_marks(word)
    return bool(marks) and not UNSPACED.match(word[edge])


def _is_plain_prefix(word: str, opening: str) -> bool:
    ends_in_a_letter = bool(LETTER.match(opening[-1:])) and not UNSPACED.match(opening[-1])
    return word.rstrip("*") == opening and ends_in_a_letter and not script_marks(word)


def _with_open_ends(phrase: Phrase) -> AnyPhrase:
    """A symbol at either end may touch anything beyond it, as the + of "HER2+" does in "HER2+/ER+"."""
    phrases = [phrase]
    if (first := phrase[0].text).startswith(SYMBOL):
        phrases = [[Token(first[:-2] + before + first[-1]), *phrase[1:]] for before in "01"]
    if phrase[-1].text.startswith(SYMBOL):
        phrases = [[*each[:-1], Token(each[-1].text[:-1] + after)] for each in phrases for after in "01"]
    return phrases
