"""A throwaway install for a benchmark: this process's Django, and a real server on the same database."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import django


@contextmanager
def empty_install() -> Iterator[None]:
    """On SQLite. The app's modules can be imported only inside this."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(CHARTLIGHT_HOME=home, DATABASE_URL="", REDIS_URL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
        django.setup()
        from annotator.management.database import migrate

        migrate()
        yield


@contextmanager
def serving() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
    command = [sys.executable, "-m", "annotator", "serve", "--port", str(address[1])]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            if not server.stderr or "is running" not in server.stderr.readline():
                sys.exit("The server did not start.")
            time.sleep(3)  # The worker starts beside it.
            yield f"http://127.0.0.1:{address[1]}"
        finally:
            server.terminate()


def signed_in(user: Any) -> Any:
    """A client that calls the app in this process. Its cookies work on the server too."""
    from django.test import Client

    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    return client
