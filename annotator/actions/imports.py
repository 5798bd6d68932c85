"""Importing notes: all of a file or none of it, without keeping other people waiting."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from django.db import transaction
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.template.defaultfilters import pluralize

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.code_lists import adopt_codes
from annotator.actions.highlights import catch_up
from annotator.actions.imported_work import question_for_labels, store_labels, store_underlinings
from annotator.actions.locks import lock, take_turn_to_change
from annotator.actions.questions import open_cases
from annotator.actions.staging import Staging
from annotator.actions.weak_labels import relabel
from annotator.formats.notes import Item, NoteRow, Options, read_notes
from annotator.models import Document, Import, Note, Project, Question
from modeling.errors import Refusal

Rows = Iterable[Item]


def read_with_progress(run: jobs.Run, path: Path, options: Options) -> Iterator[Item]:
    return read_notes(path, options, lambda done, total: run.progress("Reading the file", done, total))


def import_rows(run: jobs.Run, name: str, rows: Rows) -> str:
    """Add the rows, then bring weak labels and highlights up to date."""
    project = run.job.project
    # An earlier attempt may have stored the rows and died before the rest.
    record = Import.objects.filter(job=run.job, complete=True).first() or _store(run, name, rows)
    run.cancellable = False
    for question in project.questions.filter(locked_at=None):
        changed = question.cases.all()
        if not record.notes_known:
            changed = changed.filter(document__in=record.notes.values("document"))
        relabel(run, question, changed)
        catch_up(run, question)
    return describe(record)


def describe(record: Import) -> str:
    parts = [f"Added {_count(record.notes_added, 'note')} and {_count(record.records_added, 'record')}."]
    if record.notes_known:
        parts.append(f"Already there: {_count(record.notes_known, 'note')}.")
    if record.rows_skipped:
        parts.append(f"Skipped: {_count(record.rows_skipped, 'row')}.")
    return " ".join(parts)


def _store(run: jobs.Run, name: str, rows: Rows) -> Import:
    project = run.job.project
    _discard(project.imports.filter(complete=False))
    record = Import.objects.create(project=project, job=run.job, name=name[:255])
    ambiguous = run.job.question is None and project.questions.count() > 1
    try:
        staging = Staging(record, run.confirm)
        for row in rows:
            if ambiguous and isinstance(row, NoteRow) and (row.label is not None or row.passes):
                raise Refusal("The file has labels or underlinings. Say which question they belong to.")
            staging.take(row)
        staging.flush()
        if not record.notes_added and not record.notes_known:
            first = next((f" Line {p['line']}: {p['message']}" for p in record.problems), "")
            raise Refusal(f"The file has no notes to import.{first}")
        run.progress("Saving", 0, 0)
        _reveal(run, project, staging)
    except BaseException:
        _discard(Import.objects.filter(pk=record.pk, complete=False))
        raise
    return record


@transaction.atomic
def _reveal(run: jobs.Run, project: Project, staging: Staging) -> None:
    """Everything that people can see changes here, in one transaction."""
    lock(project)
    run.confirm()
    record = staging.record
    record.complete = True
    record.problems.sort(key=lambda problem: problem["line"])
    record.save()
    staging.update_known_rows()
    notes = Note.objects.filter(document=OuterRef("pk")).values("document").annotate(count=Count("pk"))
    grown = Document.objects.filter(pk__in=record.notes.values("document"))
    grown.update(note_count=Subquery(notes.values("count")))
    for question in project.questions.filter(locked_at=None):
        if question.pk == run.job.question_id and question.code_system == Question.CodeSystem.OWN:
            adopt_codes(question)
        open_cases(question)
    if staging.labels or staging.spans:
        question = question_for_labels(run.job, coded=staging.has_coded_spans)
        take_turn_to_change(question)
        store_labels(question, staging.labels, staging.labelled_notes)
        store_underlinings(question, staging.spans)
    audit(run.job.user, project.pk, "notes.import", **{"import": record.pk})


def _discard(imports: QuerySet[Import]) -> None:
    for record in imports:
        for rows in (record.notes.only("pk"), record.documents.only("pk")):
            while ids := list(rows.values_list("pk", flat=True)[:2000]):
                rows.filter(pk__in=ids).delete()
        record.delete()


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"
