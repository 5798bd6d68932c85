"""Importing a file: all of it or none of it, without keeping other people waiting."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

from django.db import transaction
from django.db.models import Aggregate, Count, Max, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.template.defaultfilters import pluralize

from annotator.actions import jobs
from annotator.actions.activation import catch_up
from annotator.actions.archives import import_archive
from annotator.actions.audit import audit
from annotator.actions.code_lists import adopt_codes, mark_coded
from annotator.actions.entries import open_entries
from annotator.actions.importing.answers import store_answers, variables_of
from annotator.actions.importing.dictionaries import store_dictionary
from annotator.actions.importing.ids import FileIds
from annotator.actions.importing.staging import Staging
from annotator.actions.importing.suggestions import APART, NOT_FOUND, discard_sources, store_suggestions
from annotator.actions.importing.work import (
    check_question_is_clear,
    question_for_labels,
    store_labels,
    store_passes,
)
from annotator.actions.locks import lock, lock_for_change
from annotator.actions.originals import chunks_in_batches
from annotator.actions.search_index import index_project
from annotator.actions.weak_labels import relabel
from annotator.errors import Refusal
from annotator.formats.archive import is_archive
from annotator.formats.notes import Content, NoteRow, Options, Problem, RecordRow, SuggestionTable, read_notes
from annotator.models import AnswerSource, Document, Import, Job, Note, Project, Question


def import_file(run: jobs.Run, name: str, path: Path, options: Options) -> str:
    if is_archive(path):
        return _import_archive(run, name, path)

    variables = variables_of(run.job.project)

    def read(stage: str) -> Iterator[Content]:
        return read_notes(path, options, partial(run.progress, stage), variables)

    rows = read("Reading the file")
    opening = list(_up_to_first_row(rows))
    if any(isinstance(each, SuggestionTable) for each in opening):
        return _import_suggestions(run, name, chain(opening, rows), options)
    # Whether 7 is the project's 007 depends on whether the file has 007 too, perhaps further down.
    same_ids = FileIds(read("Reading the ids")) if options.similar_ids == "same" else None
    return import_rows(run, name, chain(opening, rows), options, same_ids)


def import_rows(
    run: jobs.Run,
    name: str,
    rows: Iterable[Content],
    options: Options | None = None,
    same_ids: FileIds | None = None,
) -> str:
    """Add the rows, then bring weak labels and highlights up to date."""
    # An earlier attempt may have stored the rows and died before the rest.
    import_ = Import.objects.filter(job=run.job, complete=True).first()
    import_ = import_ or _store(run, name, rows, options or Options(), same_ids)
    only_adds = not import_.notes_known + import_.records_matched + import_.notes_withdrawn
    bring_up_to_date(run, **{"document__in": import_.notes.values("document")} if only_adds else {})
    # The caller now drops the upload, which a later attempt may be reading.
    run.confirm()
    return describe(import_)


def bring_up_to_date(run: jobs.Run, **changed: object) -> None:
    run.cancellable = False
    index_project(run.job.project, run.progress)
    for question in run.job.project.questions.filter(form__locked_at=None):
        relabel(run, question, question.cases.filter(**changed))
        catch_up(run, question)


def count_notes(documents: QuerySet[Document]) -> None:
    notes = Note.objects.filter(document=OuterRef("pk"), source__complete=True).values("document")

    def each(aggregate: Aggregate) -> Subquery:
        return Subquery(notes.annotate(value=aggregate).values("value"))

    documents.update(
        note_count=Coalesce(each(Count("pk")), 0),
        notes_withdrawn=Coalesce(each(Count("withdrawn_at")), 0),
        last_withdrawal=each(Max("withdrawn_at")),
    )


def count_withdrawals(import_: Import) -> None:
    for note in import_.replaced.get("withdrawn", []):
        count_notes(Document.objects.filter(notes=note))


def discard_incomplete(project: Project, **only: int) -> None:
    for import_ in project.imports.filter(complete=False, **only):
        for chunks in chunks_in_batches(import_.originals.all()):
            chunks.delete()
        for rows in (import_.notes.only("pk"), import_.documents.only("pk"), import_.problems.order_by()):
            while ids := list(rows.values_list("pk", flat=True)[:2000]):
                rows.filter(pk__in=ids).delete()
        discard_sources(import_.answer_sources.all())
        import_.delete()


def discard_abandoned() -> None:
    """Remove the hidden rows of imports whose process was killed."""
    for import_ in (
        Import.objects.filter(complete=False).exclude(job__state__in=Job.UNFINISHED).only("project")
    ):
        discard_incomplete(import_.project, pk=import_.pk)
    discard_sources(AnswerSource.objects.filter(complete=False, file__complete=True))


def _up_to_first_row(rows: Iterator[Content]) -> Iterator[Content]:
    for row in islice(rows, 1000):
        yield row
        if not isinstance(row, Problem):
            return


def _import_suggestions(run: jobs.Run, name: str, rows: Iterable[Content], options: Options) -> str:
    project = run.job.project
    if not (import_ := Import.objects.filter(job=run.job, complete=True).first()):
        discard_incomplete(project)
        import_ = Import.objects.create(project=project, job=run.job, name=name[:255])
        try:
            store_suggestions(run, import_, rows, options)
        finally:
            discard_incomplete(project, pk=import_.pk)
    run.cancellable = False
    run.confirm()
    return describe(import_)


def _import_archive(run: jobs.Run, name: str, path: Path) -> str:
    project = run.job.project
    discard_incomplete(project)
    hidden = Import.objects.create(project=project, job=run.job, name=name[:255])
    try:
        return import_archive(run, path, hidden)
    finally:
        discard_incomplete(project, pk=hidden.pk)


def _store(
    run: jobs.Run, name: str, rows: Iterable[Content], options: Options, same_ids: FileIds | None
) -> Import:
    project = run.job.project
    discard_incomplete(project)
    import_ = Import.objects.create(project=project, job=run.job, name=name[:255])
    # At the first label, so that a long file is not read to its end only to be refused.
    check_question = cache(partial(check_question_is_clear, run.job))
    try:
        staging = Staging(import_, run.confirm, options, same_ids)
        for row in rows:
            if isinstance(row, SuggestionTable):
                raise Refusal(APART)
            if isinstance(row, NoteRow | RecordRow) and (row.label is not None or staging.passes):
                check_question()
            staging.take(row)
        staging.finish()
        rows_used = import_.notes_added + import_.notes_known + import_.records_matched
        if not (rows_used or import_.retractions or staging.dictionaries):
            first = import_.problems.first()
            cause = f" {first.place}: {first.message}" if first else ""
            advice = "" if project.documents.exists() else " Import the notes first."
            raise Refusal(f"The file has no notes, and names no record of the project.{cause}{advice}")
        run.progress("Saving", 0, 0)
        _publish(run, project, staging)
    except BaseException:
        discard_incomplete(project, pk=import_.pk)
        raise
    return import_


@transaction.atomic
def _publish(run: jobs.Run, project: Project, staging: Staging) -> None:
    """Everything that people can see changes here, in one transaction."""
    lock(project)
    run.confirm()
    import_ = staging.import_
    import_.complete = True
    import_.save()
    staging.change_what_was_there()
    count_notes(Document.objects.filter(pk__in=import_.notes.values("document")))
    count_withdrawals(import_)
    for form in project.forms.filter(locked_at=None):
        open_entries(form)
    for dictionary in staging.dictionaries:
        store_dictionary(run.job.user, import_, dictionary, staging.problems)
    for question in project.questions.filter(form__locked_at=None):
        if question.pk == run.job.question_id and question.code_system == Question.CodeSystem.OWN:
            carried = sorted({code for facts in staging.facts.values() for code in facts.codes})
            import_.replaced["adopted"] = {question.pk: adopt_codes(question, carried)}
        mark_coded(question)
    has_labels = any(facts.label is not None for facts in staging.facts.values())
    if has_labels or staging.passes:
        question = question_for_labels(run.job, coded=staging.has_coded_spans)
        lock_for_change(question.form)
        import_.replaced["labels"] = store_labels(question, staging.facts) if has_labels else {}
        import_.passes_added = store_passes(question, staging.passes)
    answers = {document: facts.answers for document, facts in staging.facts.items() if facts.answers}
    store_answers(import_, answers, staging.problems, run.confirm)
    staging.problems.sum_up()
    staging.problems.store()
    import_.save()
    run.confirm()
    audit(run.job.user, project.pk, "notes.import", **{"import": import_.pk})


def describe(import_: Import) -> str:
    added = f"{_count(import_.notes_added, 'note')} and {_count(import_.records_added, 'record')}"
    source = f" from “{import_.replaced['source']}”" if "source" in import_.replaced else ""
    unsupported = import_.problems.filter(message__endswith=NOT_FOUND).count() if source else 0
    known = _count(import_.suggestions_known, "suggestion")
    parts = {
        f"Added {_count(import_.suggestions_added, 'suggestion')}{source}.": import_.suggestions_added,
        "They replace its earlier ones.": import_.replaced.get("replaces_source"),
        f"Already there: {known}{source}.": import_.suggestions_known,
        f"With a quote that was not found: {unsupported:,}.": unsupported,
        f"Added {added}.": import_.notes_added + import_.notes_known,
        f"Read by OCR: {_count(import_.notes_from_ocr, 'note')}.": import_.notes_from_ocr,
        f"Already there: {_count(import_.notes_known, 'note')}.": import_.notes_known,
        f"Matched {_count(import_.records_matched, 'record')}.": import_.records_matched,
        f"Added {_count(len(import_.replaced.get('forms', [])), 'form')}.": import_.replaced.get("forms"),
        f"Added {_count(import_.questions_added, 'question')}.": import_.questions_added,
        f"Changed {_count(import_.questions_changed, 'question')}.": import_.questions_changed,
        f"Added {_count(import_.answers_added, 'answer')}.": import_.answers_added,
        f"Withdrawn: {_count(import_.notes_withdrawn, 'note')}.": import_.notes_withdrawn,
        f"Finished underlining passes: {import_.passes_added:,}.": import_.passes_added,
        f"Skipped: {_count(import_.rows_skipped, 'row')}.": import_.rows_skipped,
    }
    return " ".join(part for part, count in parts.items() if count) or "Nothing has changed."


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{pluralize(number)}"
