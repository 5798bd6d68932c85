"""What a form's final and automatic answers add up to, and the records behind each count."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db import models
from django.db.models.functions import Cast, Coalesce, Concat

from annotator.errors import Refusal
from annotator.models import SETTLED, UNSETTLED, Case, Form, Missing, Question, Status
from annotator.queries.delegating.estimates import Estimates, estimates_of
from modeling.forms import summaries
from modeling.forms.summaries import Bar, Summary, Tally

WITH_VALUE = "value"
UNDECIDED = "undecided"
# Why a record has no value: first for good, then for now.
SETTLED_REASONS: dict[str, str] = {
    reason.value: reason.label.capitalize() for reason in Missing if reason != Missing.UNSURE
}
OPEN_REASONS: dict[str, str] = {
    Status.UNREAD.value: "Unread",
    Status.PENDING.value: "Awaiting another review",
    Status.UNSURE.value: "Unsure",
    Status.DISPUTED.value: "Disputed",
    UNDECIDED: "Earlier answer unsettled",
}
REASONS = SETTLED_REASONS | OPEN_REASONS


@dataclass(frozen=True)
class AutomaticResult:
    """`bars` are as a summary's, and end with those that are not documented."""

    records: int
    bars: list[Bar]
    estimates: Estimates | None


@dataclass(frozen=True)
class Result:
    """One question's counts.

    Each record is counted once: in `with_value`, in `automatic`, or under one reason in `missing`.
    """

    question: Question
    with_value: int
    summary: Summary
    missing: list[Bar]
    automatic: AutomaticResult | None

    @property
    def without_value(self) -> int:
        return sum(bar.records for bar in self.missing)

    @property
    def records(self) -> int:
        return self.with_value + self.without_value + (self.automatic.records if self.automatic else 0)


@dataclass(frozen=True)
class Selection:
    label: str
    case_ids: list[int]


class _Lines(models.Aggregate):
    """A group's texts, one to a line. Counting these is quicker than GROUP BY, for which SQLite sorts."""

    function = "STRING_AGG"
    template = "%(function)s(%(expressions)s, '\n')"

    def as_sqlite(self, *arguments: Any, **options: Any) -> Any:
        return self.as_sql(*arguments, function="GROUP_CONCAT", **options)


def reason_of(status: str, asked: bool | None, missing: str) -> str:
    """A key of `REASONS`, `WITH_VALUE` or "automatic". What is below a dispute is not itself in dispute."""
    if status in SETTLED:
        return missing or WITH_VALUE
    return UNDECIDED if asked is None and status in UNSETTLED else status


def in_words(case: Case) -> str:
    """The final or automatic value, or why there is none."""
    if case.status == Status.AUTOMATIC:
        missing = Missing.of_automatic(case.automatic_value)
        return f"Automatic: {case.question.describe(case.automatic_value, missing)}"
    reason = reason_of(case.status, case.asked, case.missing)
    return case.question.answer_type.display(case.value) if reason == WITH_VALUE else REASONS[reason]


def results_of(form: Form) -> list[Result]:
    """Retired questions come last. One query counts them all, so the counts are of one moment."""
    questions = sorted(form.questions.all(), key=lambda question: bool(question.retired_at))
    # Free text is only counted, so it stays in the database.
    summarised = [question.pk for question in questions if not question.answer_type.may_identify]
    either = Coalesce(*(Cast(name, models.TextField()) for name in ("value", "automatic_value")))
    value = models.Case(models.When(question__in=summarised, then=either))
    undecided = models.Case(models.When(asked=None, then=models.Value(UNDECIDED)))
    # JSON escapes tabs and line breaks, so no value holds one.
    tab = models.Value("\t")
    line = Concat("status", tab, undecided, tab, "missing", tab, value, output_field=models.TextField())
    rows = Case.objects.filter(question__in=questions).values_list("question").annotate(lines=_Lines(line))
    counts = {question: Counter(lines.split("\n")) for question, lines in rows.iterator(chunk_size=1)}
    return [_result(question, counts.get(question.pk, {})) for question in questions]


def select(question: Question, *, show: str = WITH_VALUE, bar: str = "") -> Selection:
    """The cases behind one count, in order of value. `show` is as `reason_of` gives, and `bar` a bar's key.

    They are picked in Python, since the two databases look inside JSON differently.
    """
    if show == Status.AUTOMATIC:
        return _select_automatic(question, bar)
    if show != WITH_VALUE:
        if show not in REASONS:
            raise Refusal("There is no such reason for a missing value.")
        rows = question.cases.order_by("pk").values_list("pk", "status", "asked", "missing")
        return Selection(REASONS[show], [row[0] for row in rows if reason_of(*row[1:]) == show])
    kind = question.answer_type
    group = summaries.group(kind, bar) if bar else summaries.Group("With a value", lambda value: True)
    cases = question.cases.filter(value__isnull=False).order_by("pk")
    if kind.may_identify and not bar:
        return Selection(group.label, list(cases.values_list("pk", flat=True)))
    held = sorted((value, pk) for pk, value in cases.values_list("pk", "value") if group.holds(value))
    return Selection(group.label, [pk for _, pk in held])


def _select_automatic(question: Question, bar: str) -> Selection:
    cases = question.cases.filter(status=Status.AUTOMATIC).order_by("pk")
    if not bar:
        return Selection("Automatic", list(cases.values_list("pk", flat=True)))
    if bar == Missing.NOT_DOCUMENTED:
        undocumented = cases.filter(automatic_value__isnull=True).values_list("pk", flat=True)
        return Selection(f"Automatic: {REASONS[bar]}", list(undocumented))
    group = summaries.group(question.answer_type, bar)
    rows = cases.filter(automatic_value__isnull=False).values_list("pk", "automatic_value")
    held = sorted((value, pk) for pk, value in rows if group.holds(value))
    return Selection(f"Automatic: {group.label}", [pk for _, pk in held])


def _result(question: Question, lines: Mapping[str, int]) -> Result:
    reasons, tally, left = Counter[str](), list[Any](), list[Any]()
    for line, records in lines.items():
        status, undecided, reason, value = line.split("\t")
        reasons[reason_of(status, None if undecided else True, reason)] += records
        if value:
            (left if status == Status.AUTOMATIC else tally).append((json.loads(value), records))
    missing = [Bar(reason, label, reasons[reason]) for reason, label in REASONS.items() if reasons[reason]]
    summary = summaries.summarise(question.answer_type, tally)
    automatic = _automatic(question, reasons[Status.AUTOMATIC], left) if reasons[Status.AUTOMATIC] else None
    return Result(question, reasons[WITH_VALUE], summary, missing, automatic)


def _automatic(question: Question, records: int, tally: Tally) -> AutomaticResult:
    bars = summaries.summarise(question.answer_type, tally).bars
    if undocumented := records - sum(count for _, count in tally):
        bars.append(Bar(Missing.NOT_DOCUMENTED.value, REASONS[Missing.NOT_DOCUMENTED], undocumented))
    return AutomaticResult(records, bars, estimates_of(question))
