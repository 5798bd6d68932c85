"""What the reviewers' own answers show: their agreement, their pace, and whether highlights help."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

from django.db.models import F, QuerySet

from annotator.models import WAITING, Case, Missing, Question, Review, Task
from annotator.queries.current_reviews import IS_CURRENT
from modeling.forms.answer_types import Given, Value
from modeling.statistics.agreement import Agreement
from modeling.statistics.trial import Trial, TrialRecord, trial


@dataclass(frozen=True)
class Pace:
    """Active seconds for one person's reading of one record."""

    readings: int
    median: float
    mean: float
    mean_in_full: float | None
    hours_spent: float
    hours_left: float


class Answers:
    """Reviewers' answers by case, oldest first. Adjudicators' and imported ones are not among them."""

    def __init__(self, question: Question) -> None:
        self._question = question
        reviews = Review.objects.filter(
            assignment__case__in=countable(question), assignment__task=Task.REVIEW, assignment__imported=False
        )
        rows = reviews.values(
            "value",
            "missing",
            "active_seconds",
            is_current=IS_CURRENT,
            case=F("assignment__case"),
            user=F("assignment__user"),
            version=F("guideline__version"),
            needed=F("assignment__case__entry__reviews_needed"),
            in_full=F("assignment__case__entry__read_in_full"),
            share=F("assignment__case__entry__trial_share"),
        )
        self._by_case: dict[int, list[Any]] = defaultdict(list)
        for row in rows:
            self._by_case[row["case"]].append(row)

    def reading_order(self) -> list[int]:
        return list(self._by_case)

    def reviewers(self) -> int:
        return len({row["user"] for rows in self._by_case.values() for row in rows})

    def by_guideline(self) -> Counter[int]:
        return Counter(
            row["version"] for rows in self._by_case.values() for row in _current_by_user(rows).values()
        )

    def agreement(self) -> Agreement | None:
        blind = [answers for rows in self._by_case.values() if (answers := _while_blind(rows))]
        given = [
            {user: as_given(row["value"], row["missing"]) for user, row in each.items()} for each in blind
        ]
        return self._question.answer_type.agreement(given)

    def pace(self) -> Pace | None:
        readings = [
            (seconds, rows[0]) for rows in self._by_case.values() for seconds in _seconds(rows).values()
        ]
        return pace_of(readings, left=self._readings_left())

    def trial(self) -> Trial | None:
        """The trial of highlights, by each record's first reviewer."""
        firsts = [(rows[0], rows) for rows in self._by_case.values() if rows[0]["share"]]
        return trial(
            [
                TrialRecord(
                    highlighted=not first["in_full"],
                    share=first["share"],
                    seconds=_seconds(rows)[first["user"]],
                    positive=self._is_positive(_current_by_user(rows)[first["user"]]),
                )
                for first, rows in firsts
                if len(_current_by_user(rows)) >= first["needed"]
            ]
        )

    def _is_positive(self, row: Any) -> bool:
        return not row["missing"] and self._question.answer_type.is_positive(row["value"])

    def _readings_left(self) -> float:
        waiting = self._question.cases.filter(status__in=WAITING)
        begun = waiting.exclude(entry__handed_at=None).values_list("pk", "entry__reviews_needed")
        owed = sum(needed - len(_current_by_user(self._by_case.get(pk, []))) for pk, needed in begun)
        return owed + waiting.filter(entry__handed_at=None).count() * self._question.form.readings_per_record


def countable(question: Question) -> QuerySet[Case]:
    """The cases to count.

    That a reviewer was asked a question can give away a blind answer to an earlier one.
    """
    reveals_answers = not (question.form.only_question or question.is_asked_of_all)
    return question.cases.exclude(status__in=WAITING) if reveals_answers else question.cases.all()


def pace_of(readings: list[tuple[float, Any]], *, left: float) -> Pace | None:
    """Each reading is its seconds, and a row with its record's `in_full` and trial `share`."""
    timed = [(seconds, row) for seconds, row in readings if seconds]
    if not timed:
        return None
    every = [seconds for seconds, _ in timed]
    in_full = [seconds for seconds, row in timed if row["in_full"]]
    # Samples are slower than what is left in the queue.
    queued = [seconds for seconds, row in timed if row["share"] or not row["in_full"]]
    return Pace(
        readings=len(every),
        median=median(every),
        mean=fmean(every),
        mean_in_full=fmean(in_full) if in_full else None,
        hours_spent=sum(every) / 3600,
        hours_left=left * fmean(queued or every) / 3600,
    )


def _current_by_user(rows: list[Any]) -> dict[int, Any]:
    return {row["user"]: row for row in rows if row["is_current"]}


def _while_blind(rows: list[Any]) -> dict[int, Any]:
    """The answers as they stood when the last one needed came in. After that, an admin can see them all."""
    answers = {}
    for row in rows:
        answers[row["user"]] = row
        if len(answers) == row["needed"] > 1:
            return answers
    return {}


def _seconds(rows: list[Any]) -> dict[int, float]:
    """Going back to correct an answer is time spent on the record too."""
    spent = defaultdict[int, float](float)
    for row in rows:
        spent[row["user"]] += row["active_seconds"]
    return spent


def as_given(value: Value | None, missing: str) -> Given:
    """Leaving a question blank does not contradict "not documented"."""
    return Given(
        None if missing else value, Missing.NOT_DOCUMENTED.value if missing == Missing.BLANK else missing
    )
