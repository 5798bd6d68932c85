"""The file that a note came from: who gets it, and how it comes and goes with its note."""

import base64
import io
import json
import zipfile
from dataclasses import replace
from itertools import product

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from annotator.actions import jobs, originals
from annotator.actions.archives import archive_bytes
from annotator.actions.backups import back_up
from annotator.actions.importing import staging
from annotator.actions.importing.ids import FileIds
from annotator.actions.importing.imports import import_rows
from annotator.actions.projects import create_project
from annotator.formats.notes import NoteRow, Options, Retraction
from annotator.formats.originals import Original
from annotator.formats.reading.items import derived_id
from annotator.jobs.runner import execute
from annotator.models import Job, Note, OriginalChunk, OriginalFile
from annotator.queries import batches
from modeling.errors import Refusal
from tests.support.originals import scan

SCAN = scan(0, 255)
WORD = Original(
    b"PK, as a Word file begins", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
)


def note(patient="007", key="letter", text="Page one.\nPage two.", original=SCAN, **fields):
    return NoteRow(1, patient, patient, key, text, original=original, **fields)


def without_id(patient="007", text="As first read.", original=SCAN):
    return note(patient, derived_id(patient, "", "", text, original), text, original, id_is_derived=True)


def add(study, rows, *options):
    run = jobs.begin_inline(Job.Kind.IMPORT, study.project, None)
    execute(run, lambda run: import_rows(run, "files", rows, *options))
    return run.job.message


def address(study, patient="007", key="letter"):
    entry = study.project.forms.first().entries.get(document__key=patient)
    return f"/entries/{entry.pk}/notes/{entry.document.notes.get(key=key).pk}/original/"


def downloaded(caller, url):
    return b"".join(caller.client.get(f"/api/v1{url}").streaming_content)


def statuses(caller, url):
    return {caller.client.get(each).status_code for each in (url, f"{url}1.png", f"/api/v1{url}")}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(originals, "CHUNK_BYTES", 1000)
    assert len(SCAN.content) > 2000


def test_a_reviewer_goes_from_the_chart_to_a_page_and_the_file_and_both_are_audited(empty):
    rows = [
        note(date="2016-03-02"),
        note(key="word", text="Word.", original=WORD),
        note(key="typed", original=None),
    ]
    assert add(empty, rows) == "Added 3 notes and 1 record. Read by OCR: 1 note."
    reviewer = empty.member("reviewer")
    pdf, word, typed = (each["original"] for each in empty.take(reviewer)["chart"]["notes"])
    assert pdf["pages"] == [{"start": 0, "ocr": False}, {"start": 10, "ocr": True}]
    assert (word["pages"], typed) == ([], None)

    first, second = (reviewer.client.get(f"{pdf['url']}?page={number}").text for number in (1, 2))
    assert all(words in second for words in ("007", "letter", "2016-03-02", "Page 2 of 2", "by OCR"))
    assert "OCR" not in first
    assert "<img" not in reviewer.client.get(word["url"]).text
    for number, shade in ((1, 0), (2, 255)):
        image = Image.open(io.BytesIO(reviewer.client.get(f"{pdf['url']}{number}.png").content))
        assert (image.format, image.convert("L").getpixel((20, 20))) == ("PNG", shade)
    assert {reviewer.client.get(f"{pdf['url']}{number}.png").status_code for number in (0, 3)} == {404}
    assert b"".join(reviewer.client.get(pdf["download"]).streaming_content) == SCAN.content

    log = b"".join(
        empty.admin.client.get(f"/api/v1/projects/{empty.project.pk}/audit/csv/").streaming_content
    )
    lines = [line for line in log.decode().splitlines() if f"{reviewer.user.username}," in line]
    assert any("original.read" in line and line.endswith("007,the note “letter”; page 2") for line in lines)
    assert any("original.download" in line and line.endswith("007,the note “letter”") for line in lines)


@pytest.mark.parametrize(
    ("stored", "served", "suffix"),
    [("application/pdf", "application/pdf", ".pdf"), ("text/javascript", "application/octet-stream", "")],
)
def test_a_file_is_only_ever_saved_never_run_or_cached(empty, stored, served, suffix):
    key = 'a"\n/b'
    add(empty, [note(key=key, original=replace(SCAN, content_type=stored))])
    headers = empty.admin.client.get(f"/api/v1{address(empty, key=key)}").headers
    assert headers["Content-Disposition"] == f'attachment; filename="007 a b{suffix}"'
    assert (headers["Content-Type"], headers["X-Content-Type-Options"]) == (served, "nosniff")
    assert headers["Cache-Control"] == "no-store"


def test_a_file_is_for_those_who_can_read_its_note_now(empty):
    metadata = {"resource_type": "DocumentReference"}
    add(
        empty,
        [note(note_type="Letter", metadata=metadata), note(key="x-ray", note_type="X-ray"), note("012")],
    )
    letter, x_ray, others = address(empty), address(empty, key="x-ray"), address(empty, "012")
    reviewer = empty.member("reviewer")
    assert statuses(reviewer, letter) == {403}
    empty.admin.post(f"forms/{empty.question.form_id}/send/", records=["007"])
    empty.take(reviewer)
    assert statuses(reviewer, letter) == statuses(reviewer, x_ray) == {200}
    assert statuses(reviewer, others) == {403}
    assert statuses(reviewer, letter.partition("notes")[0] + "notes" + others.partition("notes")[2]) == {404}

    membership = f"members/{reviewer.user.memberships.get().pk}/"
    empty.admin.call("PUT", membership, roles=["annotator"])
    assert statuses(reviewer, letter) == {403}
    empty.admin.call("PUT", membership, roles=["reviewer"])
    empty.project.forms.update(note_types=["letter"])
    assert (statuses(reviewer, letter), statuses(reviewer, x_ray)) == ({200}, {404})
    assert "Withdrawn: 1" in add(empty, [Retraction(1, "", "007", "letter", "DocumentReference")])
    assert statuses(reviewer, letter) == statuses(empty.admin, letter) == {404}


def test_a_page_that_cannot_be_drawn_says_why_and_the_file_is_still_there(empty):
    add(empty, [note(original=replace(SCAN, content=b"%PDF-1.4 cut short"))])
    response = empty.admin.client.get(f"{address(empty)}1.png")
    assert (response.status_code, "damaged" in response.text) == (422, True)
    assert downloaded(empty.admin, address(empty)) == b"%PDF-1.4 cut short"


@pytest.mark.parametrize(("first", "later"), [*product([note, without_id], repeat=2)])
def test_a_file_stays_known_when_a_later_extractor_reads_it_otherwise(empty, first, later):
    known = "Added 0 notes and 0 records. Already there: 1 note."
    add(empty, [first(text="As first read.")])
    assert add(empty, [later(text="Read better.")]) == known
    assert add(empty, [later(text="As first read.", original=scan(9))]) == known
    assert (Note.objects.get().text, OriginalFile.objects.get().digest) == ("As first read.", SCAN.digest)


def test_a_file_under_a_respelled_patient_takes_the_id_that_it_would_have_had(empty):
    add(empty, [note(original=None)])
    rows = [without_id("7")]
    add(empty, rows, Options(similar_ids="same"), FileIds(rows))
    assert OriginalFile.objects.get().note.key == without_id("007").note_id


def test_another_file_under_a_known_id_is_reported(empty):
    add(empty, [note()])
    assert "different text" in add(empty, [note(text="Amended.", original=scan(9))])


def test_each_patient_has_their_own_copy_which_goes_with_them(empty):
    add(empty, [note()])
    assert add(empty, [note("012"), note("033")]).startswith("Added 2 notes and 2 records.")
    empty.admin.post(f"projects/{empty.project.pk}/erasures/", patient="012")
    assert downloaded(empty.admin, address(empty, "033")) == SCAN.content
    each = len(range(0, len(SCAN.content), 1000))
    assert (OriginalFile.objects.count(), OriginalChunk.objects.count()) == (2, 2 * each)
    empty.admin.run(f"imports/{empty.project.imports.latest('pk').pk}/undo/")
    assert (OriginalFile.objects.count(), OriginalChunk.objects.count()) == (1, each)
    assert downloaded(empty.admin, address(empty)) == SCAN.content
    empty.admin.post(f"projects/{empty.project.pk}/deletion/", name="Study")
    assert (OriginalFile.objects.count(), OriginalChunk.objects.count()) == (0, 0)


def test_files_are_written_as_they_come_and_a_failure_removes_them_in_steps(empty, monkeypatch):
    def rows():
        for number in range(3):
            yield note(key=str(number), original=Original(bytes(2000), "image/png"))
            stored.append(OriginalChunk.objects.count())
        raise Refusal("The last file is bad.")

    stored = []
    for module in (staging, batches):
        monkeypatch.setattr(module, "BATCH_CHARACTERS", 1000)
    with CaptureQueriesContext(connection) as queries:
        assert add(empty, rows()) == "The last file is bad."
    assert (stored, OriginalFile.objects.count()) == ([2, 4, 6], 0)
    by_id = 'DELETE FROM "annotator_originalchunk" WHERE "annotator_originalchunk"."id"'
    assert sum(query["sql"].startswith(by_id) for query in queries) == 6


def test_an_archive_carries_the_files_and_a_damaged_one_leaves_none(empty):
    add(empty, [note(), note("012", original=WORD)])
    archive = b"".join(archive_bytes(empty.project))
    empty.project = create_project(empty.admin.user, name="Copy")
    with zipfile.ZipFile(io.BytesIO(archive)) as whole, zipfile.ZipFile(cut := io.BytesIO(), "w") as target:
        for name in (name for name in whole.namelist() if name != "review.jsonl"):
            target.writestr(name, whole.read(name))
    assert "damaged" in empty.add(cut.getvalue()).message
    assert (OriginalFile.objects.count(), empty.project.imports.count()) == (2, 0)

    assert empty.add(archive).state == "done"
    assert downloaded(empty.admin, address(empty)) == SCAN.content
    assert downloaded(empty.admin, address(empty, "012")) == WORD.content
    assert "Page 2 of 2" in empty.admin.client.get(f"{address(empty)}?page=2").text
    assert add(empty, [note(text="Read better.")]).endswith("Already there: 1 note.")


def test_a_backup_holds_the_files_of_complete_imports_only(empty):
    add(empty, [note()])
    add(empty, [note("012", original=WORD)])
    empty.project.imports.filter(notes__document__key="012").update(complete=False)
    back_up(file := io.BytesIO())
    with zipfile.ZipFile(file) as backup:
        chunks = [base64.b64decode(json.loads(line)["data"]) for line in backup.open("originalchunk.jsonl")]
        assert (b"".join(chunks), len(backup.read("originalfile.jsonl").splitlines())) == (SCAN.content, 1)
