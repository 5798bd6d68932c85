"""Using a running server as its people do. The deployment tests share this."""

import json
import time
import urllib.request
import uuid
from collections.abc import Callable
from http.cookiejar import CookieJar
from io import SEEK_END, BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit

PASSWORD = "a long enough password"
UNFINISHED = ("queued", "running")

T = TypeVar("T")


def wait_for(condition: Callable[[], T], seconds: float = 180, every: float = 0.1) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(every)
    return result


class Person:
    """Someone with cookies, talking to a running server."""

    def __init__(self, url: str) -> None:
        self.url, self.cookies = url, CookieJar()
        handlers = urllib.request.HTTPCookieProcessor(self.cookies), urllib.request.ProxyHandler({})
        self._opener = urllib.request.build_opener(*handlers)

    def open(
        self,
        path: str,
        data: Any = None,
        content_type: str | None = None,
        method: str | None = None,
        timeout: float = 90,
        length: int | None = None,
    ) -> Any:
        headers = {"X-CSRFToken": next((c.value or "" for c in self.cookies if "csrf" in c.name), "")}
        headers |= {"Content-Type": content_type} if content_type else {}
        headers |= {"Content-Length": str(length)} if length else {}
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        try:
            return self._opener.open(request, timeout=timeout)
        except HTTPError as error:
            error.add_note(f"{path}: {error.peek()[:300]!r}")
            raise

    def join(self, link: str, username: str) -> Self:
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

    def sign_in(self, username: str) -> Self:
        self.open("/sign-in/")
        form = urlencode({"username": username, "password": PASSWORD}).encode()
        assert "sign-in" not in self.open("/sign-in/", form).url
        return self

    def get(self, path: str) -> Any:
        return json.load(self.open(f"/api/v1/{path}"))

    def post(self, path: str, method: str = "POST", /, **body: Any) -> Any:
        response = self.open(f"/api/v1/{path}", json.dumps(body).encode(), "application/json", method)
        return json.loads(response.read() or "null")

    def is_running(self, job: Any) -> bool:
        return self.get(f"jobs/{job['id']}/")["state"] in UNFINISHED

    def wait(self, job: Any, seconds: float = 180, every: float = 0.1) -> Any:
        wait_for(lambda: not self.is_running(job), seconds, every)
        return self.get(f"jobs/{job['id']}/")

    def upload(self, project: int, content: bytes | Path) -> int:
        """A file on disk is sent a block at a time."""
        head = b'--part\r\nContent-Disposition: form-data; name="file"; filename="notes"\r\n\r\n'
        tail, kind = b"\r\n--part--\r\n", "multipart/form-data; boundary=part"
        with content.open("rb") if isinstance(content, Path) else BytesIO(content) as file:
            length = len(head) + file.seek(0, SEEK_END) + len(tail)
            file.seek(0)
            body = chain([head], iter(lambda: file.read(2**20), b""), [tail])
            path = f"/api/v1/projects/{project}/uploads/"
            return json.load(self.open(path, body, kind, timeout=600, length=length))["id"]

    def import_file(self, project: int, content: bytes | Path) -> Any:
        return self.post(f"uploads/{self.upload(project, content)}/import/")

    def new_question(self, **question: Any) -> tuple[int, int]:
        """The ids of a new project and of its question."""
        project = self.post("projects/", name=f"Study {uuid.uuid4().hex[:8]}")["id"]
        return project, self.post(f"projects/{project}/questions/", text="Breast cancer?", **question)["id"]

    def new_study(self, content: bytes | Path, **question: Any) -> tuple[int, int]:
        """The same, with the file imported."""
        project, asked = self.new_question(**question)
        assert self.wait(self.import_file(project, content))["state"] == "done"
        return project, asked

    def invite(self, project: int, *roles: str) -> "Person":
        link = self.post(f"projects/{project}/invitations/", roles=roles)["link"]
        return Person(self.url).join(link, f"{roles[0]}-{uuid.uuid4().hex[:8]}")

    def export(self, project: int) -> dict[str, Any]:
        lines = map(json.loads, self.open(f"/api/v1/projects/{project}/export/"))
        return {line["id"]: line for line in lines}
