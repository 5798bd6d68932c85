"""Priors set from the data. With vague ones, stickiness explains the underlinings and words learn nothing."""

from collections.abc import Mapping

import numpy as np

from modeling.highlighting.corpus import BARRED, FREE, UNDERLINED, Corpus
from modeling.highlighting.odds import log_odds
from modeling.highlighting.wlr.sampler import Priors
from modeling.text.vocabulary import UNKNOWN

# What is assumed with no underlinings. Each counts as one more underlined passage when there are some.
_PRIOR_SHARE = 0.1
_PRIOR_PASSAGE_WORDS = 30

_SMOOTHING = 20
_EVIDENCE_SPREAD = 0.5
_BACKGROUND_CHANGE = 0.001
_BACKGROUND_STRENGTH = 50
_LOG_THETAS = np.linspace(-12, 12, 2401)


def settings_from_data(corpus: Corpus) -> dict[str, float]:
    underlined = corpus.marks == UNDERLINED
    passages = np.count_nonzero(np.diff(underlined, prepend=False) & underlined)
    # Only in a positive record that was read to the end is the share known.
    read = np.repeat(corpus.positive & ~corpus.any_in_record(corpus.marks == FREE), corpus.lengths)
    share = ((underlined & read).sum() + _PRIOR_PASSAGE_WORDS) / (
        read.sum() + _PRIOR_PASSAGE_WORDS / _PRIOR_SHARE
    )
    share = float(np.clip(share, 0.001, 0.5))
    return {
        "evidence_share": share,
        "passage_words": float(min((underlined.sum() + _PRIOR_PASSAGE_WORDS) / (passages + 1), 10_000)),
        "transition_strength": 100.0 * len(corpus.words),
        "regression_scale": 1 / share,
    }


def priors_for(corpus: Corpus, settings: Mapping[str, float]) -> Priors:
    k, share = int(settings["labels"]), settings["evidence_share"]
    leave = 1 - settings["stickiness"]
    enter = leave * share / (1 - share)  # so that the chain spends `share` of its time underlined

    m = np.full((k, k), (1 - enter) * _BACKGROUND_CHANGE / (k - 1))
    m[0, 1:], m[1:, 0] = leave / (k - 1), enter
    np.fill_diagonal(m, 0)
    np.fill_diagonal(m, 1 - m.sum(axis=1))

    # θ[w, 0] is centred where staying underlined on w gains w's evidence over staying out.
    gains = np.log1p(enter * np.expm1(_LOG_THETAS)) - np.log1p(leave * np.expm1(-_LOG_THETAS))
    theta = np.ones((len(corpus.vocabulary), k))
    theta[:, 0] = np.exp(np.interp(_word_evidence(corpus), gains, _LOG_THETAS))
    # Left loose, common words and the other labels come to explain records' labels by style.
    theta_shape = settings["word_strength"] * np.outer(
        1 + corpus.word_counts / _SMOOTHING, np.where(np.arange(k) == 0, 1, _BACKGROUND_STRENGTH)
    )
    return Priors(m, settings["transition_strength"] * m, theta, theta_shape, settings["regression_scale"])


def _word_evidence(corpus: Corpus) -> np.ndarray:
    """Log-odds between the classes and, if any, the underlinings; cubed, so that a few words dominate."""
    size = len(corpus.vocabulary)
    records_with = np.zeros((2, size))
    for record, positive in zip(corpus.records(), corpus.positive, strict=True):
        records_with[int(positive), record] += 1  # a repeated index counts once
    odds = log_odds(records_with[1], records_with[0], _SMOOTHING)

    underlined = corpus.marks == UNDERLINED
    if underlined.any():
        outside = (corpus.marks == BARRED) | (np.repeat(~corpus.positive, corpus.lengths) & ~underlined)
        marked, unmarked = (np.bincount(corpus.words[w], minlength=size) for w in (underlined, outside))
        odds += log_odds(marked, unmarked, _SMOOTHING) / 2
    odds[UNKNOWN] = 0
    evidence = odds**3
    spread = np.sqrt(np.average(evidence**2, weights=corpus.word_counts))
    return evidence * _EVIDENCE_SPREAD / max(spread, 1e-9)
