"""Removing a patient or a whole project for good."""

import time
import uuid

from django.db import connection, transaction
from django.db.models import QuerySet

from annotator.actions.accounts import digest_of
from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.actions.originals import chunks_in_batches
from annotator.actions.reports import disclose_erasure
from annotator.actions.search_index import unindex
from annotator.errors import Refusal
from annotator.models import Case, Document, Erasure, ImportProblem, Job, OriginalFile, Project, User

PURGE_BATCH = 50


def erased_digests(project: Project) -> set[str]:
    return {digest for digests in project.erasures.values_list("digests", flat=True) for digest in digests}


def erase_patient(user: User, project: Project, *, patient: str) -> Erasure:
    with transaction.atomic():
        _lock_project(project)
        documents = project.documents.filter(patient_key=patient)
        keys = dict(documents.values_list("pk", "key"))
        if not keys:
            raise Refusal("No patient has exactly that id. The Records page can search for part of one.")
        cases = Case.objects.filter(document__in=documents)
        case_ids = list(cases.values_list("pk", flat=True))
        disclose_erasure(project, cases)
        _forget_in_imports(project, documents, {patient, *keys.values()})
        unindex(documents)
        documents.delete()
        # Any of them may hold the patient.
        project.uploads.all().delete()
        project.exports.all().delete()
        digests = sorted({patient_digest(patient), *map(record_digest, keys.values())})
        erasure = project.erasures.create(digests=digests, records=len(keys))
        audit(user, project.pk, "patient.erase", records=case_ids)
    _truncate_wal()
    return erasure


def patient_digest(key: str) -> str:
    return digest_of(f"patient {key}")


def record_digest(key: str) -> str:
    return digest_of(f"record {key}")


def delete_project(user: User, project: Project, *, name: str) -> None:
    """Put the project out of reach at once. What a request has no time to remove, the workers do."""
    if name != project.name.strip():
        raise Refusal("That is not the project's name, so nothing was deleted.")
    with transaction.atomic():
        _lock_project(project)
        project.memberships.all().delete()
        project.invitations.all().delete()
        project.questions.update(retrain_after=None)
        Project.objects.filter(pk=project.pk).update(is_deleted=True, name=f"Deleted {uuid.uuid4()}")
        audit(user, None, "project.delete", project=project.pk)
    purge_deleted_projects()


@transaction.atomic
def discard_if_empty(project: Project) -> None:
    lock(project)
    if not project.documents.exists() and not project.imports.filter(complete=True).exists():
        audit(None, None, "project.delete", project=project.pk)
        project.delete()


def purge_deleted_projects(seconds: float = 2) -> None:
    deadline = time.monotonic() + seconds
    for project in Project.objects.filter(is_deleted=True):
        for chunks in chunks_in_batches(OriginalFile.objects.filter(source__project=project)):
            chunks.delete()
            if time.monotonic() > deadline:
                return
        while ids := list(project.documents.values_list("pk", flat=True)[:PURGE_BATCH]):
            with transaction.atomic():
                unindex(Document.objects.filter(pk__in=ids))
                Document.objects.filter(pk__in=ids).delete()
            if time.monotonic() > deadline:
                return
        project.delete()
        _truncate_wal()


def _lock_project(project: Project) -> None:
    for row in (project, *project.forms.all()):
        lock(row)
    if project.jobs.filter(state__in=Job.UNFINISHED).exists():
        raise Refusal(
            "A job is working on the project's records. Wait for it, or cancel it on the home page."
        )


def _forget_in_imports(project: Project, documents: QuerySet[Document], keys: set[str]) -> None:
    ImportProblem.objects.filter(source__project=project, record__in=keys).delete()
    named = {
        "documents": set(map(str, documents.values_list("pk", flat=True))),
        "notes": set(map(str, documents.values_list("notes", flat=True))),
    }
    for record in project.imports.exclude(replaced={}):
        for kind, ids in named.items():
            record.replaced[kind] = {pk: was for pk, was in record.replaced[kind].items() if pk not in ids}
        record.save(update_fields=["replaced"])


def _truncate_wal() -> None:
    """SQLite's write-ahead log holds old pages until it is emptied."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
