"""A form's study page and report: its flow adds up, its agreement is blind, and its methods are true."""

import json
import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest import approx

from annotator.actions.archives import archive_bytes
from annotator.actions.projects import create_project
from annotator.models import Form, LockedReport, Question, Reading
from annotator.queries.answer_sheets import AnswerSheet
from tests.support.forms import QUESTIONS, WITH_HEART_FAILURE, WITHOUT_HEART_FAILURE, FormStudy
from tests.support.pages import markup

CHILD = {"adult": False}
STAGES = "with_value", "without_value", "not_asked", "awaiting_review", "awaiting_adjudication", "automatic"


def figures(study):
    """Whatever the state, the numbers add up."""
    found = study.admin.get(f"{study.path}study/")
    flow = found["flow"]
    counts = flow | {"answered": flow["read"] + flow["only_automatic"]}
    for whole, *parts in [
        ("imported", "erased", "not_on_form", "on_form"),
        ("on_form", "unread", "answered"),
        ("answered", "excluded", "undecided", "included"),
        ("included", "awaiting_review", "awaiting_adjudication", "complete", "automatic"),
    ]:
        assert counts[whole] == sum(counts[part] for part in parts), flow
    assert flow["excluded"] == sum(each["records"] for each in flow["exclusions"])
    assert min(count for count in flow.values() if isinstance(count, int)) >= 0
    for question in found["questions"]:
        assert sum(question["answered"][stage] for stage in STAGES) == counts["answered"]
    return found | {"questions": {each["variable"]: each for each in found["questions"]}}


def steps(study, *names):
    flow = figures(study)["flow"]
    return tuple(flow[name] for name in names)


def page(study, name="report/"):
    response = study.admin.client.get(f"/{study.path}{name}")
    assert response.status_code == 200
    text = markup(response)
    return text[text.index("<main") : text.index("</main>")]


def methods(study):
    return page(study).partition('id="methods"')[2]


def adjudicate(study, answers):
    judge = study.study.member("adjudicator")
    study.answer(judge, study.take(judge, task="adjudicate"), answers)


def asked(reading, values):
    """The variables on the person's way through the form, if they give these values."""
    reading = Reading.objects.get(pk=reading["id"])
    sheet = AnswerSheet(reading.entry, reading)
    open_lines = {line.question.variable for line in sheet.lines if line.is_editable and not line.own}
    on_way = sheet.asked({name: values[name] for name in open_lines})
    return [line.question.variable for line in on_way if line.question.variable in open_lines]


def add_records(study, count, start=0):
    rows = [
        {"mrn": f"MRN{n}", "text": f"Visit {n}.", "age": str(10 + n)} for n in range(start, start + count)
    ]
    assert study.add(rows).state == "done"


@pytest.fixture
def twice(heart):
    heart.admin.call("PATCH", heart.path, review_twice=100)
    heart.first, heart.second = heart.study.member("reviewer"), heart.study.member("reviewer")
    return heart


def test_the_flow_follows_records_through_review_exclusion_and_adjudication(twice):
    assert steps(twice, "imported", "unread") == (3, 3)
    assert "No record has been read" in page(twice, "study/")
    twice.read(twice.first, "C", CHILD)
    assert steps(twice, "undecided", "excluded", "awaiting_second_review") == (1, 0, 1)
    assert "1 record chosen for blind review still awaited another reviewer" in methods(twice)
    twice.read(twice.second, "C", CHILD)
    assert figures(twice)["flow"]["exclusions"] == [{"reason": "Under 18", "records": 1}]
    twice.read(twice.first, "A", WITH_HEART_FAILURE)
    twice.read(twice.second, "A", WITH_HEART_FAILURE | {"ef": 55})
    assert steps(twice, "included", "awaiting_adjudication", "several_reviews") == (1, 1, 2)
    adjudicate(twice, {"ef": 25})
    assert steps(twice, "complete", "complete_adjudicated", "unread") == (1, 1, 1)
    answered = figures(twice)["questions"]["ef"]["answered"]
    assert (answered["with_value"], answered["not_asked"], answered["adjudicated"]) == (1, 1, 1)
    for fact in [
        "a form of 7 questions to 3 records from 3 patients",
        "2 reviewers answered for 2 records",
        "1 record was not read",
        "We excluded 1 record (Under 18: 1).",
        "Of 1 record included, 1 had every answer final.",
        "“Lowest ejection fraction” within 2 percentage points counted as agreeing",
        "settled 1 question in 1 record",
        "An administrator chose 2 of the records read",
    ]:
        assert fact in methods(twice)
    assert "changed" not in methods(twice)


def test_the_numbers_add_up_after_any_step(empty):
    empty.question.form.delete()
    add_records(empty, 14)
    study = FormStudy(empty, condition="[age] > 11")
    study.read(empty.admin, "MRN2", WITH_HEART_FAILURE)
    study.read(empty.admin, "MRN3", CHILD)
    Form.objects.update(review_twice=50, seed=1)
    rng, people = random.Random(3), [(empty.member("reviewer"), "review") for _ in range(2)]
    people.append((empty.member("adjudicator"), "adjudicate"))
    options = {name: [value] for name, value in WITH_HEART_FAILURE.items()} | {"late": [True, False]}
    options |= {"remarks": ["None."], "clot": [False]}
    options |= {
        "adult": [True, True, True, False, None],
        "hf": [True, False],
        "ef": [25, 55],
    }
    seen = set()
    for step in range(16):
        person, task = rng.choice(people)
        if reading := study.take(person, task=task):
            values = {name: rng.choice(each) for name, each in options.items()}
            answers = {
                name: {"value": values[name], "comment": "A reason."} for name in asked(reading, values)
            }
            answers |= {
                name: {"missing": "unsure", "comment": "Why."} for name in answers if values[name] is None
            }
            study.answer(person, reading, answers)
        if step == 8:
            study.ask(variable="clot", text="Thrombosis?")
        if step == 11:
            study.ask(variable="late", text="Pregnant?", position=1, exclusions={"1": "Pregnant"})
        if step == 13:
            empty.admin.post(f"projects/{empty.project.pk}/erasures/", patient="MRN5")
            empty.admin.post(f"questions/{study.questions['smoking']}/removal/")
        seen |= {name for name, count in figures(study)["flow"].items() if count}
    assert seen >= {"erased", "not_on_form", "excluded", "undecided", "awaiting_review", "complete"}
    assert steps(study, "imported", "not_on_form") == (14, 2)
    assert "It did not apply to 2 other imported records" in methods(study)


def test_agreement_is_of_blind_answers_and_leaves_out_what_only_one_was_asked(twice):
    reading = twice.read(twice.first, "A", WITH_HEART_FAILURE)
    assert figures(twice)["questions"]["ef"]["agreement"] is None
    twice.read(twice.second, "A", WITH_HEART_FAILURE | {"ef": 55, "remarks": {"missing": "not_documented"}})
    twice.answer(twice.first, reading, {"ef": 55})
    twice.read(twice.first, "B", WITH_HEART_FAILURE)
    twice.read(twice.second, "B", WITHOUT_HEART_FAILURE)
    questions = figures(twice)["questions"]
    close = questions["ef"]["agreement"]["measures"][0]
    assert (close["statistic"], close["records"], close["value"]) == ("within_tolerance", 1, 0)
    assert (questions["ef"]["unpaired"], questions["hf"]["unpaired"]) == (1, 0)
    assert questions["hf"]["agreement"]["measures"][0]["value"] == 0.5
    assert questions["remarks"]["agreement"]["presence"]["raw"]["value"] == 1
    assert "Left out: 1 record that not every reviewer answered" in page(twice, "study/")


def test_no_figure_gives_away_an_answer_that_awaits_its_second_review(twice):
    twice.ask(variable="acute", text="Acute?", condition="[hf] = '1'")
    acute = f"questions/{Question.objects.get(variable='acute').pk}/study/"
    reading = twice.read(twice.first, "A", CHILD)
    before = figures(twice), twice.admin.get(acute)
    twice.answer(twice.first, reading, WITH_HEART_FAILURE | {"acute": True})
    assert (figures(twice), twice.admin.get(acute)) == before


def test_eligibility_compares_each_reviewers_own_decision_across_questions(twice):
    twice.ask(variable="pregnant", text="Pregnant?", position=1, exclusions={"1": "Pregnant"})
    eligible = WITHOUT_HEART_FAILURE | {"pregnant": False}
    decisions = {
        "A": (eligible, eligible),
        "B": (eligible, CHILD),
        "C": (CHILD, {"adult": True, "pregnant": True}),
    }
    for record, (first, second) in decisions.items():
        twice.read(twice.first, record, first)
        reading = twice.read(twice.second, record, second)
    twice.answer(twice.second, reading, eligible)
    found = figures(twice)["eligibility"]
    assert (found["records"], found["raw"]["value"], found["kappa"]["value"]) == (
        3,
        approx(2 / 3),
        approx(0.4),
    )


def test_a_second_person_who_answers_only_a_new_question_is_no_blind_review(heart):
    heart.read(heart.admin, "B", WITHOUT_HEART_FAILURE)
    heart.ask(variable="clot", text="Thrombosis?")
    assert steps(heart, "awaiting_review", "awaiting_second_review") == (1, 0)
    heart.read(heart.study.member("reviewer"), "B", {"clot": False})
    assert steps(heart, "complete", "several_reviews") == (1, 0)


def test_the_methods_say_what_changed_once_reviewers_had_begun(heart):
    def change(variable, **fields):
        heart.admin.call("PATCH", f"questions/{heart.questions[variable]}/", **fields)

    change("smoking", guideline="Cigars count.")
    heart.read(heart.admin, "A", WITH_HEART_FAILURE)
    assert figures(heart)["changes"] == []
    heart.ask(variable="clot", text="Thrombosis?")
    heart.admin.post(f"questions/{heart.questions['drugs']}/removal/")
    change("ef", options=QUESTIONS[3]["options"] | {"tolerance": 5})
    change("ef_date", condition="[ef] < 40")
    change("hf", guideline="Any class.", keywords="CHF")
    heart.admin.call("PATCH", heart.path, review_twice=10)
    assert [(each["variable"], each["what"]) for each in figures(heart)["changes"]] == [
        ("clot", "added"),
        ("drugs", "retired"),
        ("ef", "tolerance"),
        ("ef_date", "condition"),
        ("hf", "guideline"),
        ("", "design"),
    ]
    assert "“Thrombosis?” was added" in methods(heart)
    assert "The tolerance of “Lowest ejection fraction” changed, also for records already read" in methods(
        heart
    )


def test_time_is_that_of_whole_readings(twice):
    for person, seconds in [(twice.first, 60), (twice.second, 120)]:
        reading = twice.take(person, "C")
        answers = {"adult": {"value": False}}
        person.post(f"readings/{reading['id']}/answers/", answers=answers, active_seconds=seconds)
    pace = figures(twice)["pace"]
    assert (pace["readings"], pace["median"], pace["hours_left"]) == (2, 90, approx(4 * 90 / 3600))


def test_a_locked_report_stays_names_no_record_and_discloses_an_erasure(twice):
    twice.ask(variable="site", text="Site", kind="text")
    add_records(twice.study, 1)
    for person in (twice.first, twice.second):
        twice.read(person, "MRN0", WITH_HEART_FAILURE | {"remarks": "Zebulon", "site": "Zanzibar"})
    live = figures(twice)
    twice.admin.post(f"{twice.path}lock/")
    report = page(twice)
    kept = json.dumps(list(LockedReport.objects.values_list("figures")))
    assert not any(secret in kept + report for secret in ["MRN0", "Zebulon", "Zanzibar", "2019-07-11"])
    add_records(twice.study, 1, start=1)
    twice.admin.post(f"projects/{twice.study.project.pk}/erasures/", patient="MRN1")
    assert (figures(twice), page(twice)) == (live, report)
    assert "Save the design" not in page(twice, "study/")

    twice.admin.post(f"projects/{twice.study.project.pk}/erasures/", patient="MRN0")
    after = live | {"erased_after_lock": {"counted": 1, "left_out": 0}}
    assert figures(twice) == after
    assert "After the lock, 1 record was erased" in methods(twice)
    archive = b"".join(archive_bytes(twice.study.project))
    twice.study.project = create_project(twice.admin.user, name="Copy")
    assert twice.study.add(archive).state == "done"
    twice.path = f"forms/{twice.study.project.forms.get().pk}/"
    assert figures(twice) == after
    assert "“Lowest ejection fraction” within 2" in methods(twice)


def test_each_question_leads_to_a_page_whose_figures_are_valid(heart):
    heart.read(heart.admin, "A", WITH_HEART_FAILURE)
    for variable, pk in heart.questions.items():
        own, report = (heart.admin.client.get(f"/questions/{pk}/{name}/") for name in ("study", "report"))
        assert report.url == f"/{heart.path}report/"
        if variable == "adult":
            assert "Draw the validation sample" in own.text and "Lock the question" not in own.text
        else:
            assert own.url == f"/{heart.path}study/"
    assert heart.path in heart.admin.get(f"questions/{heart.questions['ef']}/study/", 400)["detail"]
    assert heart.admin.get(f"questions/{heart.questions['hf']}/study/")["stopping"] is None


def test_a_form_of_one_question_has_that_questions_pages_and_an_empty_one_its_own(study):
    for name in ("study/", "report/"):
        assert study.admin.client.get(f"/forms/{study.question.form_id}/{name}").url == f"/{study.path}{name}"
    assert "The form has no questions" in page(FormStudy(study, []))


def test_the_report_has_a_questions_samples(heart):
    adult = heart.questions["adult"]
    heart.read(heart.admin, "A", WITH_HEART_FAILURE)
    heart.admin.post(f"questions/{adult}/samples/", kind="audit", size=2)
    for _ in range(2):
        heart.answer(heart.admin, heart.take(heart.admin), CHILD)
    assert "“Adult?”. A random audit of 2 of 2 unread records, read without highlights" in methods(heart)
    assert steps(heart, "sampled", "sent") == (2, 1)
    assert "When to stop: Adult?" in page(heart)


def test_the_trial_of_highlights_compares_whole_readings(study):
    form = FormStudy(study, [QUESTIONS[2], QUESTIONS[3]], without_highlights=50)
    Form.objects.filter(pk=form.id).update(seed=1)
    study.path = f"questions/{form.questions['hf']}/"
    study.label()
    study.train()
    for _ in range(10):
        reading = form.take(study.admin)
        in_full = form.entry(reading["chart"]["record"]).read_in_full
        answers = {"hf": {"value": True}, "ef": {"value": 30}} if in_full else {"hf": {"value": False}}
        path = f"readings/{reading['id']}/answers/"
        study.admin.post(path, answers=answers, active_seconds=100 if in_full else 30)
    found = figures(form)
    trial = found["questions"]["hf"]["trial"]
    assert (trial["seconds_saved"]["value"], trial["positives_gained"]["value"]) == approx((70, -1))
    assert found["highlighted_readings"] == trial["with_highlights"]["records"]
    assert "a record, and changed the share found positive for “Heart failure?” by −100.0" in methods(form)
    assert "Reviews shown it" in page(form)


def test_imported_answers_are_nobodys_reading(twice):
    twice.study.add(b"mrn,adult,smoking\nA,1,2\nC,0,\n")
    assert steps(twice, "read", "only_imported", "excluded", "awaiting_second_review") == (2, 2, 1, 0)
    for person in (twice.first, twice.second):
        twice.read(person, "A", {"hf": False, "remarks": "None."})
    found = figures(twice)
    assert (found["reviewers"], found["eligibility"], found["questions"]["smoking"]["agreement"]) == (
        2,
        None,
        None,
    )
    assert found["questions"]["hf"]["agreement"]["records"] == 1
    assert "2 reviewers answered for 1 record" in methods(twice)
    assert "3 answers were imported from an earlier study, without review here; 1 record had no" in methods(
        twice
    )


def test_a_note_that_arrives_after_a_reading_counts_its_record_once(heart):
    heart.read(heart.admin, "A", WITH_HEART_FAILURE)
    heart.study.add(b"mrn,text\nA,A later note.\nB,Another.\n")
    assert "1 record gained notes after being read" in methods(heart)


def test_queries_do_not_grow_with_records(twice):
    def queries_after_reading(records):
        for record in records:
            for person in (twice.first, twice.second):
                twice.read(person, record, WITH_HEART_FAILURE)
        with CaptureQueriesContext(connection) as queries:
            page(twice), page(twice, "study/")
        return len(queries)

    assert queries_after_reading("A") == queries_after_reading("BC")
