"""Suggesting answers for the records that wait, the head of the queue first."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from django.db import transaction

from annotator.actions.entries import rank
from annotator.actions.locks import lock
from annotator.actions.relearning.vectors import VectorStore
from annotator.models import CachedSuggestions, Entry, Form, Note, SuggesterVersion
from annotator.queries.queues import queue_of
from annotator.queries.scope import entries_with_notes
from annotator.queries.suggester_examples import record_of
from annotator.queries.suggester_questions import SuggestedQuestions
from annotator.queries.suggester_state import Backlog
from annotator.queries.suggestions import Basis
from modeling import suggesting
from modeling.encoder import Encoder

HEAD_OF_QUEUE = 100
RECORDS_AT_ONCE = 50
# Added to each question's count, so that its first few positives do not end its turn.
_FEW_POSITIVES = 10


class Application:
    """Of one version. A question that has changed since it was learned is suggested from its wording."""

    def __init__(self, questions: SuggestedQuestions, version: SuggesterVersion) -> None:
        self._questions, self._form, self._version = questions, questions.form, version
        self._backlog = Backlog(questions, version)

    def run(self, encoder: Encoder | None) -> Iterator[None]:
        """Yields after each batch, which is kept. Beyond the head, records that have nothing go first."""
        cached = dict(self._backlog.entries().values_list("pk", "cached_suggestions"))
        head = set(queue_of(self._form).values_list("pk", flat=True)[:HEAD_OF_QUEUE])
        ids = sorted(cached, key=lambda pk: (pk not in head, cached[pk] is not None))
        learned = suggesting.loads(bytes(self._version.file), encoder)
        for batch in entries_with_notes(self._form, ids, RECORDS_AT_ONCE):
            self._keep(self._suggest(learned, batch))
            yield

    def _suggest(
        self, learned: suggesting.Suggester, batch: Sequence[tuple[Entry, list[Note]]]
    ) -> list[CachedSuggestions]:
        digests, version = self._questions.digests, self._version
        versions = {
            name: version.version if version.questions.get(name) == digests[name] else None
            for name in digests
        }
        drawn = [(entry, record_of(entry, notes)) for entry, notes in batch]
        records, vectors = [record for _, record in drawn], VectorStore(self._form, version.encoder, drawn)
        by_version: dict[int | None, list[dict[str, suggesting.Suggestion]]]
        by_version = {version.version: learned.suggest(records)}
        vectors.save()
        if None in versions.values():
            by_version[None] = suggesting.train(self._questions.asked, []).suggest(records)
        rows = []
        for index, (entry, notes) in enumerate(batch):
            basis = Basis(self._questions, notes)
            found = {name: by_version[number][index][name] for name, number in versions.items()}
            stored = {name: basis.stored(name, found[name], versions[name]) for name in found}
            rows.append(
                CachedSuggestions(
                    entry=entry,
                    stamp=self._backlog.stamp,
                    note_count=entry.document.note_count,
                    score=self._score(found),
                    by_variable=stored,
                    proposals={name: each["proposal"] for name, each in stored.items()},
                )
            )
        return rows

    def _score(self, found: Mapping[str, suggesting.Suggestion]) -> float | None:
        """The mean chance of yes, in which the questions with the fewest positives so far weigh most."""
        positives = self._version.trained_on.get("yes", {})
        scores = {name: found[name].score for name in self._backlog.ranking_variables if name in found}
        weights = [(positives.get(name, 0) + _FEW_POSITIVES) ** -2 for name in scores]
        return fmean([score or 0 for score in scores.values()], weights) if scores else None

    @transaction.atomic
    def _keep(self, rows: list[CachedSuggestions]) -> None:
        lock(self._form)
        # The form may have been locked, or a patient erased, meanwhile.
        form = Form.objects.filter(pk=self._form.pk, locked_at=None, suggests=True).first()
        if form:
            left = set(
                form.entries.filter(pk__in=[row.entry_id for row in rows]).values_list("pk", flat=True)
            )
            CachedSuggestions.objects.bulk_create(
                [row for row in rows if row.entry_id in left],
                update_conflicts=True,
                update_fields=["stamp", "note_count", "score", "by_variable", "proposals"],
                unique_fields=["entry"],
            )
            rank(form, left)
