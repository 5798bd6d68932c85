import numpy as np
import pytest
from pytest import approx
from scipy.stats import ttest_ind

from modeling.statistics.trial import TrialRecord, trial


def arm(highlighted, positives, records, share=0.5, seconds=60):
    return [TrialRecord(highlighted, share, seconds, number < positives) for number in range(records)]


@pytest.mark.parametrize(
    ("shown", "hidden", "expected"),
    [((56, 70), (48, 80), (0.05243147, 0.33387265)), ((5, 56), (0, 29), (-0.03813715, 0.19256001))],
)
def test_positives_match_newcombes_interval(shown, hidden, expected):
    """From confint_proportions_2indep in statsmodels 0.15."""
    result = trial(arm(True, *shown) + arm(False, *hidden))
    assert (result.with_highlights.records, result.without.records) == (shown[1], hidden[1])
    assert (result.positives_gained.low, result.positives_gained.high) == approx(expected)


def test_time_is_close_to_welchs_interval_and_no_narrower():
    rng = np.random.default_rng(0)
    quick, slow = rng.lognormal(4, 0.5, 200), rng.lognormal(5, 0.5, 40)
    records = [TrialRecord(True, 0.2, s, False) for s in quick] + [
        TrialRecord(False, 0.2, s, False) for s in slow
    ]
    saved, welch = trial(records).seconds_saved, ttest_ind(slow, quick, equal_var=False).confidence_interval()
    assert saved.value == approx(slow.mean() - quick.mean())
    assert saved.low <= welch.low < welch.high <= saved.high
    assert (saved.low, saved.high) == approx(tuple(welch), rel=0.005)


def test_changing_the_share_as_positives_run_out_makes_no_false_effect():
    early = arm(True, 72, 90, 0.1, seconds=100) + arm(False, 8, 10, 0.1, seconds=100)
    late = arm(True, 5, 50, 0.5, seconds=20) + arm(False, 5, 50, 0.5, seconds=20)
    result = trial(early + late + arm(True, 30, 30, share=0))
    assert (result.positives_gained.value, result.seconds_saved.value) == approx((0, 0), abs=1e-9)
    assert result.with_highlights.records == 140


def test_periods_are_pooled_with_mantel_and_haenszels_weights():
    result = trial(arm(True, 45, 90, 0.1) + arm(False, 2, 10, 0.1) + arm(True, 10, 50) + arm(False, 5, 50))
    assert result.positives_gained.value == approx((9 * 0.3 + 25 * 0.1) / (9 + 25))


def test_each_arm_needs_two_comparable_records():
    assert trial([]) is trial(arm(True, 1, 9) + arm(False, 1, 1)) is None
    assert trial(arm(True, 1, 9, share=0) + arm(False, 1, 9, share=1)) is None
