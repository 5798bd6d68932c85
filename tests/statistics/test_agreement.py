import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest, bootstrap
from sklearn.metrics import cohen_kappa_score

from modeling.statistics.agreement import agreement, code_agreement

TABLE = [[200, 50, 10], [30, 600, 20], [5, 25, 60]]
PAIRS = [(a, b) for a, row in enumerate(TABLE) for b, count in enumerate(row) for _ in range(count)]


def test_two_raters_get_cohens_kappa():
    result = agreement([{"ann": a, "bo": b} if (a + b) % 2 else {"bo": b, "ann": a} for a, b in PAIRS])
    assert (result.name, result.records) == ("Cohen's kappa", 1000)
    assert result.kappa.value == approx(cohen_kappa_score(*zip(*PAIRS, strict=True)))
    # From cohens_kappa in statsmodels 0.15.
    assert (result.kappa.low, result.kappa.high) == approx((0.6726, 0.7584), abs=0.005)
    assert (result.raw.value, result.raw.low, result.raw.high) == approx(
        (0.86, *binomtest(860, 1000).proportion_ci())
    )


def test_fourteen_raters_match_the_worked_example():
    """From Cardillo's fleiss.m (2007): a digit for each patient's count of each diagnosis."""
    patients = "0000E 02642 00356 03920 22811 77000 32630 25322 65210 02237"
    answers = [[d for d, count in enumerate(row) for _ in range(int(count, 16))] for row in patients.split()]
    result = agreement([dict(enumerate(each)) for each in answers])
    assert (result.name, result.kappa.value) == ("Fleiss's kappa", approx(0.2099, abs=5e-5))


def test_raters_who_overlap_partly_match_irrcac():
    kinds = {"yy-": 60, "-nn": 200, "y-n": 30, "nnu": 20, "yyy": 40, "-uu": 10, "y--": 7}
    rows = [row for row, count in kinds.items() for _ in range(count)]
    result = agreement([{rater: answer for rater, answer in enumerate(row) if answer != "-"} for row in rows])
    # From CAC.fleiss in irrCAC 0.4.4, without the records that have one rater.
    assert (result.records, result.raw.value, result.kappa.value) == approx(
        (360, 0.87963, 0.756102), abs=1e-5
    )
    assert (result.kappa.low, result.kappa.high) == approx((0.6914, 0.8208), abs=0.012)


def test_one_shared_positive_does_not_prove_agreement():
    kappa = agreement([{1: False, 2: False}] * 99 + [{1: True, 2: True}]).kappa
    assert kappa.value == kappa.high == 1
    assert kappa.low < 0.2


def test_what_cannot_be_measured_is_none():
    assert agreement([]) is agreement([{1: True}]) is None
    assert agreement([{1: False, 2: False}] * 5).kappa is None
    assert code_agreement([{1: frozenset(), 2: frozenset()}]).kappa is None


def as_codes(given):
    return [{n: frozenset(map(str, np.flatnonzero(row))) for n, row in enumerate(record)} for record in given]


@pytest.mark.parametrize("records", [300, 1500])
def test_codes_match_a_plain_pooled_kappa_and_its_bootstrap(records):
    rng = np.random.default_rng(0)
    # A hard record has several errors, so decisions are not independent.
    errors = rng.random((records, 2, 12)) < rng.choice([0.01, 0.3], (records, 1, 1), p=[0.8, 0.2])
    given = (rng.random((records, 1, 12)) < np.linspace(0.05, 0.4, 12)) ^ errors

    def pooled(rows):
        first, second = given[rows, 0], given[rows, 1]
        p, q = first.mean(axis=0), second.mean(axis=0)
        chance = np.mean(p * q + (1 - p) * (1 - q))
        return (np.mean(first == second) - chance) / (1 - chance)

    result, everyone = code_agreement(as_codes(given)), np.arange(records)
    expected = bootstrap([everyone], pooled, n_resamples=1000, method="percentile", random_state=0)
    assert result.kappa.value == approx(pooled(everyone))
    assert (result.kappa.low, result.kappa.high) == approx(tuple(expected.confidence_interval), abs=0.012)
    assert result.raw.value == approx((given[:, 0] == given[:, 1]).all(axis=1).mean())
    assert result == code_agreement(as_codes(given))


def test_coders_who_ignore_the_record_have_no_agreement_beyond_chance():
    given = np.random.default_rng(0).random((2000, 3, 40)) < [0.9, *[0.01] * 39]
    kappa = code_agreement(as_codes(given)).kappa
    assert -0.05 < kappa.low < 0 < kappa.high < 0.05
