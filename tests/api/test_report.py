"""The report says what happened, and a locked one stays as it was."""

import json
from base64 import b64encode

import pytest

from annotator.actions.archives import archive_bytes
from annotator.actions.projects import create_project
from annotator.models import LockedReport
from annotator.views.figures import interval, setting
from tests.support.cohort import cohort, is_positive

NEWCOMER = {"patient_id": "900", "text": "New to the clinic."}


def read(study, count):
    """Answers rightly, and gives the records' ids."""
    records = []
    for _ in range(count):
        taken = study.take(study.admin)
        records.append(record := taken["chart"]["record"])
        study.admin.post(f"assignments/{taken['id']}/answer/", answer="yes" if is_positive(record) else "no")
    return records


def draw(study, kind, size):
    study.admin.post(f"{study.path}samples/", kind=kind, size=size, seed=1)


def erase(study, patient):
    study.admin.post(f"projects/{study.project.pk}/erasures/", patient=patient)


def report(study):
    page = study.page("report/")
    return page[page.index("<main") : page.index("</main>")]


def methods(study):
    return report(study).partition('id="methods"')[2]


@pytest.fixture
def imperfect(empty):
    """Of 20 positives the weak label finds 10, and it flags 20 of the 40 negatives."""
    empty.add([row | {"codes": "C50.9" if int(row["patient_id"]) < 30 else "I10"} for row in cohort(60)])
    empty.label()
    return empty


@pytest.fixture(params=["with its figures", "as version 0.1 did"])
def locked(request, study):
    draw(study, "validation", 6)
    study.read = read(study, 10)
    study.admin.post(f"{study.path}lock/")
    if request.param == "as version 0.1 did":
        LockedReport.objects.all().delete()
    return study


def test_a_locked_report_outlasts_an_import_its_undoing_and_a_strangers_erasure(locked):
    before = locked.figures(), report(locked)
    locked.add([NEWCOMER, {"patient_id": locked.read[0], "text": "A later note."}])
    assert (locked.figures(), report(locked)) == before
    assert locked.admin.run(f"imports/{locked.project.imports.latest('pk').pk}/undo/").state == "done"
    assert (locked.figures(), report(locked)) == before
    locked.add([NEWCOMER])
    erase(locked, "900")
    assert (locked.figures(), report(locked)) == before


def test_a_locked_report_keeps_its_figures_and_discloses_the_erasure_of_its_own_records(locked):
    before, paragraph = locked.figures(), methods(locked).partition("</p>")[0]
    for patient in locked.read[:2]:
        erase(locked, patient)
    assert locked.figures() == before | {"erased_after_lock": {"counted": 2, "left_out": 0}}
    assert methods(locked).startswith(f"{paragraph} After the lock, 2 records were erased.")
    assert "The figures still count them" in locked.page("study/")


def test_an_archive_carries_the_locked_report(locked):
    erase(locked, locked.read[0])
    before, archive = locked.figures(), b"".join(archive_bytes(locked.project))
    locked.project = create_project(locked.admin.user, name="Copy")
    assert locked.add(archive).state == "done"
    locked.path = f"questions/{locked.project.questions.get().pk}/"
    assert locked.figures() == before
    assert (before["progress"]["records"], before["erased_after_lock"]["counted"]) == (24, 1)


def test_an_erasure_that_version_0_1_made_after_a_lock_is_disclosed_as_left_out(study):
    erase(study, "001")
    study.admin.post(f"{study.path}lock/")
    study.add([NEWCOMER])
    erase(study, "900")
    erase(study, "002")
    LockedReport.objects.all().delete()
    erase(study, "003")
    figures = study.figures()
    assert (figures["progress"]["records"], figures["flow"]["erased"]) == (22, 2)
    assert figures["erased_after_lock"] == {"counted": 1, "left_out": 1}
    assert "they differ from those at the lock" in methods(study)


def test_what_is_kept_at_the_lock_is_small_and_names_no_record(empty):
    empty.add([row | {"patient_id": f"MRN-{row['patient_id']}"} for row in cohort()])
    for _ in range(24):
        empty.answer(empty.admin, "yes", comment="Zebulon")
    live = empty.figures()
    empty.admin.post(f"{empty.path}lock/")
    assert empty.figures() == live
    assert live["stopping"]["labels"] == [True] * 24
    kept = json.dumps(LockedReport.objects.get(question=empty.question).figures)
    assert len(kept) < 2000
    assert "MRN" not in kept and "Zebulon" not in kept


def test_the_methods_name_an_unfinished_validation_sample_and_a_replaced_one(imperfect):
    draw(imperfect, "validation", 6)
    read(imperfect, 6)
    draw(imperfect, "validation", 8)
    read(imperfect, 5)
    imperfect.admin.post(f"{imperfect.path}lock/")
    assert "sample of 6 of 60 unread records was read, and then replaced" in methods(imperfect)
    assert "sample of 8 of 54 unread records was drawn and gave no result, as 3 records" in methods(imperfect)
    assert "wait" not in report(imperfect)


def test_the_methods_count_readings_that_await_another_review(study):
    study.admin.call("PATCH", study.path, review_twice=100)
    read(study, 3)
    assert "1 reviewer read 3 records that still awaited another review." in methods(study)
    study.answer(study.member("reviewer"), "yes")
    assert "2 reviewers read 1 record, and 2 more that still awaited another review." in methods(study)


def test_records_that_are_all_labelled_give_exact_figures_whatever_the_sample_gave(imperfect):
    draw(imperfect, "validation", 8)
    read(imperfect, 8)
    ppv = imperfect.figures()["validation"]["weak_label"]["ppv"]
    assert ppv["low"] < ppv["high"]
    read(imperfect, 26)
    weak = imperfect.figures()["validation"]["weak_label"]
    assert weak["ppv"] == dict.fromkeys(["value", "low", "high"], 10 / 30)
    assert weak["sensitivity"]["low"] < weak["sensitivity"]["high"]

    imperfect.add([NEWCOMER])
    assert "It did not cover 1 record imported later" in methods(imperfect)
    read(imperfect, 27)
    weak = imperfect.figures()["validation"]["weak_label"]
    assert weak["sensitivity"] == dict.fromkeys(["value", "low", "high"], 10 / 21)
    assert "value of 33.3% and a sensitivity of 47.6%." in methods(imperfect)
    assert "95% intervals" not in report(imperfect)


@pytest.mark.parametrize(("left", "target"), [(1, 50), (3, 50), (3, 85)])
def test_the_least_audit_offered_can_be_drawn_and_certifies(study, left, target):
    study.admin.call("PATCH", study.path, target_recall=target)
    read(study, 24 - left)
    size = min(offer["size"] for offer in study.figures()["stopping"]["offers"])
    assert f"Read {size} " in study.page("study/")
    draw(study, "audit", size)
    read(study, size)
    assert study.figures()["stopping"]["audits"][0]["result"]["recall"] >= target / 100


def test_the_validation_size_that_is_filled_in_can_be_drawn(empty):
    empty.add(cohort(6))
    empty.label()
    assert 'min="4" max="6" required value="4"' in empty.page("study/")
    draw(empty, "validation", 4)


def test_the_study_page_and_the_report_count_the_same_unread_records(study):
    read(study, 2)
    study.take(study.admin)
    for page in (study.page("study/"), report(study)):
        assert "<dt>Not read</dt><dd>22</dd>" in page
    assert "22 not read, 1 of them handed out but not answered" in report(study)
    assert "Audit the 21 records not yet handed out" in study.page("study/")
    assert "The other 1 of the 22 not read has been handed to a reviewer" in study.page("study/")


@pytest.mark.parametrize("kind", ["audit", "validation"])
def test_an_erasure_hides_neither_itself_nor_an_import_from_a_sample(study, kind):
    draw(study, kind, 6)
    erase(study, read(study, 6)[0])
    study.add([NEWCOMER])
    assert "6 of 24 unread records (1 later erased)" in methods(study)
    assert "It did not cover 1 record imported later" in methods(study)


def test_the_report_claims_no_weak_label_model_or_underlining_that_there_was_not(empty):
    empty.add(json.dumps({"id": "3", "text": "Ductal carcinoma.", "spans": [[0, 6]]}).encode())
    read(empty, 1)
    page = report(empty)
    assert "The underlining of 1 record was imported from a file" in page
    assert not any(claim in page for claim in ["Annotators read", "are exact", "learned", "with seed"])


def test_a_withdrawn_note_is_counted_only_if_it_went_before_the_lock(empty):
    def note(key, status):
        content = [{"attachment": {"contentType": "text/plain", "data": b64encode(key.encode()).decode()}}]
        resource = {"resourceType": "DocumentReference", "id": key, "status": status, "content": content}
        return json.dumps(resource | {"subject": {"reference": "Patient/3"}}).encode()

    empty.add(b"\n".join(note(key, "current") for key in ("first", "second", "third")))
    read(empty, 1)
    empty.add(note("first", "entered-in-error"))
    assert "with 2 notes" in report(empty)
    assert "1 record had a note withdrawn" in methods(empty)
    empty.admin.post(f"{empty.path}lock/")
    before = report(empty)
    LockedReport.objects.all().delete()
    empty.add(note("second", "entered-in-error"))
    assert empty.project.documents.get().notes_withdrawn == 2
    assert report(empty) == before


def test_a_record_is_adjudicated_only_once_an_adjudicator_decides(study):
    study.answer(study.admin, "unsure")
    study.answer(study.member("adjudicator"), "unsure", "adjudicate")
    assert "1 record was left unsure or disputed" in methods(study)
    assert "settled" not in methods(study)
    study.answer(study.member("adjudicator"), "yes", "adjudicate")
    assert "settled 1 unsure or disputed record" in methods(study)


def test_a_figure_that_rounds_to_zero_has_no_sign():
    figure = {"value": -0.0001, "low": -0.2, "high": -0.0}
    assert interval(figure) == "0.00 (−0.20 to 0.00)"
    assert interval(figure, "s") == "0.0 s (−0.2 to 0.0)"
    assert interval(figure, "points") == "+0.0 points (−20.0 to +0.0)"


def test_a_models_setting_is_not_rounded_away():
    assert list(map(setting, [0.0001, 2 / 3, 20000, 12345.0, "bayes"])) == [
        "0.0001",
        "0.6667",
        "20000",
        "12345.0",
        "bayes",
    ]
