from itertools import product

import numpy as np
import pytest

from modeling.highlighting.viterbi import Chain, best_at_price, best_of_length


def random_chain(seed, n_words, k, ties=False):
    rng = np.random.default_rng(seed)
    steps = rng.normal(0, 1, (2, k, k)) + rng.uniform(0, 6) * np.eye(k)
    scores = [steps, rng.normal(0, 1, (9, k)), rng.normal(0, 1, (9, k))]
    if ties:
        scores = [np.round(part / 2) for part in scores]
    rows, kinds = rng.integers(0, 9, n_words, np.int32), rng.integers(0, 2, n_words, np.uint8)
    return Chain(*scores, rows, kinds, int(rng.integers(1, k)), float(seed % 4))


def score(chain, labels):
    labels = np.asarray(labels)
    before, after = labels[..., :-1], labels[..., 1:]
    steps = chain.steps[chain.kinds[1:], before, after] + chain.leave[chain.rows[1:], before]
    edges = chain.edge * (labels[..., [0, -1]] < chain.highlighted).sum(axis=-1)
    return chain.arrive[chain.rows, labels].sum(axis=-1) + steps.sum(axis=-1) - edges


def plain_table(chain):
    """The paper's recurrence: the best score for every length."""
    k, n = chain.arrive.shape[1], len(chain.rows)
    table = np.full((k, n + 1), -np.inf)
    for t, (row, kind) in enumerate(zip(chain.rows, chain.kinds, strict=True)):
        if t:
            table = (table[:, None] + (chain.steps[kind] + chain.leave[row][:, None])[..., None]).max(axis=0)
        else:
            table[:, 0] = 0
        table[: chain.highlighted] -= chain.edge * (t in (0, n - 1))
        table += chain.arrive[row][:, None]
        table[: chain.highlighted] = np.roll(table[: chain.highlighted], 1, axis=1)
    return table.max(axis=0)


def check(chain, path, length):
    assert np.count_nonzero(path.labels < chain.highlighted) == path.length == length
    assert path.score == pytest.approx(score(chain, path.labels))


@pytest.mark.parametrize("ties", [False, True])
def test_every_length_matches_brute_force(ties):
    for seed in range(150):
        n, k = 1 + seed % 7, 2 + seed % 3
        chain = random_chain(seed, n, k, ties)
        everything = np.array(list(product(range(k), repeat=n)))
        scores, lengths = score(chain, everything), (everything < chain.highlighted).sum(axis=1)
        for length in range(n + 1):
            path = best_of_length(chain, length)
            check(chain, path, length)
            assert (path.score, path.shortfall) == (pytest.approx(scores[lengths == length].max()), 0)
        priced = best_at_price(chain, 0.7)
        assert priced.score - 0.7 * priced.length == pytest.approx((scores - 0.7 * lengths).max())


@pytest.mark.parametrize(("k", "ties"), [(2, False), (5, True), (20, False)])
def test_long_chains_match_the_plain_table(k, ties):
    for seed in range(4):
        chain = random_chain(seed, 300, k, ties)
        best = plain_table(chain)
        for length in range(0, 301, 13):
            path = best_of_length(chain, length)
            check(chain, path, length)
            assert (path.score, path.shortfall) == (pytest.approx(best[length]), 0)


@pytest.mark.parametrize("most_cells", [0, 1000])
def test_a_table_too_large_still_gives_the_length_and_a_true_bound(most_cells):
    missed = 0
    for seed in range(6):
        chain = random_chain(seed, 200, 4)
        best = plain_table(chain)
        for length in range(0, 201, 7):
            path = best_of_length(chain, length, most_cells)
            check(chain, path, length)
            assert best[length] <= path.score + path.shortfall + 1e-6
            missed += path.score < best[length] - 1e-6
    assert missed
