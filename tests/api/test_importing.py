import json

import pytest

from annotator.actions import jobs
from annotator.actions.importing import staging
from annotator.actions.importing.imports import discard_abandoned, import_rows
from annotator.formats.notes import Options, read_notes
from annotator.jobs.runner import execute
from annotator.models import Document, Import, Job, Note, Upload
from tests.support.cohort import as_csv, cohort


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(staging, "BATCH_ROWS", 7)


def lines(*records):
    return "\n".join(map(json.dumps, records)).encode()


def test_rows_become_records_with_their_text_untouched(empty):
    text = "  a\r\nb 😀 <b>5 µg</b> "
    job = empty.add(
        [{"MRN": "007", "Note Text": text, "Date": "3 May 2020", "codes": "591; 593.70", "ward": "B"}]
    )
    assert job.message == "Added 1 note and 1 record."
    record = empty.export()["007"]
    assert record["codes"] == ["591", "593.70"]
    assert record["notes"][0] | {"id": ""} == {
        "id": "",
        "date": "2020-05-03",
        "type": "",
        "metadata": {"ward": "B"},
        "sections": {},
        "text": text,
    }
    assert not Upload.objects.exists()


def test_importing_twice_changes_nothing(study):
    before = study.export()
    assert study.add(cohort()).message == "Added 0 notes and 0 records. Already there: 72 notes."
    assert study.export() == before


def test_an_export_imports_as_the_same_notes(study):
    before = study.export()
    assert "Already there: 72 notes" in study.add(study.download().encode()).message
    assert study.export() == before


def test_bad_rows_are_named_and_the_rest_imported(empty):
    empty.add([{"patient_id": "1", "note_id": "a", "text": "First."}])
    rows = [("a", "Rewritten."), ("b", " "), ("c", "Has a \0 in it."), ("d", "Fine."), ("d", "Not the same.")]
    job = empty.add([{"patient_id": "1", "note_id": key, "text": text} for key, text in rows])
    assert job.message == "Added 2 notes and 0 records. Skipped: 3 rows."
    rows = [(row["line"], row["outcome"]) for row in empty.import_summary()]
    assert rows == [("", "summary"), ("2", "skipped"), ("3", "skipped"), ("4", "kept"), ("6", "skipped")]
    assert [note["text"] for note in empty.export()["1"]["notes"]] == [
        "First.",
        "Has a \ufffd in it.",
        "Fine.",
    ]


def test_the_preview_asks_about_dates_and_takes_corrections(empty):
    upload = empty.upload(b"who,when,said\n1,01/02/2024,A note")
    assert "No column of note text" in empty.admin.post(f"uploads/{upload}/preview/")["problem"]
    columns = {"patient": "who", "date": "when", "text": "said"}
    assert "01/02/2024" in empty.admin.post(f"uploads/{upload}/preview/", columns=columns)["problem"]
    assert empty.admin.run(f"uploads/{upload}/import/", columns=columns).state == "failed"
    empty.admin.run(f"uploads/{upload}/import/", columns=columns, date_order="dmy")
    assert empty.export()["1"]["notes"][0]["date"] == "2024-02-01"


def test_a_failed_import_leaves_nothing(study):
    before = study.export()
    more = [row | {"note_id": f"later {row['note_id']}", "codes": "E11.9"} for row in cohort(500)]
    job = study.add(as_csv(more) + b'9,x,,,,"never closed')
    assert (job.state, "quote" in job.message) == ("failed", True)
    assert study.export() == before
    assert (Note.objects.count(), Document.objects.count(), Import.objects.count()) == (72, 24, 1)


def test_an_import_is_hidden_while_it_runs_and_gone_when_cancelled(study, tmp_path):
    before, path = study.export(), tmp_path / "more.csv"
    path.write_bytes(as_csv([row | {"note_id": f"later {row['note_id']}"} for row in cohort(30)]))
    run, seen = jobs.begin_inline(Job.Kind.IMPORT, study.project, None), []

    def rows():
        yield from read_notes(path, Options())
        seen.extend([Note.objects.count(), study.export(), len(study.take(study.admin)["chart"]["notes"])])
        study.admin.post(f"jobs/{run.job.pk}/cancel/")

    execute(run, lambda run: import_rows(run, "more.csv", rows()))
    assert seen == [72 + 84, before, 3]
    assert (run.job.state, Note.objects.count()) == ("cancelled", 72)


def test_a_later_file_is_labelled_and_highlighted(study):
    study.train()
    study.add([*cohort(27)[72:], {"patient_id": "001", "codes": "C50.1", "text": "Carcinoma again."}])
    records = study.records()
    assert (records["001"]["note_count"], records["001"]["weak_label"]) == (4, True)
    assert [records[key]["weak_label"] for key in ("024", "025")] == [True, False]
    assert all(record["questions"][0]["model"] == 1 for record in study.export().values())


def test_training_lines_bring_labels_and_finished_passes(empty):
    content = lines(
        {"id": "a", "text": "😀 left mass", "label": True, "spans": [[7, 11]]},
        {"id": "b", "text": "Nothing here.", "label": False, "spans": []},
        {"id": "c", "text": "Not read.", "label": True},
    )
    for _ in range(2):
        empty.add(content)
    work = {key: line["questions"][0] for key, line in empty.export().items()}
    assert [(w["weak_label"], w["label"], w["finished_by"]) for w in work.values()] == [
        (True, None, ["(imported)"]),
        (False, None, ["(imported)"]),
        (True, None, []),
    ]
    assert [(u["quote"], u["origin"]) for u in work["a"]["underlinings"]] == [("mass", "import")]


def test_labels_need_their_question_where_there_are_several(empty):
    first, content = empty.question, lines({"id": "a", "text": "A note.", "label": True})
    empty.ask("Smoker?")
    assert "which question" in empty.add(content).message
    empty.add(content, question=first.pk)
    assert [work["weak_label"] for work in empty.export()["a"]["questions"]] == [True, None]


def test_one_import_at_a_time(empty):
    empty.admin.post(f"uploads/{empty.upload(cohort(1))}/import/")
    assert "under way" in empty.admin.refused(f"uploads/{empty.upload(cohort(1))}/import/")


def test_a_file_split_in_two_gives_the_same_labels_and_a_whole_one_corrects_them(empty):
    rows = [row | {"label": label} for row, label in zip(cohort(1), ["yes", "no", "no"], strict=True)]
    empty.add(rows[:1])
    empty.add(rows[1:])
    assert empty.weak_positives() == ["000"]
    empty.add([row | {"label": "no"} for row in rows])
    assert empty.weak_positives() == []


def test_the_hidden_rows_of_a_killed_import_are_removed_once_its_job_has_ended(study, tmp_path):
    path = tmp_path / "more.csv"
    path.write_bytes(as_csv([{"patient_id": f"new{number}", "text": "Hidden."} for number in range(7)]))
    run = jobs.begin_inline(Job.Kind.IMPORT, study.project, None)
    record = Import.objects.create(project=study.project, job=run.job, name="more.csv")
    half_done = staging.Staging(record, run.confirm, Options(), None)
    for row in read_notes(path, Options()):
        half_done.take(row)
    discard_abandoned()
    assert Note.objects.count() == 72 + 7
    Job.objects.update(heartbeat_at=study.project.created_at.replace(year=2000))
    jobs.recover()
    discard_abandoned()
    assert (Note.objects.count(), Document.objects.count(), Import.objects.count()) == (72, 24, 1)
