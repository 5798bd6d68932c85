"""Listing and searching a form's records, and seeing which were sent."""

import json
import re

from annotator.models import AuditEvent
from annotator.views import records
from tests.support.forms import WITH_HEART_FAILURE, FormStudy
from tests.support.pages import markup


def listed(heart, show):
    return [each["record"] for each in heart.admin.get(f"{heart.path}records/?show={show}")["results"]]


def page(heart, path):
    return markup(heart.admin.client.get(f"/{path}"))


def selectable(text):
    return json.loads(re.search(r'id="selectable"[^>]*>(.*?)</script>', text)[1])["records"]


def test_the_list_gives_status_exclusion_and_values(heart):
    reviewer = heart.study.member("reviewer")
    heart.read(reviewer, "A", WITH_HEART_FAILURE)
    heart.read(reviewer, "C", {"adult": False})
    heart.study.add(b"mrn,note_id,text\nA,a2,A later note.")
    shows = ("complete", "excluded", "unread", "new-notes", "sent", "note-withdrawn")
    assert [listed(heart, show) for show in shows] == [["A"], ["C"], ["B"], ["A"], [], []]
    first, _, last = heart.admin.get(f"{heart.path}records/")["results"]
    answer = {"variable": "ef", "status": "final", "value": 25, "missing": "", "automatic": None}
    assert answer in first["answers"]
    assert (first["id"], first["new_notes"], last["exclusion"]) == (heart.entry("A").pk, True, "Under 18")
    text = page(heart, f"{heart.path}records/")
    assert all(words in text for words in (">Former<", ">25%<", "Excluded: Under 18", ">New notes<"))
    assert selectable(text) == ["B"]
    heart.admin.get(f"{heart.path}records/?show=yes", 400)


def test_a_questions_list_shows_any_type_and_tells_no_from_not_documented(heart):
    answers = WITH_HEART_FAILURE | {"smoking": {"missing": "not_documented"}}
    heart.read(heart.study.member("reviewer"), "A", answers)
    heart.read(heart.study.member("reviewer"), "B", {"adult": True, "hf": {"missing": "not_documented"}})
    for variable, words in {"ef": "25%", "drugs": "Loop diuretic", "smoking": "Not documented"}.items():
        assert f">{words}</td>" in page(heart, f"questions/{heart.questions[variable]}/records/")
    path = f"questions/{heart.questions['hf']}/records/?show="
    assert [heart.admin.get(path + show)["count"] for show in ("yes", "no", "no-value")] == [1, 0, 1]


def test_a_search_keeps_to_its_filter_and_is_audited(heart):
    def search(text, **rest):
        found = heart.admin.post(f"{heart.path}search/", text=text, **rest)["found"]
        return [(each["record"], each["entry"], each["awaits_review"]) for each in found]

    heart.read(heart.study.member("reviewer"), "A", WITH_HEART_FAILURE)
    first, second = ("A", heart.entry("A").pk, False), ("B", heart.entry("B").pk, True)
    assert search("b") == [second]
    assert search("smok*", within="notes") == [first, second]
    assert search("smok*", within="notes", show="unread") == [second]
    events = AuditEvent.objects.filter(action="records.search").order_by("pk")
    assert [len(event.objects_named["records"]) for event in events] == [1, 2, 1]


def test_both_lists_show_what_was_sent_and_to_whom_until_it_is_taken_back(heart):
    reviewer = heart.study.member("reviewer").user
    heart.admin.post(f"{heart.path}send/", records=["A"], to=reviewer.pk)
    heart.admin.post(f"{heart.path}send/", records=["C"])
    paths = [f"{path}records/?show=sent" for path in (heart.path, f"questions/{heart.questions['hf']}/")]
    for path in paths:
        sent = {each["record"]: each["sent_to"] for each in heart.admin.get(path)["results"]}
        assert sent == {"A": reviewer.pk, "C": None}
        assert sorted(re.findall(r">Sent to (.*?)<", page(heart, path))) == [reviewer.name, "the front"]
    heart.admin.post(f"{heart.path}take-back/", records=["A"])
    assert [selectable(page(heart, path)) for path in paths] == [["C"], ["C"]]


def test_select_all_is_limited_and_a_locked_form_sends_nothing(heart, monkeypatch):
    monkeypatch.setattr(records, "MOST_SENT", 1)
    assert selectable(page(heart, f"{heart.path}records/")) == ["A", "B"]
    heart.admin.post(f"{heart.path}lock/")
    assert "checkbox" not in page(heart, f"{heart.path}records/")


def test_a_form_without_questions_says_so(heart):
    blank = FormStudy(heart.study, [], title="Blank")
    assert all("no questions yet" in page(heart, f"{blank.path}{name}/") for name in ("records", "results"))
    assert "no questions yet" in heart.admin.refused(f"{blank.path}search/", text="A")
