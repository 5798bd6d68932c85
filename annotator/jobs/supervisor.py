"""Keeping a worker running beside the web server.

The worker holds a connection to its supervisor, which breaks however the supervisor ends, so no worker is
ever left behind. Piped standard input would do the same, but on Windows loading SciPy hangs while a thread
is reading it (https://github.com/numpy/numpy/issues/24290).
"""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

RESTART_SECONDS = 2
LOOPBACK = "127.0.0.1"


@contextmanager
def supervised_worker() -> Iterator[None]:
    """A child process, so that training neither slows requests nor takes the server down with it."""
    ended = threading.Event()

    def supervise() -> None:
        while not ended.is_set():
            _run_worker(until=ended)
            ended.wait(RESTART_SECONDS)

    thread = threading.Thread(target=supervise)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def exit_with_supervisor(port: int) -> None:
    """End this child process as soon as its supervisor has gone."""

    def wait() -> None:
        with suppress(OSError), socket.create_connection((LOOPBACK, port)) as lifeline:
            lifeline.recv(1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


def _run_worker(*, until: threading.Event) -> None:
    # Nothing is ever accepted or read: closing a listener resets the connections that wait on it.
    with socket.create_server((LOOPBACK, 0)) as listener:
        port = listener.getsockname()[1]
        command = [sys.executable, "-m", "annotator", "worker", f"--supervisor-port={port}"]
        # Its own session, so that Ctrl-C reaches it only through the supervisor.
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True) as child:
            while child.poll() is None and not until.wait(0.2):
                pass
            child.kill()
