import itertools
import json
import math
import random
import subprocess
import sys
from collections import defaultdict

import numpy as np
import pytest

from modeling.forms.answer_types.date import Date
from modeling.forms.answer_types.number import Number
from modeling.suggesting import values
from modeling.suggesting.interface import QuestionSpec, Quote
from modeling.suggesting.values.likelihood import Likelihood
from modeling.suggesting.values.mentions import Mention
from modeling.suggesting.values.outcomes import expit, outcomes
from tests.support.values import chart

EF = QuestionSpec("v", "Ejection fraction", Number(unit="%"))


def answered(template, answer=lambda number: number, count=20):
    return [
        chart(template.format(n=number, m=number + 30), answers={"v": answer(number)})
        for number in range(20, 20 + count)
    ]


def test_answers_teach_which_of_two_values_is_meant():
    template = "At rest EF {m}%. With stress the EF was about {n}%."
    record = chart(template.format(n=15, m=85))
    assert values.learn(EF, [], 0).suggest(record, {}).value == 85
    learned = values.learn(EF, answered(template), 0).suggest(record, {})
    assert (learned.value, learned.probability > 0.8) == (15, True)


def test_answers_teach_a_name_that_the_wording_lacks():
    template = "Saturation {m}%, squeeze {n}%."
    record = chart(template.format(n=15, m=85))
    assert values.learn(EF, [], 0).suggest(record, {}).value is None
    assert values.learn(EF, answered(template, count=3), 0).suggest(record, {}).value == 15


def test_answers_teach_a_dates_name_too():
    asked = QuestionSpec("v", "Index date", Date())
    records = answered("Seen 3/{n}/2018. Enrolled 4/{n}/2019.", lambda day: f"2019-04-{day}", count=5)
    assert (
        values.learn(asked, records, 0).suggest(chart("Seen 5/13/2016. Enrolled 6/14/2017."), {}).value
        == "2017-06-14"
    )


def test_not_documented_counts_against_a_value():
    records = answered("The gallbladder EF is {n}%.", lambda _: None) + answered(
        "The ventricular EF is {n}%."
    )
    model = values.learn(EF, records, 0)
    assert model.suggest(chart("The gallbladder EF is 15%."), {}).probability < 0.3
    assert model.suggest(chart("The ventricular EF is 15%."), {}).probability > 0.7


def test_rejections_alone_count_against_a_value():
    records = [chart(f"Gallbladder EF {n}%.", rejections={"v": [Quote(0, 0, 19)]}) for n in range(20, 30)]
    record = chart("Gallbladder EF 15%. The EF was about 60%.")
    assert [values.learn(EF, each, 0).suggest(record, {}).value for each in ([], records)] == [15, 60]


def test_answers_that_the_notes_often_contradict_lower_the_probability():
    records = answered("EF {n}%.", lambda number: number + number % 2, count=60)
    assert values.learn(EF, records, 0).suggest(chart("EF 15%."), {}).probability == pytest.approx(
        0.5, abs=0.12
    )


def test_nothing_found_is_as_likely_right_as_people_found_nothing():
    records = answered("Well.", lambda number: None if number % 10 else number)
    assert values.learn(EF, records, 0).suggest(chart("Well."), {}).probability == pytest.approx(
        19 / 22, abs=0.001
    )


def test_a_stored_model_is_plain_repeatable_and_suggests_the_same():
    template = "Squeeze {n}%. At rest EF {m}%."
    model = values.learn(EF, answered(template), 3)
    stored = json.dumps(model.stored(), allow_nan=False)
    assert stored == json.dumps(values.learn(EF, answered(template), 3).stored())
    record = chart(template.format(n=15, m=85))
    assert values.restore(EF, json.loads(stored)).suggest(record, {}) == model.suggest(record, {})


def test_a_word_of_one_patient_is_not_stored():
    records = [chart(f"Zelda {n}%. Zelda has EF 70%.", answers={"v": n}, patient="a") for n in (20, 21, 22)]
    assert "zelda" not in json.dumps(values.learn(EF, records + answered("EF {n}%."), 0).stored())


def test_without_answers_no_slow_library_is_imported():
    program = """
import sys
from modeling.forms.answer_types.number import Number
from modeling.suggesting import interface, parsed, values
model = values.learn(interface.QuestionSpec("v", "Weight", Number()), [], 0)
assert model.suggest(parsed.ParsedRecord(interface.Record([interface.Note("Weight 70.")])), {}).value == 70
assert not {"sklearn", "numba", "scipy.optimize"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def _by_enumeration(mentions, scores, summed):
    combined = [
        (each, expit(score)) for each, score in zip(mentions, scores, strict=True) if not each.stands_alone
    ]
    odds = defaultdict(float)
    for truths in itertools.product([False, True], repeat=len(combined)):
        true = [each.value for (each, _), is_true in zip(combined, truths, strict=True) if is_true]
        answer = None if not true else sum(true) if summed else true[0]
        odds[answer] += math.prod(
            p if is_true else 1 - p for (_, p), is_true in zip(combined, truths, strict=True)
        )
    for each, score in zip(mentions, scores, strict=True):
        odds[each.value] += math.exp(score) * each.stands_alone
    return {answer: weight / sum(odds.values()) for answer, weight in odds.items()}


@pytest.mark.parametrize("summed", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_chances_and_gradients_equal_those_of_enumeration(seed, summed):
    generator = random.Random(seed)
    mentions = [
        Mention(generator.choice([0, 1, 2, 2.5, 7]), None, 0, {}, generator.random() < 0.3) for _ in range(6)
    ]
    scores = np.array([generator.choice([0, generator.uniform(-3, 3)]) for _ in mentions], float)
    expected = _by_enumeration(mentions, scores, summed)
    found = {each.value: each.probability for each in outcomes(mentions, scores, summed=summed)}
    for answer, chance in expected.items():
        if answer is not None:
            assert found.get(answer, 0) == pytest.approx(chance, abs=1e-9)
        likelihood, gradient = Likelihood(mentions, answer, Number().agree, summed=summed)(scores)
        nudged = [
            _by_enumeration(mentions, scores + step, summed)[answer] for step in 1e-6 * np.eye(len(scores))
        ]
        assert likelihood == pytest.approx(chance, abs=1e-9)
        assert gradient == pytest.approx((np.array(nudged) - chance) / 1e-6, abs=1e-5)
