"""What a question's model learns from."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.db import models
from django.db.models import F, Q, QuerySet

from annotator.models import Assignment, Question, Status, Task, Underlining
from annotator.queries.joined import JoinedNotes
from annotator.queries.queues import has_assignment
from annotator.queries.scope import with_notes
from modeling.highlighting import Example


def training_cases(question: Question) -> QuerySet[Any]:
    """The cases with something to teach, each with `taught`, its label for training, and `finished`.

    A final label replaces the weak one, and a reviewer's doubt withdraws it. Where there is neither, a
    finished pass says yes if it underlined anything.
    """
    cases = question.cases.annotate(
        # A pass that was finished before later notes came says nothing of the rest.
        finished=has_assignment(
            task=Task.UNDERLINE, state=Assignment.State.FINISHED, notes_read=F("case__document__note_count")
        ),
        marked=has_assignment(underlinings__isnull=False, underlinings__removed_at=None),
    ).annotate(
        taught=models.Case(
            models.When(~Q(status=Status.UNREAD), then="label"),
            models.When(weak_label__isnull=False, then="weak_label"),
            models.When(finished=True, then="marked"),
            output_field=models.BooleanField(null=True),
        )
    )
    return cases.filter(Q(taught__isnull=False) | Q(marked=True))


def count_training(question: Question) -> dict[str, int]:
    return training_cases(question).aggregate(
        positives=models.Count("pk", filter=Q(taught=True)),
        negatives=models.Count("pk", filter=Q(taught=False)),
        final_labels=models.Count("pk", filter=Q(status=Status.FINAL)),
        underlined=models.Count("pk", filter=Q(finished=True)),
    )


def examples_for(question: Question, progress: Callable[[str, int, int], None]) -> list[Example]:
    cases = training_cases(question)
    facts = {pk: rest for pk, *rest in cases.values_list("pk", "taught", "finished")}
    marks = defaultdict(set)
    underlinings = Underlining.objects.filter(assignment__case__question=question, removed_at=None)
    for case_id, *mark in underlinings.values_list("assignment__case", "note", "start", "end"):
        marks[case_id].add(tuple(mark))

    examples: list[Example] = []
    for batch in with_notes(question, sorted(facts)):
        progress("Reading records", len(examples), len(facts))
        for case, notes in batch:
            joined, (label, finished) = JoinedNotes(notes), facts[case.pk]
            spans = sorted(joined.to_joined(*mark) for mark in marks[case.pk] if mark[0] in joined)
            examples.append(Example(joined.text, label, spans, finished))
    return examples


def new_since_training(question: Question) -> dict[str, int]:
    """How many records have been answered, and underlined, since the latest version was trained."""
    work = Assignment.objects.filter(case__question=question, state=Assignment.State.FINISHED)
    if latest := question.versions.first():
        work = work.filter(finished_at__gt=latest.created_at)
    return work.aggregate(
        answered=models.Count("case", distinct=True, filter=~Q(task=Task.UNDERLINE)),
        underlined=models.Count("case", distinct=True, filter=Q(task=Task.UNDERLINE)),
    )
