"""Storing what follows from people's answers: each question's result, and each record's status on a form."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, cast

from django.db import connection, transaction
from django.db.models import Prefetch

from annotator.actions.locks import lock
from annotator.models import Case, Delegation, Entry, Form, Question, Review
from annotator.queries.delegating.automatic_answers import automatic_answers
from annotator.queries.facts import OutsideFacts, names_in
from annotator.queries.outcomes import FormOutcome, Outcome, form_outcome
from modeling.forms.answer_types import Value

BATCH = 500


@transaction.atomic
def settle(
    form: Form, document_ids: Sequence[int] | None = None, *, changed: Collection[Question] | None = None
) -> None:
    """Store the results of these records or all, here and on dependent forms. A locked form is left alone.

    Where only some questions are new or `changed`, the results that cannot depend on them are not read.
    Forms depend only on earlier ones, so locking them in order never deadlocks.
    """
    variables = {question.variable for question in changed or ()}
    variables |= _Settling(form, None if changed is None else variables).run(document_ids)
    later = Form.objects.filter(project=form.project_id, pk__gt=form.pk, locked_at=None)
    for each in later.prefetch_related(Prefetch("questions", Question.objects.defer("own_codes"))):
        if _affected(each, each.questions.all(), variables):
            variables |= _Settling(each, variables).run(document_ids)


def _affected(form: Form, questions: Iterable[Question], variables: set[str]) -> list[Question]:
    """The questions with these variables, and those whose being asked turns on them."""
    found: list[Question] = []
    variables, all_below = set(variables), not variables.isdisjoint(names_in([form]))
    for question in questions:
        if all_below or not variables.isdisjoint({question.variable, *names_in([question])}):
            found.append(question)
            variables.add(question.variable)
            all_below |= bool(question.exclusions)
    return found


class _Settling:
    def __init__(self, form: Form, changed: set[str] | None) -> None:
        """`changed` are the variables whose results may have changed; None for all of the form's."""
        lock(form)
        # Read again, since it may have changed or been locked while this waited for its turn.
        self._form = Form.objects.get(pk=form.pk)
        self._questions = list(self._form.questions.all())
        self._affected = (
            self._questions if changed is None else _affected(self._form, self._questions, changed)
        )
        self._facts = OutsideFacts(self._form, self._questions)
        certified = Delegation.objects.filter(question__form=form, state=Delegation.State.CERTIFIED)
        self._has_automatic = certified.exists()
        self._unanswered: dict[str, FormOutcome] = {}

    def run(self, document_ids: Sequence[int] | None) -> set[str]:
        """Returns the variables that it settled."""
        if self._form.locked_at:
            return set()
        if document_ids is None:
            document_ids = list(self._form.entries.order_by("document").values_list("document", flat=True))
        for first in range(0, len(document_ids), BATCH):
            batch = self._form.entries.filter(document__in=document_ids[first : first + BATCH])
            entries = list(batch.only("form", "document", "status", "exclusion", "reviews_needed"))
            outcomes = self._outcomes(entries)
            _store_entries(entries, outcomes)
            _store_cases(entries, outcomes, self._affected)
        return {question.variable for question in self._affected}

    def _outcomes(self, entries: list[Entry]) -> dict[int, FormOutcome]:
        facts = self._facts.of([entry.document_id for entry in entries])
        reviews = _reviews_of(entries)
        automatic = automatic_answers([entry.pk for entry in entries]) if self._has_automatic else {}
        outcomes = {}
        for entry in entries:
            known, given = facts[entry.document_id], reviews.get(entry.pk, {})
            left = automatic.get(entry.pk, {})
            # Most of a cohort is unread, and such records differ only in these.
            outcome = None if given else self._unanswered.get(key := repr((known, left)))
            outcome = outcome or form_outcome(
                self._form, self._questions, known, given, entry.reviews_needed, left
            )
            if not given:
                self._unanswered[key] = outcome
            outcomes[entry.pk] = outcome
        return outcomes


class _Origin(NamedTuple):
    task: str
    imported: bool


class _Answer(NamedTuple):
    """What the rules of status read of a `Review`. A million models would take minutes to build."""

    pk: int
    assignment_id: int
    value: Value | None
    missing: str
    note_count: int
    assignment: _Origin


def _reviews_of(entries: list[Entry]) -> dict[int, dict[int, list[Review]]]:
    """The entries' reviews, by entry and then by question."""
    found: dict[int, dict[int, list[Review]]] = defaultdict(lambda: defaultdict(list))
    related = [f"assignment__{name}" for name in ("case__entry", "case__question", *_Origin._fields)]
    rows = Review.objects.filter(assignment__case__entry__in=[entry.pk for entry in entries])
    for entry, question, task, imported, *own in rows.values_list(*related, *_Answer._fields[:-1]):
        found[entry][question].append(cast(Review, _Answer._make([*own, _Origin(task, imported)])))
    return found


def _store_entries(entries: list[Entry], outcomes: dict[int, FormOutcome]) -> None:
    changed = defaultdict(list)
    for entry in entries:
        new = (outcomes[entry.pk].status, outcomes[entry.pk].exclusion)
        if new != (entry.status, entry.exclusion):
            changed[new].append(entry.pk)
    for (status, exclusion), ids in changed.items():
        Entry.objects.filter(pk__in=ids).update(status=status, exclusion=exclusion)


def _store_cases(entries: list[Entry], outcomes: dict[int, FormOutcome], questions: list[Question]) -> None:
    changed: dict[str, tuple[Outcome, list[int]]] = {}
    # By document, as the index is. By entry, SQLite reads all of each question's cases for every batch.
    cases = Case.objects.filter(question__in=questions, document__in=[entry.document_id for entry in entries])
    for pk, entry, question, *stored in cases.values_list("pk", "entry", "question", *Outcome._fields):
        outcome = outcomes[entry].by_question[question]
        if list(outcome) != stored:
            changed.setdefault(f"{question} {outcome}", (outcome, []))[1].append(pk)
    # In SQL, since nearly every number, date and text needs a statement of its own.
    columns = ", ".join(f"{name} = %s" for name in Outcome._fields)
    with connection.cursor() as cursor:
        for outcome, ids in changed.values():
            values = outcome._replace(
                value=_json(outcome.value), automatic_value=_json(outcome.automatic_value)
            )
            places = ", ".join(["%s"] * len(ids))
            cursor.execute(f"UPDATE annotator_case SET {columns} WHERE id IN ({places})", [*values, *ids])


def _json(value: Value | None) -> str | None:
    return None if value is None else json.dumps(value)
