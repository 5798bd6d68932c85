"""chartlight worker"""

from argparse import SUPPRESS, ArgumentParser
from typing import Any

from annotator.errors import Refusal
from annotator.jobs.supervisor import exit_with_supervisor
from annotator.jobs.worker import is_running_here, work
from annotator.management.base import PlainCommand
from annotator.management.database import require_schema


class Command(PlainCommand):
    help = "Run background jobs: as a Celery worker if REDIS_URL is set, and otherwise from the job table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--check", action="store_true", help="only check that this machine has a worker")
        parser.add_argument("--supervisor-port", type=int, help=SUPPRESS)

    def handle(self, *, check: bool, supervisor_port: int | None, **_: Any) -> None:
        require_schema()
        if check:
            if not is_running_here():
                raise Refusal("No worker is running on this machine.")
            return
        if supervisor_port:
            exit_with_supervisor(supervisor_port)
        work()
