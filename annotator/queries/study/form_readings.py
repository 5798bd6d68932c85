"""What the readings of a form show: their pace, and whether highlights help."""

from collections import Counter
from datetime import datetime

from django.db.models import Exists, F, Min, OuterRef

from annotator.models import WAITING, Assignment, Form, Question, Task
from annotator.queries.current_reviews import current_reviews
from annotator.queries.study.answers import Pace, pace_of
from annotator.queries.study.form_flow import FormFlow, readings_by_people
from modeling.statistics.trial import Trial, TrialRecord, trial


class Readings:
    """Reviewers' readings, in the order handed out. Coming back to a record adds to its reading's time."""

    def __init__(self, form: Form) -> None:
        self._form = form
        shown = Assignment.objects.filter(reading=OuterRef("pk"), highlight__isnull=False)
        readings = readings_by_people().filter(entry__form=form).order_by("pk")
        self._rows = list(
            readings.values(
                "pk",
                "entry",
                "user",
                "active_seconds",
                status=F("entry__status"),
                needed=F("entry__reviews_needed"),
                in_full=F("entry__read_in_full"),
                share=F("entry__trial_share"),
                highlighted=Exists(shown),
            )
        )

    def reviewers(self) -> int:
        return len({row["user"] for row in self._rows})

    def highlighted(self) -> int:
        return sum(row["highlighted"] for row in self._rows)

    def in_trial(self) -> int:
        return len({row["entry"] for row in self._rows if row["share"]})

    def began(self) -> datetime | None:
        """When a reviewer first answered."""
        answered = Assignment.objects.filter(
            reading__entry__form=self._form, task=Task.REVIEW, imported=False
        )
        return answered.aggregate(first=Min("finished_at"))["first"]

    def pace(self, flow: FormFlow) -> Pace | None:
        """The time left is for whole readings, not for questions that send a reviewer back."""
        had = Counter((row["entry"], row["needed"]) for row in self._rows if row["status"] in WAITING)
        owed = sum(max(0, needed - count) for (_, needed), count in had.items())
        timed = [(row["active_seconds"], row) for row in self._rows]
        return pace_of(
            timed, left=owed + (flow.unread + flow.awaiting_first_review) * self._form.readings_per_record
        )

    def trial(self, question: Question) -> Trial | None:
        """The trial of highlights, by each record's first reviewer.

        A question that was not asked is no positive.
        """
        settled = (row for row in self._rows if row["share"] and row["status"] not in WAITING)
        firsts = {row["entry"]: row for row in reversed(list(settled))}
        if not firsts:
            return None
        reviews = current_reviews().filter(
            assignment__case__question=question, assignment__case__entry__trial_share__isnull=False
        )
        positive = {
            reading: not missing and question.answer_type.is_positive(value)
            for reading, value, missing in reviews.values_list("assignment__reading", "value", "missing")
        }
        return trial(
            [
                TrialRecord(
                    not row["in_full"], row["share"], row["active_seconds"], positive.get(row["pk"], False)
                )
                for row in firsts.values()
            ]
        )
