"""A broker that fails, and a disk that is full."""

from contextlib import contextmanager
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from kombu.exceptions import OperationalError as BrokerError
from redis.exceptions import ReadOnlyError

from annotator.actions import jobs
from annotator.celery import app
from annotator.jobs.runner import claim_and_run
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
