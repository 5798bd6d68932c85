"""Counts, lists, results and reports keep automatic answers apart from people's."""

import json

from pytest import approx

from annotator.actions.erasing import erase_patient
from annotator.models import LockedReport
from tests.api.test_form_study import add_records, figures, methods, steps
from tests.support.automatic import leave, page
from tests.support.delegating import POSITIVES, QUESTIONS, RECORDS, Delegating
from tests.support.forms import FormStudy, choices


class OneQuestion(Delegating):
    def answer(self, caller, reading, answers, status=None):
        return super().answer(caller, reading, {"asthma": answers["asthma"]}, status)


def results(form):
    return {each["variable"]: each for each in form.admin.get(f"{form.path}results/")["questions"]}


def test_a_form_with_a_try_taken_back_and_one_certified(empty):
    form = Delegating(empty)
    form.admin.call("DELETE", f"delegations/{form.delegate()[0]['id']}/")
    left = form.certify().automatic()
    admin, people, asthma = form.admin, RECORDS - len(left), f"questions/{form.questions['asthma']}/"

    assert steps(
        form, "unread", "read", "only_automatic", "complete", "automatic", "sampled", "only_imported"
    ) == (*(0, people, len(left), people, len(left), people - POSITIVES, 0),)
    progress = admin.get(f"{asthma}progress/")
    assert (progress["final"], progress["automatic"]) == (people, len(left))
    home = page(admin, f"projects/{empty.project.pk}/")
    assert f"{people} final, {len(left)} partly or wholly automatic" in home and "Nothing is left for" in home

    stages, found = admin.get(f"{form.path}results/")["records"], results(form)["asthma"]
    assert (stages["complete"], stages["automatic"], sum(stages.values())) == (people, len(left), RECORDS)
    assert (found["with_value"], found["automatic"]["records"], found["missing"]) == (people, len(left), [])
    yes, no = found["automatic"]["estimates"]["shares"]
    assert (yes["people"], yes["automatic"], no["automatic"]) == (POSITIVES, 0, len(left))
    # A clean audit still leaves room for positives that it did not draw.
    assert yes["low"] == approx(yes["value"]) == POSITIVES / RECORDS and yes["high"] > yes["value"]
    assert f"{len(left)} automatic" in page(admin, f"{form.path}results/")
    listed = page(admin, f"{asthma}answers/?show=automatic&bar=is:0")
    assert listed.count(">Automatic: No</td>") == len(left)
    assert "Automatic: No" not in page(admin, f"{asthma}answers/?bar=is:0")

    for path in (asthma, form.path):
        rows = admin.get(f"{path}records/?show=automatic")["results"]
        assert sorted(row["record"] for row in rows) == left
        answer = rows[0]["answers"][0] if "answers" in rows[0] else rows[0]
        assert (answer["value"], answer["automatic"]) == (None, {"value": False, "source": "rule", "try": 2})
        sendable = page(admin, f"{path}records/?show=automatic")
        assert sendable.count('type="checkbox"') == len(left)
        assert "gives its automatic answers back" in sendable
        everyone = page(admin, f"{path}records/")
        assert "Automatic: No" in everyone and 'type="checkbox"' not in everyone
    assert "a try of the rule" in page(admin, f"projects/{empty.project.pk}/audit/")

    said = methods(form)
    for fact in [
        f"answered for {people} records",
        f"{len(left)} records had automatic answers alone",
        f"In all, {len(left)} answers were automatic",
        "took the try back before its audit was judged",
        "try 2 (drawn on",
        "no mention of asthma",
        f"the audit read {people - POSITIVES} and found 0 wrong",
        f"The set was certified, and {len(left)} answers were left to it",
        "“Yes”, 10.0% (10.0 to ",
    ]:
        assert fact in said
    admin.post(f"{form.path}lock/")
    kept = json.dumps(list(LockedReport.objects.values_list("figures", flat=True)))
    assert "certified" in kept and f'"{left[0]}"' not in kept
    erase_patient(admin.user, empty.project, patient=left[0])
    assert said.partition("Ranges are")[0] in methods(form)
    for name in ("study/", "report/"):
        assert f"{len(left)} answers are left to" in page(admin, form.path + name)


def test_a_single_question_with_a_failed_try(empty):
    form = OneQuestion(empty, QUESTIONS[:1])
    path = f"questions/{form.questions['asthma']}/"
    [tried] = form.delegate()
    wrong = tried["groups"][0]["allowed"] + 2
    audited = len(form.read_audit(wrong))
    report = page(form.admin, f"{path}report/")
    assert f"found {wrong} wrong" in report and "failed its audit" in report and "none was left" in report
    assert f"{audited} in random samples" in report
    # The rule chose those negatives, so they say nothing of how many positives are left.
    assert form.admin.get(f"{path}study/")["stopping"]["negatives_left_out"] == audited - wrong

    unread = list(form.form.entries.filter(status="unread").values_list("document__key", flat=True))
    leave("asthma", dict.fromkeys(unread, False))
    found = form.admin.get(f"{path}study/")
    read, flow = found["progress"]["read"], found["flow"]
    assert read == RECORDS - len(unread) == flow["ranked"] + flow["sampled"] + flow["sent"]
    report = page(form.admin, f"{path}report/")
    assert f"Another {len(unread)} had an automatic answer." in report and "nothing is left to read" in report
    case = form.entry(unread[0]).cases.get().pk
    assert "Automatic: No.</strong> No person gave" in page(form.admin, f"records/{case}/")


def test_the_flow_adds_up_with_exclusions_and_half_answered_records(heart):
    leave("adult", {"A": True, "B": True, "C": False})
    names = "unread", "read", "only_automatic", "excluded_automatically", "awaiting_first_review", "automatic"
    assert steps(heart, *names) == (0, 0, 3, 1, 2, 0)
    heart.answer(heart.admin, heart.take(heart.admin), {"smoking": "3", "hf": False, "remarks": "None."})
    assert steps(heart, *names) == (0, 1, 2, 1, 1, 1)
    assert figures(heart)["questions"]["adult"]["answered"]["automatic"] == 3
    assert "(Under 18: 1), 1 of them by an automatic answer." in methods(heart)
    assert "Excluded by an automatic answer" in page(heart.admin, f"{heart.path}results/")
    assert len(heart.admin.get(f"{heart.path}records/?show=any-automatic")["results"]) == 3


def test_estimates_are_corrected_by_the_audit(empty):
    empty.question.form.delete()
    add_records(empty, 12)
    questions = [
        {"variable": "size", "text": "Size", "kind": "number", "options": {"unit": "mm"}},
        {"variable": "side", "text": "Side", "kind": "choice", "options": choices("Left", "Right")},
    ]
    form, keys = FormStudy(empty, questions), [f"MRN{n}" for n in range(12)]
    empty.add(
        b"record_id,size,size__missing,side\nMRN0,10,,1\nMRN1,14,,1\nMRN2,,not_documented,1\nMRN3,12,,2"
    )
    leave("size", dict.fromkeys(keys[4:10], 11), dict(zip(keys, [10, 11, 30, 12], strict=False)))
    leave("side", dict.fromkeys(keys[4:], "1"), dict.fromkeys(keys[:4], "1"))
    found = {name: each["automatic"]["estimates"] for name, each in results(form).items()}
    mean = found["size"]["mean"]
    assert (mean["people"], mean["automatic"], found["size"]["waiting"]) == (3, 6, 2)
    assert mean["low"] < mean["value"] == approx((36 + 6 * 12) / 9) and mean["value"] < mean["high"]
    assert [each["value"] for each in found["side"]["shares"]] == approx([0.75, 0.25])
    assert "the prediction-powered mean was 12.00 (" in methods(form)


def test_coding(study):
    study.question.form.delete()
    study.ask("Codes?", code_system="own", own_codes={"A1": "One", "B2": "Two"})
    first, second, *_ = study.records()
    leave(study.question.variable, {first: ["A1", "B2"], second: []})
    report = study.page("report/")
    assert "“A1 One”, 50.0% (" in report and "“No code”, 50.0% (" in report
    assert "Automatic: A1, B2" in study.page("records/?show=automatic")


def test_a_report_locked_before_there_were_tries_opens(heart):
    heart.admin.post(f"{heart.path}lock/")
    report = LockedReport.objects.get(question=None)
    for figure in (report.figures["flow"], *report.figures["questions"]):
        for name in ("automatic", "only_automatic", "awaiting_first_review", "excluded_automatically"):
            figure.pop(name, None)
    report.save()
    assert "automatic" not in methods(heart) and "People gave every answer" in page(
        heart.admin, f"{heart.path}study/"
    )
