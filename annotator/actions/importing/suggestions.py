"""Importing a model's or a rule's suggestions from elsewhere, as one source that nobody sees half made."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby

from django.db import transaction

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.importing.problems import Problems
from annotator.actions.importing.record_rows import RecordFinder
from annotator.actions.importing.suggestion_spool import Spool, Suggested
from annotator.actions.locks import lock
from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.cells import BadRow, storable
from annotator.formats.notes import Options, Problem, SuggestionTable
from annotator.models import AnswerSource, Case, Entry, Import, Note, ProposedAnswer
from annotator.queries.batches import batched
from annotator.queries.scope import entries_with_notes
from modeling.text.quotes import QuoteFinder

BATCH = 2000
APART = "Suggestions are imported by themselves. Import the notes, forms and other tables first."
NOT_FOUND = "Unsupported: a quote is not in this record's notes, within the form's scope."
_EXTENSIONS = re.compile(r"(?<=.)(?:\.[A-Za-z]{2,7}){1,2}$")


def source_name(options: Options, file: str) -> str:
    name = " ".join(storable(options.source or "").split())
    if len(name) > limits.SOURCE_NAME_CHARACTERS:
        raise Refusal(f"The source's name is over the limit of {limits.SOURCE_NAME_CHARACTERS} characters.")
    return name or _EXTENSIONS.sub("", file)[: limits.SOURCE_NAME_CHARACTERS]


def store_suggestions(run: jobs.Run, import_: Import, items: Iterable[object], options: Options) -> None:
    """`import_` is the file's hidden import, which this completes."""
    name = source_name(options, import_.name)
    source = import_.answer_sources.create(project=import_.project, kind=AnswerSource.Kind.OUTSIDE, name=name)
    questions = {each.variable: each for each in import_.project.questions.select_related("form")}
    with closing(Spool(questions)) as spool:
        writer = _Writer(run, import_, source, spool)
        writer.read(items)
        writer.match_records(options)
        writer.write()
    if not import_.suggestions_added:
        first = import_.problems.filter(skipped=True).first()
        cause = f" {first.place}: {first.message}" if first else ""
        advice = "" if questions and import_.project.documents.exists() else " Import notes and forms first."
        raise Refusal(f"None of the file's suggestions can be used.{cause}{advice}")
    _publish(run, import_, source, is_named=bool(options.source))
    discard_sources(AnswerSource.objects.filter(file__project=import_.project, complete=False))


def discard_sources(sources: Iterable[AnswerSource]) -> None:
    """Delete the sources in short transactions, since one may have a million rows."""
    for source in sources:
        while ids := list(source.answers.values_list("pk", flat=True)[:BATCH]):
            ProposedAnswer.objects.filter(pk__in=ids).delete()
        source.delete()


class _Writer:
    def __init__(self, run: jobs.Run, import_: Import, source: AnswerSource, spool: Spool) -> None:
        self._run, self._import, self._source, self._spool = run, import_, source, spool
        self._problems, self._digest = Problems(import_), hashlib.sha256()

    def read(self, items: Iterable[object]) -> None:
        for item in items:
            if not isinstance(item, SuggestionTable | Problem):
                raise Refusal(APART)
            for row in item.rows if isinstance(item, SuggestionTable) else [item]:
                if isinstance(row, Problem):
                    self._problems.report(row)
                    self._store_if_full()
                    continue
                self._spool.add(row)
                if row.remark:
                    self._problems.remark(row.record, row.remark)

    def match_records(self, options: Options) -> None:
        finder = RecordFinder(self._import.project, options, list(self._spool.subjects))
        for subject, named in self._spool.subjects.items():
            try:
                (document, *others), _ = finder.find(subject)
                if others:
                    raise BadRow("The patient has several records, so the row needs a record's id.")
                self._spool.match(named, document)
            except BadRow as error:
                key = "" if finder.may_be_erased(subject) else subject.key or subject.note_id
                self._problems.skip(named, str(error), key, named.rows)
                self._store_if_full()

    def write(self) -> None:
        done = 0
        for _, of_form in groupby(self._spool.merged(), lambda each: each.question.form_id):
            for batch in batched(of_form, lambda each: each.size, BATCH):
                self._run.progress("Finding the quotes", done, self._spool.rows)
                done += sum(each.rows for each in batch)
                self._store(list(self._answers(batch)))
        self._problems.sum_up()
        self._store([])
        self._source.digest = self._digest.hexdigest()

    def _answers(self, batch: Sequence[Suggested]) -> Iterator[ProposedAnswer]:
        form = batch[0].question.form
        by_document = {pk: list(own) for pk, own in groupby(batch, lambda each: each.document)}
        entries = form.entries.filter(document__in=by_document).order_by("document")
        ids = list(entries.values_list("pk", flat=True))
        rows = Case.objects.filter(entry__in=ids).values_list("entry", "question", "pk")
        cases = {(entry, question): pk for entry, question, pk in rows}
        for entry, notes in (pair for pairs in entries_with_notes(form, ids) for pair in pairs):
            finder = QuoteFinder([note.text for note in notes])
            for each in by_document.pop(entry.document_id):
                case = cases.get((entry.pk, each.question.pk))
                if each.fault or case is None:
                    self._skip(each, each.fault or "The question has been removed.", entry.document.key)
                else:
                    yield self._answer(each, case, entry, notes, finder)
        for each in (each for own in by_document.values() for each in own):
            self._skip(each, "The form was locked before this record arrived.", "")

    def _answer(
        self, suggested: Suggested, case: int, entry: Entry, notes: Sequence[Note], finder: QuoteFinder
    ) -> ProposedAnswer:
        variable, document = suggested.question.variable, entry.document
        quotes = [
            [code, [[notes[index].key, start, end] for index, start, end in finder.find(quote)]]
            for code, quote in suggested.quotes
        ]
        found = all(places for _, places in quotes) if quotes else None
        if found is False:
            self._problems.warn(suggested, f"{variable}: {NOT_FOUND}", document.key)
        content = {
            "value": suggested.value,
            "confidence": suggested.confidence,
            "quotes": quotes,
            "note_count": document.note_count,
        }
        self._digest.update(json.dumps([document.key, variable, content]).encode())
        return ProposedAnswer(answer_source_id=self._source.pk, case_id=case, quotes_found=found, **content)

    def _skip(self, suggested: Suggested, cause: str, key: str) -> None:
        self._problems.skip(suggested, f"{suggested.question.variable}: {cause}", key, suggested.rows)

    def _store_if_full(self) -> None:
        if len(self._problems.waiting) >= BATCH:
            self._store([])

    @transaction.atomic
    def _store(self, answers: list[ProposedAnswer]) -> None:
        self._run.confirm()
        self._import.suggestions_added += len(ProposedAnswer.objects.bulk_create(answers))
        self._problems.store()


@transaction.atomic
def _publish(run: jobs.Run, import_: Import, source: AnswerSource, *, is_named: bool) -> None:
    """Make the source visible in place of the one of that name, unless one has the very same rows."""
    project = import_.project
    lock(project)
    run.confirm()
    active = project.answer_sources.filter(kind=AnswerSource.Kind.OUTSIDE, complete=True)
    earlier = active.filter(name=source.name)
    # A copy of a file, saved under another name, is no second source.
    alike = (earlier if is_named or earlier else active).filter(digest=source.digest)
    same = next((each for each in alike if each.answers.count() == import_.suggestions_added), None)
    import_.replaced = {"named": [], "documents": {}, "notes": {}, "source": (same or source).name}
    if same:
        import_.suggestions_known, import_.suggestions_added = import_.suggestions_added, 0
    else:
        import_.replaced["replaces_source"] = bool(earlier.update(complete=False))
        source.complete = True
        source.save()
    import_.complete = True
    import_.save()
    audit(run.job.user, project.pk, "source.import", source=(same or source).pk, **{"import": import_.pk})
