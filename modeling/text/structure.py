"""A note's structure, found once for queries, models and the screen. Offsets are the note's own."""

from functools import cached_property

from modeling.text.folding import fold
from modeling.text.lines import restore_lines
from modeling.text.phrases import HashedWords
from modeling.text.sections import Section, find_sections
from modeling.text.sentences import split_sentences
from modeling.text.words import Span


class Structure:
    def __init__(self, text: str) -> None:
        self.text = text
        self.restored = restore_lines(text)

    @cached_property
    def folded(self) -> str:
        return fold(self.restored)

    @cached_property
    def hashed_words(self) -> HashedWords:
        return HashedWords(self.folded)

    @cached_property
    def sentences(self) -> list[Span]:
        return split_sentences(self.restored)

    @cached_property
    def sections(self) -> list[Section]:
        return find_sections(self.restored, self.sentences)
