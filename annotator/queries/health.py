"""The state of the database, the broker, the workers and their jobs."""

from dataclasses import dataclass
from datetime import timedelta
from importlib.metadata import version

import redis
from django.conf import settings
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from annotator.models import Job, Worker
from annotator.queries.disk import free_bytes, is_disk_full
from annotator.queries.jobs import HEARTBEAT_TIMEOUT, lacks_worker, live_workers

LONG_WAIT = timedelta(minutes=10)


@dataclass(frozen=True)
class Health:
    version: str
    database: str
    database_bytes: int
    free_bytes: int | None
    is_disk_full: bool
    broker_answers: bool | None
    workers: list[Worker]
    jobs: list[tuple[Job, str]]


def server_health() -> Health:
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
            if is_sqlite
            else "SELECT pg_database_size(current_database())"
        )
        [size] = cursor.fetchone()
    failed = Q(state=Job.State.FAILED, finished_at__gt=timezone.now() - timedelta(days=1))
    shown = Job.objects.filter(Q(state__in=Job.UNFINISHED) | failed)
    jobs = shown.select_related("project", "question").order_by("-pk")
    return Health(
        version=version("chartlight"),
        database=f"{connection.display_name} {'.'.join(map(str, connection.get_database_version()))}",
        database_bytes=size,
        free_bytes=free_bytes(),
        is_disk_full=is_disk_full(),
        broker_answers=_ping() if settings.REDIS_URL else None,
        workers=list(live_workers().order_by("name")),
        jobs=[(job, _why_stuck(job)) for job in jobs[:100]],
    )


def _ping() -> bool:
    try:
        with redis.from_url(settings.REDIS_URL, socket_connect_timeout=2, socket_timeout=2) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def _why_stuck(job: Job) -> str:
    now = timezone.now()
    if job.is_unfinished and is_disk_full():
        return "The database's disk is full"
    if lacks_worker(job):
        return "No worker is running"
    if job.state == Job.State.RUNNING and job.heartbeat_at < now - HEARTBEAT_TIMEOUT:
        return "Its worker has gone silent"
    if job.state == Job.State.QUEUED and job.created_at < now - LONG_WAIT:
        return "It has waited over ten minutes"
    return ""
