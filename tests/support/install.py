"""A real install, run as its users run it: on PostgreSQL and Redis if the environment names them."""

import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
import uuid
from contextlib import ExitStack, closing
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psycopg2

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "a long enough password"


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.1)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Install(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.log = folder, folder / "log"
        self.program = [sys.executable, "-m", "annotator"]
        self.env = os.environ | {"CHARTLIGHT_HOME": str(folder / "home"), "PYTHONPATH": str(ROOT)}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        if server := os.environ.get("DATABASE_URL"):
            name = f"chartlight_test_{uuid.uuid4().hex}"
            _sql(server, f"CREATE DATABASE {name}")
            self.callback(_sql, server, f"DROP DATABASE {name} WITH (FORCE)")
            self.env["DATABASE_URL"] = urlsplit(server)._replace(path=f"/{name}").geturl()

    def run(self, *arguments, status=0):
        command = [*self.program, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stderr
        return done

    def start(self, command):
        log = self.enter_context(self.log.open("a"))
        process = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=log, stderr=log)
        self.callback(_stop, process)
        return process

    def serve(self, *arguments):
        process = self.start([*self.program, "serve", "--port", str(self.port), *arguments])
        self.wait_until_healthy(process)
        return process

    def wait_until_healthy(self, process):
        def healthy():
            assert process.poll() is None, self.log.read_text()
            try:
                return Person(self.url).open("/healthz", timeout=2).status == 200
            except OSError:
                return False

        wait_for(healthy)

    def admin_link(self):
        return re.findall(r"/join/\S+", self.log.read_text())[-1]

    def first_admin(self):
        return Person(self.url).join(self.admin_link(), "admin")


class Person:
    """Someone with cookies, talking to a running server."""

    def __init__(self, url):
        self.url, self.cookies = url, CookieJar()
        handlers = urllib.request.HTTPCookieProcessor(self.cookies), urllib.request.ProxyHandler({})
        self._opener = urllib.request.build_opener(*handlers)

    def open(self, path, data=None, content_type=None, method=None, timeout=90):
        headers = {"X-CSRFToken": next((c.value for c in self.cookies if "csrf" in c.name), "")}
        headers |= {"Content-Type": content_type} if content_type else {}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        return self._opener.open(request, timeout=timeout)

    def join(self, link, username):
        path, self.username = urlsplit(link).path, username
        self.open(path)
        fields = {
            "name": username.title(),
            "username": username,
            "password1": PASSWORD,
            "password2": PASSWORD,
        }
        assert self.open(path, urlencode(fields).encode()).url != self.url + path
        return self

    def sign_in(self, username):
        self.open("/sign-in/")
        assert (
            "sign-in"
            not in self.open(
                "/sign-in/", urlencode({"username": username, "password": PASSWORD}).encode()
            ).url
        )
        return self

    def get(self, path):
        return json.load(self.open(f"/api/v1/{path}"))

    def post(self, path, method="POST", /, **body):
        response = self.open(f"/api/v1/{path}", json.dumps(body).encode(), "application/json", method)
        return json.loads(response.read() or "null")

    def wait(self, job):
        wait_for(lambda: self.get(f"jobs/{job['id']}/")["state"] not in ("queued", "running"))
        return self.get(f"jobs/{job['id']}/")

    def import_file(self, project, content):
        part = b'--part\r\nContent-Disposition: form-data; name="file"; filename="notes"\r\n\r\n'
        body, kind = part + content + b"\r\n--part--\r\n", "multipart/form-data; boundary=part"
        upload = json.load(self.open(f"/api/v1/projects/{project}/uploads/", body, kind))
        return self.post(f"uploads/{upload['id']}/import/")

    def new_study(self, content, **question):
        """The ids of a new project that holds the file, and of its question."""
        project = self.post("projects/", name=f"Study {uuid.uuid4().hex[:8]}")["id"]
        asked = self.post(f"projects/{project}/questions/", text="Breast cancer?", **question)["id"]
        assert self.wait(self.import_file(project, content))["state"] == "done"
        return project, asked

    def invite(self, project, *roles):
        link = self.post(f"projects/{project}/invitations/", roles=roles)["link"]
        return Person(self.url).join(link, f"{roles[0]}-{uuid.uuid4().hex[:8]}")

    def export(self, project):
        return {
            line["id"]: line for line in map(json.loads, self.open(f"/api/v1/projects/{project}/export/"))
        }


def _sql(url, statement):
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        connection.cursor().execute(statement)


def _stop(process):
    process.terminate()
    try:
        process.wait(20)
    except subprocess.TimeoutExpired:
        process.kill()
        raise
