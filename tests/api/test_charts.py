"""What the reading screen is sent, and what the marks made on it teach."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.queries import search
from annotator.queries.examples import trials_for
from tests.support.cohort import EVIDENCE, ROUTINE, cohort


def quoted(chart, phrase):
    note = next(note for note in chart["notes"] if phrase in note["text"])
    start = note["text"].index(phrase)
    return {"note": note["id"], "start": start, "end": start + len(phrase), "quote": phrase}


def taught(study, record):
    case = study.records()[record]["id"]
    example = trials_for(study.question, lambda *_: None)[case].example
    return [{example.text[a:b] for a, b in spans} for spans in (example.spans, example.rejected)]


def test_confirmed_and_rejected_passages_feed_training(study):
    taken = study.take(study.admin)
    path, chart = f"assignments/{taken['id']}", taken["chart"]
    study.admin.post(
        f"{path}/underlinings/", add=[quoted(chart, EVIDENCE)], reject=[quoted(chart, ROUTINE[0])]
    )
    study.admin.post(f"{path}/answer/", answer="yes")
    assert taught(study, chart["record"]) == [{EVIDENCE}, {ROUTINE[0]}]
    study.admin.post(f"{path}/answer/", answer="no")
    assert taught(study, chart["record"]) == [set(), {ROUTINE[0]}]


def test_an_underlining_teaches_its_folded_copies_too(empty):
    text = f"{EVIDENCE} {ROUTINE[0]}"
    empty.add([{"patient_id": "1", "note_id": str(number), "text": text} for number in range(3)])
    taken = empty.take(empty.admin, "underline")
    assert len(taken["chart"]["repeats"]) == 2
    empty.admin.post(f"assignments/{taken['id']}/underlinings/", add=[quoted(taken["chart"], "ductal")])
    empty.admin.post(f"assignments/{taken['id']}/finish/")
    [trial] = trials_for(empty.question, lambda *_: None).values()
    assert [trial.example.text[a:b] for a, b in trial.example.spans] == ["ductal"] * 3


def test_an_answer_takes_its_own_draft_and_leaves_another(study):
    path = f"assignments/{study.take(study.admin)['id']}/"
    study.admin.call("PUT", f"{path}draft/", comment="Later")
    study.admin.post(f"{path}answer/", answer="yes")
    assert study.admin.get(path)["assignment"]["draft"]["comment"] == "Later"
    study.admin.post(f"{path}answer/", answer="yes", comment="Later")
    assert study.admin.get(path)["assignment"]["draft"] is None


def test_queries_do_not_grow_with_a_records_notes_or_marks(study):
    study.label("query", "ductal")
    study.train(method="regression")
    taken = study.take(study.admin)
    path, record = f"assignments/{taken['id']}/", taken["chart"]["record"]

    def count_queries():
        chart = study.admin.get(path)["assignment"]["chart"]
        places = [quoted({"notes": [note]}, EVIDENCE) for note in chart["notes"] if EVIDENCE in note["text"]]
        with CaptureQueriesContext(connection) as queries:
            study.admin.post(f"{path}underlinings/", add=places, reject=places)
            study.take(study.admin)
        return len(queries)

    few = count_queries()
    study.add([{"patient_id": record, "note_id": f"x{n}", "text": f"{n}. {EVIDENCE}"} for n in range(60)])
    assert count_queries() == few


def test_a_search_of_the_notes_goes_on_where_it_stopped(study, monkeypatch):
    monkeypatch.setattr(search, "MOST_FOUND", 3)
    parts = [{"searched": 0, "records": 1, "found": []}]
    while (start := parts[-1]["searched"]) < parts[-1]["records"]:
        parts.append(
            study.admin.post(f"{study.path}records/search/", text="ductal", within="notes", start=start)
        )
    assert len(parts) > 3
    expected = [row["patient_id"] for row in cohort() if EVIDENCE in row["text"]]
    assert [found["record"] for part in parts for found in part["found"]] == expected
