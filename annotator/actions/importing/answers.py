"""Answers from an earlier study. They settle the questions that nobody here has touched, and no others."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.actions.importing.answer_rows import NewAnswer, insert_answers
from annotator.actions.importing.problems import Problems
from annotator.actions.locks import lock_for_change
from annotator.actions.settling import settle
from annotator.formats.notes import Answers, Variable
from annotator.formats.reading.answer_cells import BLANK, NONE_TICKED
from annotator.models import (
    Assignment,
    Case,
    DelegatedAnswer,
    Delegation,
    Form,
    Import,
    Project,
    Question,
    Status,
    Task,
)
from annotator.queries.current_reviews import current_reviews
from annotator.queries.facts import OutsideFacts
from annotator.queries.outcomes import as_fact
from modeling.forms import conditions
from modeling.forms.answer_types import Given, Value
from modeling.forms.branching import Branching

BATCH = 500


def variables_of(project: Project) -> list[Variable]:
    questions = project.questions.select_related("form")
    return [
        Variable(q.variable, q.text, q.form.name, q.answer_type, q.required, q.form.id_variable)
        for q in questions
    ]


def store_answers(
    import_: Import, rows: Mapping[int, list[Answers]], problems: Problems, confirm: Callable[[], None]
) -> None:
    """`rows` are by document. Forms go in order, since one's answers may decide what a later one asks."""
    answered = {name for each in rows.values() for row in each for name in row.given}
    for form in import_.project.forms.all():
        questions = list(form.questions.all())
        if answered.isdisjoint(question.variable for question in questions):
            continue
        lock_for_change(form)
        importer, documents = _FormAnswers(form, questions, problems), sorted(rows)
        for first in range(0, len(documents), BATCH):
            new = list(importer.new_answers({pk: rows[pk] for pk in documents[first : first + BATCH]}))
            insert_answers(questions, new)
            import_.answers_added += len(new)
            settle(form, sorted({answer.document for answer in new}))
            problems.store()
            confirm()


class _Case(NamedTuple):
    pk: int
    status: str
    value: Value | None
    missing: str
    sample: int | None
    automatic_value: Value | None


@dataclass
class _Record:
    """Where a record stands on the form."""

    entry: int
    key: str
    note_count: int
    cases: dict[int, _Case] = field(default_factory=dict)


class _FormAnswers:
    def __init__(self, form: Form, questions: list[Question], problems: Problems) -> None:
        self._form, self._questions, self._problems = form, questions, problems
        self._variables = {question.variable for question in questions}
        self._facts = OutsideFacts(form, questions)
        # By case, for the batch in hand.
        self._imported: dict[int, Given] = {}
        self._handed_out: set[int] = set()
        audited = DelegatedAnswer.objects.filter(
            delegation__question__form=form, delegation__state=Delegation.State.AUDITING, is_audited=True
        )
        self._audited = set(audited.values_list("case", flat=True))

    def new_answers(self, rows: Mapping[int, list[Answers]]) -> Iterator[NewAnswer]:
        facts = self._facts.of(list(rows))
        for document, record in self._read_records(list(rows)).items():
            if not (row := self._only_row(record, rows[document])):
                continue
            if conditions.holds(conditions.parse(self._form.condition), facts[document]) is False:
                self._warn(
                    row,
                    record,
                    f"The form “{self._form.title}” is not for this record, so its answers were left out.",
                )
                continue
            for question, given in self._follow_form(record, row, Branching(facts[document])):
                case = record.cases[question.pk].pk
                yield NewAnswer(document, record.entry, case, question.pk, record.note_count, given)

    def _read_records(self, documents: list[int]) -> dict[int, _Record]:
        entries = self._form.entries.filter(document__in=documents).order_by("document")
        columns = "document", "pk", "document__key", "document__note_count"
        records = {document: _Record(*rest) for document, *rest in entries.values_list(*columns)}
        entry_ids = [record.entry for record in records.values()]
        cases = Case.objects.filter(entry__in=entry_ids)
        for document, question, *rest in cases.values_list("document", "question", *_Case._fields):
            records[document].cases[question] = _Case(*rest)
        assignments = Assignment.objects.filter(reading__entry__in=entry_ids).exclude(task=Task.UNDERLINE)
        self._handed_out = set(assignments.filter(imported=False).values_list("case", flat=True))
        earlier = current_reviews().filter(assignment__in=assignments.filter(imported=True))
        self._imported = {
            case: Given(value, missing)
            for case, value, missing in earlier.values_list("assignment__case", "value", "missing")
        }
        return records

    def _only_row(self, record: _Record, rows: list[Answers]) -> Answers | None:
        """Events that fill in different forms go together, but two visits' answers to one form do not."""
        parts = [{name: row.given[name] for name in self._variables if name in row.given} for row in rows]
        filled = [(row, part) for row, part in zip(rows, parts, strict=True) if part]
        for row, part in filled[1:]:
            if part != filled[0][1]:
                self._warn(
                    row,
                    record,
                    f"Line {filled[0][0].line} has other answers to “{self._form.title}” for this record, "
                    "so all were left out. A form is filled in once: of repeated events, keep one.",
                )
                return None
        return filled[0][0] if filled else None

    def _follow_form(
        self, record: _Record, row: Answers, branching: Branching
    ) -> Iterator[tuple[Question, Given]]:
        left_out = defaultdict[str, list[str]](list)
        for question in self._questions:
            case, given = record.cases[question.pk], row.given.get(question.variable)
            asked = branching.asks(question.condition)
            if question.retired_at and case.status != Status.FINAL:
                asked = False
            known = self._imported.get(case.pk)
            known = Given(case.value, case.missing) if case.status == Status.FINAL else known
            # An empty cell is an answer only to a question that is known to be asked, and open.
            is_empty = given in (BLANK, NONE_TICKED)
            if given and given not in (known, self._imported.get(case.pk)) and (asked or not is_empty):
                if not (cause := self._why_skipped(case, asked)):
                    known = given
                    yield question, given
                    if asked is None:
                        self._problems.remark(
                            row,
                            f"{question.variable}: It counts once earlier answers show that it is asked.",
                        )
                elif given != BLANK:
                    left_out[cause].append(question.variable)
            is_final = asked and known is not None and known.missing != "unsure"
            status = Status.NOT_ASKED if asked is False else Status.FINAL if is_final else Status.UNREAD
            value = known.value if known and is_final else None
            if asked and known is None and case.status == Status.AUTOMATIC:
                status, value = Status.AUTOMATIC, case.automatic_value
            branching.record(question.variable, as_fact(question, status, value), question.exclusions)
        for cause, variables in left_out.items():
            self._warn(row, record, f"Left out, since {cause}: {', '.join(variables)}.")

    def _why_skipped(self, case: _Case, asked: bool | None) -> str:
        if case.pk in self._handed_out:
            return "someone here has answered or opened the question for this record"
        if case.pk in self._imported:
            return "an earlier import gave another answer, and would have to be undone first"
        if asked is False:
            return "the question is not asked of this record"
        is_drawn = case.sample or case.pk in self._audited
        return "the record is in a random sample, which is read here" if is_drawn else ""

    def _warn(self, row: Answers, record: _Record, message: str) -> None:
        self._problems.warn(row, message, record.key)
