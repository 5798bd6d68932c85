"""The sampler against the model's definition, written out slowly."""

from itertools import product

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import chisquare

from modeling.highlighting.compiled import Workers
from modeling.highlighting.corpus import BARRED, FREE, UNDERLINED, Corpus
from modeling.highlighting.wlr.sampler import Priors, Sampler
from modeling.text.vocabulary import Vocabulary


class Inline:
    """Workers without the cost of handing tiny tasks to a thread."""

    threads = 1

    def run(self, tasks):
        return [task() for task in tasks]


def corpus_of(records, positive, marks=None):
    words = np.concatenate(records).astype(np.int32)
    marks = np.zeros_like(words) if marks is None else np.concatenate(marks)
    starts = np.cumsum([0, *map(len, records)])
    vocabulary = Vocabulary([str(number) for number in range(words.max())])
    return Corpus(vocabulary, words, marks.astype(np.uint8), starts, np.array(positive))


def uneven_priors(rng, n_words, k, phi_scale=2.0):
    m_mean, theta_mean = np.exp(rng.normal(0, 0.8, (k, k))), np.exp(rng.normal(0, 0.8, (n_words, k)))
    return Priors(m_mean, rng.uniform(1, 3, (k, k)), theta_mean, rng.uniform(0.8, 3, (n_words, k)), phi_scale)


def from_prior(priors, rng, n):
    m = rng.gamma(priors.m_shape, priors.m_mean / priors.m_shape, (n, *priors.m_mean.shape))
    theta = rng.gamma(
        priors.theta_shape, priors.theta_mean / priors.theta_shape, (n, *priors.theta_mean.shape)
    )
    k = len(priors.m_mean)
    phi = rng.laplace(0, priors.phi_scale, (2 * k * n, k))
    return m, theta, phi[phi.argmax(axis=1) == 0][:n]


def probability(words, labels, positive, m, theta, phi):
    """Of one record's word labels and its own label, for each of n sets of parameters."""
    result = expit((1 if positive else -1) * phi[:, list(labels)].mean(axis=1))
    for t, (word, label) in enumerate(zip(words, labels, strict=True)):
        weights = theta[:, word] * (m[:, labels[t - 1]] if t else 1)
        result = result * weights[:, label] / weights.sum(axis=1)
    return result


def labellings(marks, k):
    allowed = {FREE: range(k), UNDERLINED: [0], BARRED: range(1, k)}
    return list(product(*(allowed[mark] for mark in marks)))


def z_scores(chain, expected, expected_error=0.0):
    """Standard errors come from the means of batches, since successive draws are correlated."""
    batches = np.reshape(chain, (40, -1, len(expected))).mean(axis=1)
    error = np.sqrt(batches.var(axis=0, ddof=1) / len(batches) + expected_error**2)
    return np.abs(batches.mean(axis=0) - expected) / error


@pytest.mark.parametrize(
    ("k", "words", "marks", "positive"),
    [
        (3, [0, 1, 2, 1], [FREE] * 4, True),
        (2, [2, 0, 1, 1, 0], [FREE] * 5, False),
        (3, [1, 0, 2, 2], [BARRED, UNDERLINED, BARRED, BARRED], True),
        (3, [1, 2, 0, 0], [FREE, FREE, UNDERLINED, FREE], False),
        (10, [2, 1], [FREE, BARRED], True),
        (3, [2], [FREE], True),
    ],
)
def test_labels_match_exact_enumeration(k, words, marks, positive):
    copies, rng = 60_000, np.random.default_rng(k)
    corpus = corpus_of([words] * copies, [positive] * copies, [marks] * copies)
    sampler = Sampler(corpus, uneven_priors(rng, 3, k), rng, Inline())
    sampler.phi[:] = np.linspace(3, -3, k)
    for _ in range(40):
        sampler.draw_labels()

    possible = labellings(marks, k)
    parameters = sampler.m[None], sampler.theta[None], sampler.phi[None]
    exact = np.array([probability(words, labels, positive, *parameters)[0] for labels in possible])
    drawn = sampler.records.labels.reshape(copies, -1)
    seen = [(drawn == labels).all(axis=1).sum() for labels in possible]
    assert sum(seen) == copies
    assert chisquare(seen, copies * exact / exact.sum()).pvalue > 0.001


def test_posterior_means_match_enumeration_over_draws_from_the_prior():
    records, positive = [[0, 1, 1, 0], [1, 0, 0], [0, 1, 0]], [True, False, True]
    marks = [[BARRED, UNDERLINED, UNDERLINED, BARRED], [FREE] * 3, [FREE, UNDERLINED, FREE]]
    rng = np.random.default_rng(1)
    priors = uneven_priors(rng, 2, 3)

    def statistics(m, theta, phi):
        return np.hstack([np.log(m).reshape(len(m), -1), np.log(theta).reshape(len(m), -1), phi])

    draws = from_prior(priors, rng, 100_000)
    weights = np.prod(
        [
            sum(probability(words, labels, label, *draws) for labels in labellings(record_marks, 3))
            for words, record_marks, label in zip(records, marks, positive, strict=True)
        ],
        axis=0,
    )
    weights /= weights.sum()
    values = statistics(*draws)
    expected = weights @ values

    sampler = Sampler(corpus_of(records, positive, marks), priors, rng, Inline(), shards=1)
    states = []
    for _ in range(12_000):
        sampler.sweep()
        states.append((sampler.m.copy(), sampler.theta.copy(), sampler.phi.copy()))
    chain = statistics(*map(np.array, zip(*states, strict=True)))
    assert z_scores(chain, expected, np.sqrt(weights**2 @ (values - expected) ** 2)).max() < 4


def test_the_chain_keeps_the_joint_distribution():
    """Geweke (2004): redrawing the records' labels after each sweep must give draws from the prior."""
    records, k, n = np.array([[0, 1, 2, 1], [2, 2, 0, 1]]), 3, 100_000
    rng = np.random.default_rng(2)
    priors = uneven_priors(rng, 3, k)

    def statistics(m, theta, phi, labels, signs):
        each = np.arange(len(m))[:, None]
        flat, log_m, log_theta = labels.reshape(len(m), -1), np.log(m), np.log(theta)
        parts = [log_m, log_m**2, log_theta, log_theta**2, phi, np.abs(phi), signs]
        parts += [flat[..., None] == np.arange(k), labels[..., 1:] == labels[..., :-1]]
        parts += [log_theta[each, records.ravel(), flat], log_m[each, flat[:, :-1], flat[:, 1:]]]
        parts += [phi[each, flat].reshape(labels.shape).mean(axis=2) * signs]
        return np.hstack([part.reshape(len(m), -1) for part in parts])

    m, theta, phi = from_prior(priors, rng, n)
    labels, each = np.zeros((n, *records.shape), int), np.arange(n)
    for (d, t), word in np.ndenumerate(records):
        weights = (theta[:, word] * (m[each, labels[:, d, t - 1]] if t else 1)).cumsum(axis=1)
        labels[:, d, t] = (weights < rng.random((n, 1)) * weights[:, -1:]).sum(axis=1)
    chances = expit(phi[each[:, None, None], labels].mean(axis=2))
    forward = statistics(m, theta, phi, labels, np.where(rng.random(chances.shape) < chances, 1, -1))

    sampler = Sampler(corpus_of(records, [True, False]), priors, rng, Inline(), shards=1)
    states, state = [], sampler.records
    for _ in range(24_000):
        sampler.sweep()
        drawn = state.labels.reshape(records.shape)
        state.signs[:] = np.where(rng.random(2) < expit(sampler.phi[drawn].mean(axis=1)), 1, -1)
        states.append([part.copy() for part in (sampler.m, sampler.theta, sampler.phi, drawn, state.signs)])
    chain = statistics(*map(np.array, zip(*states, strict=True)))
    assert z_scores(chain, forward.mean(axis=0), forward.std(axis=0) / np.sqrt(n)).max() < 4.5


def test_threads_do_not_change_the_result():
    def run(threads):
        rng = np.random.default_rng(3)
        records = [rng.integers(0, 50, rng.integers(1, 400)) for _ in range(200)]
        with Workers(threads) as workers:
            sampler = Sampler(
                corpus_of(records, [True, False] * 100), uneven_priors(rng, 50, 20), rng, workers
            )
            trace = [sampler.sweep() for _ in range(5)]
        return trace, sampler.m.tobytes(), sampler.theta.tobytes(), sampler.records.labels.tobytes()

    assert run(1) == run(2) == run(5)
