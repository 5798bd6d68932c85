"""The browser follows conditions and checks values as the server does, and reads values from quotes."""

from datetime import date, timedelta
from random import Random

import pytest

from modeling.errors import Refusal
from modeling.forms import conditions
from modeling.forms.answer_types import answer_type
from modeling.forms.branching import Branching

TEXTS = [
    "",
    "0",
    "1",
    "1.0",
    "2",
    "-1",
    "+2",
    ".5",
    "5.",
    "10",
    "1e3",
    "a",
    "A",
    "b",
    " a ",
    "é",
    "É",
    "１",
    "😀",
]
TEXTS += ["2019", "2019-07", "2019-07-11", "1,2", "unknown", "9" * 400]
NAMES = ["a", "b", "c", "d", "constructor", "absent"]
FOLLOW = """async (forms) => {
  const { Branching } = await import("/static/frontend/form/branching.js");
  return forms.map(({ facts, questions }) => {
    const branching = new Branching(facts);
    return questions.map(({ variable, logic, fact, exclusions }) => {
      const asked = branching.asks(logic);
      branching.record(variable, fact, exclusions);
      return [asked, branching.exclusion];
    });
  });
}"""
EACH = """async ([type, method, inputs]) => {
  const { widgetFor } = await import("/static/frontend/widgets/index.js");
  return inputs.map((input) => widgetFor(type)[method](input));
}"""


@pytest.fixture(scope="module")
def page(browser, server):
    page = browser.new_page()
    page.goto(f"{server.url}/sign-in/")
    yield page
    page.close()


def random_condition(rng, depth=0):
    def operand():
        name, code = rng.choice(NAMES), rng.choice(["", "", "(1)", "(A)"])
        return f"[{name}{code}]" if rng.random() < 0.6 else f"'{rng.choice(TEXTS)}'"

    if depth == 2 or rng.random() < 0.5:
        return f"{operand()} {rng.choice(['=', '<>', '<', '<=', '>', '>='])} {operand()}"
    parts = [random_condition(rng, depth + 1) for _ in range(rng.randint(2, 3))]
    return f"({rng.choice([' and ', ' or ']).join(parts)})"


def random_fact(rng):
    return rng.choices([None, rng.sample(["1", "2", "a"], rng.randint(0, 2)), rng.choice(TEXTS)], [1, 2, 6])[
        0
    ]


def test_random_forms_branch_alike_in_the_browser_and_on_the_server(page):
    rng, forms, expected = Random(0), [], []
    for _ in range(400):
        facts = {name: random_fact(rng) for name in ("a", "b")}
        branching, questions = Branching(facts), []
        for variable in ("c", "d", "constructor", "e"):
            condition, fact = random_condition(rng) if rng.random() < 0.9 else "", random_fact(rng)
            exclusions = rng.choice([{}, {}, {}, {"1": "One"}, {"2": "Two", "a": "Letter"}])
            asked = branching.asks(condition)
            branching.record(variable, fact, exclusions)
            expected.append([asked, branching.exclusion])
            questions.append(
                {
                    "variable": variable,
                    "logic": conditions.parse(condition),
                    "fact": fact,
                    "exclusions": exclusions,
                }
            )
        forms.append({"facts": facts, "questions": questions})
    assert {asked for asked, _ in expected} == {True, False, None}
    assert [step for form in page.evaluate(FOLLOW, forms) for step in form] == expected


@pytest.mark.parametrize(
    ("kind", "options", "texts"),
    [
        (
            "number",
            {"unit": "%", "minimum": 5, "maximum": 90},
            ["35", " 35 %", "37,5", "4.9", "90.", "91", "x", "3 5"],
        ),
        ("number", {"whole": True}, ["−3", "-0", "2.0", "2.5", "1,200", "1" + "0" * 16, "0x10", "Infinity"]),
        ("date", {}, ["2019", "2019-07", "2020-02-29", "2019-02-29", "2019-13", "1899", "2019-00", "July"]),
        ("date", {"partial": False}, ["2019-07", str(date.today()), str(date.today() + timedelta(3))]),
    ],
)
def test_a_typed_value_is_the_one_that_the_server_would_read(page, kind, options, texts):
    def parsed(text):
        try:
            return answer_type(kind, options).parse(text)
        except Refusal:
            return None

    results = page.evaluate(EACH, [{"kind": kind, "options": options}, "parse", texts])
    assert [result.get("value") for result in results] == list(map(parsed, texts))


def test_conditions_see_a_number_spelled_as_on_the_server(page):
    numbers = [0, 35, 0.1, -2.5, 1e-7, 1e15, 1 / 3, 123456.789]
    spelled = page.evaluate(EACH, [{"kind": "number", "options": {}}, "raw", numbers])
    assert spelled == list(map(answer_type("number", {}).raw, numbers))


QUOTES = {
    "%": {
        "35%": [35],
        "EF 35": [35],
        "In 2015, at age 60, the LVEF was 25 percent.": [25],
        "EF of 35-40%": [35, 40],
        "35% to 40%": [35, 40],
        "The EF was normal when she was 60": [],
        "60 bpm": [],
    },
    "mg": {"furosemide 40 mg twice a day": [40], "40 mg/dL": [], "1,200 mg": [], ".5 mg": [0.5]},
    "": {"0 of 12 nodes": [0, 12], "base excess -3": [-3], "none": []},
}
DATES = {
    "Echo of July 11, 2019": ["2019-07-11"],
    "11th of Sept. 2019": ["2019-09-11"],
    "11-Jul-2019": ["2019-07-11"],
    "2019-07-11T08:30": ["2019-07-11"],
    "07/25/2019": ["2019-07-25"],
    "25.7.2019": ["2019-07-25"],
    "02/06/2007": ["2007-02-06", "2007-06-02"],
    "3/3/98": ["1998-03-03"],
    "in June of 2006": ["2006-06"],
    "6/2006": ["2006-06"],
    "since 2006, on 2000 mg": ["2006"],
    "02/30/2019": [],
}


def test_a_quote_gives_every_value_that_it_may_mean_and_no_other(page):
    cases = [({"kind": "number", "options": {"unit": unit}}, quotes) for unit, quotes in QUOTES.items()]
    for kind, quotes in [*cases, ({"kind": "date", "options": {}}, DATES)]:
        assert dict(zip(quotes, page.evaluate(EACH, [kind, "find", list(quotes)]), strict=True)) == quotes
