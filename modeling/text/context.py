"""Which parts of an English note are negated, hypothetical or about a relative.

This is the ConText method: a cue phrase marks the words after or before it, up to a closing phrase or
the end of the sentence.
"""

import re
from bisect import bisect_right, insort
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from modeling.text.cues import ANSWERS, CUES, RELATIVES, Cue, Tag
from modeling.text.family import family_sections, relative_cue
from modeling.text.folding import fold
from modeling.text.phrases import Phrases
from modeling.text.sentences import LONGEST_SENTENCE, sentence_spans
from modeling.text.words import WORD, Span

TAGS: tuple[Tag, ...] = ("negated", "hypothetical", "family")


class Scope(NamedTuple):
    """The words that a cue governs, without the cue itself."""

    start: int
    end: int
    tag: Tag


_Mention = tuple[int, int, Cue]


_ANSWER_ENDS = re.compile(r"\s*(?:[.,;]|$)")
# Breaks that punctuation makes, which a list of phrases cannot hold.
# Opening with one set of characters lets the engine skip over letters.
_NEW_STATEMENT = re.compile(
    r"""[,:\s] (?:
        (?<=,) \s+ (?:s?he|we|i|they|will|then|now)\b | \s (?<=:\s) | [–—-] (?<=\s.) [–—-]? \s
        | (?<=\s) (?:seen|identified|noted),     # "no effusion seen, small nodule"
        | of\b (?<=recurrence\sof)               # what has not recurred was once there
    )""",
    re.VERBOSE,
)
_NEW_SUBJECT = re.compile(r",\s+(?:s?he|we|i|now)\b")
_PHRASE_START = re.compile(r".*(?:[,;]|:\s|\bwith\b)", re.DOTALL)


def scopes(
    text: str, *, around: Iterable[Span] | None = None, sentences: list[Span] | None = None
) -> list[Scope]:
    """The note's scopes in order of start. Each lies within a sentence; those of one tag never overlap.

    With `around`, cues are sought only in the sentences that those spans touch, which is much faster.
    `sentences` saves finding them again.
    """
    folded = fold(text)
    sentences = sentence_spans(text) if sentences is None else sentences
    found = [Scope(start, end, "family") for start, end in family_sections(folded, sentences)]
    searched = sentences if around is None else _touched(sentences, around)
    for sentence, places in _cue_phrases().within(folded, searched):
        mentions = [_mention(folded, start, end, sentence) for start, end in places]
        found.extend(_sentence_scopes(folded, sentence, mentions))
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


def _touched(sentences: list[Span], spans: Iterable[Span]) -> list[Span]:
    touched, ends = set(), [end for _, end in sentences]
    for start, end in spans:
        index = bisect_right(ends, start)
        while index < len(sentences) and sentences[index][0] < end:
            touched.add(index)
            index += 1
    return [sentences[index] for index in sorted(touched)]


def _sentence_scopes(text: str, sentence: Span, mentions: list[_Mention]) -> Iterator[Scope]:
    semicolon = sentence[0] - 1
    while (semicolon := text.find(";", semicolon + 1, sentence[1])) >= 0:
        insort(mentions, (semicolon, semicolon + 1, CUES[";"]), key=itemgetter(1))
    for index, (start, end, cue) in enumerate(mentions):
        if cue.tag is None:
            continue
        if cue.after:
            limit = sentence[1]
            for later_start, _, later in mentions[index + 1 :]:
                if cue.tag in later.ends:
                    limit = later_start
                    break
            if scope := _forwards(text, end, limit, cue.tag, cue.after):
                yield scope
        if cue.before:
            limits = (after for _, after, earlier in reversed(mentions[:index]) if cue.tag in earlier.ends)
            if scope := _backwards(text, next(limits, sentence[0]), start, cue.tag, cue.before):
                yield scope


def _mention(text: str, start: int, end: int, sentence: Span) -> _Mention:
    phrase = text[start:end]
    phrase = phrase if phrase in CUES else " ".join(phrase.replace("-", " ").split())
    if phrase in RELATIVES:
        return start, end, relative_cue(text, (start, end), sentence)
    if phrase in ANSWERS and _ANSWER_ENDS.match(text, end, sentence[1]):
        label = text[sentence[0] : start].rstrip()
        if label.endswith((":", " -")):
            return sentence[0] + len(label) - 1, end, Cue("negated", before=8)
    return start, end, CUES[phrase]


@cache
def _words_up_to(count: int) -> re.Pattern[str]:
    return re.compile(rf"\W*+(\w++(?:\W++\w++){{0,{count - 1}}})")


def _forwards(text: str, start: int, limit: int, tag: Tag, reach: int) -> Scope | None:
    if not (words := _words_up_to(reach).match(text, start, limit)):
        return None
    start, end = words.span(1)
    pause = (_NEW_SUBJECT if tag == "family" else _NEW_STATEMENT).search(text, start, end)
    return Scope(start, pause.start() if pause else end, tag)


def _backwards(text: str, limit: int, end: int, tag: Tag, reach: int) -> Scope | None:
    if earlier_phrases := _PHRASE_START.match(text, limit, end):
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
