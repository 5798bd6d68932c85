"""Taking a project's data away."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction

from annotator.actions import jobs
from annotator.actions.archives import archive_bytes
from annotator.actions.audit import audit
from annotator.actions.files import read_chunks, write_chunks
from annotator.errors import Refusal
from annotator.formats import exports as formats
from annotator.models import Export, Form, Job, Project, User
from annotator.queries.blinding import withheld_from
from annotator.queries.exports import study_for_export
from annotator.queries.work import HAS_WORK
from modeling.highlighting import Progress


class WholeProject(NamedTuple):
    title: str = "The whole project, as an archive"
    file_name: str = "archive.zip"
    content_type: str = "application/zip"
    needs_text: bool = True


FORMATS: dict[str, formats.Format | WholeProject] = {**formats.FORMATS, "archive": WholeProject()}


def export(
    user: User | None,
    project: Project,
    name: str,
    *,
    text: bool,
    form: str = "",
    progress: Progress = lambda *_: None,
    job: Job | None = None,
) -> Iterator[bytes]:
    """`form` is the name of the only one to export."""
    _check(user, project, name, text, form)
    only = form_called(project, form)
    _audit_contents(user, project, name, text, only, job)
    file_format = FORMATS[name]
    if isinstance(file_format, WholeProject):
        progress("Writing the archive", 0, 0)
        return archive_bytes(project)
    return file_format.write(study_for_export(project, user, progress, text=text, form=only))


def form_called(project: Project, name: str) -> Form | None:
    """The form with that name. An empty name gives None, which stands for all forms."""
    forms = {form.name: form for form in project.forms.all()}
    if name and name not in forms:
        raise Refusal(f"There is no form called “{name[:100]}”. Forms: {', '.join(forms) or 'none'}.")
    return forms.get(name)


def file_name(name: str, form: str) -> str:
    return f"{form}-" * bool(form) + FORMATS[name].file_name


@transaction.atomic
def start_export(user: User, project: Project, name: str, *, text: bool, form: str = "") -> Job:
    _check(user, project, name, text, form)
    form_called(project, form)
    return jobs.enqueue(user, Job.Kind.EXPORT, project, None, name=name, text=text, form=form)


def run_export(run: jobs.Run) -> str:
    job, kind = run.job, FORMATS[run.job.arguments["name"]]
    name = file_name(job.arguments["name"], job.arguments.get("form", ""))
    # What a failed, cancelled or earlier attempt left, and the same file's last edition.
    own = job.project.exports.filter(job__user=job.user)
    (own.exclude(job__state=Job.State.DONE) | own.filter(name=name)).delete()
    file = job.project.exports.create(job=job, name=name, content_type=kind.content_type)
    blocks = export(job.user, job.project, progress=run.progress, job=job, **job.arguments)
    file.size = write_chunks(file, blocks)
    file.save(update_fields=["size"])
    return f"{name} is ready."


def fetch(user: User, file: Export) -> Iterator[bytes]:
    """Logged with what the file held when it was written. Version 0.1 did not record that."""
    writings = file.project.events.filter(action__startswith="project.export", objects_named__job=file.job_id)
    details, ids = writings.values_list("details", "objects_named").first() or ({}, {"job": file.job_id})
    audit(user, file.project_id, "export.download", details, **ids)
    return read_chunks(file)


def _audit_contents(
    user: User | None, project: Project, name: str, text: bool, form: Form | None, job: Job | None
) -> None:
    """An export covers every record, so its imports say which those were."""
    imports = list(project.imports.filter(complete=True).order_by("pk").values_list("pk", flat=True))
    records = project.documents.filter(source__in=imports).count()
    audit(
        user,
        project.pk,
        "project.export" if text else "project.export-without-text",
        {
            "format": name,
            "file": file_name(name, form.name if form else ""),
            "records": records,
            "text": text,
        },
        questions=list((form or project).questions.values_list("pk", flat=True)),
        imports=imports,
        **({"job": job.pk} if job else {}),
    )


def _check(user: User | None, project: Project, name: str, text: bool, form: str) -> None:
    if name == "archive" and form:
        raise Refusal("The archive holds the whole project, so it cannot be of one form.")
    if FORMATS[name].needs_text and not text:
        raise Refusal("This format holds note text, which cannot be left out. Choose another.")
    if name == "archive" and withheld_from(user, project).filter(HAS_WORK).exists():
        raise Refusal(
            "The archive would show you answers on records that you may yet review. "
            "Finish those, give up the reviewer role, or ask another admin."
        )
