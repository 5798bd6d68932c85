import logging
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connections, transaction
from django.utils import timezone

from annotator.actions import jobs
from annotator.actions.activation import run_activation
from annotator.actions.highlight_scheduling import join_highlighting
from annotator.actions.importing import imports
from annotator.jobs import runner
from annotator.jobs.runner import execute
from annotator.logs import DiscreetFormatter
from annotator.models import Job
from annotator.queries.jobs import HEARTBEAT_TIMEOUT
from tests.support.cohort import cohort


@pytest.fixture
def job(study):
    return study.admin.post(f"{study.path}weak-labels/", source="codes", pattern="I10")["id"]


def fall_silent():
    Job.objects.update(heartbeat_at=timezone.now() - HEARTBEAT_TIMEOUT)


def test_a_job_says_when_no_worker_is_running(study, job):
    assert study.admin.get(f"jobs/{job}/")["lacks_worker"]
    jobs.report_worker("somewhere:1")
    assert not study.admin.get(f"jobs/{job}/")["lacks_worker"]


def test_a_message_delivered_twice_runs_once(job):
    assert jobs.claim(job)
    assert jobs.claim(job) is None


def test_a_frozen_worker_loses_its_job_and_can_change_nothing_when_it_wakes(study, job):
    frozen = jobs.claim(job)
    fall_silent()
    jobs.recover()
    second = jobs.claim(job)
    runner.execute(frozen, runner.WORK["label"])
    assert (Job.objects.get(pk=job).state, len(study.weak_positives())) == ("running", 8)
    runner.execute(second, runner.WORK["label"])
    assert (Job.objects.get(pk=job).state, len(study.weak_positives())) == ("done", 16)


def test_a_job_that_keeps_killing_workers_fails_plainly_and_frees_the_way(study, job):
    while jobs.claim(job):
        fall_silent()
        jobs.recover()
    failed = Job.objects.get(pk=job)
    assert (failed.state, failed.attempt, "Start the job again" in failed.message) == ("failed", 3, True)
    assert study.label().state == "done"


def test_a_dead_workers_job_can_be_cancelled(study, job):
    jobs.claim(job)
    fall_silent()
    assert study.admin.post(f"jobs/{job}/cancel/")["state"] == "cancelled"


@pytest.mark.django_db(transaction=True)
def test_a_crash_is_reported_without_the_text_that_caused_it(job, caplog):
    secret = "Mrs Smith"

    def crash(run):
        raise ValueError(secret)

    with caplog.at_level(logging.ERROR):
        runner.execute(jobs.claim(job), crash)
    (record,) = caplog.records
    record.exc_text = None
    said = DiscreetFormatter().format(record), Job.objects.get(pk=job).message
    assert all("ValueError" in text and secret not in text for text in said)


def test_another_worker_shares_the_highlighting_and_the_job_does_only_the_rest(study):
    study.train(method="regression")
    trained = study.question.versions.get()
    trained.highlights.all().delete()
    job = study.admin.post(f"models/{trained.pk}/activate/")
    run = jobs.claim(job["id"])
    run.confirm(shared_model=trained.pk)
    join_highlighting()
    lent = set(trained.highlights.values_list("pk", flat=True))
    assert len(lent) == 24
    execute(run, run_activation)
    assert (run.job.state, set(trained.highlights.values_list("pk", flat=True))) == ("done", lent)


def test_the_server_page_names_a_stuck_job(study):
    study.admin.post(f"{study.path}models/")
    assert "No worker is running" in study.admin.client.get("/server/").text


@pytest.mark.django_db(transaction=True)
def test_a_beat_that_waits_for_the_jobs_own_transaction_is_fresh(job):
    run = jobs.claim(job)

    def heartbeat():
        with closing(connections["default"]):
            run.heartbeat()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        run.confirm()
        beating = pool.submit(heartbeat)
        time.sleep(0.3)
        released = timezone.now()
    beating.result()
    assert Job.objects.get(pk=job).heartbeat_at >= released


def test_an_import_that_lost_its_job_at_the_end_leaves_the_upload_to_the_next_attempt(empty, monkeypatch):
    job = empty.admin.post(f"uploads/{empty.upload(cohort())}/import/")["id"]

    def lose_the_job(*_, **__):
        fall_silent()
        jobs.recover()

    with monkeypatch.context() as patch:
        patch.setattr(imports, "bring_up_to_date", lose_the_job)
        runner.claim_and_run(job)
    runner.claim_and_run(job)
    ended = Job.objects.get(pk=job)
    assert (ended.state, ended.attempt, len(empty.records())) == ("done", 2, 24)


def test_a_switch_of_models_gives_every_record_the_new_score(study):
    study.train(method="regression")
    cases, trained = study.question.cases, study.question.versions.get()
    cases.filter(weak_label=True).update(score=None)
    cases.filter(weak_label=False).update(doubt=123)
    study.admin.run(f"models/{trained.pk}/activate/")
    wanted = trained.highlights.values_list("case", "score", "doubt")
    assert set(cases.values_list("pk", "score", "doubt")) == set(wanted)
