"""Files from the browser, kept from their preview until their import ends."""

import io
import json
import os
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO, Any

from django.db import transaction

from annotator.actions import jobs
from annotator.actions.archives import archive_import_problem
from annotator.actions.audit import audit
from annotator.actions.files import CHUNK_BYTES, read_chunks, write_chunks
from annotator.actions.importing.answers import variables_of
from annotator.actions.importing.dictionary_preview import with_forms
from annotator.actions.importing.imports import import_file
from annotator.errors import Refusal
from annotator.formats import notes
from annotator.formats.archive import is_archive
from annotator.formats.reading.options import asked_for
from annotator.formats.temporary import temporary_folder
from annotator.formats.writing.streams import blocks_of
from annotator.models import Job, Project, Question, Upload, User

MAX_BYTES = 2**31
MAX_FILES = 10_000


def store_upload(user: User, project: Project, *, name: str, file: IO[bytes]) -> Upload:
    upload = Upload.objects.create(project=project, name=name)
    write_chunks(upload, blocks_of(file))
    audit(user, project.pk, "file.upload", upload=upload.pk)
    return upload


def store_as_zip(
    user: User, project: Project, *, name: str, file: IO[bytes], members: Sequence[tuple[str, int]]
) -> Upload:
    """`file` holds several files end to end, with these names and sizes."""
    if file.seek(0, os.SEEK_END) != sum(size for _, size in members):
        raise Refusal("The files did not arrive whole. Choose them again.")
    for member, count in Counter(member for member, _ in members).items():
        if count > 1:
            raise Refusal(f"Several of the files are named {member}. Zip the folders that tell them apart.")
    file.seek(0)
    with tempfile.TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w") as archive:
            for member, size in members:
                with archive.open(member, "w", force_zip64=True) as target:
                    for start in range(0, size, CHUNK_BYTES):
                        target.write(file.read(min(CHUNK_BYTES, size - start)))
        return store_upload(user, project, name=name, file=packed)


def preview_upload(user: User, upload: Upload, options: notes.Options) -> notes.Preview:
    audit(user, upload.project_id, "file.read", upload=upload.pk)
    with _on_disk(upload) as path:
        if is_archive(path):
            return notes.Preview("A Chartlight archive", problem=archive_import_problem(upload.project))
        preview = notes.preview(path, options, variables_of(upload.project))
    if preview.dictionary:
        preview = with_forms(preview, upload.project, preview.dictionary)
    # Some questions arise only from the whole file, so an attempt to import it is what asked them.
    attempts = upload.project.jobs.filter(kind=Job.Kind.IMPORT, arguments__upload=upload.pk)
    asked = asked_for(" ".join(attempts.values_list("message", flat=True)))
    return replace(preview, choices=preview.choices + [each for each in asked if each not in preview.choices])


@transaction.atomic
def start_import(user: User, upload: Upload, options: notes.Options, question: Question | None) -> Job:
    return jobs.enqueue(user, Job.Kind.IMPORT, upload.project, question, upload=upload.pk, **asdict(options))


@transaction.atomic
def start_import_of_suggestions(
    user: User, project: Project, *, name: str, suggestions: Sequence[Mapping[str, Any]]
) -> Job:
    """Import a list of suggestions as if it were a file, so a problem's line is its place in the list."""
    lines = io.BytesIO("".join(f"{json.dumps(each)}\n" for each in suggestions).encode())
    upload = store_upload(user, project, name="suggestions.jsonl", file=lines)
    unit: Any = project.unit
    options = notes.Options(unit=unit, source=name, ids="records", choice_cells="codes")
    return start_import(user, upload, options, None)


def run_import(run: jobs.Run) -> str:
    """A failed import keeps its upload, so that the columns can be corrected without sending it again."""
    arguments = dict(run.job.arguments)
    upload = Upload.objects.filter(pk=arguments.pop("upload")).first()
    if upload is None:
        raise Refusal("The uploaded file is no longer kept. Choose it again.")
    with _on_disk(upload) as path:
        message = import_file(run, upload.name, path, notes.Options(**arguments))
    upload.delete()
    return message


@contextmanager
def _on_disk(upload: Upload) -> Iterator[Path]:
    with temporary_folder() as folder:
        # A text file's name is its record's id.
        path = Path(folder) / upload.name.encode()[-240:].decode(errors="ignore")
        with path.open("wb") as file:
            file.writelines(read_chunks(upload))
        yield path
