"""However people answer and the form changes, every record ends settled or in somebody's queue."""

import random

import pytest

from annotator.actions.settling import settle
from annotator.models import Case, Entry
from modeling.forms.branching import Branching
from tests.support.forms import FormStudy

QUESTIONS = [
    {"variable": "a", "text": "A?", "exclusions": {"0": "Not eligible"}},
    {"variable": "b", "text": "B?"},
    {"variable": "c", "text": "C?", "condition": "[b] = '1'"},
    {"variable": "d", "text": "D?", "condition": "[c] = '1' or [sex] = 'M'"},
    {"variable": "e", "text": "E?", "condition": "[b] <> '1'", "required": False},
]
ANSWERS = [{"value": True}] * 6 + [{"value": False}] * 2 + [{"missing": "not_documented"}]


def fill_in(form, person, reading, choose):
    """As the screen does: from top to bottom, answering what is asked and still open."""
    questions = {question.variable: question for question in form.form.questions.all()}
    branching, answers = Branching(reading["facts"]), {}
    for line in reading["lines"]:
        question, fact = questions[line["question"]["variable"]], ""
        if (asked := branching.asks(question.condition)) is not False:
            answer = line["settled"] or line["answer"]
            if asked and line["editable"] and not answer:
                answer = answers[question.variable] = choose() | {"comment": "A reason."}
            fact = None if not (asked and answer) else {True: "1", False: "0", None: ""}[answer.get("value")]
        branching.record(question.variable, fact, question.exclusions)
    assert answers, "a record was handed out with nothing to answer"
    assert form.answer(person, reading, answers)["unanswered"] == []


def assert_settled(form):
    """What is stored is what settling everything afresh gives."""

    def stored():
        return [list(table.objects.order_by("pk").values()) for table in (Entry, Case)]

    before = stored()
    settle(form.form)
    assert stored() == before


@pytest.mark.parametrize("seed", range(3))
def test_the_queues_run_dry_only_when_every_answer_is_final(heart, seed):
    rng, study = random.Random(seed), heart.study
    form = FormStudy(study, QUESTIONS, title="Walk", review_twice=rng.choice([0, 100, 100]))
    people = [(study.member("reviewer"), "review") for _ in range(rng.choice([2, 3]))]
    people.append((study.member("adjudicator"), "adjudicate"))

    def work():
        """One reading by someone who has any to do."""
        for person, task in rng.sample(people, len(people)):
            if reading := form.take(person, task=task):
                choices = ANSWERS + [{"missing": "unsure"}] * (task == "review")
                fill_in(form, person, reading, lambda choices=choices: rng.choice(choices))
                return person, reading
        return None

    for person, reading in filter(None, [work() for _ in range(rng.randint(2, 8))]):
        own = person.get(f"readings/{reading['id']}/")["reading"]["lines"][0]
        if own["answer"] and rng.random() < 0.3:
            form.answer(person, reading, {"a": {"value": not own["answer"]["value"], "comment": "A slip."}})
    form.ask(variable="f", text="F?", condition=rng.choice(["", "[d] = '1'"]))
    study.admin.call("PATCH", f"questions/{form.questions['c']}/", condition="[b] <> ''")
    assert_settled(form)
    while work():
        pass

    assert {entry.status for entry in form.form.entries.all()} == {"final"}
    assert_settled(form)
