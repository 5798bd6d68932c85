"""A form's results, and the records and quotes behind each count."""

import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.formats.code_lists import read_code_list
from annotator.models import AuditEvent, Note
from tests.support.cohort import CODE_LIST, coded_reports
from tests.support.forms import WITH_HEART_FAILURE, WITHOUT_HEART_FAILURE, FormStudy
from tests.support.pages import markup

UNSURE = {"missing": "unsure"}


def more_notes(keys):
    rows = (f"{key},{key}1,2021-01-01,LVEF is 40%. No edema.,{30 if key == 'J' else 60},F" for key in keys)
    return "\n".join(["mrn,note_id,note_date,text,age,sex", *rows]).encode()


def page(heart, address):
    response = heart.admin.client.get(address)
    assert response.status_code == 200, address
    return markup(response)


def answers(heart, variable, query=""):
    return page(heart, f"/questions/{heart.questions[variable]}/answers/?{query}")


def listed(text):
    return re.findall(r'href="/(?:entries|records)/[^>]+>([^<]+)</a>', text)


def read(heart, record, given, quotes=(), task="review"):
    """By a new person, who quotes a phrase for each variable in `quotes`."""
    person = heart.study.member("reviewer", "adjudicator")
    reading = heart.take(person, record if task == "review" else None, task)
    note = reading["chart"]["notes"][0]
    for variable, quote in dict(quotes).items():
        start = note["text"].index(quote)
        place = {"note": note["id"], "start": start, "end": start + len(quote), "quote": quote}
        assignment = person.user.assignments.get(case__question__variable=variable)
        person.post(f"assignments/{assignment.pk}/underlinings/", add=[place])
    heart.answer(person, reading, given)
    return person


def figures(heart):
    results = heart.admin.get(f"{heart.path}results/")
    return results["records"], {each["variable"]: each for each in results["questions"]}


def counts(bars):
    return {bar["key"]: bar["records"] for bar in bars}


@pytest.fixture
def varied(heart):
    """Ten records, which between them have every reason for a missing value."""
    heart.study.add(more_notes("DEFGHIJ"))
    heart.admin.call("PATCH", heart.path, condition="[age] <> 30")
    read(heart, "A", WITH_HEART_FAILURE | {"remarks": "Seen by Dr Rao"})
    read(heart, "B", WITHOUT_HEART_FAILURE | {"smoking": {"missing": "not_documented"}})
    read(heart, "C", {"adult": False})
    read(heart, "D", WITH_HEART_FAILURE | {"ef": 40.5, "ef_date": "2019", "drugs": []})
    read(heart, "E", WITHOUT_HEART_FAILURE | {"hf": UNSURE})
    heart.admin.call("PATCH", heart.path, review_twice=100)
    read(heart, "F", WITH_HEART_FAILURE)
    read(heart, "F", WITH_HEART_FAILURE | {"ef": 60})
    read(heart, "G", WITH_HEART_FAILURE)
    return heart


def test_each_record_counts_once_as_a_value_or_under_its_reason(varied):
    stages, results = figures(varied)
    assert stages.pop("automatic") == 0
    assert stages == {"complete": 3, "excluded": 1, "unsettled": 2, "pending": 1, "unread": 2, "not-asked": 1}
    everywhere = {"excluded": 1, "not_on_form": 1, "unread": 2, "pending": 1}
    assert {name: counts(results[name]["missing"]) for name in ("smoking", "hf", "ef", "remarks")} == {
        "smoking": everywhere | {"not_documented": 1},
        "hf": everywhere | {"unsure": 1},
        "ef": everywhere | {"not_asked": 1, "disputed": 1, "undecided": 1},
        "remarks": everywhere | {"blank": 4},
    }
    assert {each["with_value"] + sum(counts(each["missing"]).values()) for each in results.values()} == {10}
    assert counts(results["smoking"]["bars"]) == {"is:1": 0, "is:2": 3, "is:3": 1}
    assert counts(results["drugs"]["bars"]) == {"is:1": 2, "is:2": 0, "none": 1}
    assert {each["name"]: each["value"] for each in results["ef"]["statistics"]}["median"] == 32.75
    assert counts(results["ef_date"]["partial_dates"]) == {"year-only": 1}
    assert (results["remarks"]["with_value"], results["remarks"]["bars"]) == (1, [])

    text = page(varied, f"/{varied.path}results/")
    assert "partial:</strong> 5 of the form's 9 records are not final" in text
    assert re.search(r"Former</span>.*?>3</span> <span[^>]*>([^<]*)", text)[1] == "75.0%"
    assert "Rao" not in text

    links = re.findall(r'<a href="([^"]*/(?:answers|records)/[^"]*)">(.*?)</a>', text.split("<h1>")[1])
    assert len(links) > 60
    for address, inside in links:
        shown = re.search(r'class="number">(\d+)<', inside) or re.search(r"(\d+)", inside)
        assert len(listed(page(varied, html.unescape(address)))) == int(shown[1]), address


def test_finished_results_are_not_called_partial(heart):
    later = FormStudy(
        heart.study, [{"variable": "died", "text": "Died?"}], "Outcomes", condition="[hf] = '1'"
    )
    for record in "ABC":
        assert "partial:" in page(heart, f"/{heart.path}results/")
        assert "may join" in page(heart, f"/{later.path}results/")
        read(heart, record, {"adult": False})
    assert "partial:" not in page(heart, f"/{heart.path}results/")
    assert "may join" not in page(heart, f"/{later.path}results/")


def test_quotes_stay_blind_until_the_reviews_are_in_and_then_follow_the_final_answer(heart):
    heart.admin.call("PATCH", heart.path, review_twice=100)
    first = read(heart, "A", WITH_HEART_FAILURE, {"ef": "estimated at 25%", "smoking": "Former smoker"})
    text = answers(heart, "ef", "show=pending")
    assert listed(text) == ["A"]
    assert "25%" not in text + page(heart, f"/{heart.path}results/") + page(heart, f"/{heart.path}records/")
    assert not AuditEvent.objects.filter(action="records.read").exists()

    read(heart, "A", WITH_HEART_FAILURE | {"ef": 60}, {"ef": "Takes furosemide", "smoking": "Former smoker"})
    assert answers(heart, "smoking").count("<q>Former smoker</q>") == 1
    text = answers(heart, "ef", "show=disputed")
    assert re.findall(r'"words">(.*?)<.*?<q>(.*?)</q>', text) == [
        ("25%", "estimated at 25%"),
        ("60%", "Takes furosemide"),
    ]
    assert first.user.name in text

    read(heart, "A", {"ef": 25}, task="adjudicate")
    text = answers(heart, "ef")
    assert re.findall("<q>(.*?)</q>", text) == ["estimated at 25%"]
    assert f'href="/entries/{heart.entry("A").pk}/#ef"' in text
    case = heart.entry("A").cases.first()
    log = heart.admin.get(f"projects/{heart.study.project.pk}/audit/?record={case.pk}&action=records.read")
    assert log["count"] == 3

    Note.objects.update(withdrawn_at=timezone.now())
    assert "<q>" not in answers(heart, "ef")


def test_a_lone_answer_below_a_disputed_question_stays_blind(heart):
    heart.admin.call("PATCH", heart.path, review_twice=100)
    read(heart, "A", WITH_HEART_FAILURE, {"ef": "estimated at 25%"})
    read(heart, "A", WITHOUT_HEART_FAILURE)
    text = answers(heart, "ef", "show=undecided")
    assert listed(text) == ["A"]
    assert "25%" not in text


def test_free_text_is_audited_wherever_it_is_listed_and_stays_text(heart):
    read(heart, "B", WITHOUT_HEART_FAILURE | {"remarks": "<b>Dr\tRao</b>\nagrees"})
    case = heart.entry("B").cases.get(question__variable="remarks")
    own = f"questions/{case.question_id}"
    for address in (f"/{own}/answers/", f"/{own}/records/"):
        assert "&lt;b&gt;Dr Rao" in page(heart, address)
    for path in (f"{own}/records/", f"{heart.path}records/"):
        assert "Rao" in str(heart.admin.get(path))
    assert "Rao" not in page(heart, f"/{heart.path}records/") + str(figures(heart))
    events = AuditEvent.objects.filter(action="records.read")
    assert [event.objects_named["records"] for event in events] == [[case.pk]] * 4


def test_codes_are_counted_and_lead_to_the_questions_own_screen(empty):
    empty.add(coded_reports(3, uncoded=3))
    own = read_code_list(CODE_LIST)
    codes = {"variable": "codes", "text": "Codes?", "code_system": "own", "own_codes": own}
    study = FormStudy(empty, [codes])
    for record, value in enumerate([["J90", "J18.9"], ["J90"], []]):
        read(study, str(record), {"codes": value})
    assert counts(figures(study)[1]["codes"]["bars"]) == {"is:J90": 2, "is:J18.9": 1, "none": 1}
    text = answers(study, "codes", "bar=is:J18.9")
    assert (listed(text), "J18.9 Pneumonia" in text, 'href="/records/' in text) == (["0"], True, True)
    assert "J18.9, J90" in page(study, f"/questions/{study.questions['codes']}/records/")


def test_an_unknown_group_is_not_found(heart):
    for query in ("show=final", "bar=is:9", "bar=20:30", "show=%00"):
        address = f"/questions/{heart.questions['smoking']}/answers/?{query}"
        assert heart.admin.client.get(address).status_code == 404, query


def test_queries_grow_with_neither_records_nor_questions(heart):
    def queries():
        of_form = [
            f"{root}{heart.path}{name}/" for root in ("/", "/api/v1/") for name in ("results", "records")
        ]
        found = {}
        for address in [
            *of_form,
            *(f"/questions/{heart.questions['ef']}/{n}/" for n in ("answers", "records")),
        ]:
            with CaptureQueriesContext(connection) as captured:
                page(heart, address)
            found[address] = len(captured)
        return found

    read(heart, "A", WITH_HEART_FAILURE, {"ef": "25%"})
    queries()
    before = queries()
    heart.study.add(more_notes("DEF"))
    for record in "DE":
        read(heart, record, WITH_HEART_FAILURE, {"ef": "40%"})
    heart.admin.post(f"{heart.path}send/", records=["B", "F"], to=heart.study.member("reviewer").user.pk)
    for number in range(3):
        heart.ask(variable=f"more{number}", text="More?")
    assert queries() == before
