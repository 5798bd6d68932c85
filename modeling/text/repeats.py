"""Text copied forward from one note of a record to a later one.

A repeat is a run of whole sentences that differ from an earlier run in white space at most. So a
sentence in which one word has changed is never part of one.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from modeling.text.words import Span

FEWEST_WORDS = 15
_PRINTED = re.compile(r"\S")

Place = tuple[int, int, int]
"""A note's position, a start and an end."""


class Repeat(NamedTuple):
    copy: Place
    original: Place


def find_repeats(texts: Sequence[str], sentences: Sequence[Sequence[Span]]) -> list[Repeat]:
    """In reading order. The notes come oldest first, each with its `sentence_spans`."""
    history, repeats = _History(), []
    for note, (text, spans) in enumerate(zip(texts, sentences, strict=True)):
        # Up to the next sentence, so that a lone "-" or "+" between the two counts too.
        bounds = [*(start for start, _ in spans), len(text)]
        units = [" ".join(text[start:end].split()) for start, end in pairwise(bounds)]
        for first, last in history.runs_in(units):
            if source := history.first_appearance(units[first:last]):
                earlier, at = source
                original = _place(texts, sentences, earlier, at, at + last - first)
                repeats.append(Repeat(_place(texts, sentences, note, first, last), original))
        history.add(units)
    return repeats


def with_copies(texts: Sequence[str], repeats: Iterable[Repeat], places: Iterable[Place]) -> set[Place]:
    """The places, and the same words wherever they were copied forward."""
    by_note: dict[int, set[Span]] = defaultdict(set)
    for note, start, end in places:
        by_note[note].add((start, end))
    for copy, original in repeats:
        inside = [(a, b) for a, b in by_note[original[0]] if a < original[2] and original[1] < b]
        if inside:
            source, target = (
                [match.start() for match in _PRINTED.finditer(texts[note], start, end)]
                for note, start, end in (original, copy)
            )
            ranks = ((bisect_left(source, start), bisect_left(source, end)) for start, end in inside)
            by_note[copy[0]].update((target[a], target[b - 1] + 1) for a, b in ranks if a < b)
    return {(note, start, end) for note, spans in by_note.items() for start, end in spans}


def _place(texts: Sequence[str], sentences: Sequence[Sequence[Span]], note: int, a: int, b: int) -> Place:
    text, spans = texts[note], sentences[note]
    start, end = spans[a][0], spans[b][0] if b < len(spans) else len(text)
    return note, start, start + len(text[start:end].rstrip())


class _History:
    """Where each sentence, and each pair of neighbours, stood first and last: a note and a position."""

    def __init__(self) -> None:
        self._notes: list[list[str]] = []
        self._first: dict[object, tuple[int, int]] = {}
        self._last: dict[object, tuple[int, int]] = {}

    def add(self, units: list[str]) -> None:
        for keys in (units, pairwise(units)):
            for position, key in enumerate(keys):
                self._last[key] = place = (len(self._notes), position)
                self._first.setdefault(key, place)
        self._notes.append(units)

    def runs_in(self, units: list[str]) -> Iterator[tuple[int, int]]:
        first = 0
        for after in range(1, len(units) + 1):
            if after < len(units) and self._still_follows(units[after - 1], units[after]):
                continue
            last = after
            # A heading or a question stays with the new text that it introduces.
            while first < last < len(units) and units[last - 1].endswith((":", "?")):
                last -= 1
            is_run = last - first > 1 or self._note_of(units[first]) == len(self._notes) - 1
            if is_run and sum(unit.count(" ") + 1 for unit in units[first:last]) >= FEWEST_WORDS:
                yield first, last
            first = after

    def first_appearance(self, run: list[str]) -> tuple[int, int] | None:
        keys: Sequence[object] = list(pairwise(run)) or run
        # The whole run is no older than its youngest part.
        youngest = max(range(len(keys)), key=lambda index: self._first[keys[index]][0])
        for note, position in (self._first[keys[youngest]], self._last[keys[youngest]]):
            start = position - youngest
            if start >= 0 and self._notes[note][start : start + len(run)] == run:
                return note, start
        return None

    def _still_follows(self, before: str, after: str) -> bool:
        """As when either was last seen. So a sentence that was changed and changed back is in no run."""
        note = self._note_of((before, after))
        return note is not None and note == self._note_of(before) == self._note_of(after)

    def _note_of(self, key: object) -> int | None:
        return self._last[key][0] if key in self._last else None
