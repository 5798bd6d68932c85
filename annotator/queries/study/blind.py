"""Reviewers' blind answers on a whole form, and how far they agree."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotator.models import Form, Missing, Question, Reading, Review, Task
from annotator.queries.facts import names_in
from annotator.queries.study.answers import as_given
from annotator.queries.study.form_flow import readings_by_people
from modeling.forms.answer_types import Given
from modeling.forms.branching import Branching
from modeling.statistics.agreement import Agreement, agreement
from modeling.statistics.comparison import Comparison

# Reviewers give few distinct values, so they are fetched as text and each is decoded once.
_VALUE = Cast("value", TextField())


@dataclass(frozen=True)
class Compared:
    """`unpaired` records had all their readings, and only some of the reviewers answered this question."""

    comparison: Comparison | None
    unpaired: int


class BlindReviews:
    """The reviews of the records that chance gave to several reviewers.

    Imported answers are not among them.
    """

    def __init__(self, form: Form, questions: Sequence[Question]) -> None:
        self._questions = questions
        self._given = cache(lambda text, missing: as_given(json.loads(text or "null"), missing))
        entries = form.entries.filter(reviews_needed__gt=1)
        self._readings = Reading.objects.filter(entry__in=entries, task=Task.REVIEW)
        self._needed = dict(entries.values_list("pk", "reviews_needed"))
        self._finished: dict[int, dict[int, datetime]] = defaultdict(dict)
        by_people = readings_by_people().filter(entry__in=entries, finished_at__isnull=False)
        for entry, user, at in by_people.order_by("finished_at").values_list("entry", "user", "finished_at"):
            if at and len(self._finished[entry]) < self._needed.get(entry, 0):
                self._finished[entry][user] = at
        self._complete = {pk for pk, people in self._finished.items() if len(people) == self._needed.get(pk)}

    def by_question(self) -> dict[int, Compared]:
        """Answers count as they stood when the last one needed came in. After that, an admin can see them."""
        answers: dict[int, dict[int, dict[int, Given]]] = defaultdict(lambda: defaultdict(dict))
        columns = "assignment__case__question", "assignment__reading__entry", "assignment__user"
        for question, entry, user, *stored in (
            self._reviews().values_list(*columns, _VALUE, "missing").iterator()
        ):
            if entry in self._needed and len(given := answers[question][entry]) < self._needed[entry]:
                given[user] = self._given(*stored)
        return {question.pk: self._compared(question, answers[question.pk]) for question in self._questions}

    def on_eligibility(self) -> Agreement | None:
        """Agreement on each reviewer's own decision, as it stood when the record's last reading ended."""
        excluding = [question for question in self._questions if question.exclusions]
        if not excluding:
            return None
        deciding = self._questions[: self._questions.index(excluding[-1]) + 1]
        answers: dict[tuple[int, int], dict[int, Given]] = defaultdict(dict)
        reviews = self._reviews().filter(assignment__case__question__in=deciding)
        columns = "assignment__case__question", "assignment__reading__entry", "assignment__user", "created_at"
        for question, entry, user, at, *stored in reviews.values_list(*columns, _VALUE, "missing").iterator():
            if entry in self._complete and at <= max(self._finished[entry].values()):
                answers[entry, user][question] = self._given(*stored)
        unknown, records = dict.fromkeys(names_in(deciding)), []
        for entry in sorted(self._complete):
            people = self._finished[entry]
            # A question that was added between two readings is no disagreement.
            shared = [question for question in deciding if question.created_at < min(people.values())]
            decisions = {user: _decision(shared, answers[entry, user], unknown) for user in people}
            records.append({user: decision for user, decision in decisions.items() if decision})
        return agreement(records)

    def _reviews(self) -> QuerySet[Review]:
        return Review.objects.filter(assignment__reading__in=self._readings, assignment__imported=False)

    def _compared(self, question: Question, by_entry: Mapping[int, Mapping[int, Given]]) -> Compared:
        full = [given for entry, given in by_entry.items() if len(given) == self._needed[entry]]
        unpaired = sum(len(by_entry[pk]) < self._needed[pk] for pk in self._complete & by_entry.keys())
        return Compared(question.answer_type.compare(full), unpaired)


def _decision(questions: Sequence[Question], own: Mapping[int, Given], unknown: Mapping[str, None]) -> str:
    """One person's decision on eligibility; empty if they answered no question that can exclude."""
    branching, reasons = Branching(unknown), set()
    for question in questions:
        answer = own.get(question.pk)
        if branching.asks(question.condition) is False:
            branching.record(question.variable, "", {})
        elif answer:
            raw = "" if answer.missing else question.answer_type.raw(answer.value)
            branching.record(question.variable, raw, question.exclusions)
            reasons |= {answer.missing} if question.exclusions else set()
    if branching.exclusion:
        return "excluded"
    return "unsure" if Missing.UNSURE in reasons else "included" if reasons else ""
