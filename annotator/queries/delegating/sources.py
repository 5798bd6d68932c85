"""The sources that propose answers to a form's questions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

from django.db.models import F

from annotator.models import (
    AnswerSource,
    Assignment,
    CachedSuggestions,
    Delegation,
    Form,
    Highlight,
    ProposedAnswer,
    Question,
    Status,
    Task,
)
from annotator.queries.highlights import current_highlights
from annotator.queries.suggester_questions import SuggestedQuestions, version_in_use
from annotator.queries.suggester_state import Backlog
from modeling.forms.answer_types import Value

MODEL = "model"


class Proposal(NamedTuple):
    """A value of None is *not documented*."""

    value: Value | None
    confidence: float | None


@dataclass(frozen=True)
class Source:
    """One question's proposals, by entry. Those for records with a final answer were made without it."""

    key: str
    kind: str
    name: str
    proposals: dict[int, Proposal]


def sources_of(form: Form, questions: Sequence[Question]) -> dict[int, list[Source]]:
    """The sources for each question, its model first."""
    found = defaultdict(list)
    for question, source in (*_suggester(form), *_coders(questions), *_stored(questions)):
        found[question].append(source)
    return {question.pk: found[question.pk] for question in questions}


def _suggester(form: Form) -> Iterator[tuple[int, Source]]:
    questions, version = SuggestedQuestions(form), version_in_use(form)
    if version is None:
        return
    cached = CachedSuggestions.objects.filter(
        entry__form=form,
        entry__handed_at=None,
        stamp=Backlog(questions, version).stamp,
        note_count=F("entry__document__note_count"),
    )
    rows = list(cached.values_list("entry", "proposals"))
    # What reviewers were given, since this version has learned from their answers.
    given = Assignment.objects.filter(task=Task.REVIEW, case__status=Status.FINAL, suggestion__isnull=False)
    for question in questions.questions:
        variable = question.variable
        if version.questions.get(variable) == questions.digests[variable]:
            earlier = given.filter(case__question=question).values_list("case__entry", "suggestion__proposal")
            proposals = {entry: Proposal(*each[variable]) for entry, each in rows}
            proposals |= {entry: Proposal(*each) for entry, each in earlier if each}
            name = f"version {version.version} of the suggester"
            yield question.pk, Source(MODEL, Delegation.Source.MODEL, name, proposals)


def _coders(questions: Sequence[Question]) -> Iterator[tuple[int, Source]]:
    for question in questions:
        if question.code_system and question.active_model:
            unread = current_highlights().filter(model=question.active_model, case__entry__handed_at=None)
            given = Highlight.objects.filter(case__question=question, assignments__task=Task.REVIEW)
            rows = (*unread.values_list("case__entry", "codes"), *given.values_list("case__entry", "codes"))
            name = f"version {question.active_model.version} of the coder"
            proposals = {entry: _whole_list(codes) for entry, codes in rows}
            yield question.pk, Source(MODEL, Delegation.Source.MODEL, name, proposals)


def _whole_list(codes: Iterable[dict]) -> Proposal:
    """A coder's whole list of codes as one proposal, which is right only if every code is."""
    chances = [each["probability"] if each["chosen"] else 1 - each["probability"] for each in codes]
    return Proposal(sorted(each["code"] for each in codes if each["chosen"]), prod(chances))


def _stored(questions: Sequence[Question]) -> Iterator[tuple[int, Source]]:
    ids = [question.pk for question in questions]
    for source in AnswerSource.objects.filter(
        project__in={each.project_id for each in questions}, complete=True
    ):
        current = ProposedAnswer.objects.filter(
            answer_source=source, case__question__in=ids, note_count=F("case__document__note_count")
        ).exclude(quotes_found=False)  # A quote that is not in the notes keeps its record for people.
        proposals: dict[int, dict[int, Proposal]] = defaultdict(dict)
        for question, entry, *proposal in current.values_list(
            "case__question", "case__entry", "value", "confidence"
        ):
            proposals[question][entry] = Proposal(*proposal)
        for question, own in proposals.items():
            yield question, Source(str(source.pk), source.kind, source.name, own)
