"""The multinomial regression that weighs the signals. Its prior is centred on the untrained weights."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from modeling.suggesting.signals import softmax


class Stack(NamedTuple):
    """`loss` is the negative log of the weights' posterior, but for a constant."""

    weights: np.ndarray
    loss: float


def fit(
    signals: np.ndarray, outcomes: np.ndarray, means: np.ndarray, shared: np.ndarray, own: np.ndarray
) -> Stack:
    """The most probable weights. `signals` is records × outcomes × signals, and `means` outcomes × signals.

    A signal's weight moves for all outcomes together with the deviation `shared`, and for each with `own`.
    """
    truth = np.eye(len(means))[outcomes]

    def weights(deviations: np.ndarray) -> np.ndarray:
        return (
            means + deviations[: len(shared)] * shared + deviations[len(shared) :].reshape(means.shape) * own
        )

    def loss(deviations: np.ndarray) -> tuple[float, np.ndarray]:
        chances = softmax(np.einsum("rks,ks->rk", signals, weights(deviations)))
        slopes = np.einsum("rk,rks->ks", chances - truth, signals)
        log_likelihood = np.log(chances[np.arange(len(outcomes)), outcomes] + 1e-300).sum()
        gradient = deviations + np.append(slopes.sum(0) * shared, slopes * own)
        return deviations @ deviations / 2 - log_likelihood, gradient

    start = np.zeros(len(shared) + means.size)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60, "ftol": 1e-6})
    return Stack(weights(best.x), best.fun)
