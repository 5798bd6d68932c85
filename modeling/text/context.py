"""Which parts of an English note are negated, hypothetical or about a relative.

This is the ConText method: a cue phrase marks the words after or before it, up to a closing phrase or
the end of the statement. The note's structure adds the answers of a template, the items of a list, and
family-history sections.
"""

import re
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from modeling.text import lists
from modeling.text.clauses import statement_end
from modeling.text.cues import CUES, HARMS, LIST_HEADINGS, RELATIVES, UNCHANGED, WARNING, Cue, Tag
from modeling.text.family import family_sections, relative_cue
from modeling.text.fields import read_fields
from modeling.text.phrases import PhraseFilter, Phrases
from modeling.text.sentences import LONGEST_SENTENCE
from modeling.text.structure import Structure
from modeling.text.words import WORD, Span

TAGS: tuple[Tag, ...] = ("negated", "hypothetical", "family")


class Scope(NamedTuple):
    """The words that a cue governs, without the cue itself."""

    start: int
    end: int
    tag: Tag


_Mention = tuple[int, int, Cue]

_DEPENDS_ON_SETTING = RELATIVES | HARMS | LIST_HEADINGS | UNCHANGED | {"ve for"}
_FIXED_CUES = {phrase: cue for phrase, cue in CUES.items() if phrase not in _DEPENDS_ON_SETTING}
_PHRASE_START = re.compile(r".*(?:[,;]|:\s|\bwith\b)", re.DOTALL)
_PURPOSE_START = re.compile(r".*(?:[,;]|:\s|\b(?:with|for)\b)", re.DOTALL)  # "heparin for DVT prophylaxis"
_LONGEST_PHRASE = 8  # words. A cue that reaches further back governs a list.
_OPENS_A_CLAUSE = re.compile(r"(?:^|[;,.:])\W*(?:pertinent\s+)?$")
_EXAMPLES_FOLLOW = re.compile(r"(?:\W+\w+){0,6}?\W+(?:includ(?:e|es|ing)|such as)\b")
_FOREWARNS = re.compile(
    r"""\b(?:explain|discuss|informed|advis|counsel|warn|understand|understood|aware|consent|told)
        (?!.*\b(?:had|has|developed|suffered|experienced)\b)
      | ^\W*(?:(?:short|long).term|common|rare|known)\s$""",
    re.VERBOSE,
)
_WARNING_REACH = 100
_REST_OF_A_LIST = re.compile(r"\s+in\s[^,;]{1,40},(?=[^;]*\bn?or\b)")


def scopes(note: Structure, *, around: Iterable[Span] | None = None) -> list[Scope]:
    """The note's scopes in order of start. Each lies within a sentence; those of one tag never overlap.

    With `around`, only the sentences that those spans touch are sure to be right, which is much faster.
    """
    denied, text = read_fields(note)
    found = [Scope(start, end, "negated") for start, end in denied]
    found += [Scope(start, end, "family") for start, end in family_sections(note)]
    searched = _with_opening_cues(note) if around is None else _bearing_on(around, text, note.sentences)
    mentions = _mentions_in(searched, text, note)
    if listed := list(_listed(text, note.sentences, mentions)):
        mentions |= _mentions_in([item for item, _ in listed], text, note)
    for item, cue in listed:
        mentions.setdefault(item, []).insert(0, (item[0], item[0], cue))
    for sentence, within in mentions.items():
        found += _sentence_scopes(text, sentence, within)
    return _merged(found)


def tags_at(scopes: Sequence[Scope], start: int, end: int) -> tuple[str, ...]:
    """The tags of the scopes that overlap `start:end`, in the order of `TAGS`.

    `scopes` is what `scopes()` returned, so it can be bisected: asking for every sentence stays linear.
    """
    tags = set()
    index = bisect_right(scopes, end - 1, key=lambda scope: scope.start)
    for scope in (scopes[earlier] for earlier in range(index - 1, -1, -1)):
        if scope.end > start:
            tags.add(scope.tag)
        elif scope.start < start - LONGEST_SENTENCE:
            break
    return tuple(tag for tag in TAGS if tag in tags)


@cache
def _cue_phrases() -> Phrases:
    return Phrases(CUES.keys() - {";"})


@cache
def _opening_cues() -> PhraseFilter:
    return PhraseFilter(phrase for phrase, cue in CUES.items() if cue.tag or phrase in _DEPENDS_ON_SETTING)


def _with_opening_cues(note: Structure) -> list[Span]:
    """The sentences that may open a scope. Most cues only close one, and need no reading elsewhere."""
    words, sentences = note.hashed_words, note.sentences
    starts = [start for start, _ in sentences]
    places = words.starts[_opening_cues().likely(words)].tolist()
    return [sentences[after - 1] for after in sorted({bisect_right(starts, place) for place in places})]


def _mentions_in(sentences: list[Span], text: str, note: Structure) -> dict[Span, list[_Mention]]:
    return {
        sentence: [_mention(text, start, end, sentence) for start, end in places]
        for sentence, places in _cue_phrases().within(text, note.hashed_words, sentences)
    }


def _bearing_on(spans: Iterable[Span], text: str, sentences: list[Span]) -> list[Span]:
    touched = {index for index in range(len(sentences)) if lists.may_introduce(text, sentences, index)}
    ends = [end for _, end in sentences]
    for start, end in spans:
        index = bisect_right(ends, start)
        while index < len(sentences) and sentences[index][0] < end:
            touched.add(index)
            index += 1
    return [sentences[index] for index in sorted(touched)]


def _listed(
    text: str, sentences: list[Span], mentions: dict[Span, list[_Mention]]
) -> Iterator[tuple[Span, Cue]]:
    """Each item of a list, with the cue that introduces the list."""
    for sentence, within in mentions.items():
        if text[sentence[1] - 1] == "." or not lists.may_introduce(
            text, sentences, index := bisect_left(sentences, sentence)
        ):
            continue
        for _, end, cue in within:
            if cue.tag and cue.after and lists.list_start(text, end, sentence[1]) == sentence[1]:
                yield from (
                    (item, cue._replace(before=0)) for item in lists.items_under(text, sentences, index)
                )


def _sentence_scopes(text: str, sentence: Span, mentions: list[_Mention]) -> Iterator[Scope]:
    semicolon = sentence[0] - 1
    while (semicolon := text.find(";", semicolon + 1, sentence[1])) >= 0:
        insort(mentions, (semicolon, semicolon + 1, CUES[";"]), key=itemgetter(1))
    for index, (start, end, cue) in enumerate(mentions):
        if cue.tag is None:
            continue
        if cue.after:
            limit = sentence[1]
            for later_start, later_end, later in mentions[index + 1 :]:
                if cue.tag in later.ends and text[later_start:later_end] not in cue.passes:
                    limit = later_start
                    break
            first = lists.list_start(text, end, limit) or end
            if words := _words_up_to(cue.after).match(text, first, limit):
                first, last = words.span(1)
                yield Scope(first, statement_end(text, first, last, sentence[1], cue.tag), cue.tag)
        if cue.before:
            limits = (after for _, after, earlier in reversed(mentions[:index]) if cue.tag in earlier.ends)
            if scope := _backwards(text, next(limits, sentence[0]), start, cue.tag, cue.before):
                yield scope


def _mention(text: str, start: int, end: int, sentence: Span) -> _Mention:
    if cue := _FIXED_CUES.get(phrase := text[start:end]):
        return start, end, cue
    phrase = phrase if phrase in CUES else " ".join(phrase.replace("-", " ").split())
    if phrase in RELATIVES:
        return start, end, relative_cue(text, (start, end), sentence)
    if phrase in HARMS and _warns(text, (start, end), sentence):
        return start, end, WARNING
    if phrase == "ve for" and text[start - 1 : start] != "-":  # "+ve for"
        return start, end, CUES["positive for"]
    if phrase in LIST_HEADINGS and text.startswith(":", end):
        if _OPENS_A_CLAUSE.search(text[max(sentence[0], start - 30) : start]):
            return start, end, CUES["no"]
    elif phrase in UNCHANGED and (rest := _REST_OF_A_LIST.match(text, end, sentence[1])):
        # "No change in weight, cough or fever" denies the cough and the fever.
        return start, rest.end(), CUES["no"]
    return start, end, CUES[phrase]


def _warns(text: str, harms: Span, sentence: Span) -> bool:
    """As in "I explained the complications, including…", and not "she had complications including…"."""
    before = text[max(sentence[0], harms[0] - _WARNING_REACH) : harms[0]]
    return bool(_EXAMPLES_FOLLOW.match(text, harms[1], sentence[1]) and _FOREWARNS.search(before))


@cache
def _words_up_to(count: int) -> re.Pattern[str]:
    return re.compile(rf"\W*+(\w++(?>\W++\w++){{0,{count - 1}}}+)")


def _backwards(text: str, limit: int, end: int, tag: Tag, reach: int) -> Scope | None:
    phrase_start = _PURPOSE_START if tag == "hypothetical" else _PHRASE_START
    if reach <= _LONGEST_PHRASE and (earlier_phrases := phrase_start.match(text, limit, end)):
        limit = earlier_phrases.end()
    words = list(WORD.finditer(text, limit, end))[-reach:]
    return Scope(words[0].start(), words[-1].end(), tag) if words else None


def _merged(found: list[Scope]) -> list[Scope]:
    merged: list[Scope] = []
    latest: dict[Tag, int] = {}
    for scope in sorted(found):
        index = latest.get(scope.tag)
        if index is not None and scope.start <= merged[index].end:
            merged[index] = merged[index]._replace(end=max(scope.end, merged[index].end))
        else:
            latest[scope.tag] = len(merged)
            merged.append(scope)
    return merged
