import re

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.support.cohort import cohort
from tests.support.forms import WITH_HEART_FAILURE, WITHOUT_HEART_FAILURE, FormStudy


def loops(study, caller):
    return caller.client.get(f"/projects/{study.project.pk}/").context["loops"]


def next_step(study, caller):
    (loop,) = loops(study, caller)
    return loop.next and loop.next.action


def test_the_home_page_leads_each_role_round_the_loop(empty):
    people = [empty.admin, *(empty.member(role) for role in ("annotator", "reviewer", "adjudicator"))]

    def steps():
        return [next_step(empty, person) for person in people]

    assert steps() == ["Import notes", None, None, None]
    empty.add(cohort(12))
    assert steps() == ["Set weak labels", "Underline records", "Review records", None]
    empty.label()
    assert steps()[0] == "Underline records"
    for _ in range(4):
        people[1].post(f"assignments/{empty.take(people[1], 'underline')['id']}/finish/")
    assert steps()[0] == "Train a model"
    job = empty.admin.post(f"{empty.path}models/")
    assert steps()[0] == "Review records"
    empty.admin.post(f"jobs/{job['id']}/cancel/")
    assert steps()[0] == "Train a model"
    empty.train(method="wlr")
    assert steps()[0] == "Review records"
    for answer in ["unsure", *["no"] * 11]:
        empty.answer(people[2], answer)
    assert steps()[2:] == [None, "Adjudicate"]
    empty.answer(people[3], "no", "adjudicate")
    assert steps() == ["Export", None, None, None]


def test_the_home_page_leads_each_role_through_a_form(heart):
    study = heart.study
    people = [study.admin, *(study.member(role) for role in ("annotator", "reviewer", "adjudicator"))]

    def steps():
        return [next_step(study, person) for person in people]

    assert steps() == ["Review records", "Choose a question to underline", "Review records", None]
    heart.read(people[2], "A", WITH_HEART_FAILURE | {"smoking": {"missing": "unsure"}})
    heart.read(people[2], "B", WITHOUT_HEART_FAILURE)
    heart.read(people[2], "C", {"adult": False})
    assert steps()[1:] == [None, None, "Adjudicate"]
    assert [step.state for step in loops(study, study.admin)[0].steps] == [
        *("3 records", "7 questions", "3 of 3", "1 waiting", "2 final")
    ]
    heart.answer(
        people[3], heart.take(people[3], task="adjudicate"), {"smoking": {"value": "2", "comment": "Quit."}}
    )
    assert steps() == ["Export", None, None, None]
    heart.ask(text="Diabetes?")
    assert steps()[2] == "Review records"
    study.admin.post(f"{heart.path}lock/")
    assert steps() == ["Export", None, None, None]


def test_a_form_that_is_for_no_record_yet_does_not_ask_for_an_import(heart):
    later = FormStudy(heart.study, [], title="Follow-up", condition="[hf] = '1'")
    assert loops(heart.study, heart.admin)[1].next.action == "Add questions"
    later.ask(text="Days in hospital", kind="number")
    loop = loops(heart.study, heart.admin)[1]
    assert loop.next is None
    assert [step.state for step in loop.steps[:3]] == ["3 records", "1 question", "0 of 0"]


def test_neither_queries_nor_the_open_menu_grow_with_questions_and_forms(heart):
    study = heart.study

    def add_trained_question(text):
        study.ask(text)
        study.label("query", "heart")
        study.question.active_model = study.question.versions.create(
            version=1, seed=0, settings={}, trained_on={}, summary={}, learned_until=timezone.now()
        )
        study.question.save()

    def cost():
        with CaptureQueriesContext(connection) as queries:
            study.admin.client.get(f"/projects/{study.project.pk}/")
        count = len(queries)
        [menu] = re.findall(
            r'<details name="menu" open>.*?</details>',
            study.admin.client.get(f"/{heart.path}underline/").text,
            re.DOTALL,
        )
        return count, re.findall(r"<a\s[^>]*>(.*?)</a>", menu)

    add_trained_question("First?")
    before = cost()
    assert before[1] == [
        "Underline",
        "Review",
        "Adjudicate",
        "My work",
        "Suggestions",
        "Records",
        "Results",
        "Study",
        "Questions",
    ]
    for number in range(3):
        heart.ask(text=f"Added {number}?")
        add_trained_question(f"Alone {number}?")
        study.ask(f"Codes {number}?", code_system="own", own_codes={"A": "Apple"})
    assert cost() == before


def test_an_annotator_chooses_among_the_questions_that_are_asked(heart):
    annotator = heart.study.member("annotator")
    taken = annotator.post(f"questions/{heart.questions['smoking']}/next/", task="underline")["assignment"]
    annotator.post(f"assignments/{taken['id']}/finish/")
    heart.admin.post(f"questions/{heart.questions['remarks']}/removal/")
    page = annotator.client.get(f"/{heart.path}underline/")
    assert {each.variable: finished for each, finished in page.context["asked"]} == {
        **dict.fromkeys(["adult", "hf", "ef", "ef_date", "drugs"], 0),
        "smoking": 1,
    }
    assert f"/questions/{heart.questions['ef']}/underline/" in page.text
    assert "Results" not in page.text
