"""The tokens that a full-text engine is given for a note, so that its answers agree with `terms.py`.

White space and hyphens leave no token. Every other character is part of a word or a token by itself.
Stored indexes hold these tokens, so a change to them needs a migration that empties the index.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from modeling.text.folding import fold
from modeling.text.terms import BETWEEN_WORDS, LETTER, LONGEST_STAR, UNSPACED

LONGEST_PHRASE = 16
"""In tokens. An engine that cuts a note into rows repeats this many, so that no phrase is cut."""

# None of the three is a letter, so no word of a note can pass for a marked token.
SYMBOL = "·"
"""Then the character's number, and whether it touches the character before it and the one after."""
RUNS_ON = "…"
"""Before a word that is cut short or runs into an unspaced script, where its token cannot settle a star."""
_FOLLOWS_LETTER = "‹"
"""Before a word that continues an unspaced script, and so has no boundary of its own."""

_TOKEN = re.compile(rf"((?:(?!{UNSPACED.pattern}){LETTER.pattern})+)|.", re.DOTALL)


def tokenize(texts: Iterable[str]) -> Iterator[str]:
    """Each text's tokens, separated by single spaces."""
    joined = cache(lambda chunk: " ".join(tokens_of(chunk)))
    for text in texts:
        yield " ".join(filter(None, map(joined, fold(text).split())))


def tokens_of(folded: str) -> list[str]:
    if folded.isascii() and folded.isalnum() and len(folded) <= LONGEST_STAR:
        return [folded]
    return [_token(match) for run in BETWEEN_WORDS.split(folded) for match in _TOKEN.finditer(run)]


def _token(match: re.Match[str]) -> str:
    run, (start, end) = match.string, match.span()
    if not (word := match[1]):
        return f"{SYMBOL}{ord(match[0]):x}{start > 0:d}{end < len(run):d}"
    runs_on = len(word) > LONGEST_STAR or bool(LETTER.match(run, end))
    follows_letter = start > 0 and bool(LETTER.match(run, start - 1))
    return RUNS_ON * runs_on + _FOLLOWS_LETTER * follows_letter + word[:LONGEST_STAR]
