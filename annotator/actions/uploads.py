"""Files from the browser, kept from their preview until their import ends."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import IO

from django.db import transaction
from django.utils import timezone

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.imports import import_rows, read_with_progress
from annotator.formats import notes
from annotator.models import Job, Project, Question, Upload, UploadChunk, User
from modeling.errors import Refusal

MAX_BYTES = 2**31
CHUNK_BYTES = 2**22
KEPT_FOR = timedelta(days=1)


def store_upload(user: User, project: Project, *, name: str, file: IO[bytes]) -> Upload:
    upload = Upload.objects.create(project=project, name=name)
    # A transaction for each chunk, so that a large file does not hold up people's saves.
    while data := file.read(CHUNK_BYTES):
        UploadChunk.objects.create(upload=upload, data=data)
    audit(user, project.pk, "file.upload", upload=upload.pk)
    return upload


def preview_upload(user: User, upload: Upload, options: notes.Options) -> notes.Preview:
    audit(user, upload.project_id, "file.read", upload=upload.pk)
    with _on_disk(upload) as path:
        return notes.preview(path, options)


@transaction.atomic
def start_import(user: User, upload: Upload, options: notes.Options, question: Question | None) -> Job:
    return jobs.enqueue(user, Job.Kind.IMPORT, upload.project, question, upload=upload.pk, **asdict(options))


def run_import(run: jobs.Run) -> str:
    """A failed import keeps its upload, so that the columns can be corrected without sending it again."""
    arguments = dict(run.job.arguments)
    upload = Upload.objects.filter(pk=arguments.pop("upload")).first()
    if upload is None:
        raise Refusal("The uploaded file is no longer kept. Choose it again.")
    with _on_disk(upload) as path:
        message = import_rows(run, upload.name, read_with_progress(run, path, notes.Options(**arguments)))
    upload.delete()
    return message


def discard_old_uploads() -> None:
    old = Upload.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    old.exclude(project__jobs__state__in=Job.UNFINISHED).delete()


@contextmanager
def _on_disk(upload: Upload) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        with path.open("wb") as file:
            for pk in list(upload.chunks.order_by("pk").values_list("pk", flat=True)):
                file.write(UploadChunk.objects.get(pk=pk).data)
        yield path
