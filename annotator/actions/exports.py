"""Taking a project's data away."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction

from annotator.actions import jobs
from annotator.actions.archives import archive_bytes
from annotator.actions.audit import audit
from annotator.actions.files import read_chunks, write_chunks
from annotator.formats import exports as by_document
from annotator.models import Export, Job, Project, User
from annotator.queries.blinding import withheld_from
from annotator.queries.exports import documents_for_export
from annotator.queries.work import HAS_WORK
from modeling.errors import Refusal
from modeling.highlighting import Progress


class WholeProject(NamedTuple):
    title: str = "The whole project, as an archive"
    file_name: str = "archive.zip"
    content_type: str = "application/zip"
    needs_text: bool = True


FORMATS: dict[str, by_document.Format | WholeProject] = {**by_document.FORMATS, "archive": WholeProject()}


def export(
    user: User | None, project: Project, name: str, *, text: bool, progress: Progress = lambda *_: None
) -> Iterator[bytes]:
    _check(user, project, name, text)
    audit(user, project.pk, "project.export" if text else "project.export-without-text")
    file_format = FORMATS[name]
    if isinstance(file_format, WholeProject):
        progress("Writing the archive", 0, 0)
        return archive_bytes(project)
    questions = list(project.questions.order_by("pk").values("text", "code_system"))
    study = {"name": project.name, "unit": project.unit, "questions": questions}
    return file_format.write(documents_for_export(project, user, progress, text=text), study)


@transaction.atomic
def start_export(user: User, project: Project, name: str, *, text: bool) -> Job:
    _check(user, project, name, text)
    return jobs.enqueue(user, Job.Kind.EXPORT, project, None, name=name, text=text)


def run_export(run: jobs.Run) -> str:
    job, kind = run.job, FORMATS[run.job.arguments["name"]]
    # What a failed, cancelled or earlier attempt left, and the same file's last edition.
    own = job.project.exports.filter(job__user=job.user)
    (own.exclude(job__state=Job.State.DONE) | own.filter(name=kind.file_name)).delete()
    file = job.project.exports.create(job=job, name=kind.file_name, content_type=kind.content_type)
    file.size = write_chunks(file, export(job.user, job.project, progress=run.progress, **job.arguments))
    file.save(update_fields=["size"])
    return f"{kind.file_name} is ready."


def fetch(user: User, file: Export) -> Iterator[bytes]:
    audit(user, file.project_id, "export.download", job=file.job_id)
    return read_chunks(file)


def _check(user: User | None, project: Project, name: str, text: bool) -> None:
    if FORMATS[name].needs_text and not text:
        raise Refusal("This format holds note text, which cannot be left out. Choose another.")
    if name == "archive" and withheld_from(user, project).filter(HAS_WORK).exists():
        raise Refusal(
            "The archive would show you answers on records that you may yet review. "
            "Finish those, give up the reviewer role, or ask another admin."
        )
