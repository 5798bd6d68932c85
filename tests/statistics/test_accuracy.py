from collections import Counter
from dataclasses import astuple

import pytest
from pytest import approx
from scipy.stats import binomtest, chisquare
from sklearn.metrics import precision_score, recall_score

from modeling.statistics.accuracy import Stratum, accuracy, allocate, draw


def outcomes(tp=0, fp=0, fn=0, tn=0):
    return [(True, True)] * tp + [(False, True)] * fp + [(True, False)] * fn + [(False, False)] * tn


def test_estimates_match_scikit_learn_with_sampling_weights():
    strata = [
        Stratum(500, outcomes(30, 15, 4, 1)),
        Stratum(9000, outcomes(1, 3, 2, 194)),
        Stratum(80, outcomes(70, 10)),
    ]
    rows = [(*outcome, s.size / len(s.outcomes)) for s in strata for outcome in s.outcomes]
    truth, predicted, weights = zip(*rows, strict=True)
    result = accuracy(strata)
    for figure, score, label in [
        (result.ppv, precision_score, True),
        (result.npv, precision_score, False),
        (result.sensitivity, recall_score, True),
        (result.specificity, recall_score, False),
    ]:
        assert figure.value == approx(score(truth, predicted, pos_label=label, sample_weight=weights))
        assert figure.low < figure.value < figure.high
    assert result.prevalence.value == approx((340 + 135 + 70) / 9580)
    assert result == accuracy(strata)


@pytest.mark.parametrize("positives", [0, 3, 40, 100])
def test_a_simple_sample_of_a_large_cohort_gets_the_exact_binomial_interval(positives):
    found = accuracy([Stratum(10**7, outcomes(tp=positives, fp=100 - positives))]).ppv
    assert (found.low, found.high) == approx(tuple(binomtest(positives, 100).proportion_ci()), abs=0.005)


def test_a_large_sampled_share_narrows_the_interval_as_in_survey_theory():
    found = accuracy([Stratum(4000, outcomes(tp=1500, fp=1500))]).ppv
    assert found.high - found.low == approx(2 * 1.96 * (0.25 / 3000 * (1 - 3000 / 4000)) ** 0.5, rel=0.06)


def test_a_large_stratum_without_positives_leaves_sensitivity_in_doubt():
    result = accuracy([Stratum(100, outcomes(tp=100), 100), Stratum(50_000, outcomes(tn=200), 0)])
    missed = 49_800 * binomtest(0, 200).proportion_ci().high
    assert astuple(result.sensitivity) == approx((1, 100 / (100 + missed), 1), abs=0.01)


def test_a_census_is_exact():
    assert astuple(accuracy([Stratum(10, outcomes(3, 1, 2, 4))]).sensitivity) == approx((0.6, 0.6, 0.6))


def test_reading_only_flagged_records_gives_only_ppv():
    flagged = Stratum(100, outcomes(tp=15, fp=5), 100)
    result = accuracy([flagged, Stratum(900, [], 0)])
    assert result.ppv.value == 0.75
    assert result.npv is result.sensitivity is result.specificity is result.prevalence is None
    assert accuracy([flagged, Stratum(900, [], 1)]).ppv is accuracy([flagged, Stratum(900, [])]).ppv is None
    assert set(astuple(accuracy([]))) == {None}


def test_the_known_number_flagged_is_used():
    result = accuracy([Stratum(1000, outcomes(tp=5, fp=5, tn=90), flagged=200)])
    assert (result.prevalence.value, result.specificity.value) == approx((0.1, 800 / 900))
    with pytest.raises(ValueError, match="10 outcomes cannot come from 4"):
        accuracy([Stratum(1000, outcomes(tp=10), flagged=4)])


def test_flagged_records_that_the_sample_missed_may_be_anything():
    ppv = accuracy([Stratum(40, outcomes(tp=40), 40), Stratum(5000, outcomes(tn=100), 10)]).ppv
    assert (ppv.low, ppv.high) == approx((0.8, 1))


@pytest.mark.parametrize(
    ("sizes", "total", "expected"),
    [
        ([10_000, 100], 220, [200, 20]),
        ([1_000_000, 5, 1, 0], 20, [17, 2, 1, 0]),
        ([100, 4], 1000, [100, 4]),
        ([50, 900, 70], 3, [1, 1, 1]),
        ([], 5, []),
    ],
)
def test_allocation(sizes, total, expected):
    assert allocate(sizes, total) == expected


def test_a_draw_is_fixed_by_its_seed():
    # The order of `printf 7:$id | sha256sum`.
    assert draw([1, 2, 3, 4, 5, 6], 3, 7) == draw([6, 5, 4, 3, 2, 1], 3, 7) == [4, 3, 2]


def test_every_sample_is_as_likely():
    counts = Counter(frozenset(draw(range(6), 2, seed)) for seed in range(3000))
    assert len(counts) == 15
    assert chisquare(list(counts.values())).pvalue > 0.01
