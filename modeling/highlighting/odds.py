"""Smoothed log-odds of words between two sets of text."""

import numpy as np


def log_odds(inside: np.ndarray, outside: np.ndarray, smoothing: float) -> np.ndarray:
    """Each word's log-odds against the average word's, shrunk by imagined occurrences of the average word."""
    rate = (inside.sum() + 1) / (inside.sum() + outside.sum() + 2)
    return np.log1p(inside / (smoothing * rate)) - np.log1p(outside / (smoothing * (1 - rate)))
