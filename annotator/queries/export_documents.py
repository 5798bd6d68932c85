"""Documents and the work on them, in the nested form that JSON Lines holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

from django.db.models import F, QuerySet

from annotator.formats.writing import study
from annotator.models import (
    Assignment,
    Case,
    Document,
    Note,
    Project,
    Question,
    Rejection,
    Review,
    Status,
    Task,
    Underlining,
    User,
)
from annotator.queries.blinding import withheld_from
from annotator.queries.current_reviews import current_among
from annotator.queries.delegating.tries import automatic_answer, certified_tries
from annotator.queries.export_forms import question_ids
from annotator.queries.export_rows import origin, visible_assignments
from annotator.queries.highlights import exported_highlights
from annotator.queries.scope import document_batches, notes_by_document
from annotator.queries.status import deciding
from modeling.highlighting import Progress
from modeling.text.billing_codes import without_systems

Json = dict[str, Any]
Row = TypeVar("Row")


def documents_for_export(
    project: Project, user: User | None, progress: Progress, forms: Sequence[study.Form], *, text: bool
) -> Iterator[Json]:
    """Without `text`, notes, quotes, comments and extra columns are left out: any may hold patient text."""
    ids = list(project.documents.filter(source__complete=True).order_by("pk").values_list("pk", flat=True))
    questions = Question.objects.select_related("form").in_bulk(list(question_ids(project, forms)))
    # A project of single questions keeps the keys that 0.1 wrote.
    with_forms = not all(form.is_single for form in forms)
    withheld, done = withheld_from(user, project), 0
    for batch in document_batches(ids, text=text):
        progress("Writing records", done, len(ids))
        done += len(batch)
        documents = list(Document.objects.filter(pk__in=batch).order_by("pk"))
        work, notes = _Work(batch, questions, withheld, with_forms, text), notes_by_document(batch, text=text)
        for document in documents:
            own = {note.pk: note for note in notes[document.pk]}
            yield _document(document, own.values(), text) | {"questions": work.on(document, own)}


def _document(document: Document, notes: Iterable[Note], text: bool) -> Json:
    return {
        "id": document.key,
        "patient": document.patient_key,
        "index_date": document.index_date and document.index_date.isoformat(),
        "codes": without_systems(document.codes),
        "qualified_codes": document.codes,
        **({"metadata": document.metadata} if text else {}),
        "notes": [
            {"id": note.key, "date": note.date or None, "type": note.note_type}
            | ({"metadata": note.metadata, "sections": note.sections, "text": note.text} if text else {})
            for note in notes
        ],
    }


class _Work:
    """People's work on a batch of documents.

    Django's prefetching would build several querysets for every case.
    """

    def __init__(
        self,
        document_ids: list[int],
        questions: Mapping[int, Question],
        withheld: QuerySet[Assignment],
        with_forms: bool,
        text: bool,
    ) -> None:
        self._questions, self._with_forms, self._text = questions, with_forms, text
        self._tries = certified_tries(questions)
        cases = Case.objects.filter(document__in=document_ids, question__in=list(questions))
        fetched = cases.select_related("sample").annotate(read_in_full=F("entry__read_in_full"))
        self._cases = _grouped(fetched.order_by("question_id"), "document_id")
        active = exported_highlights().filter(case__in=cases)
        self._highlights = _grouped(active.annotate(version=F("model__version")), "case_id")
        visible = visible_assignments(withheld, document_ids, list(questions))
        self._assignments = _grouped(visible.annotate(author=F("user__username")).order_by("pk"), "case_id")
        marks = {"assignment__in": visible, "removed_at": None}
        self._underlinings = _grouped(Underlining.objects.filter(**marks), "assignment_id")
        self._rejections = _grouped(Rejection.objects.filter(**marks), "assignment_id")
        reviews = Review.objects.filter(assignment__in=visible).annotate(version=F("guideline__version"))
        self._reviews = _grouped(reviews, "assignment_id")

    def on(self, document: Document, notes: Mapping[int, Note]) -> list[Json]:
        found = []
        for case in self._cases[document.pk]:
            case.document, case.question = document, self._questions[case.question_id]
            found.append(self._answers(case) | self._passages(case, notes))
            if automatic := automatic_answer(case, self._tries[case.question_id]):
                found[-1]["automatic"] = automatic
        return found

    def _answers(self, case: Any) -> Json:
        question, kind, reviews = case.question, case.question.answer_type, []
        for assignment in self._assignments[case.pk]:
            for review in self._reviews[assignment.pk]:
                review.assignment = assignment
                reviews.append(review)
        current = current_among(reviews)
        dates = [review.event_date for review in deciding(reviews) if review.event_date]
        with_values = self._with_forms and (self._text or not kind.may_identify)
        place = {"form": question.form.name, "variable": question.variable, "type": kind.name}
        return {
            "question": question.text,
            **(place | {"missing": case.missing} if self._with_forms else {}),
            **({"value": case.value} if with_values else {}),
            "status": case.status,
            "label": case.final_label,
            "codes": case.codes if kind.has_label else [],
            "event_date": min(dates).isoformat() if dates and case.status == Status.FINAL else None,
            "new_notes": case.has_new_notes,
            "weak_label": case.weak_label,
            "sample": case.sample and case.sample.kind,
            "read_in_full": case.read_in_full,
            "reviews": [
                _review(review, kind.has_label, review in current, self._text)
                | ({"value": None if review.missing else review.value} if with_values else {})
                for review in reviews
            ],
        }

    def _passages(self, case: Case, notes: Mapping[int, Note]) -> Json:
        def place(note: int, start: int, end: int, code: str = "", **rest: Any) -> Json:
            quote = {"quote": notes[note].text[start:end]} if self._text else {}
            coded = {"code": code} if code else {}
            return {"note": notes[note].key, "start": start, "end": end, **quote, **coded, **rest}

        assignments, highlight = self._assignments[case.pk], next(iter(self._highlights[case.pk]), None)
        passages = highlight.passages if highlight else []
        return {
            "finished_by": [a.author for a in assignments if a.task == Task.UNDERLINE and a.finished_at],
            "underlinings": [
                place(u.note_id, u.start, u.end, u.code, author=a.author, origin=origin(a.task, a.imported))
                for a in assignments
                for u in self._underlinings[a.pk]
                if u.note_id in notes
            ],
            "rejections": [
                place(r.note_id, r.start, r.end, r.code, author=a.author)
                for a in assignments
                for r in self._rejections[a.pk]
                if r.note_id in notes
            ],
            "model": highlight and highlight.version,
            "score": highlight and highlight.score,
            "suggested_codes": highlight.codes if highlight else [],
            "highlights": [place(**each) for each in passages if each["note"] in notes],
            "note_withdrawn": any(case.document.lost_a_note_since(a.created_at) for a in assignments),
            "withdrawn_marks": [
                _withdrawn(mark, a.author, self._text)
                for a in assignments
                for mark in chain[Underlining | Rejection](self._underlinings[a.pk], self._rejections[a.pk])
                if mark.note_id not in notes
            ],
        }


def _grouped(rows: Iterable[Row], key: str) -> defaultdict[int, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, key)].append(row)
    return groups


def _withdrawn(mark: Underlining | Rejection, author: str, text: bool) -> Json:
    return {
        "note": mark.note.key,
        "start": mark.start,
        "end": mark.end,
        **({"quote": mark.quote} if text else {}),
        **({"code": mark.code} if mark.code else {}),
        "author": author,
        "kind": "underlining" if isinstance(mark, Underlining) else "rejection",
    }


def _review(review: Any, has_label: bool, current: bool, text: bool) -> Json:
    return {
        "author": review.assignment.author,
        "task": review.assignment.task,
        **({"imported": True} if review.assignment.imported else {}),
        "answer": review.answer if has_label else review.missing or "value",
        "codes": review.codes if has_label else [],
        "rejected_codes": review.rejected_codes,
        "current": current,
        "event_date": review.event_date and review.event_date.isoformat(),
        "guideline_version": review.version,
        "active_seconds": review.active_seconds,
        "saw_full_text": review.saw_full_text,
        "saw_suggestion": review.saw_suggestion,
        "at": review.created_at.isoformat(timespec="seconds"),
    } | ({"comment": review.comment} if text else {})
