"""Periodic tasks, each in a thread of its own."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import DatabaseError, InterfaceError, connection

from annotator.queries.disk import full_disk_behind
from annotator.queries.jobs import HEARTBEAT

logger = logging.getLogger(__name__)


@contextmanager
def run_periodically(task: Callable[[], None]) -> Iterator[None]:
    ended = threading.Event()

    def loop() -> None:
        while not ended.wait(HEARTBEAT.total_seconds()):
            try:
                with surviving_outage():
                    task()
            except Exception:
                logger.exception("A regular task failed, and will be tried again")
        connection.close()

    threading.Thread(target=loop, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def repeat_until_done(attempt: Callable[[], bool]) -> None:
    """Retry `attempt` until it returns True, in a thread that does not outlive the process."""

    def loop() -> None:
        is_done = False
        while not is_done:
            time.sleep(HEARTBEAT.total_seconds())
            with surviving_outage():
                is_done = attempt()
        connection.close()

    threading.Thread(target=loop, daemon=True).start()


@contextmanager
def surviving_outage() -> Iterator[None]:
    """Log a database outage and go on, for loops that must outlast a restart of the database."""
    try:
        yield
    except (DatabaseError, InterfaceError) as error:
        reason = full_disk_behind(error) or f"The database cannot be used ({type(error).__name__})."
        logger.warning("%s Trying again.", reason)
        connection.close()
