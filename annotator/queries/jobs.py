"""Whether anything is working on jobs."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotator.models import Job, Worker

HEARTBEAT = timedelta(seconds=3)
HEARTBEAT_TIMEOUT = 10 * HEARTBEAT


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=timezone.now() - HEARTBEAT_TIMEOUT)


def lacks_worker(job: Job) -> bool:
    # The command line runs its own jobs, without a worker.
    alive = job.state == Job.State.RUNNING and job.heartbeat_at > timezone.now() - HEARTBEAT_TIMEOUT
    return job.is_unfinished and not alive and not live_workers().exists()
