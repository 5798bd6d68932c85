"""Taking an import back."""

import json

import pytest

from annotator.jobs.runner import claim_and_run
from annotator.models import Note
from tests.support.cohort import EVIDENCE, cohort

LATER = [
    {
        "patient_id": "001",
        "note_id": "n9",
        "text": EVIDENCE,
        "codes": ["C50.1"],
        "label": True,
        "spans": [[0, 4]],
    },
    {"patient_id": "new", "note_id": "n1", "text": EVIDENCE, "codes": ["C50.1"]},
    cohort(3)[-1] | {"ward": "B", "index_date": "2020-01-01"},
]


def add_later(study):
    assert study.add("\n".join(map(json.dumps, LATER)).encode()).state == "done"


def undo_path(study, position=-1):
    return f"imports/{study.admin.get(f'projects/{study.project.pk}/imports/')[position]['id']}/undo/"


def test_everything_is_as_it_was(study):
    study.train(method="regression")
    study.answer(study.admin, "yes")
    before = study.export(), study.records()
    add_later(study)
    assert (study.export(), study.records()) != before
    assert "later ones first" in study.admin.refused(undo_path(study, 0))
    assert study.admin.run(undo_path(study)).state == "done"
    assert (study.export(), study.records(), Note.objects.count()) == (*before, 72)


def test_a_record_that_was_only_opened_does_not_hold_it(study):
    study.take(study.admin)
    assert study.admin.run(undo_path(study)).state == "done"
    assert study.export() == {}


@pytest.mark.parametrize("work", ["answer", "draft", "underlinings"])
def test_any_work_keeps_it_even_if_it_comes_after_the_request(study, work):
    taken = study.take(study.admin)
    note = taken["chart"]["notes"][0]
    job = study.admin.post(undo_path(study), 202)
    body = {
        "answer": {"answer": "no"},
        "draft": {"comment": "Hm"},
        "underlinings": {"add": [{"note": note["id"], "start": 0, "end": 2, "quote": note["text"][:2]}]},
    }
    study.admin.call("PUT" if work == "draft" else "POST", f"assignments/{taken['id']}/{work}/", **body[work])
    claim_and_run(job["id"])
    assert "have worked" in study.admin.get(f"jobs/{job['id']}/")["message"]
    assert len(study.export()) == 24
