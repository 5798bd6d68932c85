"""Short ways to ask a question of synthetic notes."""

from modeling.forms.answer_types import Choice, OneChoice, YesNo
from modeling.suggesting import Note, QuestionSpec, Record, train


def yes_no(wording, **options):
    return QuestionSpec("q", wording, YesNo(), **options)


def choice(wording, *labels, kind=OneChoice, **options):
    """A choice's code is its place, from 1."""
    choices = (each if isinstance(each, Choice) else Choice(str(n), each) for n, each in enumerate(labels, 1))
    return QuestionSpec("q", wording, kind(tuple(choices)), **options)


def record(*texts, **fields):
    return Record([Note(text) for text in texts], **fields)


def suggested(model, *texts):
    """By a suggester, or by a question's wording alone."""
    suggester = train([model], []) if isinstance(model, QuestionSpec) else model
    [sheet] = suggester.suggest([record(*texts)])
    return sheet["q"]


def evidence(model, *texts):
    """The text of each candidate's passages, by its value."""
    return {
        candidate.value: [texts[each.note][each.start : each.end] for each in candidate.passages]
        for candidate in suggested(model, *texts).candidates
    }
