"""One term of a keyword query, a word or a phrase with wildcards, and where it occurs in a text."""

import re
import unicodedata
from collections.abc import Collection

from modeling.text.folding import fold
from modeling.text.words import Span

_HYPHENS = r"\-\u2010-\u2015\u2212"
BETWEEN_WORDS = re.compile(rf"[\s{_HYPHENS}]+")
# Chinese, Japanese and Thai are written without spaces, so any character may begin or end a word.
UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
LETTER = re.compile(r"[\w\u0300-\u036f]")
LONGEST_STAR = 100


class Term:
    def __init__(self, typed: str) -> None:
        self.text = " ".join(unicodedata.normalize("NFC", fold(typed)).split())
        self.spellings = tuple(dict.fromkeys([self.text, unicodedata.normalize("NFD", self.text)]))
        self._searches = [(_longest_literal(spelling), _compiled(spelling)) for spelling in self.spellings]
        self._pieces = [re.findall(rf"[^*?\s{_HYPHENS}]+", spelling) for spelling in self.spellings]

    @property
    def wildcard_words(self) -> set[str]:
        """Its words that have both a wildcard and something else."""
        words = BETWEEN_WORDS.split(self.text)
        return {word for word in words if word.strip("*?") and ("*" in word or "?" in word)}

    def candidates_among(self, texts: Collection[str]) -> set[str]:
        """Those that hold all of the term's letters, which is far quicker to tell than a match."""
        candidates: set[str] = set()
        for pieces in self._pieces:
            left = texts
            for piece in pieces:
                left = [text for text in left if piece in text]
            candidates.update(left)
        return candidates

    def find(self, folded: str) -> list[Span]:
        """Where the term stands as whole words in a text that has been through `fold`."""
        return [
            match.span()
            for literal, pattern in self._searches
            if literal in folded
            for match in pattern.finditer(folded)
        ]


def script_marks(word: str) -> str:
    """The combining marks of the word's script that `LETTER` omits, although Hindi is full of them."""
    blocks = sorted({ord(character) // 128 * 128 for character in word} - {0})
    nearby = (chr(point) for block in blocks for point in range(block, block + 128))
    return "".join(each for each in nearby if unicodedata.category(each)[0] == "M" and not LETTER.match(each))


def _letter(word: str) -> str:
    return f"{LETTER.pattern[:-1]}{script_marks(word)}]"


def _longest_literal(term: str) -> str:
    return max(re.split(rf"[*?\s{_HYPHENS}]", term), key=len)


def _compiled(term: str) -> re.Pattern[str]:
    words = [word for word in BETWEEN_WORDS.split(term) if word]
    pattern = f"{BETWEEN_WORDS.pattern}+".join(_word_pattern(word) for word in words)
    if BETWEEN_WORDS.match(term[-1]):
        pattern += rf"[{_HYPHENS}](?!\w)"  # "ER-" is a result, and not the start of "ER-positive".
    return re.compile(pattern)


def _word_pattern(word: str) -> str:
    """A pattern that reads a word of the text once, however many wildcards there are.

    Each piece between two stars takes its first place and keeps it, as a later one is never better.
    """
    word = word if word.strip("*") else "?*"
    letter = _letter(word)
    star = f"{letter}{{0,{LONGEST_STAR}}}"
    first, *others = (re.escape(piece).replace(r"\?", letter) for piece in re.split(r"\*+", word))
    if _needs_boundary(word[0]):
        # Looking behind after the opening letters leaves the engine its fast search for a prefix.
        opening = re.split(r"[*?]", word)[0]
        literal = re.escape(opening)
        first = f"{literal}(?<!{letter}{literal}){first[len(literal) :]}"
    ending = f"(?!{letter})" if _needs_boundary(word[-1]) else ""
    if not others:
        return first + ending
    middle = "".join(f"(?>{star}?{piece})" for piece in others[:-1])
    return f"(?>{first}{middle}{star}{others[-1]}{ending})"


def _needs_boundary(character: str) -> bool:
    return character in "*?" or bool(
        re.match(_letter(character), character) and not UNSPACED.match(character)
    )
