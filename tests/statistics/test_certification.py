from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pytest
from pytest import approx
from scipy.stats import hypergeom

from modeling.statistics.certification import audit_sizes, draw_audit, error_upper_bound, most_wrong, risk


def chance(seen, size, wrong, audited):
    return Fraction(comb(wrong, seen) * comb(size - wrong, audited - seen), comb(size, audited))


@pytest.mark.parametrize(
    ("size", "audited", "attempt"), [(1, 0, 1), (12, 12, 1), (30, 1, 1), (41, 17, 1), (60, 25, 3)]
)
def test_the_bound_is_the_least_that_errs_no_more_than_the_risk(size, audited, attempt):
    bounds = [error_upper_bound(size, audited, seen, attempt) for seen in range(audited + 1)]
    for seen, bound in enumerate(bounds):
        plausible = [
            unseen
            for unseen in range(size - audited + 1)
            if sum(chance(fewer, size, seen + unseen, audited) for fewer in range(seen + 1)) > risk(attempt)
        ]
        assert bound == max(plausible)
    for wrong in range(size + 1):
        errs = [chance(seen, size, wrong, audited) for seen, most in enumerate(bounds) if wrong - seen > most]
        assert sum(errs) <= risk(attempt)


def test_the_bound_holds_its_precision_in_a_large_cohort():
    bound = error_upper_bound(1_000_000, 900, 7, 1)
    assert (
        hypergeom.cdf(7, 1_000_000, 7 + bound, 900) > risk(1) >= hypergeom.cdf(7, 1_000_000, 8 + bound, 900)
    )


def test_all_tries_together_risk_five_percent():
    assert sum(map(risk, range(1, 100))) == approx(0.05)


@pytest.mark.parametrize("limit", [None, 0, 9])
def test_an_audit_of_the_planned_size_passes_and_a_smaller_one_would_not(limit):
    sizes, allowances = np.array([[50], [333], [20_000]]), np.array([0, 1, 6])
    audits = audit_sizes(sizes, allowances, error=0.05, limit=limit, attempt=2)

    def passes(size, audit, seen):
        return error_upper_bound(size, audit, seen, 2) <= most_wrong(0.05, size - audit).clip(max=limit)

    for (size, seen), audit in zip(product(sizes.flat, allowances), audits.flat, strict=True):
        assert passes(size, audit, seen) and not passes(size, audit - 1, seen)


def test_each_group_gets_a_simple_random_sample_of_one_shuffle():
    draws = [draw_audit([(range(5), 2), (range(2, 9), 3), (range(5), 3)], seed) for seed in range(3000)]
    pairs = Counter(frozenset(first) for first, _, _ in draws)
    assert len(pairs) == comb(5, 2) and 240 < min(pairs.values()) <= max(pairs.values()) < 360
    assert all(first == third[:2] for first, _, third in draws)
