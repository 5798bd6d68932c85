"""Notes' original files: stored and removed a few megabytes at a time, and audited when read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Length

from annotator.actions.audit import audit
from annotator.actions.files import CHUNK_BYTES, read_chunks
from annotator.formats.extraction import render_page
from annotator.formats.originals import Original
from annotator.models import Entry, Note, OriginalChunk, OriginalFile, User
from annotator.queries.batches import batched

BATCH_CHUNKS = 500


def attach_original(note: Note, original: Original) -> None:
    """Describe the file on a new note. Neither is saved yet."""
    note.original = OriginalFile(
        source_id=note.source_id,
        content_type=original.content_type,
        size=len(original.content),
        digest=original.digest,
        pages=[{"start": page.start, "ocr": page.is_ocr} for page in original.pages],
    )


def store_originals(files: Sequence[tuple[OriginalFile, bytes]], confirm: Callable[[], None]) -> None:
    """Store the files of an import that is still hidden, since a file is not whole until this returns."""
    if not files:
        return
    with transaction.atomic():
        confirm()
        OriginalFile.objects.bulk_create(original for original, _ in files)
    chunks = (
        OriginalChunk(original=original, data=content[start : start + CHUNK_BYTES])
        for original, content in files
        for start in range(0, len(content), CHUNK_BYTES)
    )
    store_chunks(chunks, confirm)


def store_chunks(chunks: Iterable[OriginalChunk], confirm: Callable[[], None]) -> None:
    for batch in batched(chunks, lambda chunk: len(chunk.data), BATCH_CHUNKS):
        with transaction.atomic():
            confirm()
            OriginalChunk.objects.bulk_create(batch)


def chunks_in_batches(originals: QuerySet[OriginalFile]) -> Iterator[QuerySet[OriginalChunk]]:
    """The files' chunks, to delete ahead of their notes, which would take gigabytes with them at once."""
    sizes = OriginalChunk.objects.filter(original__in=originals).values_list("pk", Length("data"))
    while some := list(sizes[:BATCH_CHUNKS]):
        for batch in batched(some, itemgetter(1), BATCH_CHUNKS):
            yield OriginalChunk.objects.filter(pk__in=[pk for pk, _ in batch])


def show_page(user: User, entry: Entry, original: OriginalFile, number: int) -> bytes:
    """A page of the original file as a PNG. Raises BadRow."""
    png = render_page(Original(b"".join(read_chunks(original)), original.content_type), number)
    _audit(user, entry, original, "original.read", page=number)
    return png


def download_original(user: User, entry: Entry, original: OriginalFile) -> Iterator[bytes]:
    _audit(user, entry, original, "original.download")
    return read_chunks(original)


def _audit(user: User, entry: Entry, original: OriginalFile, action: str, **details: int) -> None:
    # The log names a record by any one of its cases. A form without questions has none.
    ids: Any = entry.cases.order_by("pk").values(record=F("pk")).first() or {}
    audit(user, entry.form.project_id, action, details, **ids | {"note": original.note_id})
