import pytest

from tests.support.cohort import cohort


def test_a_later_question_covers_the_records_already_there(study):
    asked = study.admin.post(f"projects/{study.project.pk}/questions/", text="Smoker?")
    assert study.admin.get(f"questions/{asked['id']}/progress/")["unread"] == 24


def test_a_question_cannot_be_asked_twice(empty):
    assert "already" in empty.admin.refused(f"projects/{empty.project.pk}/questions/", text="Breast cancer?")


def test_each_answer_records_the_guideline_it_followed(study):
    first = study.answer(study.admin, "yes")["chart"]["record"]
    for _ in range(2):
        assert study.admin.call("PATCH", study.path, guideline="DCIS counts.")["guideline"] == "DCIS counts."
    second = study.answer(study.admin, "yes")["chart"]["record"]
    assert [
        study.export()[key]["questions"][0]["reviews"][0]["guideline_version"] for key in (first, second)
    ] == [
        1,
        2,
    ]


def test_the_wording_is_fixed_once_it_has_been_answered(study):
    study.admin.call("PATCH", study.path, text="Ever had breast cancer?")
    study.answer(study.admin, "yes")
    assert "fixed" in study.admin.call("PATCH", study.path, 400, text="Never had it?")["detail"]


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ({"days_before": 10, "days_after": 0}, ["2020", "2020-06", "2020-06-05", "2020-06-15", ""]),
        ({"days_before": 0}, ["2020", "2020-06", "2020-06-15", "2020-06-16", "2021", ""]),
        ({"days_after": 2**31 - 1, "note_types": ["PATHOLOGY"]}, ["2020-06-04"]),
    ],
)
def test_only_notes_in_scope_are_shown(empty, scope, expected):
    dates = ["2021", "", "2020-06-16", "2020-06-15", "2020-06-05", "2020-06-04", "2020-06", "2020-05", "2020"]
    common = {"patient_id": "1", "index_date": "2020-06-15", "text": "A note."}
    empty.add([{**common, "date": d, "note_type": "Pathology" if d == "2020-06-04" else ""} for d in dates])
    empty.ask("Scoped?", **scope)
    assert [note["date"] for note in empty.take(empty.admin)["chart"]["notes"]] == expected


def test_the_scope_binds_weak_labels_and_underlinings(empty):
    empty.add(cohort(3))
    everything = empty.take(empty.admin)["chart"]
    empty.ask("In clinic notes?", note_types=["Clinic"])
    empty.label("query", "carcinoma")
    assert empty.weak_positives() == []
    while (assignment := empty.take(empty.admin))["chart"]["record"] != everything["record"]:
        empty.admin.post(f"assignments/{assignment['id']}/aside/")
    hidden = everything["notes"][1]
    place = {"note": hidden["id"], "start": 0, "end": 2, "quote": hidden["text"][:2]}
    assert "not part of" in empty.admin.refused(f"assignments/{assignment['id']}/underlinings/", add=[place])


def test_mistyped_names_are_refused_and_letter_case_is_not_a_difference(study):
    path = f"projects/{study.project.pk}/questions/"
    assert "already has" in study.admin.refused(path, text=" breast  CANCER? ")
    assert "“Patology”" in study.admin.refused(path, text="Other?", note_types=["clinic", "Patology"])
    study.add([{"patient_id": "001", "note_id": "x", "text": "Seen.", "Flag": "yes"}])
    assert "Columns: Flag" in study.admin.refused(f"{study.path}weak-labels/", source="column", pattern="flg")
    study.label("column", "flag")
    assert study.weak_positives() == ["001"]
