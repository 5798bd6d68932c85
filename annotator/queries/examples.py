"""What a question's model learns from, and is measured against."""

from collections import defaultdict
from dataclasses import replace
from itertools import chain
from typing import Any

from django.db import models
from django.db.models import Exists, F, Q, QuerySet

from annotator.models import (
    UNANSWERED,
    Assignment,
    Case,
    Mark,
    Note,
    Question,
    Rejection,
    Status,
    Task,
    Underlining,
)
from annotator.queries.joined import JoinedNotes
from annotator.queries.queues import has_assignment
from annotator.queries.scope import with_notes
from annotator.queries.study.frames import trainable
from modeling.highlighting import MOST_CHARACTERS, Example, Progress
from modeling.highlighting.evaluation.holdout import Trial

# A highlighter learns only what makes a record positive.
FOR_YES = ("", "1")

Places = dict[int, set[tuple[int, int, int]]]


def count_training(question: Question, learn_from: int | None = None) -> dict[str, int]:
    return _cases(question, learn_from).aggregate(
        positives=models.Count("pk", filter=Q(taught=True)),
        negatives=models.Count("pk", filter=Q(taught=False)),
        final_labels=models.Count("pk", filter=Q(status=Status.FINAL)),
        underlined=models.Count("pk", filter=Q(finished=True)),
    )


def trials_for(
    question: Question, progress: Progress, *, learn_from: int | None = None, score_on: int | None = None
) -> dict[int, Trial]:
    """By case. `learn_from` and `score_on` each name the one person whose underlinings count, if not all."""
    cases = _cases(question, learn_from).annotate(judged=_finished_pass(score_on))
    cases = cases.filter(Q(taught__isnull=False) | Q(marked=True) | Q(judged=True))
    rows = cases.order_by("entry__draw", "pk").values("pk", "status", "taught", "finished", "judged")
    facts = {row["pk"]: row for row in rows}
    taught = _places(Underlining, _teaching(question, learn_from))
    rejected = _places(Rejection, Assignment.objects.filter(case__question=question, **_by(learn_from)))
    # What a reviewer marks is led by the highlights, so only underlining passes can judge them.
    passes = Assignment.objects.filter(task=Task.UNDERLINE, finished_at__isnull=False, **_by(score_on))
    reference = _places(Underlining, passes.filter(case__question=question))

    def trial(case: Case, notes: list[Note]) -> Trial:
        joined, fact = JoinedNotes(notes), facts[case.pk]
        spans = joined.spans_of(taught[case.pk])
        example = Example(
            joined.text,
            fact["taught"],
            spans,
            # Withdrawn by a reviewer's doubt, an empty pass must not make the record a negative.
            finished=fact["finished"] and (fact["taught"] is not None or bool(spans)),
            final=case.status == Status.FINAL,
            rejected=[
                (start, end)
                for start, end in joined.spans_of(rejected[case.pk])
                if not any(start < last and first < end for first, last in spans)
            ],
        )
        truth = joined.spans_of(reference[case.pk]) if fact["judged"] else []
        return Trial(example, truth, case.document.patient_key)

    # Those that nobody has worked on, by weak label; the others under None.
    groups = defaultdict(list)
    for pk, fact in facts.items():
        is_worked = fact["status"] == Status.FINAL or fact["finished"] or fact["judged"]
        groups[None if is_worked or pk in taught or pk in rejected else fact["taught"]].append(pk)

    trials: dict[int, Trial] = {}
    # Training would use no more, and a whole cohort need not fit in memory. The smaller class goes first.
    allowance = MOST_CHARACTERS // 2
    for label, ids in sorted(groups.items(), key=lambda group: len(group[1])):
        drawn, characters = dict[int, Trial](), 0
        for case, notes in chain.from_iterable(with_notes(question, ids)):
            progress("Reading records", len(trials) + len(drawn), len(facts))
            drawn[case.pk] = trial(case, notes)
            characters += len(drawn[case.pk].example.text)
            if label is not None and characters > allowance:
                break
        if label is not None:
            allowance = max(allowance, MOST_CHARACTERS - characters)
        for pk, each in drawn.items():
            trials[pk] = replace(each, example=replace(each.example, stands_for=len(ids) / len(drawn)))
    return dict(sorted(trials.items()))


def _teaching(question: Question, learn_from: int | None) -> QuerySet[Assignment]:
    """Whose underlinings count as evidence for "yes". A reviewer may mark the reason for another answer."""
    assignments = Assignment.objects.filter(case__question=question, **_by(learn_from))
    return assignments.filter(Q(task=Task.UNDERLINE) | Q(case__label=True)).exclude(case__label=False)


def _cases(question: Question, learn_from: int | None) -> QuerySet[Any]:
    """Each with `taught`, its label for training.

    A final label replaces the weak one, and a reviewer's doubt withdraws it. Where there is neither, a
    finished pass says yes if it underlined anything.
    """
    return (
        trainable(question)
        .annotate(
            finished=_finished_pass(learn_from),
            marked=has_assignment(
                task=Task.UNDERLINE,
                underlinings__isnull=False,
                underlinings__removed_at=None,
                underlinings__code__in=FOR_YES,
                **_by(learn_from),
            ),
        )
        .annotate(
            taught=models.Case(
                models.When(~Q(status__in=UNANSWERED), then="label"),
                models.When(weak_label__isnull=False, then="weak_label"),
                models.When(finished=True, then="marked"),
                output_field=models.BooleanField(null=True),
            )
        )
    )


def _finished_pass(author: int | None) -> Exists:
    # A pass that was finished before later notes came says nothing of the rest.
    return has_assignment(
        task=Task.UNDERLINE,
        finished_at__isnull=False,
        notes_read=F("case__document__note_count"),
        **_by(author),
    )


def _by(author: int | None) -> dict[str, int]:
    return {} if author is None else {"user": author}


def _places(kind: type[Mark], assignments: QuerySet[Assignment]) -> Places:
    marks = kind._default_manager.filter(assignment__in=assignments, removed_at=None, code__in=FOR_YES)
    places: Places = defaultdict(set)
    for case, note, start, end in marks.values_list("assignment__case", "note", "start", "end"):
        places[case].add((note, start, end))
    return places
