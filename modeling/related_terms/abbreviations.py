"""Abbreviations that the notes define, or that they use where they would use the phrase."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from modeling import terminology
from modeling.related_terms.corpus import Corpus, Mention
from modeling.terminology.thesaurus import key
from modeling.text.common_words import FUNCTION_WORDS
from modeling.text.folding import fold
from modeling.text.words import WORD

_BRACKETED = re.compile(r"\s*\(([\w' -]{2,60})\)")
_SHORT_FORM = re.compile(r"[A-Za-z][A-Za-z0-9]{1,7}")
_WORDS_AT_END = re.compile(r"(?<![\w' -])[\w' -]*$")
_WORD_AT_START = re.compile(r"\s+(\w+)")
_COMMON_SHARE = 0.2
# Cosines of contexts. Two letters fit a phrase by chance far more often than three.
SIMILAR, _VERY_SIMILAR = 0.1, 0.2


def defined(corpus: Corpus, phrase: str) -> Iterator[str]:
    """The other half of "congestive heart failure (CHF)" or "CHF (congestive heart failure)"."""
    for mention in corpus.mentions(phrase):
        if bracketed := _BRACKETED.match(mention.after):
            yield from _other_half(mention.before, mention.written, bracketed[1].strip())
        elif mention.before.endswith("(") and mention.after.startswith(")"):
            words = _last_words(mention.before[:-1])
            if long_form := _long_form(mention.written, words):
                yield long_form
            elif words and _long_form(words[-1], mention.written.split()):
                yield words[-1]


def common_extensions(corpus: Corpus, phrase: str) -> list[str]:
    """The phrase with a word that often stands beside it. An abbreviation may take that in, as CABG does."""
    mentions, longer = corpus.mentions(phrase), Counter[str]()
    for mention in mentions:
        before, after = _last_words(fold(mention.before))[-1:], _WORD_AT_START.match(fold(mention.after))
        if before and before[0] not in FUNCTION_WORDS:
            longer[f"{before[0]} {phrase}"] += 1
        if after and after[1] not in FUNCTION_WORDS:
            longer[f"{phrase} {after[1]}"] += 1
    return [name for name, count in longer.items() if count >= max(2, _COMMON_SHARE * len(mentions))]


def initialisms(corpus: Corpus, phrase: str) -> Iterator[str]:
    """The phrase's initials, where the notes have them in capitals and among the same words."""
    words = WORD.findall(phrase)
    for name in (words, [word for word in words if word not in FUNCTION_WORDS]):
        initials = "".join(word[0] for word in name).upper()
        uses = corpus.mentions(initials) if len(initials) > 1 and initials.isalpha() else []
        least = SIMILAR if len(initials) > 2 else _VERY_SIMILAR
        if _is_mostly_capitals(uses) and corpus.similarity(corpus.mentions(phrase), uses) >= least:
            yield initials


def is_searchable(corpus: Corpus, abbreviation: str) -> bool:
    """A query ignores case, so an abbreviation is of no use if the notes mostly have it as a word."""
    if fold(abbreviation) in FUNCTION_WORDS:
        return False
    return _is_mostly_capitals(corpus.mentions(abbreviation)) or not terminology.is_word(abbreviation)


def _is_mostly_capitals(mentions: Sequence[Mention]) -> bool:
    return 2 * sum(mention.written.isupper() for mention in mentions) > len(mentions)


def _other_half(before: str, written: str, bracketed: str) -> Iterator[str]:
    if long_form := _long_form(bracketed, _last_words(before + written)):
        # HF is too little for "acute heart failure", and TURBT too much for "tumor".
        if len(key(long_form).split()) - len(key(written).split()) in (0, 1):
            yield bracketed
    elif long_form := _long_form(written, bracketed.split()):
        yield long_form


def _last_words(text: str) -> list[str]:
    found = _WORDS_AT_END.search(text.replace("\n", " "))
    return found[0].split() if found else []


def _long_form(short: str, words: list[str]) -> str | None:
    """The fewest last words that begin with the first letter and hold the others in order.

    This is the rule of Schwartz and Hearst (2003).
    """
    if not _SHORT_FORM.fullmatch(short) or sum(map(str.isupper, short)) < 2:
        return None
    for count in range(1, min(len(words), len(short) + 2) + 1):
        phrase = fold(" ".join(words[-count:]))
        letters = iter(phrase)
        is_spelled = phrase[0] == short[0].lower() and all(letter in letters for letter in short.lower())
        if is_spelled and len(phrase) > len(short) + 1 and words[-count].lower() not in FUNCTION_WORDS:
            return phrase
    return None
