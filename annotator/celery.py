"""The Celery application. A message carries a job's id and nothing else."""

from pathlib import Path

from celery import Celery
from django.conf import settings

RUN_JOB = "chartlight.run_job"

app = Celery("chartlight", broker=settings.REDIS_URL or "memory://")
app.conf.update(
    # Named after the database, so that two installs can share one Redis.
    task_default_queue=f"jobs.{Path(str(settings.DATABASES['default']['NAME'])).stem}",
    task_ignore_result=True,
    # An unsent message is sent again by a worker's housekeeping, so a request need not wait for Redis.
    task_publish_retry=False,
    broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
)
