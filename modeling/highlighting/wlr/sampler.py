"""The Gibbs sampler. A sweep draws the labels, then θ, then M and φ."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from modeling.highlighting.compiled import Workers, kernel
from modeling.highlighting.corpus import Corpus
from modeling.highlighting.wlr import labels
from modeling.highlighting.wlr.labels import Counts, Records
from modeling.highlighting.wlr.regression import draw_phi

SHARDS = 16
"""Each shard has its own generator. Their number is fixed, so threads do not change a seed's result."""

# Keeps products of affinities within float32 when a Gamma with a small shape draws almost zero.
_SMALLEST = 1e-12


@dataclass(frozen=True)
class Priors:
    """m[i, j] and θ[w, j] are Gamma(shape, shape / mean), and φ[j] is Laplace(0, phi_scale)."""

    m_mean: np.ndarray
    m_shape: np.ndarray
    theta_mean: np.ndarray
    theta_shape: np.ndarray
    phi_scale: float


class Sampler:
    """The chain's state: `m` (K × K), `theta` (words × K), `phi` (K) and `records.labels`."""

    def __init__(
        self, corpus: Corpus, priors: Priors, rng: np.random.Generator, workers: Workers, shards: int = SHARDS
    ) -> None:
        n_words, n_labels = priors.theta_mean.shape
        self.priors, self.rng, self.workers = priors, rng, workers
        self.m, self.theta, self.phi = priors.m_mean.copy(), priors.theta_mean.copy(), np.zeros(n_labels)
        self.records = Records(
            corpus.words,
            corpus.marks,
            corpus.starts,
            signs=np.where(corpus.positive, 1.0, -1.0),
            labels=np.zeros(len(corpus.words), np.uint8),
            shares=np.zeros((len(corpus.positive), n_labels)),
        )
        generators = rng.spawn(shards)
        record_edges = np.searchsorted(corpus.starts, np.linspace(0, len(corpus.words), shards + 1))
        word_edges = np.linspace(0, n_words, shards + 1).astype(int)
        self._record_shards = [(*e, g) for e, g in zip(pairwise(record_edges), generators, strict=True)]
        self._word_shards = [(*e, g) for e, g in zip(pairwise(word_edges), generators, strict=True)]
        self._factors = labels.empty_factors(n_words, n_labels)
        self._counts = [labels.empty_counts(n_words, n_labels) for _ in range(workers.threads)]
        self._refresh_factors()
        workers.run(
            partial(labels.start_labels, self.records, self._factors, *s) for s in self._record_shards
        )

    def sweep(self) -> float:
        """Redraw everything once. Returns the log-likelihood of the records' labels."""
        counts = self.draw_labels()
        regression = partial(
            draw_phi, self.phi, self.records.shares, self.records.signs, self.priors.phi_scale, self.rng
        )
        affinities = partial(
            _draw_theta, self.theta, self.m, counts, self.priors.theta_mean, self.priors.theta_shape
        )
        tasks: list[Callable[[], Any]] = [regression, *(partial(affinities, *s) for s in self._word_shards)]
        likelihood, *exposures = self.workers.run(tasks)
        shape = self.priors.m_shape + counts.steps[:-1]
        rate = self.priors.m_shape / self.priors.m_mean + sum(exposures)
        self.m = np.maximum(self.rng.standard_gamma(shape) / rate, _SMALLEST)
        return likelihood

    def draw_labels(self) -> Counts:
        """Redraw the labels under the current parameters, and count them."""
        self._refresh_factors()
        waiting = iter(self._record_shards)

        def work(counts: Counts) -> None:
            for table in counts:
                table.fill(0)
            for shard in waiting:
                labels.draw_labels(self.records, self._factors, self.phi, counts, *shard)

        self.workers.run(partial(work, counts) for counts in self._counts)
        total, *others = self._counts
        for counts in others:
            for table, more in zip(total, counts, strict=True):
                table += more
        return total

    def _refresh_factors(self) -> None:
        labels.set_transitions(self._factors, self.m)
        fill = partial(labels.set_words, self._factors, self.theta)
        self.workers.run(partial(fill, first, last) for first, last, _ in self._word_shards)


@kernel
def _draw_theta(
    theta: np.ndarray,
    m: np.ndarray,
    counts: Counts,
    prior_mean: np.ndarray,
    prior_shape: np.ndarray,
    first: int,
    last: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Redraw θ for words `first:last`, and return their part of M's rate, Σ_w u[i, w] θ[w, j].

    u[i, w] ~ Gamma(steps from label i onto w, Z[i, w]) cancels the normaliser, which leaves θ and M Gamma.
    """
    on_word, onto_word, _ = counts
    n_labels = len(m)
    after = np.vstack((m, np.ones((1, n_labels))))  # a record's first word has no transition
    exposure = np.zeros((n_labels, n_labels))
    u, rate = np.empty(n_labels + 1), np.empty(n_labels)
    for w in range(first, last):
        for j in range(n_labels):
            rate[j] = prior_shape[w, j] / prior_mean[w, j]
        for i in range(n_labels + 1):
            if onto_word[w, i]:
                z = 0.0
                for j in range(n_labels):
                    z += after[i, j] * theta[w, j]
                u[i] = drawn = rng.standard_gamma(float(onto_word[w, i])) / z
                for j in range(n_labels):
                    rate[j] += drawn * after[i, j]
        for j in range(n_labels):
            theta[w, j] = max(rng.standard_gamma(prior_shape[w, j] + on_word[w, j]) / rate[j], _SMALLEST)
        for i in range(n_labels):
            if onto_word[w, i]:
                drawn = u[i]
                for j in range(n_labels):
                    exposure[i, j] += drawn * theta[w, j]
    return exposure
