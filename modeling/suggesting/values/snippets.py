"""The sentences of a record that may bear on a question."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import accumulate

from modeling.errors import Refusal
from modeling.suggesting.interface import Passage, QuestionSpec, sentence_key
from modeling.suggesting.parsed import ParsedNote, ParsedRecord
from modeling.suggesting.values import lexicon
from modeling.suggesting.values.tokens import DATE, NUMBER, Sentence, tokenized
from modeling.suggesting.values.topic import Hit, Topic
from modeling.text import query
from modeling.text.context import tags_at
from modeling.text.words import Span

# How far each token sets a value from a word that names it.
_DISTANCES = dict.fromkeys(lexicon.FUNCTION_WORDS | lexicon.FILLERS, 0.1) | {"and": 0.7, "with": 0.5}
_DISTANCES |= {":": 0, "=": 0, "(": 0.1, ")": 0.2, ",": 0.7, ";": 2.5, NUMBER: 1.2, DATE: 0.4}
_ANY_WORD = 0.5
_REACH = 3.0
_QUOTED_TOKENS = 36
_LONGEST_LABEL = 10


class Snippet:
    """A sentence, read on from its label if that has the line above to itself.

    `number` is its note's and `index` its own in the note. A place is an index into `tokens` and `stems`.
    """

    def __init__(self, note: ParsedNote, number: int, index: int, above: list["Snippet"]) -> None:
        self.note, self.number, self.index = note, number, index
        self.above = above  # the snippets just before it, nearest first
        self.sentence = tokenized(note).sentence(index)
        self.start, self.tokens = self.sentence.start, self.sentence.tokens
        if above and above[0].index == index - 1 and _is_label_of(label := above[0].sentence, self.sentence):
            self.start, self.tokens = label.start, label.tokens + self.tokens
        self.stems = [token.stem for token in self.tokens]
        self.hits: list[Hit] = []
        self.keywords: list[Hit] = []
        self.cues: list[Hit] = []

    @cached_property
    def key(self) -> str:
        return sentence_key(self.note.text[self.sentence.start : self.sentence.end])

    @cached_property
    def section(self) -> tuple[int, str]:
        return tokenized(self.note).section_at(self.sentence.start)

    @cached_property
    def named(self) -> frozenset[str]:
        return frozenset(word for hit in self.hits for word in hit.words)

    def place_at(self, offset: int) -> int:
        return max(0, bisect_right(self.tokens, offset, key=lambda token: token.start) - 1)

    def before(self, place: int, count: int) -> list[str]:
        return self.stems[max(0, place - count) : place]

    def after(self, place: int, count: int) -> list[str]:
        return self.stems[place + 1 : place + 1 + count]

    def tags(self, place: int) -> tuple[str, ...]:
        return tags_at(self.note.scopes, self.tokens[place].start, self.tokens[place].end)

    def passage(self, place: int) -> Passage:
        """The sentence, or the part of a long one that is around the place."""
        first = max(0, min(place - _QUOTED_TOKENS * 2 // 3, len(self.tokens) - _QUOTED_TOKENS))
        last = first + _QUOTED_TOKENS
        start = self.tokens[first].start if first else self.start
        end = self.tokens[last - 1].end if last < len(self.tokens) else self.sentence.end
        return Passage(self.number, start, end, self.tags(place))

    def closeness(self, hit: Hit, place: int, *, either_side: bool = True) -> float:
        """The hit's strength, decaying with its distance from the place.

        A name usually precedes its value.
        """
        if hit.last <= place:
            distance = self._offsets[place] - self._offsets[hit.last]
        else:
            distance = max(0, self._offsets[hit.first] - self._offsets[place + 1])
            if not either_side:
                following = [word for word in self.after(hit.last - 1, 4) if _DISTANCES.get(word, 1) > 0.1]
                distance = 0.6 + 2 * distance + 4 * (following[:1] == [NUMBER])
        return hit.strength * math.exp(-distance / _REACH)

    @cached_property
    def _offsets(self) -> list[float]:
        named = {
            place for hit in self.hits + self.keywords + self.cues for place in range(hit.first, hit.last)
        }
        steps = (_DISTANCES.get(word, _ANY_WORD) * (at not in named) for at, word in enumerate(self.stems))
        return [0, *accumulate(steps)]


def _is_label_of(label: Sentence, sentence: Sentence) -> bool:
    if len(label.stems) > _LONGEST_LABEL or ":" in sentence.stems[:4]:
        return False
    is_bare = len(sentence.stems) < 4 and len(label.stems) < 7 and NUMBER not in label.stems
    return (is_bare or label.stems[-1:] == [":"]) and not {NUMBER, DATE}.isdisjoint(sentence.stems[:6])


class SnippetFinder:
    """`cues` are stems that people's answers showed to go with the value."""

    def __init__(self, question: QuestionSpec, topic: Topic, cues: Collection[str]) -> None:
        self._topic, self._cues, self._dismissed = topic, frozenset(cues), question.dismissed
        self._queries = [each for each in map(_query, question.keywords) if each]
        self._is_opener = lru_cache(maxsize=50_000)(lambda word: word in cues or topic.may_open(word))

    def snippets(
        self,
        record: ParsedRecord,
        also: Mapping[int, Iterable[int]],
        *,
        below: int,
        has_value: Callable[[Sentence], bool] = lambda _: True,
    ) -> Iterator[Snippet]:
        """The sentences that name the topic, with so many `below`, and those at `also`, with the next.

        One without a value is left out, unless it may be above one that has, or the label of one that is.
        """
        keywords: dict[int, list[Span]] = defaultdict(list)
        for each in self._queries:
            for hit in each.search([note.text for note in record.notes]).hits:
                keywords[hit.note].append((hit.start, hit.end))
        for number, note in enumerate(record.notes):
            spans, words = sorted(keywords[number]), tokenized(note)
            named = words.sentences_at([*words.offsets_of(self._is_opener), *(start for start, _ in spans)])
            indexes = {index + step for index in named for step in range(below + 1)}
            indexes |= {index + step for index in words.sentences_at(also.get(number, ())) for step in (0, 1)}
            count = len(note.structure.sentences)
            valued = [index for index in indexes if index < count and has_value(words.sentence(index))]
            recent: list[Snippet] = []
            for index in sorted(indexes & {index - step for index in valued for step in range(below + 2)}):
                snippet = Snippet(
                    note, number, index, [each for each in recent if index - each.index <= below]
                )
                if snippet.tokens and not (self._dismissed and snippet.key in self._dismissed):
                    self._mark(snippet, spans)
                    recent = [snippet, *snippet.above]
                    yield snippet

    def _mark(self, snippet: Snippet, keywords: list[Span]) -> None:
        snippet.hits = self._topic.hits(snippet.tokens, snippet.note.text)
        snippet.cues = [
            Hit(place, place + 1) for place, word in enumerate(snippet.stems) if word in self._cues
        ]
        within = keywords[
            bisect_left(keywords, (snippet.start,)) : bisect_left(keywords, (snippet.sentence.end,))
        ]
        snippet.keywords = [
            Hit(snippet.place_at(start), snippet.place_at(end - 1) + 1) for start, end in within
        ]


def _query(keyword: str) -> query.Query | None:
    try:
        return query.parse(keyword)
    except Refusal:
        return query.as_phrase(keyword)
