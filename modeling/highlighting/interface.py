"""What every highlighting method takes and gives."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from modeling.text.words import Span

if TYPE_CHECKING:
    import numpy as np

    from modeling.highlighting.layout import Layout

Progress = Callable[[str, int, int], None]
"""Told the stage, the steps done and their total, on the calling thread. It may raise to cancel."""

MOST_CHARACTERS = 60_000_000
"""Of records that nobody underlined. From a larger cohort, training draws about this much at random."""


@dataclass(frozen=True)
class Example:
    """A training record. `finished` says that nothing outside `spans` is evidence.

    `final` says that the label is a reviewer's, and not a weak one. `rejected` holds the passages that a
    reviewer said are not evidence. A record drawn from a larger cohort `stands_for` several.
    """

    text: str
    label: bool | None
    spans: Sequence[Span] = ()
    finished: bool = False
    final: bool = False
    rejected: Sequence[Span] = ()
    stands_for: float = 1
    cache: dict[object, Any] = field(default_factory=dict, init=False, compare=False, repr=False)
    """What a method has made of the text, so that the folds of a cross-validation need not read it again."""


@dataclass(frozen=True)
class Passage:
    """Code points `start:end` of a text. `weight`, from 0 to 1, ranks it among the others."""

    start: int
    end: int
    weight: float
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Highlighting:
    """A record's score, from 0 to 1, and its passages, best first.

    `shortfall` is 0 unless the record was too long for an exact search. It then bounds how far the
    passages' log-probability can be below the best. `reserve` holds the next-best passages, best first.
    `doubt` is higher for a record whose underlining would teach the model more.
    """

    score: float
    passages: list[Passage]
    shortfall: float = 0.0
    reserve: list[Passage] = field(default_factory=list)
    doubt: float = 0.0


@dataclass(frozen=True)
class Parameters:
    """What a method has learned, in the two forms that a model file holds."""

    values: Mapping[str, Any]
    arrays: Mapping[str, "np.ndarray"]


class Highlighter(Protocol):
    def highlight(self, layout: "Layout", words: int | None) -> Highlighting: ...

    def parameters(self) -> Parameters: ...


@dataclass(frozen=True)
class Model:
    """A trained highlighter and how it was made. `settings` includes those set from the data."""

    method: str
    seed: int
    settings: dict[str, float]
    summary: dict[str, Any]
    highlighter: Highlighter

    def highlight(self, text: "str | Layout", words: int | None = None) -> Highlighting:
        """Mark exactly `words` words, or all of a shorter text; with None, as many as the model sees fit.

        Several models can share one `layout_of` the text, which is most of the work.
        """
        if words is not None and words < 0:
            raise ValueError(f"Cannot highlight {words} words.")
        layout = layout_of(text) if isinstance(text, str) else text
        return self.highlighter.highlight(layout, words) if len(layout.starts) else Highlighting(0.0, [])


def layout_of(text: str) -> "Layout":
    # Imported here, so that a process which highlights nothing need not load what this needs.
    from modeling.highlighting.layout import Layout

    return Layout(text)
