"""How a form changed after reviewers had begun to answer it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, pairwise

from django.utils import timezone

from annotator.models import Form, Guideline, Question

# By the name of an answer type's option, or of a field that has no versions: what the report calls it.
_OPTIONS = {
    "minimum": "range",
    "maximum": "range",
    "choices": "choices",
    "tolerance": "tolerance",
    "unit": "unit",
}
_FIELDS = {
    "condition": "condition",
    "exclusions": "exclusions",
    "required": "required",
    "retired_at": "restored",
    "review_twice": "design",
    "reviewers": "design",
    "without_highlights": "design",
    "suggests": "suggestions",
    "shows_suggestions": "suggestions",
}


@dataclass(frozen=True)
class Change:
    """`variable` is empty for a change to the form itself. docs/api.md lists the values of `what`."""

    day: str
    variable: str
    what: str


_Found = Iterator[tuple[datetime, Question | None, str]]


def changes_since(began: datetime | None, form: Form, questions: Sequence[Question]) -> list[Change]:
    """The form's changes, oldest first. What happened more than once in a day is listed once."""
    if began is None:
        return []
    found = sorted(
        [*_of_questions(questions), *_of_versions(questions), *_logged(form, questions)], key=lambda f: f[0]
    )
    changes = (
        Change(timezone.localdate(at).isoformat(), question.variable if question else "", what)
        for at, question, what in found
        if at > began
    )
    return list(dict.fromkeys(changes))


def _of_questions(questions: Sequence[Question]) -> _Found:
    for question in questions:
        yield question.created_at, question, "added"
        if question.retired_at:
            yield question.retired_at, question, "retired"


def _of_versions(questions: Sequence[Question]) -> _Found:
    by_id = {question.pk: question for question in questions}
    versions = Guideline.objects.filter(question__in=questions).order_by("question_id", "version")
    for pk, own in groupby(versions, lambda version: version.question_id):
        for old, new in pairwise(own):
            changed = {"wording": old.wording != new.wording, "guideline": old.text != new.text}
            names = [name for name in changed if changed[name]]
            options = [key for key, value in new.options.items() if old.options.get(key) != value]
            names += ["type"] if old.kind != new.kind else [_OPTIONS.get(key, "options") for key in options]
            yield from ((new.created_at, by_id[pk], name) for name in names)


def _logged(form: Form, questions: Sequence[Question]) -> _Found:
    by_id = {question.pk: question for question in questions}
    for event in form.project.events.filter(action__in=["form.change", "question.change"]):
        question = by_id.get(event.objects_named.get("question"))
        if question or event.objects_named.get("form") == form.pk:
            names = event.details.get("changed", [])
            yield from ((event.at, question, _FIELDS[name]) for name in names if name in _FIELDS)
