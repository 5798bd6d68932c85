import csv
import gzip
import re
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.forms.answer_types.date import Date
from modeling.forms.answer_types.number import Number
from modeling.suggesting import values
from modeling.suggesting.interface import QuestionSpec, sentence_key
from tests.support.shared import SHARED, needs_shared
from tests.support.values import chart, offered, quoted, suggested

PERCENT = Number(unit="%", minimum=5, maximum=90)


@pytest.mark.parametrize(
    ("wording", "answer_type", "text", "expected"),
    [
        ("Ejection fraction", PERCENT, "Saturation 88%, LVEF 35%, stenosis 70%.", 35),
        ("Left ventricular ejection fraction", PERCENT, "LVEF is 35%.", 35),
        ("Left ventricular ejection fraction", PERCENT, "EF is 35%.", 35),
        ("Ejection fraction", PERCENT, "EJECTION FRACTION:\n35%\nStenosis 70%.", 35),
        ("Preoperative haemoglobin", Number(unit="g/dL"), "WBC 9.8, Hgb 13.8, Hct 40.", 13.8),
        ("Serum sodium level", Number(), "Chloride 99, sodium 140, potassium 4.", 140),
        ("Tumour size", Number(unit="cm"), "There is a 12 x 25 mm mass.", 2.5),
        (
            "Tumor size (greatest dimension)",
            Number(unit="cm"),
            "The mass is 9 cm from the edge. A 2 cm sarcoma.",
            2,
        ),
        ("Distance to the nearest margin", Number(unit="mm"), "It lies 0.4 cm from the margin.", 4),
        ("HR", Number(), "BP 120/80, HR 72, 2 hours later.", 72),
        ("If yes, specify the sodium", Number(), "Yes, 2 tests: sodium 131.", 131),
        ("Days of ventilation", Number(), "Ventilation for 2 weeks.", 14),
        ("Weight (kg)", Number(), "She has lost 20 pounds and now weighs 154 pounds.", 69.9),
        ("Temperature", Number(unit="°C"), "Temp 98.6, pulse 80.", 37),
        ("Systolic blood pressure", Number(unit="mmHg"), "BP 142/76, pulse 80.", 142),
        ("Diastolic blood pressure", Number(unit="mmHg"), "BP 142/76, pulse 80.", 76),
        ("Pain score", Number(maximum=10), "Pain is 7/10.", 7),
        ("Gleason score", Number(whole=True), "Gleason 3+4 in 2 cores.", 7),
        ("Age at diagnosis", Number(whole=True), "A 67-year-old man, ill for 3 years.", 67),
        ("Age", Number(whole=True), "An 18-month-old boy.", 1),
        ("Pack-years", Number(), "Smoked 2 packs a day, 40 pack-years.", 40),
        ("Blood loss", Number(unit="mL"), "Fluids: 2 L. EBL: none.", 0),
        ("Total bilirubin", Number(unit="mg/dL"), "Total bilirubin 1.2. Later total bilirubin 1.2.", 1.2),
        (
            "Total blood loss",
            Number(unit="mL"),
            "Blood loss 200 mL at first. Further blood loss of 0.5 L.",
            700,
        ),
    ],
)
def test_the_wording_alone_finds_the_value(wording, answer_type, text, expected):
    assert suggested(wording, answer_type, text).value == expected


@pytest.mark.parametrize(
    ("wording", "answer_type", "text"),
    [
        ("Ejection fraction", PERCENT, "Saturation 88% on 2 L."),
        ("Ejection fraction", PERCENT, "The ejection fraction is normal."),
        ("Ejection fraction", PERCENT, "EF 95%."),
        ("Ejection fraction", PERCENT, "A chef for 30 years. FEF 25%."),
        ("Hemoglobin", Number(), "Hemoglobin A1c 7.2."),
        ("Weight", Number(unit="kg"), "A 20 kg weight loss."),
        ("Ejection fraction", PERCENT, ""),
    ],
)
def test_nothing_is_offered_where_nothing_bears_on_the_question(wording, answer_type, text):
    suggestion = suggested(wording, answer_type, text)
    assert (suggestion.value, offered(suggestion)) == (None, [])


NOTES = [("EF 40%.", "2019-05-01"), ("EF 25%.", "2020-05-01"), ("EF 55% in 2016. Now EF 45%.", "2021-05-01")]


@pytest.mark.parametrize(
    ("word", "expected"), [("Lowest", 25), ("Peak", 55), ("First", 55), ("Most recent", 45)]
)
def test_the_wording_says_which_value_is_wanted_and_the_rest_are_listed(word, expected):
    suggestion = suggested(f"{word} ejection fraction", PERCENT, *NOTES)
    assert (suggestion.value, suggestion.conflict) == (expected, False)
    assert sorted(offered(suggestion)) == [25, 40, 45, 55]


def test_the_answer_type_overrules_the_wording():
    assert suggested("Lowest ejection fraction", Number(unit="%", wanted="latest"), *NOTES).value == 45


@pytest.mark.parametrize(
    ("wanted", "expected"), [("lowest", [35, 40]), ("highest", [40, 35]), ("", [35, 40])]
)
def test_a_range_offers_its_ends_and_is_no_conflict(wanted, expected):
    suggestion = suggested("Ejection fraction", Number(unit="%", wanted=wanted), "EF 35-40%.")
    assert (offered(suggestion), suggestion.conflict) == (expected, False)


def test_good_evidence_for_two_values_conflicts_unless_they_agree():
    assert suggested("Ejection fraction", PERCENT, "EF 35%.", "EF 38%.").conflict
    assert not suggested("Ejection fraction", Number(unit="%", tolerance=5), "EF 35%.", "EF 38%.").conflict


@pytest.mark.parametrize(
    "other",
    [
        "Her father had an EF of 20%.",
        "Call if EF 20%.",
        "Goal EF 20%.",
        "EF fell by 20%.",
        "EF 50% (20-70%).",
    ],
)
def test_a_value_that_is_not_the_patients_own_ranks_low(other):
    assert suggested("Lowest ejection fraction", PERCENT, f"{other} EF 50%.").value == 50


def test_a_passage_is_the_sentence_with_its_tags():
    text = "Seen today. Possibly the EF is 20%. Well."
    (candidate,) = suggested("Ejection fraction", PERCENT, text).candidates
    assert quoted(candidate, text) == ["Possibly the EF is 20%."]
    assert candidate.passages[0].tags == ("hypothetical",)


def test_a_long_sentence_is_cut_around_the_value():
    text = f"{'well ' * 45}with EF 20% and {'calm ' * 45}"
    (quote,) = quoted(suggested("Ejection fraction", PERCENT, text).candidates[0], text)
    assert "EF 20%" in quote
    assert len(quote.split()) <= 40


def test_a_copied_sentence_is_no_more_evidence():
    once = suggested("Ejection fraction", PERCENT, "EF 35%.", "The EF is 50%.")
    often = suggested("Ejection fraction", PERCENT, *["EF 35%."] * 9, "The EF is 50%.")
    assert often.probability == pytest.approx(once.probability)


def test_keywords_lead_to_a_value_that_the_wording_misses():
    text = "Pump function 30%."
    assert suggested("Ejection fraction", PERCENT, text).value is None
    assert (
        suggested("Ejection fraction", PERCENT, text, keywords=['"pump func*" OR squeeze']).probability > 0.8
    )


def test_a_dismissed_sentence_is_never_evidence():
    dismissed = {sentence_key("ef: 20 %")}
    assert offered(
        suggested("Lowest ejection fraction", PERCENT, "EF 20%. EF 50%.", dismissed=dismissed)
    ) == [50]


def test_a_records_own_answer_changes_nothing():
    model = values.learn(QuestionSpec("v", "Ejection fraction", PERCENT), [], 0)
    text = "EF 20%. The EF is 50%."
    assert model.suggest(chart(text, answers={"v": 50}), {}) == model.suggest(chart(text), {})


_PIECES = """EF|age|size|mass|polyps|positive|number|total|surgery|no|of|to|on|in|ago|last|May
    |years|old|cm|%|x|one|IV|0|3|12|99|2019|0000|1,000|.5|½|٣|İ|/|-|+|=|.|:|,|(|)|'|<| | | | |\n"""
_QUESTIONS = [
    values.learn(QuestionSpec("v", wording, answer_type), [], 0)
    for wording, answer_type in (
        ("Latest ejection fraction", PERCENT),
        ("Age", Number(whole=True)),
        ("Total tumour size", Number(unit="cm")),
        ("Number of positive polyps", Number(whole=True, maximum=20)),
        ("Number of polyps", Number(minimum=1)),
        ("Date of first surgery", Date()),
        ("Date of that", Date(partial=False)),
        ("", Number()),
    )
]


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.sampled_from(_PIECES.split("|")), st.sampled_from(["", " "])), max_size=30),
    st.sampled_from(["", "2020", "2020-02", "2020-02-29"]),
)
def test_any_text_gives_ordered_candidates_with_passages(pieces, date):
    text, earlier = "".join(piece + gap for piece, gap in pieces), {}
    record = chart((text, date))
    for number, model in enumerate(_QUESTIONS):
        suggestion = earlier[f"q{number}"] = model.suggest(record, earlier)
        chances = [candidate.probability for candidate in suggestion.candidates]
        assert chances == sorted(chances, reverse=True)
        assert sum(chances) <= 1 + 1e-9
        assert suggestion.value == next(iter(offered(suggestion)), None)
        for candidate in suggestion.candidates:
            assert candidate.passages
            assert all(0 <= each.start < each.end <= len(text) for each in candidate.passages)


@needs_shared
def test_a_stated_ejection_fraction_is_offered_in_real_charts():
    stated = re.compile(r"(?:ejection fraction|\b(?:LV)?EF\b)[^.]{0,80}?\b(\d\d)\b", re.IGNORECASE)
    charts = defaultdict(list)
    with gzip.open(SHARED / "data" / "mtsamples-cohort.csv.gz", "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            charts[row["mrn"]].append(row["transcription"])
    model = values.learn(QuestionSpec("v", "Lowest ejection fraction", PERCENT), [], 0)
    found = [
        not numbers.isdisjoint(offered(model.suggest(chart(*notes), {})))
        for notes in charts.values()
        if (numbers := {int(number) for note in notes for number in stated.findall(note)})
    ]
    print(f"Offered in {sum(found)} of {len(found)} charts")
    assert len(found) > 80
    assert sum(found) / len(found) >= 0.9
