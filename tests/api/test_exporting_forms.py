"""The wide file, the tables that go with it, and what the other formats make of a form."""

import csv
import io
import json
from pathlib import Path

import pytest

from annotator.actions.exports import FORMATS
from annotator.models import AuditEvent
from tests.formats.making import unzipped
from tests.support.exports import exported, table
from tests.support.forms import WITH_HEART_FAILURE, WITHOUT_HEART_FAILURE, FormStudy, choices

REMARK = "=Seen by Dr Müller"


def wide(heart, **options):
    return {row["record_id"]: row for row in table(heart.study, "wide", **options)}


def picked(row, names):
    return [row[name] for name in names.split()]


def underline(caller, reading, variable, phrase):
    [note] = reading["chart"]["notes"]
    [line] = (each for each in reading["lines"] if each["question"]["variable"] == variable)
    start = note["text"].index(phrase)
    place = {"note": note["id"], "start": start, "end": start + len(phrase), "quote": phrase}
    caller.post(f"assignments/{line['assignment']}/underlinings/", add=[place])


@pytest.fixture
def read(heart):
    """A has heart failure, B has none, and C is excluded."""
    answers = {"drugs": ["1", "2"], "remarks": REMARK, "ef": {"value": 25.5, "comment": "See the echo"}}
    reading = heart.read(heart.admin, "A", WITH_HEART_FAILURE | answers)
    underline(heart.admin, reading, "ef", "25%")
    heart.read(heart.admin, "B", WITHOUT_HEART_FAILURE | {"smoking": {"missing": "not_documented"}})
    heart.read(heart.admin, "C", {"adult": False})
    return heart


def test_a_row_has_each_value_or_why_there_is_none(read):
    rows = wide(read)
    values = "age sex adult smoking hf ef ef_date drugs drugs___1 drugs___2"
    assert picked(rows["A"], values) == ["71", "F", "1", "2", "1", "25.5", "2019-07-11", "1;2", "1", "1"]
    assert picked(rows["B"], values) == ["54", "M", "1", "", "0", "", "", "", "", ""]
    assert rows["A"]["remarks"] == f"'{REMARK}"
    reasons = "adult__missing smoking__missing ef__missing remarks__missing"
    assert [picked(rows[key], reasons) for key in "ABC"] == [
        ["", "", "", ""],
        ["", "not_documented", "not_asked", "blank"],
        ["", "excluded", "excluded", "excluded"],
    ]
    assert picked(rows["C"], "chart_review__status chart_review__exclusion") == ["final", "Under 18"]
    assert exported(read.study, "wide").startswith(b"record_id,age,sex,chart_review__status,")


def test_an_unsettled_answer_has_no_value_and_an_adjudicated_one_says_so(heart):
    heart.admin.call("PATCH", heart.path, review_twice=100)
    first, second, judge = (heart.study.member(role) for role in ("reviewer", "reviewer", "adjudicator"))
    columns = "chart_review__status ef ef__missing ef__source hf__source"
    assert picked(wide(heart)["A"], columns) == ["unread", "", "unread", "", ""]
    reading = heart.read(first, "A", WITH_HEART_FAILURE | {"ef": 20})
    heart.answer(first, reading, {"ef": 25})
    assert picked(wide(heart)["A"], columns) == ["pending", "", "pending", "", ""]
    heart.read(second, "A", WITH_HEART_FAILURE | {"ef": 55, "smoking": {"missing": "unsure", "value": "1"}})
    assert picked(wide(heart)["A"], columns) == ["disputed", "", "disputed", "", "review"]
    assert picked(wide(heart)["A"], "smoking smoking__missing") == ["", "unsure"]
    heart.answer(judge, heart.take(judge, task="adjudicate"), {"ef": 55, "smoking": "2"})
    assert picked(wide(heart)["A"], columns) == ["final", "55", "", "adjudicate", "review"]

    answers = table(heart.study, "answers")
    assert [
        picked(row, "author origin value current counts") for row in answers if row["variable"] == "ef"
    ] == [
        [first.user.username, "review", "20", "no", "no"],
        [first.user.username, "review", "25", "yes", "no"],
        [second.user.username, "review", "55", "yes", "no"],
        [judge.user.username, "adjudicate", "55", "yes", "yes"],
    ]
    assert [row["value"] for row in answers if row["missing"] == "unsure"] == [""]


def test_an_answer_to_a_question_that_is_no_longer_asked_does_not_count(heart):
    heart.answer(heart.admin, heart.read(heart.admin, "A", WITH_HEART_FAILURE), {"hf": False})
    [row] = (row for row in table(heart.study, "answers") if row["variable"] == "ef")
    assert picked(row, "value current counts guideline_version") == ["25", "yes", "no", "1"]
    assert picked(wide(heart)["A"], "ef ef__missing") == ["", "not_asked"]


def test_an_earlier_studys_answer_is_told_apart(heart):
    heart.read(heart.admin, "A", WITH_HEART_FAILURE)
    assert heart.study.add(b"record_id,adult,smoking,hf\nB,1,3,0").state == "done"
    assert [picked(row, "hf hf__source") for row in wide(heart).values()] == [
        ["1", "review"],
        ["0", "import"],
        ["", ""],
    ]
    origins = {(row["record_id"], row["origin"]) for row in table(heart.study, "answers")}
    assert origins == {("A", "review"), ("B", "import")}
    [review] = heart.study.export()["B"]["questions"][0]["reviews"]
    assert review["imported"] is True


def test_a_choice_that_was_not_on_offer_is_not_a_no(heart):
    heart.read(heart.admin, "A", WITH_HEART_FAILURE)
    options = choices("Loop diuretic", "Beta blocker", "Digoxin")
    options["choices"][0]["retired"] = True
    heart.admin.call("PATCH", f"questions/{heart.questions['drugs']}/", options=options, guideline="Ever.")
    heart.read(heart.admin, "B", WITH_HEART_FAILURE | {"drugs": []})
    rows, columns = wide(heart), "drugs drugs___1 drugs___2 drugs___3 drugs__missing"
    assert [picked(rows[key], columns) for key in "AB"] == [["1", "1", "0", "", ""], ["", "", "0", "0", ""]]

    [drugs] = (row for row in table(heart.study, "codebook") if row["column"] == "drugs")
    assert drugs["choices"] == "1, Loop diuretic (retired) | 2, Beta blocker | 3, Digoxin"
    assert picked(drugs, "version guideline") == ["2", "Ever."]
    assert [line.partition(": ")[2] for line in drugs["versions"].splitlines()] == [
        "Drugs | 1, Loop diuretic; 2, Beta blocker",
        "Drugs | 2, Beta blocker; 3, Digoxin | Ever.",
    ]


def test_a_covariate_never_passes_as_an_answer(empty):
    empty.question.form.delete()
    empty.add(b"mrn,text,EF,ef__missing,z,w,index_date\n007,Echo.,60,x,-.5,@SUM(A1),2020-01-02")
    number = {"variable": "ef", "text": "EF", "kind": "number"}
    heart = FormStudy(empty, [number])
    FormStudy(empty, [{"variable": "w", "text": "W?"}], "Other", condition="[z] > 0")
    heart.read(heart.admin, "007", {"ef": -0.25})
    row = wide(heart)["007"]
    assert picked(row, "ef ef__missing EF__covariate ef__missing__covariate") == ["-0.25", "", "60", "x"]
    assert picked(row, "z index_date w w__missing") == ["-.5", "2020-01-02", "", "not_on_form"]
    alone = wide(heart, form="chart_review")["007"]
    assert (alone["w__covariate"], "w" in alone, "other__status" in alone) == ("'@SUM(A1)", False, False)


def test_new_notes_are_flagged(read):
    read.study.add(b"mrn,note_id,note_date,text\nA,a2,2021-01-01,LVEF 15%.")
    assert [row["chart_review__new_notes"] for row in wide(read).values()] == ["1", "0", "0"]


@pytest.mark.parametrize("text", ["yes", "no"])
def test_the_codebook_describes_every_column(heart, text):
    book = {row["column"]: row for row in table(heart.study, "codebook", text=text)}
    assert list(book) == list(wide(heart, text=text)["A"])
    assert all(row["wording"] and row["type"] for row in book.values())
    assert picked(book["ef"], "type unit minimum maximum condition options") == [
        *("number", "%", "5", "90", "[hf] = '1'"),
        "whole, no | tolerance, 2",
    ]
    assert picked(book["adult"], "choices exclusions") == ["1, Yes | 0, No", "0, Under 18"]
    assert "not_documented, The notes do not say" in book["ef__missing"]["choices"]


def test_the_codebook_lists_own_codes_in_one_order_on_either_database(study):
    study.ask("Codes?", code_system="own", own_codes={"J90": "Effusion", "J18.9": "Pneumonia"})
    book = {row["column"]: row for row in table(study, "codebook")}
    assert book[study.question.variable]["choices"].endswith("J18.9, Pneumonia | J90, Effusion")


def test_a_quote_comes_with_its_answer_and_its_place(read):
    [row] = table(read.study, "quotes")
    assert picked(row, "record_id variable value final_value author") == ["A", "ef", "25.5", "25.5", "admin"]
    assert picked(row, "note_id note_date start end quote") == ["a1", "2019-07-11", "55", "58", "25%"]


def test_the_manual_lists_the_tables_columns(heart):
    manual = (Path(__file__).parents[2] / "docs/exporting.md").read_text("utf-8")
    for name in ("codebook", "answers", "quotes"):
        header = exported(heart.study, name).decode("utf-8-sig").splitlines()[0]
        assert f"| `{header.replace(',', '`, `')}` |" in manual


def test_without_text_no_format_holds_any(read):
    def contents(name, text):
        content = exported(read.study, name, text=text)
        return b"".join(unzipped(content).values()) if content.startswith(b"PK") else content

    phrases = [phrase.encode() for phrase in ("Müller", "See the echo", "25%")]
    for name in ("wide", "answers", "quotes", "jsonl", "csv", "underlinings-csv", "xlsx", "redcap"):
        assert any(phrase in contents(name, "yes") for phrase in phrases), name
        assert not any(phrase in contents(name, "no") for phrase in phrases), name
    row = wide(read, text="no")["A"]
    assert (row["ef"], row["remarks__missing"], "remarks" in row, "age" in row) == ("25.5", "", False, False)


def test_an_admin_who_owes_a_review_sees_nobody_elses(heart):
    heart.admin.call("PATCH", heart.path, review_twice=100)
    other = heart.study.member("reviewer")
    underline(other, heart.read(other, "A", WITH_HEART_FAILURE | {"ef": 37.25}), "ef", "Former")
    assert table(heart.study, "answers") == table(heart.study, "quotes") == []
    assert {wide(heart)["A"][f"{name}__missing"] for name in heart.questions} == {"pending"}
    assert not any(b"37.25" in exported(heart.study, name) for name in ("wide", "jsonl", "csv"))
    heart.read(heart.admin, "A", WITH_HEART_FAILURE)
    assert all(b"37.25" in exported(heart.study, name) for name in ("answers", "quotes", "jsonl", "csv"))


def test_one_form_as_a_job_is_audited_as_such(read):
    other = FormStudy(read.study, [{"variable": "w", "text": "W?"}], "Other")
    path = f"projects/{read.study.project.pk}/export/"
    job = read.admin.run(path, format="wide", form="other")
    response = read.admin.client.get(f"/api/v1/jobs/{job.pk}/file/")
    [row, *_] = csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode()))
    assert ("w" in row, "ef" in row, "other-wide.csv" in response["Content-Disposition"]) == (
        True,
        False,
        True,
    )
    event = AuditEvent.objects.get(action="export.download")
    assert (event.details["file"], event.objects_named["questions"]) == (
        "other-wide.csv",
        [other.questions["w"]],
    )
    assert "Forms: chart_review, other" in read.admin.refused(path, format="wide", form="another")
    assert "whole project" in read.admin.refused(path, format="archive", form="other")


def test_the_page_offers_the_wide_file_and_each_form(heart):
    FormStudy(heart.study, [], "Other")
    page = heart.admin.client.get(f"/projects/{heart.study.project.pk}/export/").text
    assert 'value="wide" checked' in page
    assert '<option value="other">Other</option>' in page
    assert all(
        exported(heart.study, name, form="other") for name in ("wide", "codebook", "answers", "redcap")
    )


def test_codes_and_event_dates_of_a_single_question(empty):
    empty.question.form.delete()
    empty.ask("Codes?", code_system="own", own_codes={"J90": "Effusion", "J18": "Pneumonia"})
    empty.add(b"id,text\n1,Both.")
    empty.answer(empty.admin, "yes", codes=["J90", "J18"], event_date="2020-03-04")
    [row] = table(empty, "wide")
    assert picked(row, "q1 q1__event_date") == ["J18;J90", "2020-03-04"]


def test_earlier_formats_carry_values_and_no_false_yes_or_no(read):
    work = {each["variable"]: each for each in read.study.export()["A"]["questions"]}
    assert [work[name]["value"] for name in ("hf", "ef", "drugs")] == [True, 25.5, ["1", "2"]]
    assert [work[name]["label"] for name in ("hf", "ef", "drugs")] == [True, None, None]
    [review] = work["drugs"]["reviews"]
    assert (review["answer"], review["value"], review["codes"], work["drugs"]["codes"]) == (
        *("value", ["1", "2"]),
        *([], []),
    )
    rows = {(row["record_id"], row["variable"]): row for row in table(read.study, "csv")}
    columns = "status label value missing answers"
    assert picked(rows["A", "drugs"], columns) == ["final", "", "1;2", "", "admin: 1;2"]
    assert picked(rows["B", "smoking"], columns) == [
        "final",
        "",
        "",
        "not_documented",
        "admin: not_documented",
    ]
    assert picked(rows["C", "hf"], columns) == ["not_asked", "", "", "excluded", ""]


def test_questions_that_share_their_wording_keep_their_own_quotes(read):
    read.ask(variable="other_ef", text="Lowest ejection fraction", kind="number")
    files = unzipped(exported(read.study, "label-studio"))
    marked = [
        number
        for number in range(1, 9)
        if json.loads(files[f"question-{number}/tasks.json"])[0]["annotations"]
    ]
    assert marked == [4]
    assert [b'"Yes"' in files[f"question-{number}/config.xml"] for number in (3, 4)] == [True, False]
    assert all(exported(read.study, name) for name in FORMATS)
