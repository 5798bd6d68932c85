"""The filled-in parts of a template: labels with their answers, tick boxes, and tables of either."""

from collections.abc import Iterable

from modeling.text.fields.answers import answered_fields, gaps_before_answers
from modeling.text.fields.boxes import box_fields, has_boxes, yes_no_boxes
from modeling.text.fields.labels import Field
from modeling.text.fields.tables import table_fields
from modeling.text.lines import overwritten
from modeling.text.phrases import HashedWords
from modeling.text.structure import Structure
from modeling.text.words import Span


def read_fields(note: Structure) -> tuple[list[Span], str]:
    """The labels whose answer is no, and the folded text with a semicolon for every answer.

    So the "No" of "Gout: No Asthma: Yes" is spent on its own label, and is no cue for the next.
    """
    text, denied = note.folded, list[Span]()

    def spend(found: Iterable[Field]) -> None:
        nonlocal text
        fields = list(found)
        denied.extend(field.label for field in fields if field.is_denied and field.label)
        text = overwritten(text, [field.answer for field in fields], ";")

    gaps = gaps_before_answers(note.hashed_words)
    spend(table_fields(text, gaps))
    if has_boxes(note.folded):
        spend(yes_no_boxes(text, note))
        spend(box_fields(text, note))
    if text != note.folded:
        gaps = gaps_before_answers(HashedWords(text))
    spend(answered_fields(text, note, gaps))
    return denied, text
