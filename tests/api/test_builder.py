"""The pages that build a form, and those of its questions."""

import html

import pytest

from annotator.models import Question
from annotator.views.conditions import in_words
from tests.support.forms import WITH_HEART_FAILURE, WITHOUT_HEART_FAILURE, FormStudy, choices
from tests.support.pages import markup


def open_page(heart, path):
    response = heart.admin.client.get(f"/{path}", follow=True)
    assert response.status_code == 200, path
    return response


def words_of(heart, path):
    return html.unescape(markup(open_page(heart, path)))


def offered(heart, path):
    return [subject["name"] for subject in open_page(heart, path).context["subjects"]]


def test_a_condition_is_offered_what_comes_before_it(heart):
    later = FormStudy(heart.study, [{"variable": "age", "text": "Age at onset", "kind": "number"}], "Later")
    heart.admin.post(f"questions/{heart.questions['remarks']}/removal/")
    first = list(heart.questions)[:-1]
    # The question's variable hides the column of the same name.
    assert offered(heart, heart.path) == ["sex"]
    assert offered(heart, f"questions/{heart.questions['hf']}/") == ["adult", "smoking", "sex"]
    assert offered(heart, f"{heart.path}questions/new/") == offered(heart, later.path) == [*first, "sex"]
    subjects = open_page(heart, f"projects/{heart.study.project.pk}/forms/new/").context["subjects"]
    assert [subject["name"] for subject in subjects] == [*first, "age", "sex"]
    assert subjects[-1]["examples"] == ["F", "M"]


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("", ""),
        ("[hf] = 1 and [EF] <> ''", "hf is Yes and ef has a value"),
        (
            "[smoking] != '3' and ([ef] <= 40 or [ef] = '')",
            "smoking is not Never and (ef ≤ 40 or ef has no value)",
        ),
        (
            "[drugs(1)] = '1' or [drugs(2)] <> '1'",
            "drugs includes Loop diuretic or drugs does not include Beta blocker",
        ),
        ("18 < [age] and [sex] = 'F' and [drugs(1)] = [hf]", "18 < age and sex is F and drugs(1) is hf"),
    ],
)
def test_a_condition_in_words(heart, condition, words):
    assert in_words(condition, {each.variable: each for each in Question.objects.all()}) == words


def test_the_editor_says_what_a_change_does_once_records_are_read(heart):
    new, ef = f"{heart.path}questions/new/", f"questions/{heart.questions['ef']}/"
    assert "finished record" not in words_of(heart, new)
    assert "Remove the question" in words_of(heart, ef)
    assert len(open_page(heart, ef).context["types"]) == 6
    assert "Delete the form" in words_of(heart, heart.path)

    for record, answers in {
        "A": WITH_HEART_FAILURE,
        "B": WITHOUT_HEART_FAILURE,
        "C": {"adult": False},
    }.items():
        heart.read(heart.admin, record, answers)
    for phrase in ("wording is fixed. Clarify", "A unit is fixed", "Retire the question"):
        assert phrase in words_of(heart, ef)
    assert list(open_page(heart, ef).context["types"]) == ["number"]
    assert "Delete the form" not in words_of(heart, heart.path)
    assert "sends 2 finished records back" in words_of(heart, new)
    assert "1 excluded record returns only if" in words_of(heart, new)
    heart.ask(text="Diabetes?")
    assert heart.form.entries.filter(status="pending").count() == 2


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"variable": "hf"}, "variable"),
        ({"keywords": "a OR (b"}, "keywords"),
        ({"condition": "[hf] ="}, "condition"),
        ({"condition": "[nothing] = 1"}, "condition"),
        ({"condition": "[hf] = 'yes'"}, "condition"),
        ({"kind": "choice", "options": choices()}, "options"),
        (
            {"kind": "choice", "options": {"choices": [{"code": "1", "label": "A", "keywords": "(a"}]}},
            "options",
        ),
        ({"kind": "number", "options": {"minimum": 2, "maximum": 1}}, "options"),
        ({"exclusions": {"7": "Why"}}, "exclusions"),
    ],
)
def test_a_refusal_names_its_cause(heart, fields, cause):
    assert list(heart.admin.post(f"{heart.path}questions/", 400, text="New?", **fields)["fields"]) == [cause]


def test_a_question_of_any_type_has_its_pages_and_links_only_to_what_it_has(heart):
    heart.questions["codes"] = heart.ask(text="<b>Codes</b>", kind="codes", own_codes="A Apple")
    form = open_page(heart, heart.path).text
    assert "<b>" not in form
    for variable, pk in heart.questions.items():
        is_yes_no = variable in ("adult", "hf")
        is_learned = is_yes_no or variable == "codes"
        assert (f"/questions/{pk}/weak-labels/" in form) == is_yes_no
        assert (f"/questions/{pk}/model/" in form) == is_learned
        assert "<b>" not in open_page(heart, f"questions/{pk}/").text
        assert (">Train</button>" in words_of(heart, f"questions/{pk}/model/")) == is_learned
        assert ("Keyword query" in words_of(heart, f"questions/{pk}/weak-labels/")) == is_yes_no


def test_a_locked_form_offers_no_change(heart):
    paths = [heart.path, f"{heart.path}questions/new/", f"questions/{heart.questions['ef']}/"]
    offers = ["Add a question", "Save and add another", "Remove the question"]
    assert all(offer in words_of(heart, path) for path, offer in zip(paths, offers, strict=True))
    heart.admin.post(f"{heart.path}lock/")
    for path, offer in zip(paths, offers, strict=True):
        assert "The form is locked" in words_of(heart, path)
        assert offer not in words_of(heart, path)
