"""A patient who withdraws, and a project that ends."""

import os
import tempfile
import time
from pathlib import Path

from django.apps import apps

from annotator.actions.files import discard_old_files
from annotator.formats.temporary import temporary_folder
from annotator.models import AuditEvent
from tests.support.cohort import EVIDENCE, cohort
from tests.support.forms import WITH_HEART_FAILURE
from tests.support.pages import markup

PATIENT = "withdrawn-77"
NOTE = {"patient_id": PATIENT, "note_id": "1", "codes": "C50.9", "text": f"Zebulon Quill. {EVIDENCE}"}


def tables_with(word):
    """Model files apart: they are said to keep words."""
    models = apps.get_app_config("annotator").get_models()
    rows = {model.__name__: model._base_manager.values() for model in models}
    return {
        name
        for name, table in rows.items()
        for row in table
        for field, value in row.items()
        if field != "file" and word in str(bytes(value) if isinstance(value, memoryview) else value)
    }


def test_nothing_of_an_erased_patient_stays_even_under_a_lock_or_after_another_import(empty):
    empty.add([NOTE | {"remark": "Zebulon"}])
    empty.underline(empty.admin, "Zebulon Quill")
    empty.answer(empty.admin, "yes", comment="Zebulon said so")
    empty.add([*cohort(6), NOTE | {"remark": "Changed"}, NOTE | {"text": "Other."}])
    empty.upload([NOTE])
    empty.admin.run(f"projects/{empty.project.pk}/export/")
    empty.admin.post(f"{empty.path}lock/")
    assert {"Note", "Underlining", "Review", "Import", "UploadChunk", "ExportChunk"} <= tables_with("Zebulon")

    path = f"projects/{empty.project.pk}/erasures/"
    assert "exactly" in empty.admin.refused(path, patient="withdrawn")
    assert empty.admin.post(path, patient=PATIENT) == {"records": 1}
    assert "Skipped: 1 row" in empty.add([*cohort(1), NOTE]).message
    assert tables_with("Zebulon") == tables_with(PATIENT) == set()
    assert len(empty.export()) == 6
    assert "After the lock, 1 record was erased" in empty.page("report/")


def test_a_deleted_project_leaves_only_its_audit_log(study):
    study.underline(study.admin)
    study.train(method="regression")
    study.admin.post(f"{study.path}samples/", kind="audit", size=2)
    for _ in range(3):
        study.answer(study.admin, "yes")
    path = f"projects/{study.project.pk}/"
    assert "nothing was deleted" in study.admin.refused(f"{path}deletion/", name="Other")
    study.admin.post(f"{path}deletion/", name="Study")
    study.admin.get(path, 404)
    models = apps.get_app_config("annotator").get_models()
    assert {model.__name__ for model in models if model._base_manager.exists()} == {"User", "AuditEvent"}
    assert AuditEvent.objects.first().action == "project.delete"


def test_an_erasure_takes_a_forms_text_answers_and_drafts_even_under_a_lock(heart):
    reviewer, project = heart.study.member("reviewer"), heart.study.project
    reading = heart.read(reviewer, "A", WITH_HEART_FAILURE | {"remarks": "Zebulon was seen."})
    reviewer.call("PATCH", f"readings/{reading['id']}/drafts/", drafts={"ef": {"typed": "Zebulon"}})
    heart.admin.post(f"{heart.path}lock/")
    assert tables_with("Zebulon") == {"Review", "Case", "Assignment"}
    heart.admin.post(f"projects/{project.pk}/erasures/", patient="A")
    assert tables_with("Zebulon") == set()
    assert "1 record was erased" in markup(heart.admin.client.get(f"/{heart.path}report/"))


def test_a_killed_jobs_temporary_folder_goes_after_a_day(db, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with temporary_folder() as abandoned, temporary_folder() as in_use:
        (other := tmp_path / "another program's").mkdir()
        for folder in (abandoned, other):
            Path(folder, "notes").write_text("Zebulon Quill.")
            os.utime(folder, (0, time.time() - 25 * 3600))
        discard_old_files()
        assert set(tmp_path.iterdir()) == {Path(in_use), other}
