"""Mentions that are beside the point: a drug that is an allergy, and other people's smoke."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Literal

import numpy as np

from modeling.suggesting.index import Index
from modeling.suggesting.terms import stem
from modeling.text.cues import RELATIVES
from modeling.text.section_names import kinds_of
from modeling.text.structure import Structure
from modeling.text.words import Span

Aside = Literal["allergies", "passive smoke"]

_ABOUT_DRUGS = re.compile(
    r"""\b(?: drugs?|meds|medic(?:ation|ine)s?|tak(?:es?|en|ing)|took|prescri\w+|receiv\w+|given|treat\w+
            |therapy|us(?:es?|ed|ing)|(?:patient|s?he|currently|ever|been)\ on )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_ABOUT_ALLERGIES = re.compile(r"allerg|intoleran|hypersensitiv|reaction|adverse|side.effect", re.IGNORECASE)
_ALLERGEN = re.compile(
    r"""\b(?:allerg(?:ic|y|ies)|intoleran(?:t|ce))\s+(?:to|of)\b
        (?:(?!\b(?:but|so|on|tak\w+|start\w+|switch\w+|given|is|was|has|s?he|we)\b)[^.;:\n]){1,120}
      | \b\w{1,30}(?:[ ]inhibitor|[ ]blocker)?[ ](?:allergy|intolerance)\b(?![ ]*:)""",
    re.VERBOSE | re.IGNORECASE,
)
_SIGNS_OF_ALLERGY = "allergy", "allergic", "intolerant"
_LIST_ITEM = re.compile(r"[-•*]|\d\d?[.)]")

_ABOUT_SMOKING = re.compile(r"smok|tobacco|cigar|nicotine", re.IGNORECASE)
_ABOUT_OTHERS = re.compile(r"expos|passive|second.?hand|home|house|family|parent|[mf][oa]ther", re.IGNORECASE)
_SMOKE = r"(?:tobacco|cigarettes?|smok\w{1,3})(?:\s(?:tobacco|cigarettes?|smok\w{1,3})){0,2}"
_PASSIVE_SMOKE = re.compile(
    rf"""\b(?: (?:passive|second.?hand|environmental|household|expos(?:ed|ures?)\sto)\s{_SMOKE}
            | {_SMOKE}\sexposures?
            | smok(?:ing|ers?)\s(?:in|inside|at)\s(?:the\s|his\s|her\s)?(?:home|house|household)
            | (?:{"|".join(sorted(RELATIVES))}|no\sone|nobody)
              (?:\s(?:both|who|also|still|is|are|a|do|does|not)){{0,3}}\s(?:non-?)?{_SMOKE} )\b""",
    re.VERBOSE | re.IGNORECASE,
)


def for_question(words: str) -> tuple[Aside, ...]:
    """The kinds of aside that a question with these words does not ask about, and could be misled by."""
    found: list[Aside] = []
    if _ABOUT_DRUGS.search(words) and not _ABOUT_ALLERGIES.search(words):
        found.append("allergies")
    if _ABOUT_SMOKING.search(words) and not _ABOUT_OTHERS.search(words):
        found.append("passive smoke")
    return tuple(found)


def is_aside(index: Index, tokens: np.ndarray, asides: Iterable[Aside]) -> np.ndarray:
    found = np.zeros(len(tokens), bool)
    for aside in asides:
        found |= index.cached(_in_allergies if aside == "allergies" else _in_passive_smoke)[tokens]
    return found


def has_aside(index: Index, asides: Iterable[Aside]) -> np.ndarray:
    """Whether each sentence has one of the asides."""
    found = np.zeros(len(index.spans), bool)
    found[index.sentence_of[is_aside(index, np.arange(len(index.starts)), asides)]] = True
    return found


def _in_allergies(index: Index) -> np.ndarray:
    signs = np.concatenate([index.find(stem(word)) for word in _SIGNS_OF_ALLERGY])
    spans = list(_matches(_ALLERGEN, index, signs))
    notes = [note for record in index.records for note in record.notes]
    for number in np.unique(index.note_of[index.sentence_of[signs]]).tolist():
        offset = index.offsets[number]
        spans += [(offset + start, offset + end) for start, end in _allergy_lists(notes[number].structure)]
    return _tokens_within(index, spans)


def _in_passive_smoke(index: Index) -> np.ndarray:
    return _tokens_within(index, _matches(_PASSIVE_SMOKE, index, index.find("=smoke")))


def _allergy_lists(note: Structure) -> Iterator[Span]:
    """Only a section's first sentence and the items after it, since nothing may mark where it ends."""
    for section in note.sections:
        if kinds_of(section.name) == {"allergies"}:
            first = bisect_right(note.sentences, section.body, key=itemgetter(1))
            for at in range(first, len(note.sentences)):
                start, end = note.sentences[at]
                if start >= section.end or (at > first and not _LIST_ITEM.match(note.text, start)):
                    break
                yield start, end


def _matches(pattern: re.Pattern[str], index: Index, signs: np.ndarray) -> Iterator[Span]:
    """The pattern's matches in the sentences of the tokens `signs`."""
    for start, end in index.spans[np.unique(index.sentence_of[signs])].tolist():
        yield from (found.span() for found in pattern.finditer(index.text, start, end))


def _tokens_within(index: Index, spans: Iterable[Span]) -> np.ndarray:
    is_within = np.zeros(len(index.starts), bool)
    for span in spans:
        is_within[slice(*np.searchsorted(index.starts, span))] = True
    return is_within
