"""An answer is tied to what the person had before them, whatever has changed since."""


def answer(caller, assignment, status=200, **body):
    return caller.post(f"assignments/{assignment['id']}/answer/", status, **body)


def work(study, assignment):
    return study.export()[assignment["chart"]["record"]]["questions"][0]


def test_an_answer_follows_the_guideline_that_was_shown(study):
    assignment = study.take(study.admin)
    study.admin.call("PATCH", study.path, guideline="DCIS counts.")
    answer(study.admin, assignment, answer="yes", guideline_version=1)
    assert work(study, assignment)["reviews"][0]["guideline_version"] == 1
    handout = study.admin.post(f"{study.path}next/", task="review")
    assert handout["guideline"] == {"version": 2, "wording": "Breast cancer?", "text": "DCIS counts."}


def test_an_answer_to_another_wording_is_refused(study):
    assignment = study.take(study.admin)
    study.admin.call("PATCH", study.path, text="Free of breast cancer?")
    assert "reworded" in answer(study.admin, assignment, 409, answer="yes", guideline_version=1)["detail"]


def test_an_answer_never_replaces_one_that_was_not_shown(study):
    assignment = study.take(study.admin)
    first = answer(study.admin, assignment, answer="yes", comment="2016", replaces=0)
    assert answer(study.admin, assignment, answer="yes", comment="2016", replaces=0) == first
    answer(study.admin, assignment, 409, answer="yes", replaces=0)
    answer(study.admin, assignment, answer="no", replaces=first["id"])


def test_notes_that_an_answer_did_not_see_are_flagged(study):
    assignment = study.take(study.admin)
    key = assignment["chart"]["record"]
    study.add([{"patient_id": key, "note_id": "late", "text": "Recurrence."}])
    study.admin.get(f"assignments/{assignment['id']}/")
    answer(study.admin, assignment, answer="no", note_count=assignment["chart"]["note_count"])
    assert work(study, assignment)["new_notes"]
    assert [r["record"] for r in study.admin.get(f"{study.path}records/?show=new-notes")["results"]] == [key]
    assert "New notes" in study.page("mine/")
    answer(study.admin, assignment, answer="no")
    assert not work(study, assignment)["new_notes"]


def test_a_reviewer_is_told_that_an_adjudicator_has_settled_the_record(study):
    assignment = study.answer(study.admin, "unsure")
    assert "Unsure or disputed" in study.admin.client.get(f"/projects/{study.project.pk}/").text
    study.answer(study.member("adjudicator"), "unsure", "adjudicate")
    study.answer(study.member("adjudicator"), "yes", "adjudicate")
    assert study.admin.get(f"assignments/{assignment['id']}/")["assignment"]["overruled"]
    assert work(study, assignment)["label"] is True


def test_someone_who_only_opened_a_record_may_adjudicate_it_but_no_longer_review_it(study):
    opened = study.take(study.admin)
    study.admin.post(f"assignments/{opened['id']}/aside/")
    study.answer(study.member("reviewer"), "unsure")
    assert study.take(study.admin, "adjudicate")["chart"]["record"] == opened["chart"]["record"]
    assert "adjudicator" in answer(study.admin, opened, 400, answer="no")["detail"]


def test_hiding_highlights_from_annotators_holds_for_records_handed_out(study):
    study.train()
    study.admin.call("PATCH", study.path, annotators_see_highlights=True)
    assert study.take(study.admin, "underline")["chart"]["passages"]
    study.admin.call("PATCH", study.path, annotators_see_highlights=False)
    assert not study.take(study.admin, "underline")["chart"]["passages"]
