"""Keeping a worker running beside the web server."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

RESTART_SECONDS = 2


@contextmanager
def supervised_worker() -> Iterator[None]:
    """A child process, so that training neither slows requests nor takes the server down with it."""
    ended = threading.Event()

    def supervise() -> None:
        command = [sys.executable, "-m", "annotator", "worker", "--until-input-ends"]
        while not ended.is_set():
            # Its own session, so that Ctrl-C reaches it only through the pipe.
            with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as child:
                while child.poll() is None and not ended.wait(0.2):
                    pass
            ended.wait(RESTART_SECONDS)

    thread = threading.Thread(target=supervise)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def exit_when_input_ends() -> None:
    """In the child. The pipe closes however the parent ends, so no worker is ever left behind."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
