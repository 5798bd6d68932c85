"""Files in the database, written and read a chunk at a time so that they hold nobody up."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

from django.utils import timezone

from annotator.formats.temporary import discard_temporary_folders
from annotator.models import Export, Job, OriginalFile, Upload

CHUNK_BYTES = 2**22
KEPT_FOR = timedelta(days=1)


def write_chunks(file: Upload | Export, blocks: Iterable[bytes]) -> int:
    """Returns the size."""
    chunk, size = bytearray(), 0
    for block in blocks:
        chunk += block
        size += len(block)
        if len(chunk) >= CHUNK_BYTES:
            file.chunks.create(data=bytes(chunk))
            chunk.clear()
    file.chunks.create(data=bytes(chunk))
    return size


def read_chunks(file: Upload | Export | OriginalFile) -> Iterator[bytes]:
    for pk in list(file.chunks.order_by("pk").values_list("pk", flat=True)):
        yield bytes(file.chunks.get(pk=pk).data)


def discard_old_files() -> None:
    for kind in (Upload, Export):
        old = kind.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
        old.exclude(project__jobs__state__in=Job.UNFINISHED).delete()
    discard_temporary_folders(older_than=KEPT_FOR)
