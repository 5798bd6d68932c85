"""Importing, replacing and removing an outside source."""

import io
import zipfile

import pytest
from django.core.management import call_command

from annotator.actions import jobs
from annotator.actions.importing import suggestions
from annotator.actions.importing.imports import discard_abandoned
from annotator.actions.projects import create_project
from annotator.models import AnswerSource, ImportProblem, ProposedAnswer, Review
from tests.support.forms import FormStudy
from tests.support.outside import HEADER, TABLE
from tests.support.suggestions import NOTES

LATER_NOTE = b"mrn,note_id,text\nB,b2,Admitted with heart failure."


@pytest.fixture
def form(empty):
    empty.question.form.delete()
    assert empty.add(NOTES).state == "done"
    return FormStudy(empty)


def stored(*fields, **only):
    rows = ProposedAnswer.objects.filter(**only)
    named = rows.values_list("case__document__key", "case__question__variable", *fields or ["value"])
    return {f"{key} {variable}": rest[0] if len(rest) == 1 else rest for key, variable, *rest in named}


def names(form):
    return [each["name"] for each in form.admin.get(f"{form.path}sources/")]


def undo_last(study):
    return study.admin.run(f"imports/{study.project.imports.latest('pk').pk}/undo/")


def test_a_table_becomes_a_source_and_nobodys_answers(form):
    job = form.study.add(TABLE, source="Llama")
    assert job.message == "Added 6 suggestions from “Llama”. With a quote that was not found: 2."
    assert stored("value", "confidence", "quotes_found") == {
        "A hf": [True, 0.97, True],
        "A ef": [25, 0.8, True],
        "A drugs": [["1"], 0.01, False],
        # The quote is another patient's.
        "B hf": [True, 0.55, False],
        "C hf": [False, 0.9, None],
        "C smoking": [None, None, None],
    }
    assert [(row["line"], row["record_id"]) for row in form.study.import_summary()[1:]] == [
        ("4", "A"),
        ("5", "B"),
    ]
    assert not Review.objects.exists() and form.study.project.documents.filter(metadata={}).count() == 3


def test_rows_are_merged_or_skipped_with_their_cause(form):
    rows = [
        *("A,drugs,1,,90%", "Z,hf,1,,", "B,hf,1,,", "A,gout,1,,", "A,ef,high,,"),
        *("B,hf,0,,", "Z,ef,20,,", "A,drugs,Beta blocker,,0.7", "a,hf,1,,", "C,hf,0,,high"),
    ]
    job = form.study.add((HEADER + "\n".join(rows)).encode())
    assert stored("value", "confidence") == {"A drugs": [["1", "2"], 0.7], "C hf": [False, None]}
    assert job.message == "Added 2 suggestions from “notes”. Skipped: 7 rows."
    causes = {
        3: "No record",
        4: "different values",
        5: "gout",
        6: "a number",
        10: "similar_ids",
        11: "confidence",
    }
    summary = {int(row["line"]): row["message"] for row in form.study.import_summary()[1:]}
    assert summary.keys() == causes.keys() and all(causes[line] in summary[line] for line in causes)


def test_a_quote_is_looked_for_within_the_forms_scope(empty):
    empty.add(b"mrn,note_type,text\nA,Echo,No mass.\nA,Letter,Has breast cancer.")
    empty.ask("In the echo?", variable="echo", note_types=["Echo"])
    empty.add(f"{HEADER}A,echo,1,Has breast cancer,\nA,Breast cancer?,1,Has breast cancer,".encode())
    assert stored("quotes_found") == {"A echo": False, "A q1": True}


def test_a_patient_of_several_reports_needs_a_reports_id(empty):
    empty.project.unit = "report"
    empty.project.save()
    empty.add(b"mrn,id,text\nA,r1,One.\nA,r2,Two.\nB,r3,Three.")
    assert "Skipped: 1 row" in empty.add(b"mrn,variable,value,quote\nA,q1,1,One\nB,q1,1,Three").message
    assert stored() == {"r3 q1": True}


def test_the_same_file_adds_nothing_and_another_replaces_its_namesake(form):
    study = form.study
    study.add(TABLE, source="Llama")
    first = AnswerSource.objects.get()
    for options in ({"source": "Llama"}, {}):
        assert study.add(TABLE, **options).message.startswith("Already there: 6 suggestions from “Llama”.")
    assert AnswerSource.objects.get() == first
    study.add(f"{HEADER}A,adult,1,,".encode(), source="Rules")
    assert "replace" in study.add(f"{HEADER}A,hf,0,,".encode(), source="Llama").message
    assert (names(form), stored()) == (["Rules", "Llama"], {"A adult": True, "A hf": False})
    form.admin.call("DELETE", f"sources/{AnswerSource.objects.first().pk}/")
    assert undo_last(study).state == "done"
    assert (names(form), stored()) == ([], {})


def test_a_file_that_cannot_be_used_leaves_the_earlier_source(form):
    form.study.add(TABLE, source="Llama")
    job = form.study.add(f"{HEADER}Z,hf,1,,".encode(), source="Llama")
    assert job.state == "failed" and "No record has this id" in job.message
    assert (AnswerSource.objects.count(), len(stored()), form.study.project.imports.count()) == (1, 6, 2)


@pytest.mark.parametrize("other", ["a.csv", "z.csv"])
def test_a_zip_holds_suggestions_alone(form, other):
    def zipped(content):
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            archive.writestr("model.csv", TABLE)
            archive.writestr(other, content)
        return file.getvalue()

    assert "by themselves" in form.study.add(zipped(LATER_NOTE)).message and not stored()
    assert "Added 7 suggestions" in form.study.add(zipped(f"{HEADER}A,adult,1,,")).message


@pytest.mark.parametrize("step", ["_publish", "discard_sources"])
def test_what_a_killed_import_leaves_is_unseen_and_cleaned_up(form, monkeypatch, step):
    form.study.add(f"{HEADER}A,hf,0,,".encode(), source="Llama")

    def die(*args, **options):
        raise jobs.Stopped

    with monkeypatch.context() as killed:
        killed.setattr(suggestions, step, die)
        killed.setattr("annotator.actions.importing.imports.discard_incomplete", lambda *args, **only: None)
        form.study.add(TABLE, source="Llama")
    standing = 1 if step == "_publish" else 6
    [source] = form.admin.get(f"{form.path}sources/")
    assert (
        ProposedAnswer.objects.count() == 7
        and sum(each["suggestions"] for each in source["scores"]) == standing
    )
    assert len(restored(form.study)) == standing
    discard_abandoned()
    assert ProposedAnswer.objects.filter(answer_source__project=form.study.project).count() == standing


def restored(study):
    """What an archive of the project brings back."""
    response = study.admin.client.get(f"/api/v1/projects/{study.project.pk}/export/?format=archive")
    original, study.project = study.project, create_project(study.admin.user, name="Copy")
    assert study.add(b"".join(response.streaming_content)).state == "done"
    copy, study.project = study.project, original
    return stored("value", "confidence", "quotes", "quotes_found", answer_source__file__project=copy)


def test_an_archive_keeps_it_and_an_erasure_takes_a_patients_share(form):
    study = form.study
    study.add(TABLE)
    assert stored("value", "confidence", "quotes", "quotes_found") == restored(study)
    study.admin.post(f"projects/{study.project.pk}/erasures/", patient="A")
    study.add(TABLE)
    assert stored(answer_source__project=study.project).keys() == {"B hf", "C hf", "C smoking"}
    assert not ImportProblem.objects.filter(source__project=study.project, record="A").exists()


def test_undoing_notes_takes_the_suggestions_that_were_made_from_them(form):
    study = form.study
    study.add(LATER_NOTE)
    notes = study.project.imports.latest("pk")
    study.add(TABLE)
    assert stored("quotes_found")["B hf"] is True
    assert study.admin.run(f"imports/{notes.pk}/undo/").state == "done"
    assert len(stored()) == 5 and "B hf" not in stored()


def test_a_program_sends_json(form):
    path = f"projects/{form.study.project.pk}/sources/"
    rows = [
        {"record": "A", "variable": "ef", "value": 25, "quote": "at 25%", "confidence": 1},
        {"record": "A", "variable": "drugs", "value": ["2"]},
        {"record": "B", "variable": "smoking", "value": None},
        {"record": "B", "variable": "hf", "value": {"no": "object"}},
    ]
    assert form.admin.run(path, name="v2", suggestions=rows).message.endswith("“v2”. Skipped: 1 row.")
    assert stored("value", "confidence") == {
        "A ef": [25, 1],
        "A drugs": [["2"], None],
        "B smoking": [None, None],
    }
    assert "20,000" in form.admin.refused(path, name="v2", suggestions=[{}] * 20_001)
    assert "'qoute'" in form.admin.refused(path, name="v2", suggestions=[rows[0] | {"qoute": ""}])


def test_the_command_takes_them_after_the_notes_and_forms(db, tmp_path, monkeypatch):
    monkeypatch.setattr("annotator.management.database.call_command", lambda *args, **options: None)
    files = {
        "llama-3.1.csv": f"{HEADER}A,hf,yes,Admitted with heart failure.,".encode(),
        "form.csv": b"field_name,form_name,field_type,field_label\nid,f,text,Id\nhf,f,yesno,Heart failure?",
        "notes.csv": NOTES,
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    call_command("import", "Heart", *(str(tmp_path / name) for name in files))
    assert (AnswerSource.objects.get().name, stored("quotes_found")) == ("llama-3.1", {"A hf": True})
