from fractions import Fraction
from itertools import product
from math import comb, floor

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logit
from scipy.stats import hypergeom

from modeling.statistics.stopping import audit_result, audit_size, expected_unread, stopping_p


def chance(hits, unread, positives, size):
    return Fraction(comb(positives, hits) * comb(unread - positives, size - hits), comb(unread, size))


@pytest.mark.parametrize(
    ("unread", "target", "p"),
    [(200, 0.95, 0.00621357), (1200, 0.95, 0.27850431), (1200, 0.9, 0.07719900), (9000, 0.8, 0.41641134)],
)
def test_stopping_matches_its_authors_package(unread, target, p):
    """From calculate_h0 in buscarpy 0.0.2."""
    labels = [1] * 40 + [1, 0] * 30 + ([1] + [0] * 9) * 15 + ([1] + [0] * 99) * 3 + [0] * 250
    assert stopping_p(labels, unread, target) == approx(p, abs=1e-8)


@pytest.mark.parametrize("seed", range(8))
def test_stopping_finds_the_best_of_all_windows(seed):
    rng = np.random.default_rng(seed)
    labels = rng.random(600) < np.exp(-np.arange(600) / rng.uniform(80, 250))
    found, unread = int(labels.sum()), int(rng.integers(30, 600))
    sizes, held = np.arange(1, 601), np.cumsum(labels[::-1])
    needed = floor(found / Fraction(9, 10)) + 1 - (found - held)
    assert stopping_p(labels.tolist(), unread, 0.9) == approx(
        hypergeom.cdf(held, unread + sizes, needed, sizes).min()
    )


def test_stopping_at_the_edges():
    assert stopping_p([], 10, 0.95) == 1
    assert stopping_p([True, False], 0, 0.95) == 0
    # Nine of ten is a recall of exactly 0.9, whatever the last record holds.
    assert stopping_p([True] * 9, 1, 0.9) == 0


def test_the_guide_corrects_scores_that_are_too_high():
    rng = np.random.default_rng(0)
    chances = np.sort(expit(rng.normal(-4, 2.5, 20_000)))[::-1]
    scores, labels = expit(0.5 * logit(chances) + 2), rng.random(20_000) < chances
    read = list(zip(scores[:4000], labels[:4000], strict=True))
    assert scores[4000:].sum() > 10 * labels[4000:].sum()
    assert expected_unread(read, scores[4000:].tolist()) == approx(labels[4000:].sum(), rel=0.25)


def test_the_guide_trusts_low_scores_when_only_high_ones_have_been_read():
    assert expected_unread([(0.99, number % 5 > 0) for number in range(100)], [0.001] * 1000) < 1


def test_the_guide_needs_both_labels_and_ignores_scores_that_point_the_wrong_way():
    assert expected_unread([(0.9, True)] * 50, [0.1]) is None
    assert expected_unread([(0.9, True), (0.2, False)], [0.1]) is None
    assert expected_unread([], []) == 0
    assert expected_unread([(0.9, False), (0.6, True)] * 500, [0.01] * 100) == approx(50, abs=1)


@pytest.mark.parametrize(("size", "hits"), [(1, 0), (1, 1), (20, 0), (20, 3), (45, 30), (59, 2)])
def test_the_audit_matches_exact_fractions(size, hits):
    possible = range(hits, 60 - size + hits + 1)
    at_most = {d: sum(chance(k, 60, d, size) for k in range(hits + 1)) for d in possible}
    high = max(d for d in possible if at_most[d] > 0.04)
    low = min(d for d in possible if 1 - at_most[d] + chance(hits, 60, d, size) > 0.01)
    result = audit_result(100, 60, size, hits)
    assert (result.missed.low, result.missed.high) == (low - hits, high - hits)
    assert result.missed.low <= result.missed.value <= result.missed.high
    assert (result.recall, result.confidence) == approx(((100 + hits) / (100 + high), 0.96))


@pytest.mark.parametrize(("found", "allowed", "attempt"), list(product([0, 9, 95, 400], [0, 2], [1, 3])))
def test_the_size_is_the_least_that_certifies(found, allowed, attempt):
    size = audit_size(found, 3000, 0.95, attempt=attempt, allowed=allowed)

    def certifies(n):
        return all(
            audit_result(found, 3000, n, k, attempt=attempt).recall >= 0.95 for k in range(allowed + 1)
        )

    assert certifies(size)
    assert not certifies(size - 1)


def test_all_attempts_together_err_at_most_one_time_in_twenty():
    # With 100 found, six missed is the fewest that breaks 95%.
    errors = [chance(0, 2000, 6, audit_size(100, 2000, 0.95, attempt=n)) for n in range(1, 9)]
    assert 0.049 < sum(errors) <= 0.05


def test_audits_at_the_edges():
    assert audit_size(100, 5, 0.95) == 0
    assert audit_result(100, 5, 0, 0).recall == 100 / 105
    assert audit_result(0, 5, 5, 0).recall == audit_result(3, 5, 5, 2).recall == 1
    with pytest.raises(ValueError, match="cannot find 4"):
        audit_result(10, 100, 3, 4)
    with pytest.raises(ValueError, match="recall of 95"):
        audit_size(10, 100, 95)
