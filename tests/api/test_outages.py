"""A broker or a database that fails, and a disk that is full."""

import errno
from contextlib import contextmanager
from unittest.mock import patch

import psycopg2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import DatabaseError, InternalError, OperationalError, ProgrammingError, connection
from kombu.exceptions import OperationalError as BrokerError
from redis.exceptions import ReadOnlyError

from annotator.actions import jobs
from annotator.celery import app
from annotator.jobs.runner import claim_and_run, execute
from annotator.models import Job
from annotator.queries import disk
from annotator.queries.disk import DATABASE_DISK_FULL
from annotator.queries.jobs import HEARTBEAT_TIMEOUT
from tests.support.cohort import as_csv, cohort


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("error", [BrokerError, ReadOnlyError, ModuleNotFoundError])
def test_a_job_is_accepted_while_the_broker_fails_and_announced_later(empty, settings, monkeypatch, error):
    def fail(*_):
        raise error

    settings.REDIS_URL = "redis://"
    monkeypatch.setattr(app, "send_task", fail)
    job = empty.admin.post(f"uploads/{empty.upload(cohort())}/import/", 202)
    assert "Waiting for Redis" in empty.admin.get(f"jobs/{job['id']}/")["stage"]

    monkeypatch.setattr(app, "send_task", lambda _, arguments: claim_and_run(*arguments))
    Job.objects.update(heartbeat_at=Job.objects.get().heartbeat_at - HEARTBEAT_TIMEOUT)
    jobs.recover()
    assert (Job.objects.get().state, len(empty.records())) == ("done", 24)


def from_driver(kind, code=None):
    """As Django wraps an error of psycopg2's."""
    error = kind()
    error.__cause__ = type("DriverError", (psycopg2.Error,), {"pgcode": code})()
    return error


FAILURES = {
    "connection cut off": ([from_driver(DatabaseError)], "cannot use its database"),
    "file too large for PostgreSQL": ([from_driver(InternalError, "XX000")], "cannot use its database"),
    "cleaning up fails": ([OperationalError(), ProgrammingError()], "cannot use its database"),
    "file too large": ([OSError(errno.EFBIG, "")], "cannot use its disk"),
    "wrong statement": ([from_driver(ProgrammingError, "42601")], ""),
    "aborted transaction": ([from_driver(InternalError, "25P02")], ""),
    "update of no row": ([DatabaseError()], ""),
}


@pytest.mark.parametrize(("errors", "outage"), FAILURES.values(), ids=FAILURES)
def test_a_request_and_a_job_tell_an_outage_from_a_fault(empty, monkeypatch, errors, outage):
    def fail(*_):
        try:
            raise errors[0]
        finally:
            raise errors[-1]

    monkeypatch.setattr("annotator.jobs.runner.close_old_connections", lambda: None)
    run = jobs.claim(jobs.enqueue(None, Job.Kind.EXPORT, empty.project, None).pk)
    execute(run, fail)
    assert Job.objects.get().state == ("queued" if outage else "failed")

    empty.admin.client.raise_request_exception = False
    with connection.execute_wrapper(fail):
        assert (outage or "log says where") in empty.admin.get("me/", 503 if outage else 500)["detail"]


def test_a_request_is_not_called_bad_if_its_session_cannot_be_saved(empty):
    def refuse_sessions(execute, sql, *rest):
        if sql.startswith('UPDATE "django_session"'):
            raise OperationalError
        return execute(sql, *rest)

    with connection.execute_wrapper(refuse_sessions):
        assert "cannot use its database" in empty.admin.get("me/", 503)["detail"]
    assert empty.admin.client.get("/", headers={"host": "unknown.example"}).status_code == 400


@contextmanager
def full_database():
    """The database cannot grow, and says so as it would on a full disk."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA max_page_count = 1")
        # A new connection would have no such limit.
        with patch.object(connection, "close_at", None):
            yield
        connection.close()
        return

    def refuse_long_writes(execute, sql, parameters, many, context):
        if sql.startswith("INSERT") and sum(len(str(each)) for each in parameters) > 10_000:
            return execute("DO $$ BEGIN RAISE disk_full; END $$", None, False, context)
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(refuse_long_writes):
        yield


@pytest.mark.django_db(transaction=True)
def test_a_full_disk_fails_a_job_or_an_upload_by_name_and_loses_nothing(empty):
    rows = as_csv(cohort(2000))
    upload = empty.upload(rows)
    job = empty.admin.post(f"uploads/{upload}/import/")["id"]
    empty.admin.client.raise_request_exception = False
    with full_database():
        claim_and_run(job)
        file = SimpleUploadedFile("notes.csv", rows * 10)
        refusal = empty.admin.client.post(f"/api/v1/projects/{empty.project.pk}/uploads/", {"file": file})
    failed = empty.admin.get(f"jobs/{job}/")
    assert (failed["state"], refusal.status_code, empty.records()) == ("failed", 503, {})
    assert all(DATABASE_DISK_FULL in said for said in (failed["message"], refusal.json()["detail"]))
    assert empty.admin.run(f"uploads/{upload}/import/").state == "done"


def test_with_no_room_even_to_record_a_failure_the_job_and_the_server_say_so(study, monkeypatch):
    job = study.admin.post(f"{study.path}models/")["id"]
    jobs.claim(job)
    assert study.admin.client.get("/healthz").status_code == 200
    monkeypatch.setattr(disk, "free_bytes", lambda: 0)
    health = study.admin.client.get("/healthz")
    assert (health.status_code, health.text.strip()) == (503, DATABASE_DISK_FULL)
    assert DATABASE_DISK_FULL in study.admin.get(f"jobs/{job}/")["message"]
    assert "disk is full" in study.admin.client.get("/server/").text
