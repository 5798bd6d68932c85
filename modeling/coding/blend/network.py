"""A small neural network that turns signals into a probability, starting from weights set by hand.

With no examples it is the logistic regression given by those weights, and it leaves them as examples allow.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from modeling.model_file import require_known

HIDDEN = 24
PRIOR_PRECISION = 10.0
ITERATIONS = 150
MOST_EXAMPLES = 300_000

Signals = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Network:
    """The log-odds of signals x are `x @ direct + relu(x @ inner) @ outer`.

    x is a constant, then the `signals` that it was trained on. Any signal added since is passed over.
    """

    signals: np.ndarray
    direct: np.ndarray
    inner: np.ndarray
    outer: np.ndarray

    def log_odds(self, signals: Signals) -> np.ndarray:
        require_known(self.signals, signals)
        rows = _rows({name: signals[name] for name in self.signals})
        return rows @ self.direct + np.maximum(rows @ self.inner, 0) @ self.outer


def fit(
    signals: Signals, labels: np.ndarray, prior: Mapping[str, float], seed: int, heartbeat: Callable[[], None]
) -> Network:
    from scipy.optimize import minimize

    rows, width = _rows(signals), len(signals) + 1
    generator = np.random.default_rng(seed)
    if len(rows) > MOST_EXAMPLES:
        sample = generator.choice(len(rows), MOST_EXAMPLES, replace=False)
        rows, labels = rows[sample], labels[sample]
    prior_mean = np.zeros(width * (HIDDEN + 1) + HIDDEN)
    prior_mean[:width] = [prior.get(name, 0) for name in ("bias", *signals)]

    def unpacked(flat: np.ndarray) -> Network:
        direct, inner, outer = np.split(flat.astype(np.float32), [width, len(flat) - HIDDEN])
        return Network(np.array(list(signals)), direct, inner.reshape(width, HIDDEN), outer)

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        heartbeat()
        network, deviation = unpacked(flat), flat - prior_mean
        hidden = np.maximum(rows @ network.inner, 0)
        odds = rows @ network.direct + hidden @ network.outer
        error = expit(odds) - labels
        inner = (rows * error[:, None]).T @ (hidden > 0).astype(np.float32) * network.outer
        gradient = np.concatenate([error @ rows, inner.ravel(), error @ hidden])
        log_loss = np.logaddexp(0, np.where(labels, -odds, odds)).sum(dtype=float)
        return log_loss + PRIOR_PRECISION * deviation @ deviation / 2, gradient + PRIOR_PRECISION * deviation

    if not len(rows):
        return unpacked(prior_mean)
    start = prior_mean + generator.normal(0, 0.2, len(prior_mean)) * (np.arange(len(prior_mean)) >= width)
    return unpacked(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}).x)


def _rows(signals: Signals) -> np.ndarray:
    columns = list(signals.values())
    return np.stack([np.ones(len(columns[0])), *columns], axis=1, dtype=np.float32)
