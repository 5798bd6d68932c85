def test_reads_and_writes_of_patient_text_are_logged_by_id_alone(study):
    reviewer = study.member("reviewer")
    assignment = study.take(reviewer)
    note = assignment["chart"]["notes"][0]
    place = {"note": note["id"], "start": 0, "end": 20, "quote": note["text"][:20]}
    reviewer.post(f"assignments/{assignment['id']}/underlinings/", add=[place])
    reviewer.post(f"assignments/{assignment['id']}/answer/", answer="yes", comment="carcinoma")
    case = study.records()[assignment["chart"]["record"]]["id"]
    study.admin.get(f"records/{case}/")
    study.admin.post(f"{study.path}weak-labels/preview/", source="query", pattern="carcinoma")
    study.admin.post(f"uploads/{study.upload(b'text,id')}/preview/", 400)
    study.download()

    events = study.admin.get(f"projects/{study.project.pk}/audit/")["results"][::-1]
    admin, other = study.admin.user.pk, reviewer.user.pk
    assert [(event["user"], event["action"]) for event in events] == [
        (admin, "project.create"),
        (admin, "question.create"),
        (admin, "file.upload"),
        (admin, "notes.import"),
        (admin, "labels.change"),
        (other, "record.read"),
        (other, "underlinings.change"),
        (other, "record.answer"),
        (admin, "record.read"),
        (admin, "records.search"),
        (admin, "file.upload"),
        (admin, "file.read"),
        (admin, "project.export"),
    ]
    assert {event["objects_named"]["record"] for event in events[5:9]} == {case}
    assert "carcinoma" not in str(events)
