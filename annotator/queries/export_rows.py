"""Final and automatic values, people's own answers and their quotes, a batch of records at a time.

A form can have a million cases, so these are read as tuples and never as model instances.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple, Self, cast

from django.db.models import F, QuerySet

from annotator.formats.writing import study
from annotator.models import (
    Assignment,
    Case,
    Document,
    Entry,
    Missing,
    Project,
    Review,
    Status,
    Underlining,
    User,
)
from annotator.queries.blinding import withheld_from
from annotator.queries.covariates import covariates_of
from annotator.queries.current_reviews import current_among
from annotator.queries.delegating.consequences import Consequences, Decided
from annotator.queries.export_forms import question_ids
from annotator.queries.status import deciding
from modeling.forms.answer_types import Value
from modeling.highlighting import Progress

CASES_IN_A_BATCH = 5000
MOST_RECORDS = 500


class _Case(NamedTuple):
    pk: int
    document: int
    question: int
    status: str
    value: Value | None
    missing: str
    notes_read: int | None
    automatic_value: Value | None = None
    delegation: int | None = None


class _Review(NamedTuple):
    """What the status rule reads of a review and its assignment. The last three are not always fetched."""

    pk: int
    assignment_id: int
    case: int
    task: str
    imported: bool
    value: Value | None
    missing: str
    version: int
    event_date: date | None
    author: str = ""
    at: datetime = datetime.min
    comment: str = ""

    @property
    def assignment(self) -> Self:
        return self


_REVIEW = (
    *("pk", "assignment", "assignment__case", "assignment__task", "assignment__imported"),
    *("value", "missing", "guideline__version", "event_date"),
)
_DETAILS = ("assignment__user__username", "created_at", "comment")


class Rows:
    """What one person may see of these forms."""

    def __init__(
        self, project: Project, user: User | None, progress: Progress, forms: Sequence[study.Form], text: bool
    ) -> None:
        self._project, self._progress, self._forms, self._text = project, progress, forms, text
        self._variables = question_ids(project, forms)
        self._hidden = {pk for pk, each in self._variables.items() if each.kind.may_identify and not text}
        self._withheld = withheld_from(user, project)

    def records(self) -> Iterator[study.Record]:
        consequences = Consequences(self._project.pk)
        for documents in self._batches():
            ids, cases = list(documents), self._cases(documents)
            reviews = self._reviews(ids) if any(_is_final(each) for each in cases.values()) else {}
            covariates = covariates_of(ids) if self._text else {}
            decided = defaultdict(lambda: Decided({}, {}), consequences.of(ids))
            form_statuses = self._form_statuses(documents, cases, decided)
            for pk, document in documents.items():
                results = {
                    self._variables[case.question].name: self._result(case, reviews.get(case.pk, []))
                    for case in cases[pk]
                }
                for name in decided[pk].not_asked.keys() & results.keys():
                    results[name] = results[name]._replace(decided_by=sorted(decided[pk].not_asked[name]))
                facts = (document.key, document.patient_key, document.index_date, covariates.get(pk, {}))
                yield study.Record(*facts, form_statuses[pk], results)

    def answers(self) -> Iterator[study.Answer]:
        for documents in self._batches():
            reviews = self._reviews(list(documents), *_DETAILS[: None if self._text else -1])
            for pk, cases in self._cases(documents).items() if reviews else ():
                for case in cases:
                    if case.pk in reviews:
                        yield from self._answers(documents[pk].key, case, reviews[case.pk])

    def quotes(self) -> Iterator[study.Quote]:
        for documents in self._batches():
            marks = self._marks(list(documents))
            if not marks:
                continue
            reviews = self._reviews(list(documents))
            for pk, cases in self._cases(documents).items():
                for case in (each for each in cases if each.pk in marks):
                    given = {review.assignment_id: review for review in _current(reviews.get(case.pk, []))}
                    for assignment, author, task, imported, *place in marks[case.pk]:
                        own = given.get(assignment)
                        yield study.Quote(
                            documents[pk].key,
                            self._variables[case.question].name,
                            author,
                            origin(task, imported),
                            self._value(case.question, own) if own else None,
                            own.missing if own else "",
                            self._value(case.question, case),
                            *place,
                            *[] if self._text else [""],
                        )

    def _batches(self) -> Iterator[dict[int, Document]]:
        documents = self._project.documents.filter(source__complete=True).order_by("pk")
        ids = list(documents.values_list("pk", flat=True))
        size = min(MOST_RECORDS, CASES_IN_A_BATCH // (len(self._variables) or 1) or 1)
        for first in range(0, len(ids), size):
            self._progress("Writing records", first, len(ids))
            batch = Document.objects.filter(pk__in=ids[first : first + size]).defer("codes", "metadata")
            yield {document.pk: document for document in batch.order_by("pk")}

    def _cases(self, documents: Mapping[int, Document]) -> dict[int, list[_Case]]:
        """The cases by document, in the forms' order."""
        rows = Case.objects.filter(document__in=list(documents), question__in=list(self._variables))
        found = {row[1:3]: _Case(*row) for row in rows.values_list(*_Case._fields)}
        # A record that is erased while the file is written loses its cases between two queries.
        return {
            pk: [
                found.get((pk, question)) or _Case(0, pk, question, Status.UNREAD, None, "", None)
                for question in self._variables
            ]
            for pk in documents
        }

    def _visible(self, document_ids: list[int]) -> QuerySet[Assignment]:
        return visible_assignments(self._withheld, document_ids, list(self._variables))

    def _reviews(self, document_ids: list[int], *details: str) -> dict[int, list[_Review]]:
        found = defaultdict(list)
        reviews = Review.objects.filter(assignment__in=self._visible(document_ids))
        for row in reviews.order_by("pk").values_list(*_REVIEW, *details):
            found[row[2]].append(_Review(*row))
        return found

    def _marks(self, document_ids: list[int]) -> dict[int, list[list]]:
        marks = Underlining.objects.filter(
            assignment__in=self._visible(document_ids), removed_at=None, note__withdrawn_at=None
        )
        found = defaultdict(list)
        for case, *rest in marks.order_by(
            "assignment", "note__date", "note", "start", "end", "pk"
        ).values_list(
            *("assignment__case", "assignment", "assignment__user__username", "assignment__task"),
            *("assignment__imported", "note__key", "note__date", "note__note_type", "start", "end", "code"),
            *["quote"] * self._text,
        ):
            found[case].append(rest)
        return found

    def _form_statuses(
        self,
        documents: Mapping[int, Document],
        cases: Mapping[int, list[_Case]],
        decided: Mapping[int, Decided],
    ) -> dict[int, dict[str, study.FormStatus]]:
        form_of = {each.name: form.name for form in self._forms for each in form.variables}
        gained_notes = {
            (pk, form_of[self._variables[case.question].name])
            for pk, document in documents.items()
            for case in cases[pk]
            if case.notes_read is not None and case.notes_read < document.note_count
        }
        opened = Assignment.objects.filter(
            case__document__in=[pk for pk, document in documents.items() if document.last_withdrawal],
            created_at__lt=F("case__document__last_withdrawal"),
        )
        lost_notes = set(opened.values_list("case__document", "case__question__form__name"))
        entries = Entry.objects.filter(document__in=list(documents))
        rows = entries.values_list("document", "form__name", "status", "exclusion")
        found = {row[:2]: row[2:] for row in rows}
        return {
            pk: {
                form.name: study.FormStatus(
                    *found.get((pk, form.name), (Status.UNREAD, "")),
                    (pk, form.name) in gained_notes,
                    (pk, form.name) in lost_notes,
                    sorted(decided[pk].excluded.get(form.name, ())),
                )
                for form in self._forms
            }
            for pk in documents
        }

    def _result(self, case: _Case, reviews: list[_Review]) -> study.Result:
        if case.status == Status.AUTOMATIC:
            return self._automatic(case)
        if case.status != Status.FINAL:
            return study.Result(None, case.missing or case.status)
        # A value is shown only with the answers that it comes from, so it follows their blinding.
        if not reviews:
            return study.Result(None, Status.PENDING)
        answers = _deciding(reviews)
        return study.Result(
            self._value(case.question, case),
            case.missing,
            origin(answers[0].task, answers[0].imported),
            [answer.version for answer in answers],
            min((answer.event_date for answer in answers if answer.event_date), default=None),
        )

    def _automatic(self, case: _Case) -> study.Result:
        variable, value = self._variables[case.question], case.automatic_value
        # A set that was certified while the file is written has no columns in it.
        if not (left_to := variable.tries.get(case.delegation or 0)):
            return study.Result(None, Status.UNREAD)
        missing = Missing.of_automatic(value)
        versions = [variable.versions[-1].number]
        return study.Result(value, missing, left_to.source, versions, try_number=left_to.number)

    def _answers(self, record: str, case: _Case, reviews: list[_Review]) -> Iterator[study.Answer]:
        current = {review.pk for review in _current(reviews)}
        counting = set() if case.status == Status.NOT_ASKED else {each.pk for each in _deciding(reviews)}
        for review in reviews:
            yield study.Answer(
                record,
                self._variables[case.question].name,
                review.author,
                origin(review.task, review.imported),
                self._value(case.question, review),
                review.missing,
                review.pk in current,
                review.pk in counting,
                review.version,
                review.at.isoformat(timespec="seconds"),
                review.event_date,
                review.comment,
            )

    def _value(self, question: int, answer: _Case | _Review) -> Value | None:
        """What an unsure person had got to is not their answer."""
        return None if answer.missing or question in self._hidden else answer.value


def visible_assignments(
    withheld: QuerySet[Assignment], document_ids: list[int], questions: list[int]
) -> QuerySet[Assignment]:
    """What is withheld is narrowed too, or each batch would go through the whole project."""
    cases = {"case__document__in": document_ids, "case__question__in": questions}
    return Assignment.objects.filter(**cases).exclude(pk__in=withheld.filter(**cases))


def origin(task: str, imported: bool) -> str:
    return "import" if imported else task


def _current(reviews: list[_Review]) -> list[_Review]:
    return cast("list[_Review]", current_among(cast("list[Review]", reviews)))


def _deciding(reviews: list[_Review]) -> list[_Review]:
    return reviews if len(reviews) == 1 else cast("list[_Review]", deciding(cast("list[Review]", reviews)))


def _is_final(cases: list[_Case]) -> bool:
    return any(case.status == Status.FINAL for case in cases)
