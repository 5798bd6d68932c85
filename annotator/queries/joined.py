"""A record's notes as the single text that models read, and the way back."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from annotator.models import Note
from modeling.text.words import Span

SEPARATOR = "\n\n"


class JoinedNotes:
    def __init__(self, notes: list[Note]) -> None:
        self.notes = notes
        self.text = SEPARATOR.join(note.text for note in notes)
        self._starts = [0, *accumulate(len(note.text) + len(SEPARATOR) for note in notes)]
        self._start_of = {note.pk: start for note, start in zip(notes, self._starts, strict=False)}

    def spans_of(self, places: Iterable[tuple[int, int, int]]) -> list[Span]:
        """From (note id, start, end). Places in other notes are left out."""
        at = self._start_of
        return sorted((at[note] + start, at[note] + end) for note, start, end in places if note in at)

    def to_notes(self, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """(note id, start, end) for each note that the span covers."""
        for index in range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)):
            note, offset = self.notes[index], self._starts[index]
            first, last = max(start - offset, 0), min(end - offset, len(note.text))
            if first < last:
                yield note.pk, first, last
