"""Suggestions before anyone has answered."""

import csv
import gzip
import re
import subprocess
import sys

import pytest

from modeling.forms.answer_types import Choice, Codes, Date, Number, SeveralChoices, Text
from modeling.suggesting import Passage, QuestionSpec, can_suggest, sentence_key, train
from tests.suggesting.charts import choice, evidence, record, suggested, yes_no
from tests.support.shared import SHARED, needs_shared

CLOT = yes_no("Has the patient had a deep vein thrombosis or pulmonary embolism?")
SMOKING = choice("Smoking status", "Current smoker", "Former smoker", "Never smoked", "Unknown")
DRUGS = choice("Drugs taken", "Loop diuretic", "Beta blocker", "Digoxin", kind=SeveralChoices)


@pytest.mark.parametrize(
    ("wording", "text", "value"),
    [
        ("Does the patient have asthma?", "She has asthma.", True),
        ("Does the patient have asthma?", "She denies asthma.", False),
        ("Does the patient have asthma?", "Asthma: No", False),
        ("Does the patient have asthma?", "[ ] Asthma\n[x] Gout", False),
        ("Does the patient have asthma?", "Her mother has asthma.", False),
        ("Does the patient have asthma?", "NECK: Supple.", None),
        ("Does the patient have heart failure?", "Cardiac failure, stable.", True),
        ("Does the patient have heart failure?", "Heart regular. Renal failure.", None),
        ("Does the patient have liver disease?", "The liver is not palpable.", None),
        ("Does the patient have Crohn's disease?", "Known Crohn's.", True),
        ("Is the spleen enlarged?", "Mild splenomegaly.", True),
        ("Is the spleen enlarged?", "The spleen is normal.", False),
        ("Is there hepatomegaly?", "The liver is enlarged.", True),
        ("Is there a kidney stone?", "Nephrolithiasis.", True),
        ("Is there a renal cyst?", "An ovarian cyst.", None),
        ("Is there colon or rectal cancer?", "Normal colon.", None),
        ("Is there colon or rectal cancer?", "Colonic carcinoma.", True),
        ("Is it a follicular lymphoma?", "Mantle cell lymphoma.", False),
        ("Aspiration pneumonia", "Viral pneumonia.", False),
        ("Has the patient had any falls?", "Falls: 0.", False),
        ("Is there a fracture?", "Wrist fracture, pain 0/10.", True),
        ("Is there free air?", "There is no free air.", False),
        ("Is the patient free of pain?", "He denies pain.", True),
        ("Is the patient free of pain?", "He has knee pain.", False),
        ("Does the patient currently smoke?", "Quit smoking in 2004.", False),
        ("Previous stroke", "She had a stroke.", True),
        ("Are the blood cultures positive?", "Blood cultures were positive.", True),
        ("Are the blood cultures positive?", "Blood cultures were drawn.", False),
        ("Was the troponin negative?", "Troponin negative.", True),
        ("Was the troponin negative?", "Troponin positive.", False),
        ("Is the patient an adult?", "A 45-year-old with a 6-year-old son.", True),
        ("Is the patient an adult?", "This 20-month-old boy.", False),
        ("Is the patient aged 65 or older?", "65 y/o woman.", True),
        ("Is the patient older than 65?", "65 y/o woman.", False),
        ("Stroke under the age of 50", "A 45-year-old man.", None),
        ("Is there a family history of asthma?", "Her mother has asthma.", True),
        ("Is there a family history of asthma?", "No family history of asthma.", False),
        ("Is there a family history of asthma?", "She has asthma.", None),
        ("Anaemia", "Chronic anemia.", True),
        ("Is there scoliosis?", "Dextroscoliosis.", True),
        ("Does the patient have tension?", "Hypertension.", None),
        ("¿Neumonía?", "Tiene neumonía.", True),
    ],
)
def test_a_yes_or_no_question_is_read_from_its_wording(wording, text, value):
    found = suggested(yes_no(wording), text)
    assert found.value is value
    assert (found.score > 0.5) is bool(value)
    assert bool(found.candidates) is (value is not None)


@pytest.mark.parametrize(
    ("asked", "text", "value"),
    [
        (SMOKING, "Smokes a pack a day.", "1"),
        (SMOKING, "She was urged to quit smoking.", "1"),
        (SMOKING, "He quit tobacco 15 years ago.", "2"),
        (SMOKING, "Ex-smoker. Does not smoke.", "2"),
        (SMOKING, "He is a nonsmoker.", "3"),
        (SMOKING, "No previous cigarette use.", "3"),
        (SMOKING, "NECK: Supple. Status post appendectomy.", None),
        (choice("Estrogen receptor", "Positive", "Negative"), "Estrogen receptor negative.", "2"),
        (choice("Estrogen receptor", "Positive", "Negative"), "Estrogen receptor: pending.", None),
        (choice("Side of the fracture", "Left", "Right"), "Right-handed. Fracture of the left hip.", "1"),
        (choice("Side of the fracture", "Left", "Right"), "She left early.", None),
        (choice("NYHA class", "I", "II", "III"), "I saw her 2 times. NYHA class 3.", "3"),
        (choice("Clinical N stage", "cN0", "cN1"), "Staged as cT2NOM0.", "1"),
        (choice("Stage", "Stage II", "Stage III"), "Stage IIIA, T2.", "2"),
        (choice("Histology", "Small cell", "Non-small cell"), "Non-small cell carcinoma.", "2"),
        (choice("Organ removed", "Kidney", "Stomach or esophagus"), "Had a nephrectomy.", "1"),
        (choice("Service", "Hepatobiliary", "Colorectal"), "Rectal bleeding.", "2"),
        (choice("Hepatitis", "Hepatitis A", "Hepatitis B"), "Had hepatitis A in 1990.", "1"),
    ],
)
def test_a_choice_is_read_from_its_label(asked, text, value):
    assert suggested(asked, text).value == value


def test_every_answer_has_its_evidence_and_a_conflict_is_flagged():
    texts = "😀 Doppler shows no deep vein thrombosis.", "NECK: Supple. She had a pulmonary embolism."
    found = suggested(CLOT, *texts)
    assert [(each.value, each.passages) for each in found.candidates] == [
        (True, [Passage(1, 14, 43)]),
        (False, [Passage(0, 0, 40, ("negated",))]),
    ]
    assert found.conflict
    assert (found.probability, found.score) == (found.candidates[0].probability,) * 2
    assert not suggested(CLOT, texts[0]).conflict


def test_the_patients_own_illness_outranks_a_risk_and_a_relatives():
    texts = "Her father had a DVT.", "Risks include bleeding and DVT.", "She has a DVT."
    found = suggested(CLOT, *texts)
    assert [(each.note, each.tags) for each in found.candidates[0].passages] == [
        (2, ()),
        (1, ("hypothetical",)),
    ]
    assert len(found.candidates) == 1
    scores = [suggested(CLOT, text).score for text in ("She has a DVT.", texts[1], "Well.", "No DVT.")]
    assert scores == sorted(set(scores), reverse=True)


def test_an_admins_keyword_comes_first_for_yes():
    asked = yes_no("Has the patient had a pulmonary embolism?", keywords=["thromb* NOT aortic", " "])
    texts = "No thrombus is seen. Old pulmonary embolism.", "Extensive deep vein thrombosis."
    assert evidence(asked, *texts) == {
        True: ["Extensive deep vein thrombosis.", "Old pulmonary embolism."],
        False: ["No thrombus is seen."],
    }
    assert suggested(asked, "Aortic thrombosis.").score < suggested(asked, "Thrombosis.").score


def test_a_choice_has_its_own_keywords_and_a_retired_one_is_not_suggested():
    asked = choice(
        "Discharge", Choice("a", "Type A", '"nursing facility"'), Choice("b", "Hospice", retired=True)
    )
    assert evidence(asked, "Hospice declined. Sent to a nursing facility.") == {
        "a": ["Sent to a nursing facility."]
    }
    assert evidence(asked, "Sent to hospice.") == {}


def test_the_guideline_says_what_counts_and_what_does_not():
    guideline = "Count lupus and gout. Ocular myasthenia does not count. Include discharge summaries."
    asked = yes_no("Does the patient have myasthenia?", guideline=guideline)
    assert [suggested(asked, text).value for text in ("Has gout.", "Has myasthenia.")] == [True, True]
    assert suggested(asked, "See the discharge summary.").value is None
    assert suggested(asked, "Has ocular myasthenia.").score < 0.5


def test_a_dismissed_sentence_is_never_evidence():
    asked = yes_no("Is there a clot?", keywords=["clot"], dismissed={sentence_key("a CLOT can kill")})
    assert suggested(asked, "A clot can kill!") == suggested(asked, "Well.")
    assert evidence(asked, "A clot can kill. She has a clot.") == {True: ["She has a clot."]}


def test_a_copied_sentence_is_listed_and_counted_once():
    assert suggested(CLOT, "She has a DVT.", "she has a  DVT") == suggested(CLOT, "She has a DVT.", "Well.")


def test_a_long_sentence_is_cut_around_the_evidence():
    text = f"She has {'gout and ' * 25}asthma{' and gout' * 20}."
    [passage] = evidence(yes_no("Asthma"), text)[True]
    assert "asthma" in passage
    assert len(passage.split()) <= 40


def test_several_choices_each_have_their_chance():
    found = suggested(DRUGS, "Takes furosemide. Not on digoxin. Also carvedilol.")
    assert found.value == ["1", "2"]
    assert [(each.value, each.probability > 0.5) for each in found.candidates] == [
        ("1", True),
        ("2", True),
        ("3", False),
    ]
    assert found.probability < found.candidates[1].probability
    assert [suggested(DRUGS, text).value for text in ("Not on digoxin.", "Takes aspirin.")] == [[], None]


def test_with_a_cohort_the_terminologies_add_abbreviations_and_brands():
    def value(asked, text):
        return suggested(train([asked], [record("Well.")]), text).value

    assert value(yes_no("Does the patient have heart failure?"), "Known CHF.") is True
    assert value(DRUGS, "On Lasix.") == ["1"]
    assert [value(CLOT, text) for text in ("History of PE.", "PE: Alert.")] == [True, None]


def test_numbers_and_dates_are_suggested_and_text_is_not():
    kinds = {"ef": Number(unit="%"), "day": Date(), "remarks": Text(), "codes": Codes()}
    assert [can_suggest(kind) for kind in kinds.values()] == [True, True, False, False]
    suggester = train([QuestionSpec(name, "Ejection fraction", kind) for name, kind in kinds.items()], [])
    [sheet] = suggester.suggest([record("Ejection fraction was 35% on 2020-03-04.")])
    assert {name: each.value for name, each in sheet.items()} == {"ef": 35, "day": "2020-03-04"}


@pytest.mark.parametrize("texts", [(), ("",), (" \n", "…"), ("___",), ("\ud800 \x00",)])
def test_a_record_without_words_has_no_suggestion(texts):
    found = suggested(SMOKING, *texts)
    assert (found.value, found.candidates) == (None, [])


def test_the_wording_alone_needs_no_slow_library():
    program = (
        "import sys; from tests.suggesting.charts import *; assert suggested(yes_no('Gout'), 'Gout.').value;"
        "assert not {'numba', 'scipy.sparse', 'sklearn'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@needs_shared
def test_the_smoking_statement_comes_first_in_real_charts():
    statement, charts = re.compile("smok|tobacco|cigar", re.IGNORECASE), {}
    with gzip.open(SHARED / "data" / "mtsamples-cohort.csv.gz", "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            charts.setdefault(row["mrn"], []).append(row["transcription"])
    stated = [texts for texts in charts.values() if any(map(statement.search, texts))]
    sheets = train([SMOKING], []).suggest([record(*texts) for texts in stated])
    firsts = [
        texts[passage.note][passage.start : passage.end]
        for texts, sheet in zip(stated, sheets, strict=True)
        for candidate in sheet["q"].candidates[:1]
        for passage in candidate.passages[:1]
    ]
    found = sum(map(bool, map(statement.search, firsts)))
    print(f"{found} of {len(stated)}")
    assert found >= 0.9 * len(stated) > 0


@pytest.mark.parametrize("text", ["Her father had a DVT.", "Heparin for DVT prophylaxis.", "No DVT."])
def test_a_mention_that_is_listed_for_no_is_not_listed_for_yes(text):
    assert evidence(CLOT, text) == {False: [text]}


def test_a_sentence_supports_one_state_but_may_support_two_sides():
    text = "He smoked a pack a day for thirty years or so, but has quit smoking."
    assert evidence(SMOKING, text) == {"2": [text]}
    assert evidence(choice("Side of the fracture", "Left", "Right"), "Left and right fracture.").keys() == {
        "1",
        "2",
    }


@pytest.mark.parametrize(
    "text",
    [
        "No tobacco smoke exposure.",
        "Not exposed to secondhand smoke.",
        "No smokers in the house.",
        "Dad smokes.",
    ],
)
def test_other_peoples_smoke_is_not_the_patients_smoking(text):
    assert evidence(SMOKING, text) == {}
    assert evidence(SMOKING, f"Never smoked. {text}") == {"3": ["Never smoked."]}


def test_a_question_may_ask_about_smoke_exposure_or_an_allergy():
    assert suggested(yes_no("Is there smoke exposure?"), "Daily smoke exposure.").value is True
    assert suggested(
        choice("Drug allergies", "Digoxin", kind=SeveralChoices), "ALLERGIES: Digoxin."
    ).value == ["1"]


@pytest.mark.parametrize(
    ("texts", "conflict"),
    [
        (("Former smoker.", "Never used tobacco."), True),
        (("Smokes daily.", "Denies smoking."), True),
        (("Smokes daily.", "Uses tobacco."), False),
    ],
)
def test_a_conflict_between_choices_is_flagged(texts, conflict):
    assert suggested(SMOKING, *texts).conflict is conflict


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Furosemide, dose unknown.", ["1"]),
        ("Takes an unknown amount of digoxin.", ["3"]),
        ("Digoxin: unknown.", None),
        ("ALLERGIES\n1. Latex.\n2. Digoxin.\nPRESENT MEDICATIONS\n1. Furosemide.", ["1"]),
        ("ALLERGIES: Digoxin. She takes furosemide.", ["1"]),
        ("Allergic to latex and digoxin, but takes furosemide.", ["1"]),
        ("Has a digoxin allergy.", None),
    ],
)
def test_a_drug_is_taken_whatever_its_dose_but_not_for_being_an_allergy(text, value):
    assert suggested(DRUGS, text).value == value


@pytest.mark.parametrize(
    ("asked", "text", "tags"),
    [
        (yes_no("Is the patient an adult?"), "A 3-year-old girl with no fever.", ()),
        (SMOKING, "Never smoked.", ()),
        (yes_no("Is the patient free of pain?"), "He denies pain.", ()),
        (yes_no("Is there pain?"), "He denies pain.", ("negated",)),
    ],
)
def test_negated_is_shown_only_where_it_is_true_and_no_double_negative(asked, text, tags):
    [candidate] = suggested(asked, text).candidates
    assert [each.tags for each in candidate.passages] == [tags]


def test_a_sentence_is_the_same_at_any_place_in_a_list():
    marks = "9. ", "12.", "(3) ", "- ", "• ", "b) ", "#4 ", ""
    assert {sentence_key(f"{mark}Clot prevention.") for mark in marks} == {"clot prevention"}
    assert sentence_key("1.5 mg daily") != sentence_key("2.5 mg daily")
    assert sentence_key("2 falls") != sentence_key("3 falls")


def test_a_mere_mention_is_not_listed_against_a_plain_yes():
    asked = yes_no("Was the patient treated for gout?")
    assert evidence(asked, "Gout, treated in May.", "Has gout.") == {True: ["Gout, treated in May."]}
    assert False in evidence(asked, "Gout, treated in May.", "The gout was not treated.")
