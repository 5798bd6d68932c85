from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import hypergeom

from benchmarks import study_certificates
from modeling.statistics.audit_plans import LEAST_CHANCE, Group, Requirements, plan
from modeling.statistics.certification import error_upper_bound
from modeling.statistics.error_rates import curve_log_likelihoods, pooled

TERMS = Requirements(error=0.02, recall=0.5, found=200, attempt=1)
SURE = np.full(5000, 0.9995)


def left(plans):
    return sum(each.size - each.audit for each in plans.values())


def test_a_plan_passes_with_the_errors_that_it_allows():
    [chosen] = plan({"no": Group(True, SURE)}, TERMS).values()
    assert chosen.size == 5000 and chosen.audit < 1000 and chosen.most_missed == 200
    assert chosen.most_wrong == (chosen.size - chosen.audit) // 50
    within, beyond = (error_upper_bound(5000, chosen.audit, chosen.allowed + more, 1) for more in (0, 1))
    assert within <= chosen.most_wrong < beyond


def test_doubtful_answers_stay_with_people():
    [chosen] = plan({"no": Group(True, np.append(SURE, np.full(500, 0.8)))}, TERMS).values()
    assert (chosen.threshold, chosen.size) == (0.9995, 5000)


def test_negatives_that_would_hide_many_of_a_rare_answer_stay_though_they_meet_the_error():
    confidences, terms = (
        np.append(np.full(40_000, 0.99999), np.full(10_000, 0.995)),
        replace(TERMS, found=150),
    )
    assert plan({"value": Group(False, confidences)}, terms)["value"].size == 50_000
    assert plan({"value": Group(True, confidences)}, terms)["value"].size == 40_000


def test_without_positives_no_negatives_are_left_unless_positives_are_too():
    terms = replace(TERMS, found=0)
    assert plan({"no": Group(True, SURE)}, terms) == {}
    both = plan({"no": Group(True, SURE), "yes": Group(False, SURE[:2000])}, terms)
    assert both["no"].most_missed == 2000 - both["yes"].allowed - both["yes"].most_wrong


def test_all_negatives_share_the_positives_that_may_be_missed():
    groups = {"no": Group(True, SURE), "not documented": Group(True, SURE[:2500])}
    plans = plan(groups, replace(TERMS, found=2000, recall=0.8, missed=200))
    assert [each.most_missed for each in plans.values()] == [200, 100]


def test_each_of_many_groups_gets_a_safer_audit_than_it_would_alone():
    group = Group(False, SURE[:1500], curve_log_likelihoods([(0.9995, True)] * 100))
    alone, together = plan({0: group}, TERMS), plan(dict.fromkeys(range(8), group), TERMS)
    assert (
        len(together) == 8
        and min(each.chance for each in together.values()) > alone[0].chance >= LEAST_CHANCE
    )


def test_checks_overrule_the_confidence():
    boastful, modest = Group(True, SURE), Group(True, np.full(5000, 0.95))
    assert plan({0: boastful}, TERMS) and not plan({0: modest}, TERMS)
    assert not plan(
        {0: replace(boastful, evidence=curve_log_likelihoods([(0.9995, n >= 10) for n in range(200)]))}, TERMS
    )
    assert plan({0: replace(modest, evidence=curve_log_likelihoods([(0.95, True)] * 400))}, TERMS)


def test_alike_groups_lend_evidence_but_never_outweigh_a_groups_own():
    good, bad = (curve_log_likelihoods([(0.95, n >= wrong) for n in range(400)]) for wrong in (0, 30))
    for own, is_offered in [(curve_log_likelihoods([]), True), (bad, False)]:
        evidence = pooled([own, *[good] * 19])[0]
        assert bool(plan({0: Group(True, np.full(5000, 0.95), evidence)}, TERMS)) == is_offered


def test_errors_that_the_source_foresaw_do_not_count_against_its_sure_answers():
    head_of_queue = [(0.6, n >= 40) for n in range(100)]
    assert left(plan({0: Group(True, SURE, curve_log_likelihoods(head_of_queue))}, TERMS)) > 4000


def test_a_small_group_is_not_worth_what_its_audit_takes_from_other_questions():
    small = Group(False, SURE[:600], curve_log_likelihoods([(0.9995, True)] * 300))
    assert plan({0: small}, TERMS) and not plan({0: replace(small, other_answers=5)}, TERMS)


def test_an_audit_that_is_read_anyway_makes_a_pass_likelier():
    alone = plan({0: Group(True, SURE)}, TERMS)[0]
    beside = plan({0: Group(True, SURE, other_answers=1, shared=0.3)}, TERMS)[0]
    assert alone.audit < beside.audit <= 1500 and beside.chance > alone.chance


@pytest.mark.parametrize("boast", [0.7, 1, 1.5])
def test_a_miscalibrated_model_usually_passes(boast):
    chances, shares = [], []
    for seed in range(5):
        rng = np.random.default_rng(seed)
        truth = np.arange(4000) < 200
        study = study_certificates.Study(truth, boast * study_certificates.model_scores(truth, 4, rng), rng)
        study.read_queue(700)
        chosen, ids = study.offer()[False]
        chances.append(hypergeom.cdf(chosen.allowed, chosen.size, truth[ids].sum(), chosen.audit))
        shares.append(1 - chosen.audit / chosen.size)
        assert truth[ids].sum() <= 10
    assert np.mean(chances) > 0.9 and np.mean(shares) > 0.8
