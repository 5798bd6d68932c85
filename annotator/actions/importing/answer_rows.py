"""Writing imported answers in bulk: a finished reading by the imported author, and its answers."""

import json
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Model
from django.utils import timezone

from annotator.models import Assignment, Guideline, Question, Reading, Review, Task, User
from modeling.forms.answer_types import Given

ROWS_IN_A_STATEMENT = 500


class NewAnswer(NamedTuple):
    document: int
    entry: int
    case: int
    question: int
    note_count: int
    given: Given


def insert_answers(questions: Sequence[Question], answers: Sequence[NewAnswer]) -> None:
    if not answers:
        return
    who: dict[str, Any] = {"user": User.objects.imported_author(), "task": Task.REVIEW}
    finished = who | {"finished_at": timezone.now()}
    notes = {answer.entry: answer.note_count for answer in answers}
    Reading.objects.bulk_create(
        (
            Reading(entry_id=pk, notes_shown=n, state=Reading.State.FINISHED, **finished)
            for pk, n in notes.items()
        ),
        ignore_conflicts=True,
    )
    # Filtering by the author would send SQLite through all that it has ever imported.
    found = Reading.objects.filter(entry__in=notes).values_list("entry", "pk", "user", "task")
    readings = {entry: pk for entry, pk, user, task in found if (user, task) == (who["user"].pk, Task.REVIEW)}
    _insert(
        Assignment(imported=True, **finished),
        ["reading_id", "case_id", "notes_read"],
        [(readings[answer.entry], answer.case, answer.note_count) for answer in answers],
    )
    assignments = dict(Assignment.objects.filter(reading__in=readings.values()).values_list("case", "pk"))
    versions = Guideline.objects.filter(question__in=questions).order_by("version")
    guidelines = dict(versions.values_list("question", "pk"))
    _insert(
        Review(),
        ["assignment_id", "guideline_id", "note_count", "value", "missing"],
        [
            (assignments[case], guidelines[question], count, None if missing else json.dumps(value), missing)
            for _, _, case, question, count, (value, missing) in answers
        ],
    )


def _insert(template: Model, columns: list[str], rows: Sequence[Sequence[Any]]) -> None:
    """Other columns are as in `template`. For a million rows, `bulk_create` would take several minutes."""
    fields = [f for f in template._meta.concrete_fields if f.column not in columns and not f.primary_key]
    constants = [field.get_db_prep_save(getattr(template, field.attname), connection) for field in fields]
    names = ", ".join(map(connection.ops.quote_name, [*columns, *(str(field.column) for field in fields)]))
    places = f"({', '.join(['%s'] * (len(columns) + len(fields)))})"
    with connection.cursor() as cursor:
        for first in range(0, len(rows), ROWS_IN_A_STATEMENT):
            batch = rows[first : first + ROWS_IN_A_STATEMENT]
            cursor.execute(
                f"INSERT INTO {template._meta.db_table} ({names}) VALUES {', '.join([places] * len(batch))}",
                list(chain.from_iterable((*row, *constants) for row in batch)),
            )
