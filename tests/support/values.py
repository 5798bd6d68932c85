"""Asking a number or date question of a few invented notes."""

from modeling.suggesting import values
from modeling.suggesting.interface import Note, QuestionSpec, Record
from modeling.suggesting.parsed import ParsedRecord


def chart(*notes, **judgements):
    """A note is its text, or its text and date."""
    return ParsedRecord(
        Record([Note(each) if isinstance(each, str) else Note(*each) for each in notes], **judgements)
    )


def suggested(wording, answer_type, *notes, earlier=None, **options):
    model = values.learn(QuestionSpec("v", wording, answer_type, **options), [], 0)
    return model.suggest(chart(*notes), earlier or {})


def offered(suggestion):
    return [candidate.value for candidate in suggestion.candidates]


def quoted(candidate, *texts):
    return [texts[each.note][each.start : each.end] for each in candidate.passages]
