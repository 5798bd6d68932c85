"""A real install, run as its users run it. The deployment tests share this."""

import os
import re
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from benchmarks.person import Person, wait_for

ROOT = Path(__file__).resolve().parents[1]

Process = subprocess.Popen[bytes]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Deployment(ExitStack):
    """On SQLite unless it is given a database. What it starts is stopped on leaving."""

    def __init__(
        self, folder: Path, database: str = "", redis: str = "", python: str = sys.executable
    ) -> None:
        super().__init__()
        self.folder, self.log, self.python = folder, folder / "log", python
        self.program = [python, "-m", "annotator"]
        self.env = os.environ | {"CHARTLIGHT_HOME": str(folder / "home"), "PYTHONPATH": str(ROOT)}
        self.env |= {"DATABASE_URL": database, "REDIS_URL": redis}
        self._pipe: IO[bytes] | None = None
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def run(self, *arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        return done

    def start(self, command: Sequence[str]) -> Process:
        with self.log.open("a") as file:
            log = self._pipe or file
            process = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=log, stderr=log)
        self.callback(_stop, process)
        return process

    def log_through_a_pipe(self) -> None:
        """From now on, so that a limit on the size of a process's files loses nothing of its log."""
        with self.log.open("a") as file:
            copier = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=file)
        self.callback(_stop, copier)
        self._pipe = copier.stdin

    def serve(self, *arguments: str) -> Process:
        process = self.start([*self.program, "serve", "--port", str(self.port), *arguments])
        self.wait_until_healthy(process)
        return process

    def start_web(self, *overrides: str) -> Process:
        """gunicorn, with the options of docker-compose.yml."""
        options = re.findall(r"gunicorn .*\$\$PORT (.*)", (ROOT / "docker-compose.yml").read_text())[0]
        command = ["gunicorn", "annotator.wsgi", "--bind", f"127.0.0.1:{self.port}", *options.split()]
        command.append("--no-control-socket")  # It would be made in the user's home folder.
        return self.start([self.python, "-m", *command, *overrides])

    def start_worker(self) -> Process:
        return self.start([*self.program, "worker"])

    def prepare(self) -> None:
        self.start([*self.program, "prepare"]).wait()

    def wait_until_healthy(self, process: Process) -> None:
        def healthy() -> bool:
            assert process.poll() is None, self.log.read_text()
            try:
                return Person(self.url).open("/healthz", timeout=2).status == 200
            except OSError:
                return False

        wait_for(healthy)

    def admin_link(self) -> str:
        return re.findall(r"/join/\S+", self.log.read_text())[-1]

    def first_admin(self) -> Person:
        return Person(self.url).join(self.admin_link(), "admin")


def _stop(process: Process) -> None:
    process.terminate()
    try:
        process.wait(20)
    except subprocess.TimeoutExpired:
        process.kill()
        raise
