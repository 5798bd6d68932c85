"""How a sentence ties a number to the thing that it counts."""

from itertools import pairwise
from typing import Literal

from modeling.suggesting.values import lexicon
from modeling.suggesting.values.mentions import has_any
from modeling.suggesting.values.snippets import Snippet
from modeling.suggesting.values.tokens import NUMBER

Form = Literal["before the noun", "field", "after the noun", "loose"]

_ENDS_A_NOUN_PHRASE = lexicon.FUNCTION_WORDS - {"and"} | {NUMBER, ":", ";", "="}
_LONGEST_NOUN_PHRASE = 8
_LONGEST_LABEL = 13
_VERBS = lexicon.LOOKED_AT | lexicon.WITH_FINDING
_ENDS_A_LABEL = _VERBS | {":", "=", ";", "is", "was"}


class CountedSnippet:
    """`nouns` are the places of the thing that is counted, whose stem is `counted`."""

    def __init__(self, snippet: Snippet, counted: str) -> None:
        self.snippet = snippet
        self.nouns = sorted({hit.last - 1 for hit in snippet.hits if counted in hit.words})
        self.is_named_above = any(counted in each.named for each in snippet.above)
        self.is_named_nearby = bool(self.nouns) or any(counted in each.named for each in snippet.above[:2])

    def form(self, place: int) -> Form:
        if self.opens_noun_phrase(place):
            return "before the noun"
        if self._is_field(place):
            return "field"
        return "after the noun" if self.follows_noun(place) else "loose"

    def label(self, place: int) -> list[str]:
        """The words before a number, back to the number before it."""
        words = self.snippet.before(place, _LONGEST_LABEL)
        return words[len(words) - words[::-1].index(NUMBER) :] if NUMBER in words else words

    def is_identifier(self, place: int) -> bool:
        """Whether a number names something, as both do in "levels 3 and 4"."""
        label = self.label(place)
        return has_any(
            self.snippet.before(place, 3) if label in (["and"], [","]) else label[-1:], lexicon.LABELS
        )

    def opens_noun_phrase(self, place: int) -> bool:
        """Whether a number opens the noun's phrase, as in "two grade 3 ulcers"."""
        noun = next((each for each in self.nouns if each > place), place)
        return 0 < noun - place <= _LONGEST_NOUN_PHRASE and all(
            word not in _ENDS_A_NOUN_PHRASE or (word == NUMBER and self.is_identifier(at))
            for at, word in enumerate(self.snippet.stems[place + 1 : noun], place + 1)
        )

    def follows_noun(self, place: int) -> bool:
        """Whether a number follows the noun, as in "samples: 12" but not in "3 children, 7 grandchildren"."""
        gaps = [self.snippet.stems[noun + 1 : place] for noun in self.nouns if 1 < place - noun <= 3]
        counts_another = "".join(self.snippet.after(place, 1)).isalpha()
        return any(
            {":", "(", ",", "no"}.issuperset(gap) and not (gap == [","] and counts_another) for gap in gaps
        )

    def is_denied(self) -> bool:
        """Whether the sentence has a denial. Before a number, "No" is short for "number"."""
        pairs = pairwise([*self.snippet.stems, ""])
        return any(
            word in lexicon.DENIALS and (word, following) != ("no", NUMBER) for word, following in pairs
        )

    def _is_field(self, place: int) -> bool:
        """Whether a number is a field's value, as in "Number examined: 12"."""
        label = self.label(place)
        if not has_any(label, _VERBS | lexicon.COUNT_WORDS) or label[-1] not in _ENDS_A_LABEL:
            return False
        is_named = any(place - len(label) <= noun < place for noun in self.nouns)
        is_unnamed = (len(label) < 3 and label[-1] in (":", ";")) or (
            has_any(label, lexicon.COUNT_WORDS - {"count"}) and "of" not in label
        )
        return is_named or (is_unnamed and (self.is_named_above or bool(self.snippet.named)))
