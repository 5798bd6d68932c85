import csv
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from annotator.actions.projects import create_project, grant
from annotator.actions.questions import create_question
from annotator.jobs.runner import claim_and_run
from annotator.models import Form, Job, User
from tests.support.cohort import EVIDENCE, as_csv, cohort
from tests.support.forms import NOTES, FormStudy
from tests.support.pages import markup


class Caller:
    """A signed-in person. Each call asserts its status, which is any success unless one is given."""

    def __init__(self, user):
        self.user, self.client = user, APIClient()
        self.client.force_login(user)

    def call(self, method, path, status=None, /, **body):
        data = json.dumps(body) if method != "GET" else ""
        response = self.client.generic(method, f"/api/v1/{path}", data, "application/json")
        assert response.status_code in ([status] if status else range(200, 300)), response.content
        return response.json() if response.content else None

    def get(self, path, status=None):
        return self.call("GET", path, status)

    def post(self, path, status=None, **body):
        return self.call("POST", path, status, **body)

    def refused(self, path, **body):
        return self.post(path, 400, **body)["detail"]

    def run(self, path, **body):
        """Start a job and run it as a worker would."""
        job = self.post(path, 202, **body)
        claim_and_run(job["id"])
        return Job.objects.get(pk=job["id"])


class Study:
    def __init__(self):
        self.admin = Caller(User.objects.create(username="admin", name="Admin", is_site_admin=True))
        self.project = create_project(self.admin.user, name="Study")
        self.ask("Breast cancer?")

    def ask(self, text, **fields):
        form = {field.name: fields.pop(field.name) for field in Form._meta.fields if field.name in fields}
        self.question = create_question(self.admin.user, self.project, text=text, form=form, **fields)
        self.path = f"questions/{self.question.pk}/"

    def member(self, *roles):
        name = f"{'-'.join(roles)}{User.objects.count()}"
        caller = Caller(User.objects.create(username=name, name=name))
        if roles:
            grant(self.project, caller.user, roles)
        return caller

    def upload(self, content):
        file = SimpleUploadedFile("notes.csv", content if isinstance(content, bytes) else as_csv(content))
        response = self.admin.client.post(f"/api/v1/projects/{self.project.pk}/uploads/", {"file": file})
        assert response.status_code == 201, response.content
        return response.json()["id"]

    def add(self, content, **options):
        return self.admin.run(f"uploads/{self.upload(content)}/import/", **options)

    def label(self, source="codes", pattern="C50.*", **rest):
        return self.admin.run(f"{self.path}weak-labels/", source=source, pattern=pattern, **rest)

    def train(self, **options):
        return self.admin.run(f"{self.path}models/", **options)

    def take(self, caller, task="review"):
        return caller.post(f"{self.path}next/", task=task)["assignment"]

    def answer(self, caller, answer, task="review", **rest):
        assignment, reason = self.take(caller, task), {"comment": "A reason."} if task == "adjudicate" else {}
        caller.post(f"assignments/{assignment['id']}/answer/", answer=answer, **reason | rest)
        return assignment

    def underline(self, caller, phrase=EVIDENCE):
        """Finish a pass over the next record, with the phrase underlined wherever it is."""
        assignment = self.take(caller, "underline")
        starts = {note["id"]: note["text"].find(phrase) for note in assignment["chart"]["notes"]}
        places = [
            {"note": note, "start": start, "end": start + len(phrase), "quote": phrase}
            for note, start in starts.items()
            if start >= 0
        ]
        caller.post(f"assignments/{assignment['id']}/underlinings/", add=places)
        caller.post(f"assignments/{assignment['id']}/finish/")
        return assignment["chart"]["record"]

    def versions(self):
        return self.admin.get(f"{self.path}models/")

    def import_summary(self):
        response = self.admin.client.get(f"/api/v1/imports/{self.project.imports.latest('pk').pk}/summary/")
        return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"))))

    def figures(self):
        return self.admin.get(f"{self.path}study/")

    def page(self, name):
        return markup(self.admin.client.get(f"/{self.path}{name}"))

    def records(self):
        return {record["record"]: record for record in self.admin.get(f"{self.path}records/")["results"]}

    def weak_positives(self):
        return sorted(key for key, record in self.records().items() if record["weak_label"])

    def download(self, query=""):
        response = self.admin.client.get(f"/api/v1/projects/{self.project.pk}/export/?{query}")
        return b"".join(response.streaming_content).decode()

    def export(self, query=""):
        return {line["id"]: line for line in map(json.loads, self.download(query).splitlines())}


@pytest.fixture
def empty(db):
    return Study()


@pytest.fixture
def study(empty):
    empty.add(cohort())
    empty.label()
    return empty


@pytest.fixture
def heart(empty):
    """Three records, and a form of every type of answer but codes."""
    empty.question.form.delete()
    assert empty.add(NOTES).state == "done"
    return FormStudy(empty)
