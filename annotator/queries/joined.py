"""A record's notes as the single text that models read, and the way back."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from annotator.models import Note
from modeling.highlighting import layout_of
from modeling.text.repeats import Place, Repeat, find_repeats, with_copies
from modeling.text.sentences import sentence_spans
from modeling.text.words import Span

if TYPE_CHECKING:
    from modeling.highlighting.layout import Layout

SEPARATOR = "\n\n"


class JoinedNotes:
    def __init__(self, notes: list[Note]) -> None:
        self.notes = notes
        self.text = SEPARATOR.join(note.text for note in notes)
        self._starts = [0, *accumulate(len(note.text) + len(SEPARATOR) for note in notes)]

    @cached_property
    def layout(self) -> "Layout":
        return layout_of(self.text)

    @property
    def sections(self) -> dict[str, str]:
        """The sections that a lone note came with.

        With several notes, the headings in the text serve instead.
        """
        return self.notes[0].sections if len(self.notes) == 1 else {}

    def spans_of(self, places: Collection[Place]) -> list[Span]:
        """Spans in the joined text, from (note id, start, end). Places in other notes are left out.

        Copied text is folded on the screen, so what is said of a passage holds for its copies too.
        """
        if not places:
            return []
        index_of = {note.pk: index for index, note in enumerate(self.notes)}
        own = [(index_of[note], start, end) for note, start, end in places if note in index_of]
        found = with_copies([note.text for note in self.notes], self._repeats, own)
        return sorted((self._starts[index] + start, self._starts[index] + end) for index, start, end in found)

    @cached_property
    def _repeats(self) -> list[Repeat]:
        texts = [note.text for note in self.notes]
        return find_repeats(texts, [sentence_spans(text) for text in texts])

    def to_notes(self, start: int, end: int) -> Iterator[Place]:
        """(note id, start, end) for each note that the span covers."""
        for index in range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)):
            note, offset = self.notes[index], self._starts[index]
            first, last = max(start - offset, 0), min(end - offset, len(note.text))
            if first < last:
                yield note.pk, first, last
