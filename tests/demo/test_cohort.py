import re
from statistics import median

import pytest

from annotator.demo.cohort import generate
from annotator.demo.phrasing import bank
from modeling.text import code_patterns, query
from modeling.text.words import count_words


@pytest.fixture(scope="module", params=[0, 1])
def cohort(request):
    return generate(request.param)


def notes_of(cohort):
    return [note for patient in cohort for note in patient.notes]


def test_the_seed_decides_the_cohort():
    assert generate(3, 5) == generate(3, 8)[:5]
    assert generate(3, 5) != generate(4, 5)


def test_size_and_prevalence(cohort):
    assert len({patient.id for patient in cohort}) == 300
    assert sum(patient.has_cancer for patient in cohort) == 75
    assert all(8 <= len(patient.notes) <= 35 for patient in cohort)
    assert 2000 <= median(sum(count_words(note.text) for note in p.notes) for p in cohort) <= 3000


def test_notes_are_in_order_with_their_own_ids(cohort):
    assert len({note.id for note in notes_of(cohort)}) == len(notes_of(cohort))
    for patient in cohort:
        dates = [note.date for note in patient.notes]
        assert dates == sorted(dates)


def test_no_template_shows_through(cohort):
    assert [note.id for note in notes_of(cohort) if re.search(r"[<>{}|\[\]\\]|\.\.| {2}", note.text)] == []


def test_every_note_type_is_used(cohort):
    assert {note.note_type for note in notes_of(cohort)} == {form["type"] for form in bank("notes").values()}


def test_only_patients_with_cancer_have_evidence(cohort):
    for patient in cohort:
        assert any(note.evidence for note in patient.notes) == patient.has_cancer


def test_evidence_is_whole_words_about_the_cancer(cohort):
    topic = re.compile(
        r"breast|carcinoma|ectomy|IDC|ILC|DCIS|radiation|chemo|adjuvant|endocrine|tamoxifen|rozole|trastuzumab|bone",
        re.IGNORECASE,
    )
    for note in notes_of(cohort):
        for start, end in note.evidence:
            assert topic.search(note.text[start:end])
            assert not note.text[start - 1 : start].isalnum() and not note.text[end : end + 1].isalnum()


def test_some_cancers_are_mentioned_once(cohort):
    assert sum(sum(len(note.evidence) for note in patient.notes) == 1 for patient in cohort) >= 10


def test_billing_codes_err_in_both_directions(cohort):
    patterns = code_patterns.parse("174.*, C50.*")
    outcomes = [(bool(patterns.matching(patient.codes)), patient.has_cancer) for patient in cohort]
    assert outcomes.count((True, False)) >= 15
    assert outcomes.count((False, True)) >= 10
    assert outcomes.count((True, True)) > outcomes.count((True, False))


def test_charts_that_open_after_the_change_have_only_icd_10(cohort):
    late = [patient for patient in cohort if patient.notes[0].date >= "2015-10-01"]
    assert late
    assert all(re.match(r"[A-UZ]\d\d", code) for patient in late for code in patient.codes)


def test_a_keyword_flags_many_who_never_had_it(cohort):
    search = query.parse("breast cancer").search
    healthy = [[note.text for note in patient.notes] for patient in cohort if not patient.has_cancer]
    flagged = sum(search(texts).matched for texts in healthy)
    assert flagged > len(healthy) / 2
    assert sum(search(texts, ignore_context=True).matched for texts in healthy) < flagged
