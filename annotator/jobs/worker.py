"""The worker process: Celery on Redis where there is one, and otherwise a poll of the job table."""

import os
import socket
import threading
import time

from django.conf import settings

from annotator.actions import jobs
from annotator.actions.delegations import conclude_audits
from annotator.actions.erasing import purge_deleted_projects
from annotator.actions.files import discard_old_files
from annotator.actions.highlight_scheduling import join_highlighting
from annotator.actions.importing.imports import discard_abandoned
from annotator.actions.relearning.scheduler import Scheduler
from annotator.actions.search_index import index_backlog
from annotator.actions.training import retrain_where_due
from annotator.celery import app
from annotator.jobs.periodic import run_periodically, surviving_outage
from annotator.jobs.runner import run_job
from annotator.models import Job
from annotator.queries.jobs import live_workers

# Two, so that a short job need not wait for a training run.
JOBS_AT_ONCE = 2
POLL_SECONDS = 0.3


def work() -> None:
    """Run jobs until the process is stopped."""
    name = f"{socket.gethostname()}:{os.getpid()}"

    def housekeeping() -> None:
        jobs.report_worker(name)
        jobs.recover()
        discard_old_files()
        retrain_where_due()

    with surviving_outage():
        housekeeping()
    try:
        # Each in a thread of its own, so that none holds up another or takes a job's place.
        with (
            run_periodically(housekeeping),
            run_periodically(join_highlighting),
            run_periodically(Scheduler().run_due),
            run_periodically(conclude_audits),
            run_periodically(purge_deleted_projects),
            run_periodically(discard_abandoned),
            run_periodically(index_backlog),
        ):
            _take_messages() if settings.REDIS_URL else _poll_table()
    finally:
        jobs.forget_workers(name)


def is_running_here() -> bool:
    return live_workers().filter(name__startswith=f"{socket.gethostname()}:").exists()


def _take_messages() -> None:
    # Threads rather than forks: the kernels release the interpreter lock, and periodic tasks are threads too.
    options = ["--pool=threads", f"--concurrency={JOBS_AT_ONCE}", "--without-gossip", "--without-mingle"]
    app.worker_main(["--quiet", "worker", *options])


def _poll_table() -> None:
    for _ in range(JOBS_AT_ONCE - 1):
        threading.Thread(target=_poll, daemon=True).start()
    _poll()


def _poll() -> None:
    while True:
        with surviving_outage():
            for job_id in (
                Job.objects.filter(state=Job.State.QUEUED).order_by("pk").values_list("pk", flat=True)
            ):
                run_job(job_id)
        time.sleep(POLL_SECONDS)
