"""One person's copy of a form for one record: what they may answer, have answered, and take as settled."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from annotator.models import (
    UNANSWERED,
    WAITING,
    Assignment,
    Case,
    Entry,
    Missing,
    Question,
    Reading,
    Review,
    Status,
    Task,
)
from annotator.queries.current_reviews import current_among
from annotator.queries.facts import OutsideFacts
from annotator.queries.outcomes import as_fact
from annotator.queries.status import Resolution, resolve
from modeling.forms import conditions
from modeling.forms.answer_types import Value
from modeling.forms.branching import Branching


@dataclass(frozen=True)
class QuestionLine:
    """One question of a sheet. `resolution` is that of its own answers, whether or not it is asked."""

    case: Case
    reviews: list[Review]
    resolution: Resolution
    reading: Reading | None
    assignment: Assignment | None

    @property
    def question(self) -> Question:
        return self.case.question

    @property
    def own(self) -> Review | None:
        """The person's current answer."""
        return next(
            (each for each in current_among(self.reviews) if each.assignment == self.assignment), None
        )

    @property
    def needs_task(self) -> bool:
        if self.reading is None or self.question.retired_at:
            return False
        if self.reading.task == Task.REVIEW:
            return self.resolution.status in WAITING
        return self.resolution.status != Status.FINAL and self.case.status not in UNANSWERED

    @property
    def is_editable(self) -> bool:
        """A first reading that outlasts its lease still counts. A later one is only for what is new."""
        if self.reading is None or self.assignment is None or self.question.retired_at:
            return False
        return bool(self.own) or self.needs_task or self.reading.finished_at is None

    @property
    def settled(self) -> Resolution | None:
        """The final or automatic answer, where it is not this person's and cannot sway one that they owe."""
        if self.resolution.status == Status.AUTOMATIC:
            return None if self.is_editable else self.resolution
        if self.resolution.status != Status.FINAL:
            return None
        if own := self.own:
            is_theirs = (own.value, own.missing) == (self.resolution.value, self.resolution.missing)
            return None if is_theirs else self.resolution
        return None if self.is_editable else self.resolution


class AnswerSheet:
    def __init__(self, entry: Entry, reading: Reading | None) -> None:
        """Load the record's lines. Without a reading, nothing can be answered."""
        questions = list(entry.form.questions.select_related("label_rule"))
        cases = {case.question_id: case for case in entry.cases.all()}
        assignments = {each.case_id: each for each in reading.assignments.all()} if reading else {}
        reviews = defaultdict(list)
        for review in Review.objects.filter(assignment__case__entry=entry).select_related("assignment__user"):
            reviews[review.assignment.case_id].append(review)
        self.entry, self.reading, self.lines = entry, reading, list[QuestionLine]()
        self.facts: conditions.Facts = OutsideFacts(entry.form, questions).of([entry.document_id])[
            entry.document_id
        ]
        for question in questions:
            case = cases[question.pk]
            case.question, case.entry, case.document = question, entry, entry.document
            if assignment := assignments.get(case.pk):
                assignment.case = case
            own = resolve(question.answer_type, reviews[case.pk], entry.reviews_needed)
            if case.status == Status.AUTOMATIC:
                missing = Missing.of_automatic(case.automatic_value)
                own = Resolution(Status.AUTOMATIC, case.automatic_value, missing)
            self.lines.append(QuestionLine(case, reviews[case.pk], own, reading, assignment))

    def asked(self, changes: Mapping[str, Value | None]) -> Iterator[QuestionLine]:
        """The questions on this person's way through the form, given their new values by variable.

        The browser follows the same rule: a new value counts first, then a settled one, then their own.
        """
        branching = Branching(self.facts)
        for line in self.lines:
            question, asked = line.question, branching.asks(line.question.condition)
            if asked:
                yield line
            known = _fact(line, changes) if asked else None if asked is None else ""
            branching.record(question.variable, known, question.exclusions)

    def line_of(self, case_id: int) -> QuestionLine:
        return next(line for line in self.lines if line.case.pk == case_id)

    def unassigned(self) -> list[Case]:
        return [line.case for line in self.lines if line.needs_task and not line.assignment]

    def unanswered(self) -> list[QuestionLine]:
        return [line for line in self.asked({}) if not line.own and (line.is_editable or line.needs_task)]


def _fact(line: QuestionLine, changes: Mapping[str, Value | None]) -> str | list[str] | None:
    question = line.question
    if question.variable in changes:
        return as_fact(question, Status.FINAL, changes[question.variable])
    if answer := line.settled or (line.own if not question.retired_at else None):
        return as_fact(question, Status.FINAL, answer.value)
    return "" if question.retired_at else None
