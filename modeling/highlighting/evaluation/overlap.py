"""Two markings of the same text, compared word by word."""

from collections.abc import Iterable, Set
from dataclasses import dataclass

from modeling.text.words import WORD, Span


@dataclass(frozen=True)
class Overlap:
    shared: int
    only_first: int
    only_second: int

    @classmethod
    def of(cls, first: Set[object], second: Set[object]) -> "Overlap":
        return cls(len(first & second), len(first - second), len(second - first))

    @property
    def f1(self) -> float:
        """Two empty markings agree."""
        total = 2 * self.shared + self.only_first + self.only_second
        return 2 * self.shared / total if total else 1.0


def marked_words(text: str, spans: Iterable[Span]) -> set[int]:
    """Where each word that begins inside a span starts."""
    starts = {word.start() for start, end in spans for word in WORD.finditer(text, start, end)}
    return {start for start in starts if start == 0 or not WORD.match(text, start - 1)}
