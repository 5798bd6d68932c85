"""Keeping the search index in step with the notes. Searches are right however far behind it is."""

from collections.abc import Callable
from itertools import groupby

from django.db import transaction
from django.db.models import F, Q, QuerySet

from annotator.models import Document, IndexedRecord, Job, Note, Project
from annotator.models.full_text import SHARD_RECORDS, engine, shard_of
from annotator.queries.scope import document_batches
from annotator.queries.search_index import UNINDEXED
from modeling.text.index_tokens import tokenize

INDEXING = "Indexing notes for search"


def index_project(project: Project, progress: Callable[[str, int, int], None]) -> None:
    _index(project.documents.all(), progress)


def index_backlog() -> None:
    """What an upgrade, a backup, an archive or a dropped shard has left. Imports do their own."""
    importing = Job.objects.filter(kind__in=[Job.Kind.IMPORT, Job.Kind.UNDO], state=Job.State.RUNNING)
    documents = Document.objects.filter(project__is_deleted=False)
    _index(documents.exclude(project__in=importing.values("project")), lambda *_: None)


@transaction.atomic
def unindex(documents: QuerySet[Document]) -> None:
    """Leave no word of these records in the index. Call it in the transaction that removes or hides notes."""
    engine().lock()
    indexed = IndexedRecord.objects.filter(document__in=documents).values_list("pk", flat=True)
    for shard in set(map(shard_of, indexed)):
        engine().drop(shard)
        _indexed_in(shard).delete()


def _index(documents: QuerySet[Document], progress: Callable[[str, int, int], None]) -> None:
    ids = sorted(documents.filter(UNINDEXED, note_count__gt=0).values_list("pk", flat=True))
    done = 0
    for shard, of_shard in groupby(ids, shard_of):
        for batch in document_batches(list(of_shard)):
            progress(INDEXING, done, len(ids))
            _index_batch(shard, batch)
            done += len(batch)


def _index_batch(shard: int, documents: list[int]) -> None:
    """The slow part, making tokens, is done before the transaction."""
    waiting = Note.objects.filter(
        Q(document__indexed=None) | Q(document__indexed__last_note__lt=F("pk")),
        document__in=documents,
        document__project__is_deleted=False,
        source__complete=True,
    )
    columns = ("pk", "document", "document__note_count")
    notes = sorted(waiting.values_list(*columns, "text"))
    rows, records = [], {}
    for (note, document, count, _), tokens in zip(notes, tokenize(each[-1] for each in notes), strict=True):
        rows += engine().rows(note, document, tokens)
        records[document] = IndexedRecord(document_id=document, note_count=count, last_note=note)
    with transaction.atomic():
        engine().lock()
        # Otherwise an erasure, an undo or another worker came between. The backlog takes up what is left.
        if not notes or sorted(waiting.values_list(*columns)) != [each[:-1] for each in notes]:
            return
        if not _indexed_in(shard).exists():
            engine().create(shard)
        if rows:
            engine().insert(shard, rows)
        IndexedRecord.objects.bulk_create(
            records.values(),
            update_conflicts=True,
            unique_fields=["document"],
            update_fields=["note_count", "last_note"],
        )


def _indexed_in(shard: int) -> QuerySet[IndexedRecord]:
    return IndexedRecord.objects.filter(pk__gte=shard * SHARD_RECORDS, pk__lt=(shard + 1) * SHARD_RECORDS)
