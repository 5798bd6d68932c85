"""What a form's suggester learns from: final answers, the marks that go with them, and a draw of the rest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from django.db.models import Q

from annotator.models import (
    Case,
    Entry,
    Form,
    Mark,
    Missing,
    Note,
    Question,
    Rejection,
    Sample,
    Status,
    Task,
    Underlining,
)
from annotator.queries.current_reviews import current_reviews
from annotator.queries.scope import entries_with_notes
from modeling import suggesting
from modeling.forms.answer_types import Value
from modeling.suggesting import Quote, Record

# Of the records that people have worked on, and of the others.
MOST_CHARACTERS = (40_000_000, 8_000_000)

# By entry, then by variable: note id, start, end, and the code of the answer that it supports.
_Marks = dict[int, dict[str, list[tuple[int, int, int, str]]]]


def record_of(entry: Entry, notes: Sequence[Note]) -> Record:
    return Record(
        [suggesting.Note(note.text, note.date) for note in notes], patient=entry.document.patient_key
    )


def training_records(form: Form, questions: Sequence[Question]) -> Iterator[tuple[Entry, Record]]:
    """No record of a patient who is in a validation sample."""
    sampled = Case.objects.filter(sample__question__form=form, sample__kind=Sample.Kind.VALIDATION)
    entries = form.entries.exclude(document__patient_key__in=sampled.values("document__patient_key"))
    ids = list(entries.order_by("draw", "pk").values_list("pk", flat=True))
    answers, quotes, rejections = (
        _answers(questions),
        _marks(Underlining, questions),
        _marks(Rejection, questions),
    )
    worked = answers.keys() | quotes.keys() | rejections.keys()
    groups = [pk for pk in ids if pk in worked], [pk for pk in ids if pk not in worked]
    for group, room in zip(groups, MOST_CHARACTERS, strict=True):
        for entry, notes in chain.from_iterable(entries_with_notes(form, group)):
            work = {"quotes": quotes.get(entry.pk, {}), "rejections": rejections.get(entry.pk, {})}
            marks = {kind: _placed(by_variable, notes) for kind, by_variable in work.items()}
            yield entry, replace(record_of(entry, notes), answers=answers.get(entry.pk, {}), **marks)  # type: ignore[arg-type]
            room -= sum(len(note.text) for note in notes)
            if room < 0:
                break


def _answers(questions: Sequence[Question]) -> dict[int, dict[str, Value | None]]:
    found: dict[int, dict[str, Value | None]] = defaultdict(dict)
    final = Case.objects.filter(
        question__in=questions, status=Status.FINAL, missing__in=["", Missing.NOT_DOCUMENTED]
    )
    for entry, variable, value in final.values_list("entry", "question__variable", "value"):
        found[entry][variable] = value
    return found


def _marks(kind: type[Mark], questions: Sequence[Question]) -> _Marks:
    """A reviewer's marks wait for the final answer, so that none can sway a colleague's blind review.

    A quote that names no answer is for its author's, and so counts only if that became the final one.
    """
    by_id = {question.pk: question for question in questions}
    marks = kind._default_manager.filter(assignment__case__question__in=questions, removed_at=None)
    marks = marks.filter(Q(assignment__task=Task.UNDERLINE) | Q(assignment__case__status=Status.FINAL))
    reviews = current_reviews().filter(assignment__in=marks.values("assignment"))
    answers = {row[0]: row[1:] for row in reviews.values_list("assignment", "value", "missing")}
    found: _Marks = defaultdict(lambda: defaultdict(list))
    of_case = [f"assignment__case__{name}" for name in ("entry", "question", "value")]
    rows = marks.values_list("assignment", "assignment__task", *of_case, "note", "start", "end", "code")
    for assignment, task, entry, pk, final, note, start, end, code in rows:
        question = by_id[pk]
        if kind is Underlining and not code:
            if task == Task.UNDERLINE:
                code = "1" if question.answer_type.is_screening else ""
            elif answers.get(assignment) != (final, ""):
                continue
        found[entry][question.variable].append((note, start, end, code))
    return found


def _placed(
    marks: dict[str, list[tuple[int, int, int, str]]], notes: Sequence[Note]
) -> dict[str, list[Quote]]:
    index_of = {note.pk: index for index, note in enumerate(notes)}
    return {
        variable: [Quote(index_of[note], *rest) for note, *rest in places if note in index_of]  # type: ignore[arg-type]
        for variable, places in marks.items()
    }
