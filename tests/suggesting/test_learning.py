"""What answers, quotes, rejections and the cohort add. The notes are synthetic."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from modeling.forms.answer_types import Choice, Number, SeveralChoices
from modeling.suggesting import Quality, QuestionSpec, Quote, dumps, sampling, sentence_key, train
from tests.suggesting.charts import choice, evidence, record, suggested, yes_no

ROUTINE = [
    "Sleeps well.",
    "Walks daily.",
    "The knee is sore.",
    "Lungs are clear.",
    "Eats little.",
    "Lives alone.",
]
ELIGIBLE = yes_no("Is the patient eligible?")


def routine(number):
    return " ".join(Random(number).sample(ROUTINE, 3)) + f" Visit {number}."


def answered(endings, count=48):
    """`endings` are pairs of a last sentence and its answer, which take turns."""
    turns = (endings[number % len(endings)] for number in range(count))
    return [record(f"{routine(n)} {text}", answers={"q": answer}) for n, (text, answer) in enumerate(turns)]


@pytest.fixture(scope="module")
def eligible():
    return train([ELIGIBLE], answered([("Consent was signed.", True), ("", False), ("", False)]))


def test_answers_teach_what_the_wording_does_not_say(eligible):
    assert evidence(eligible, "Walks daily. Consent was signed.") == {True: ["Consent was signed."]}
    assert suggested(eligible, "Walks daily. Consent was signed.").probability > 0.8
    assert eligible.quality == {"q": Quality(48, 1.0, 2 / 3, 2 / 3)}


def test_a_sentence_that_is_beside_the_point_is_no_evidence_for_no(eligible):
    found = suggested(eligible, routine(99))
    assert (found.value, found.candidates) == (None, [])
    assert found.score < 0.1


def test_answers_keep_what_the_wording_knew():
    suggester = train([yes_no("Does the patient have gout?")], answered([("", False)], 12))
    assert suggested(suggester, "She has gout.").value is True


def test_not_documented_is_learned_and_a_retired_answer_is_not():
    asked = choice("Cough", "Dry", "Productive", Choice("old", "Barking", retired=True))
    endings = [("Dry cough.", "1"), ("Coughs up phlegm.", "2"), ("Dry skin, cough.", None), ("Barks.", "old")]
    suggester = train([asked], answered(endings, 80))
    assert [suggested(suggester, text).value for text, _ in endings] == ["1", "2", None, None]
    assert suggested(suggester, "Dry skin, cough.").probability > 0.5


def test_each_of_several_choices_is_learned():
    asked = choice("Aids", "First", "Second", kind=SeveralChoices)
    endings = [
        ("Has a cane.", ["1"]),
        ("Wears glasses.", ["2"]),
        ("Has a cane. Wears glasses.", ["1", "2"]),
        ("", []),
    ]
    suggester = train([asked], answered(endings))
    assert evidence(suggester, "Wears glasses. Walks daily.")["2"] == ["Wears glasses."]
    assert suggester.quality["q"].accuracy == 1


def quote(each, sentence, supports=""):
    start = each.notes[0].text.index(sentence)
    return {"q": [Quote(0, start, start + len(sentence), supports)]}


def test_quotes_tell_the_evidence_from_what_only_goes_with_it():
    plain = answered([("Taxi booked. Consent signed.", True), ("", False)], 24)
    for sentence in ("Taxi booked.", "Consent signed."):
        records = [
            replace(each, quotes=quote(each, sentence)) if each.answers["q"] else each for each in plain
        ]
        assert evidence(train([ELIGIBLE], records), "Taxi booked. Consent signed.")[True][0] == sentence


def test_a_quote_may_support_another_answer_than_its_records():
    plain = answered([("Consent signed. Taxi booked.", True), ("", False)], 40)
    records = [
        replace(each, quotes=quote(each, "Taxi booked.", "0")) if each.answers["q"] else each
        for each in plain
    ]
    assert evidence(train([ELIGIBLE], records), "Taxi booked. Consent signed.")[True] == ["Consent signed."]


def test_rejected_sentences_go_last():
    asked, leaflet = yes_no("Gout"), "Leaflet on gout given."
    records = [record(f"{routine(n)} {leaflet}") for n in range(12)]
    assert evidence(train([asked], records), f"{leaflet} Has gout.")[True] == [leaflet, "Has gout."]
    records = [replace(each, rejections=quote(each, leaflet)) for each in records]
    assert evidence(train([asked], records), f"{leaflet} Has gout.")[True] == ["Has gout.", leaflet]


def test_a_dismissed_sentence_is_not_learned_evidence_either():
    asked = replace(ELIGIBLE, dismissed=[sentence_key("Consent was signed.")])
    suggester = train([asked], answered([("Consent was signed.", True), ("", False)]))
    assert evidence(suggester, "Consent was signed.") == {}


def test_the_cohort_lifts_records_that_are_like_the_matches():
    cohort = [record(routine(n) + " Has gout. Takes allopurinol." * (n % 4 == 0)) for n in range(80)]
    suggester = train([yes_no("Gout")], cohort)
    assert suggested(suggester, "Takes allopurinol.").score > 1.5 * suggested(suggester, "Walks daily.").score
    assert suggester.quality == {"q": Quality(0, None, None, None)}


def test_quality_is_measured_on_patients_that_the_model_has_not_seen():
    """All of a patient's records name their street, which tells the answer to a model that has seen one."""
    streets = [f"At {''.join(Random(n).choices('bcdfghjklm', k=8))}." for n in range(8)]
    neighbours = [record(routine(n), streets[n % 8]) for n in range(16)]
    records = [record(f"{routine(n)} {streets[n % 8]}", answers={"q": n % 2 == 0}) for n in range(240)]
    assert train([ELIGIBLE], records + neighbours).quality["q"].accuracy > 0.9
    records = [replace(each, patient=str(n % 8)) for n, each in enumerate(records)]
    assert train([ELIGIBLE], records + neighbours).quality["q"].accuracy <= 0.5


def test_probabilities_follow_answers_that_often_disagree():
    endings = [("Has gout.", True)] * 3 + [("Has gout.", False)] * 2 + [("", False)] * 2
    assert suggested(
        train([yes_no("Gout")], answered(endings, 140)), f"{routine(500)} Has gout."
    ).score == pytest.approx(0.6, abs=0.12)


def test_numbers_are_measured_like_the_rest():
    records = answered([("Weight 70 kg.", 70), ("Weight 80 kg.", 80), ("", None), ("", 90)], 16)
    assert train([QuestionSpec("q", "Weight", Number(unit="kg"))], records).quality["q"] == Quality(
        16, 0.75, 0.75, 0.25
    )


def test_a_records_suggestions_depend_on_its_notes_alone(eligible):
    records = [record(routine(n), "Not eligible. Consent was signed." * (n % 2)) for n in range(9)] + [
        record()
    ]
    alone = [eligible.suggest([each])[0] for each in records]
    assert eligible.suggest(records) == alone
    assert (
        eligible.suggest([replace(each, answers={"q": False}) for each in reversed(records)]) == alone[::-1]
    )


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_few_answers_or_one_patient_are_enough_to_train(count):
    stray = {"q": [Quote(7, 0, 5), Quote(0, 900, 999), Quote(0, 0, 3, "unknown")]}
    records = [replace(each, patient="a", quotes=stray) for each in answered([("Gout.", True)], count)]
    suggester = train([yes_no("Gout")], [*records, record(answers={"q": None})])
    assert suggested(suggester, "Gout.").value is True
    assert suggester.quality["q"].answers == count + 1


def test_progress_is_told_and_can_stop_the_work():
    told, records = [], answered([("Gout.", True), ("", False)], 8)
    first = train([yes_no("Gout")], records, progress=lambda *step: told.append(step))
    assert list(dict.fromkeys(stage for stage, _, _ in told)) == ["Reading records", "Learning", "Measuring"]
    assert all(0 <= done < total for _, done, total in told)
    assert dumps(first) == dumps(train([yes_no("Gout")], records))
    with pytest.raises(ZeroDivisionError):
        train([yes_no("Gout")], records, progress=lambda *_: 1 / 0)


def test_a_large_cohort_is_drawn_from_and_a_rare_question_keeps_its_answers():
    records = [record("Well.", answers={"q": True})] * 5000 + [record("Well.", answers={"rare": True})] * 30
    drawn = sampling.for_training([*records, *(record(str(n)) for n in range(9000))], seed=0)
    unanswered = [int(each.notes[0].text) for each in drawn if not each.answers]
    assert (len(drawn), len(unanswered), sum("rare" in each.answers for each in drawn)) == (4000, 2000, 30)
    assert np.mean(unanswered) == pytest.approx(4500, abs=200)


def test_the_first_few_answers_change_nothing_that_the_wording_found():
    dose = "Takes Zorbex 40 mg daily."
    cohort = [record(f"{routine(n)} Takes Quillon {n} mg daily.") for n in range(40)]
    plain = answered([(dose, True), (dose, True), ("No diuretic.", False)], 6)
    quoted = [replace(each, quotes=quote(each, dose)) if each.answers["q"] else each for each in plain]
    asked, charts = (
        yes_no("Is the patient on a diuretic?"),
        [*cohort, record("On a diuretic.", "No diuretic.")],
    )
    before = train([asked], cohort + [replace(each, answers={}) for each in plain]).suggest(charts)
    after = train([asked], cohort + quoted).suggest(charts)
    for old, new in zip(before, after, strict=True):
        assert (new["q"].value, new["q"].conflict) == (old["q"].value, old["q"].conflict)
        assert [each.passages for each in new["q"].candidates] == [
            each.passages for each in old["q"].candidates
        ]
    assert after[-1]["q"].conflict


def test_some_dozens_of_answers_are_used_only_if_they_help_on_held_out_folds():
    def is_used(records):
        return train([ELIGIBLE], records).models["q"].classifiers[0].has_answers

    telling, rng = answered([("Consent was signed.", True), ("", False)], 30), Random(0)
    assert is_used(telling)
    assert not is_used([replace(each, answers={"q": rng.random() < 0.5}) for each in telling])


@pytest.mark.parametrize(("patients", "found"), [(2, False), (8, True)])
def test_a_learned_word_is_evidence_only_if_several_patients_answers_back_it(patients, found):
    signed = answered([("Consent was signed.", True)], 24)
    records = [
        replace(each, patient=str(n % patients), quotes=quote(each, "Consent was signed."))
        for n, each in enumerate(signed)
    ]
    records += answered([("", False)], 40) + [record(routine(n), "Consent was signed.") for n in range(5)]
    assert (True in evidence(train([ELIGIBLE], records), "Consent was signed.")) is found


@pytest.mark.parametrize("seed", range(4))
def test_a_likely_answer_is_suggested_though_its_triggers_are_weak(seed):
    records = answered([("The graft is venous.", "1"), ("The graft is synthetic.", "2")], 20)
    assert train([choice("Group", "Alpha", "Beta")], records, seed=seed).quality["q"].accuracy == 1


def test_many_answers_neither_hide_a_conflict_nor_make_evidence_of_an_allergy():
    endings = [("Takes digoxin.", True), ("Takes digoxin. Not on digoxin now.", True), ("", False)]
    records = [
        replace(each, rejections=quote(each, "Not on digoxin now.")) if n % 3 == 1 else each
        for n, each in enumerate(answered(endings, 60))
    ]
    suggester = train([yes_no("Has the patient taken digoxin?")], records)
    assert suggested(suggester, endings[1][0]).conflict
    asked = yes_no("Has the patient taken a heart drug?")
    suggester = train([asked], answered([("Takes Zorbex.", True), ("", False)], 60))
    assert evidence(suggester, "Takes Zorbex. Allergic to Zorbex.") == {True: ["Takes Zorbex."]}
