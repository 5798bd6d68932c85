"""The suggester's kernels, against slow and obvious twins."""

from itertools import product

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import log_expit, softmax

from modeling.suggesting.index import Index
from modeling.suggesting.learning.cohort import Batch, Cohort, Rows
from modeling.suggesting.learning.triggers import LEVELS, posterior_means
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.patterns import MAX_COST, Hits
from tests.suggesting.charts import record


@pytest.mark.parametrize("seed", range(5))
def test_the_nearest_hit_is_the_cheapest_of_all(seed):
    rng = np.random.default_rng(seed)
    texts = [" ".join(rng.choice(["Gout", "of", "knee,", "sore."], 60)) for _ in range(2)]
    index = Index([ParsedRecord(record(text)) for text in texts])
    hits = Hits(np.sort(rng.choice(120, 9, replace=False)), rng.integers(-25, 300, 9), rng.integers(0, 8, 9))
    found = hits.nearest(index, np.arange(120), 3)
    for token, cost, tags in zip(*found, strict=True):
        costs = hits.costs + 3 * abs(index.positions[hits.tokens] - index.positions[token])
        assert (cost, tags) == min([(MAX_COST, 0), *zip(costs, hits.tags, strict=True)])


def test_the_sampler_reaches_the_exact_posterior_mean():
    rng = np.random.default_rng(0)
    present, offsets, prior = rng.random((40, 3)) < 0.4, rng.normal(-1, 1, 40), np.array([-2.0, -1, -3])
    labels = (present[:, 0] | (rng.random(40) < 0.15)).astype(float)
    states = np.array(list(product(LEVELS, repeat=3)))
    scores = log_expit((2 * labels - 1) * (offsets + states @ present.T)).sum(1) + (states != 0) @ prior
    columns = csr_array(present).tocsc()
    starts, rows = columns.indptr.astype(np.int64), columns.indices.astype(np.int64)
    sampled = posterior_means(starts, rows, labels, np.exp(offsets), prior, rng.random((20_000, 3)))
    assert sampled == pytest.approx(softmax(scores) @ states, abs=0.03)


def test_smoothing_predicts_each_record_as_if_it_were_left_out():
    rng = np.random.default_rng(0)
    counts = (rng.random((70, 50)) < np.linspace(0.03, 0.5, 50)).astype(np.float32)
    rows = [Rows(csr_array(half), np.arange(50, dtype=np.uint32)) for half in (counts[:30], counts[30:])]
    cohort, targets = Cohort([Batch(each, each, 35) for each in rows], np.arange(70), 2), rng.random((70, 2))
    kept = counts[:, counts.sum(0) >= 3]
    vectors = kept * np.log(71 / kept.sum(0))
    kernel = vectors @ vectors.T / (vectors**2).sum(1).mean()
    others = np.arange(1, 70)
    duals = np.linalg.solve(kernel[1:, 1:] + np.eye(69), (targets - targets.mean(0))[others])
    assert cohort.smoothed(targets)[1][0] == pytest.approx(kernel[0, others] @ duals, abs=1e-4)
