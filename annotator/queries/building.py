"""What the pages that build a form offer, and what they warn of."""

from collections import defaultdict
from itertools import chain

from django.db.models import Count

from annotator.models import UNSETTLED, Form, Note, Project, Question, Status

NOTE_TYPES_OFFERED = 60
ROWS_SAMPLED = 1000
MOST_VALUES = 50
LONGEST_VALUE = 60


def common_note_types(project: Project) -> list[tuple[str, int]]:
    notes = Note.objects.filter(source__project=project, source__complete=True).exclude(note_type="")
    counted = notes.values_list("note_type").annotate(count=Count("pk"))
    return list(counted.order_by("-count", "note_type")[:NOTE_TYPES_OFFERED])


def column_values(project: Project) -> dict[str, list[str]]:
    """Each column's values in a sample of rows, where they are few and short, by its lower-case name."""
    notes = Note.objects.filter(source__project=project, source__complete=True)
    samples = (
        rows.values_list("metadata", flat=True)[:ROWS_SAMPLED]
        for rows in (notes, project.documents.filter(source__complete=True))
    )
    found = defaultdict(set)
    for metadata in chain.from_iterable(samples):
        for name, value in metadata.items():
            found[name.lower()].add(value.strip())
    return {
        name: sorted(values - {""})
        for name, values in found.items()
        if len(values) <= MOST_VALUES and max(map(len, values)) <= LONGEST_VALUE
    }


def questions_before(project: Project, form: Form | None = None, position: float = 0) -> list[Question]:
    """The questions that a condition at this place may name.

    Without a form, the place is that of a new one.
    """
    questions = project.questions.filter(retired_at=None).select_related("form")
    return [each for each in questions if form is None or (each.form_id, each.position) < (form.pk, position)]


def count_finished(form: Form) -> dict[str, int]:
    """The records that need no more reviews: those `included`, and those `excluded`."""
    finished = form.entries.filter(status__in=[Status.FINAL, Status.AUTOMATIC, *UNSETTLED])
    return {
        "included": finished.filter(exclusion="").count(),
        "excluded": finished.exclude(exclusion="").count(),
    }
