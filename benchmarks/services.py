"""A PostgreSQL cluster and a Redis server of a benchmark's own, on loopback and with default settings."""

import os
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psycopg2
import redis

from benchmarks.deployment import Process, free_port
from benchmarks.person import wait_for


@contextmanager
def cursor_on(url: str) -> Iterator[Any]:
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        yield connection.cursor()


def sql(url: str, statement: str) -> list[tuple[Any, ...]]:
    with cursor_on(url) as cursor:
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else []


def family(process: Process) -> list[int]:
    """Its id and its children's."""
    children = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True).stdout.split()
    return [process.pid, *map(int, children)]


def kill(process: Process) -> None:
    """With its children and without warning, as when the power goes."""
    if process.poll() is None:
        process.send_signal(signal.SIGSTOP)  # So that it starts no more of them.
        for member in family(process):
            with suppress(ProcessLookupError):
                os.kill(member, signal.SIGKILL)
        process.wait()


@contextmanager
def full_disk(process: Process) -> Iterator[None]:
    """Meanwhile it and its children can write no more than the first kilobyte of a file."""
    owner = Path(f"/proc/{process.pid}").stat().st_uid

    def limit(size: str, members: list[int]) -> list[bool]:
        commands = (["prlimit", f"--pid={member}", f"--fsize={size}:"] for member in members)
        return [not subprocess.run(each, user=owner, capture_output=True).returncode for each in commands]

    if not limit("1024", family(process))[0]:
        sys.exit("prlimit could not limit the size of files.")
    try:
        yield
    finally:
        if process.poll() is None:
            limit("unlimited", [process.pid])  # First, as new children inherit its limit.
            limit("unlimited", family(process))


class Service:
    url: str
    process: Process
    stop_signal = signal.SIGTERM

    def __init__(self) -> None:
        self.folder, self.port = Path(tempfile.mkdtemp()), free_port()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(self.stop_signal)
        self.process.wait()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        def ready() -> bool:
            # Just after a kill, the last one's port or shared memory may still be taken.
            if self.process.poll() is not None:
                self._launch()
            return self.answers()

        self._launch()
        wait_for(ready)

    def _launch(self) -> None:
        raise NotImplementedError

    def answers(self) -> bool:
        raise NotImplementedError


class Postgres(Service):
    stop_signal = signal.SIGQUIT

    def __init__(self) -> None:
        super().__init__()
        password = secrets.token_hex()
        self.url = f"postgres://chartlight:{password}@127.0.0.1:{self.port}/postgres"
        (self.folder / "password").write_text(password)
        self._options: dict[str, Any] = {"cwd": self.folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "postgres")
            self._options["user"] = "postgres"
        setup = ["--username=chartlight", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8"]
        command = [_find("initdb"), *setup, "--locale=C", "--no-sync", "data"]
        subprocess.run(command, check=True, **self._options)

    def _launch(self) -> None:
        command = [_find("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **self._options)

    def answers(self) -> bool:
        with suppress(psycopg2.OperationalError):
            return bool(sql(self.url, "SELECT 1"))
        return False


class Redis(Service):
    def __init__(self) -> None:
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def _launch(self) -> None:
        command = [_find("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)

    def answers(self) -> bool:
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return bool(client.ping())
        return False


def _find(program: str) -> str:
    """Debian keeps PostgreSQL's server programs off the path."""
    found = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=None)
    return str(found or sys.exit(f"This benchmark needs {program}, which is not on the PATH."))
