"""Exports as jobs, and a whole project out and in again."""

import io
import zipfile

import pytest
from django.apps import apps

from annotator.actions.archives import TABLES
from annotator.actions.exports import FORMATS
from annotator.actions.projects import create_project
from annotator.actions.training import retrain_where_due
from annotator.models import Project, User
from tests.support.forms import WITH_HEART_FAILURE


def exported(study, file_format):
    job = study.admin.run(f"projects/{study.project.pk}/export/", format=file_format)
    assert job.state == "done", job.message
    response = study.admin.client.get(f"/api/v1/jobs/{job.pk}/file/")
    content = b"".join(response.streaming_content)
    assert int(response["Content-Length"]) == len(content) > 0
    return content


@pytest.fixture
def worked(study):
    study.underline(study.admin)
    study.train(method="regression")
    study.admin.call("PATCH", study.path, guideline="Biopsy-proven.", review_twice=100)
    study.admin.post(f"{study.path}samples/", kind="validation", size=4)
    for reviewer, answer in [(study.admin, "yes"), (study.member("reviewer"), "no")] * 2:
        study.answer(reviewer, answer, comment="=Why", event_date="2020-01-01", active_seconds=3)
    study.answer(study.member("adjudicator"), "yes", "adjudicate")
    return study


def test_every_format_is_written_by_a_job_and_audited(worked):
    files = {name: exported(worked, name) for name in FORMATS}
    assert files["jsonl"].decode() == worked.download()
    assert worked.project.events.filter(action="export.download").count() == len(FORMATS)


def test_an_archive_loses_nothing(worked):
    def everything():
        versions = [v | {"id": 0} for v in worked.versions()]
        return (
            worked.export(),
            worked.figures(),
            versions,
            worked.admin.get(worked.path) | dict.fromkeys(["id", "form_id"]),
        )

    before, archive = everything(), exported(worked, "archive")
    assert "new, empty" in worked.add(archive).message
    for user in User.objects.all():
        User.objects.filter(pk=user.pk).update(username=f"old-{user.username}")
    worked.project = create_project(worked.admin.user, name="Copy")
    assert worked.add(archive).state == "done"
    worked.path = f"questions/{worked.project.questions.get().pk}/"
    assert everything() == before
    assert worked.project.memberships.filter(user__is_active=False).count() == 3
    assert worked.take(worked.admin) is not None


@pytest.mark.parametrize(("name", "is_same"), [("Admin", True), ("Someone else", False)])
def test_work_goes_to_an_account_only_if_both_its_names_match(worked, name, is_same):
    archive = exported(worked, "archive")
    User.objects.filter(username="admin").update(name=name)
    worked.project = create_project(worked.admin.user, name="Copy")
    assert ("admin as admin-2" in worked.add(archive).message) != is_same
    assert worked.admin.user.assignments.filter(case__question__project=worked.project).exists() == is_same


def test_every_table_is_in_the_archive_or_known_to_be_left_out():
    left_out = {"User", "Project", "Membership", "Invitation", "ApiToken", "AuditEvent", "Job", "Worker"}
    left_out |= {"Upload", "UploadChunk", "Export", "ExportChunk", "SignInAttempt"}
    left_out |= {"CachedSuggestions", "Relearning", "SentenceVectors", "IndexedRecord"}
    names = {model.__name__ for model in apps.get_app_config("annotator").get_models()}
    assert names == left_out | {model.__name__ for model in TABLES}


@pytest.mark.parametrize("damage", ["cut", "no table", "foreign id", "wrong type"])
def test_a_damaged_archive_leaves_nothing(study, damage):
    whole, changed = exported(study, "archive"), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(whole)) as source, zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name == "case.jsonl" and damage == "foreign id":
                content = content.replace(b'"document_id": ', b'"document_id": 9999', 1)
            if name == "case.jsonl" and damage == "wrong type":
                content = content.replace(b'"doubt": ', b'"doubt": "x", "was": ', 1)
            if (name, damage) != ("case.jsonl", "no table"):
                target.writestr(name, content)
    study.project = create_project(study.admin.user, name="Copy")
    assert "damaged" in study.add(whole[:-40] if damage == "cut" else changed.getvalue()).message
    assert not Project.objects.get(name="Copy").documents.exists()


def test_a_restored_question_retrains_only_when_due_and_as_before(worked):
    worked.train(method="regression", seed=7)
    worked.admin.call("PATCH", worked.path, retrain_after=1, review_twice=0)
    archive = exported(worked, "archive")
    worked.admin.call("PATCH", worked.path, retrain_after=None)
    worked.project = create_project(worked.admin.user, name="Copy")
    worked.add(archive)
    worked.path = f"questions/{worked.project.questions.get().pk}/"
    retrain_where_due()
    assert not worked.project.jobs.filter(kind="train").exists()
    worked.answer(worked.admin, "no")
    retrain_where_due()
    assert worked.project.jobs.get(kind="train").arguments["recipe"]["method"] == "regression"


def test_a_study_on_a_form_goes_on_from_its_archive(heart):
    study = heart.study
    study.admin.call("PATCH", heart.path, review_twice=100)
    for answers in (WITH_HEART_FAILURE, WITH_HEART_FAILURE | {"ef": 55}):
        heart.read(study.member("reviewer"), "A", answers)
    study.admin.post(f"{heart.path}send/", records=["C"], to=study.member("reviewer").user.pk)
    before = [study.download(f"format={name}") for name in ("wide", "codebook")]
    archive = exported(study, "archive")

    User.objects.exclude(pk=study.admin.user.pk).update(name="Someone else")
    study.project = create_project(study.admin.user, name="Copy")
    assert study.add(archive).state == "done"
    assert [study.download(f"format={name}") for name in ("wide", "codebook")] == before
    heart.id = study.project.forms.get().pk
    heart.path = f"forms/{heart.id}/"
    heart.answer(study.admin, heart.take(study.admin, task="adjudicate"), {"ef": 55})
    assert heart.results("A") == WITH_HEART_FAILURE | {"ef": 55, "remarks": "blank"}
    # The reviewer whom it was sent to has a closed account in the copy.
    assert heart.take(study.admin)["chart"]["record"] == "C"
