"""Priors set from the data. With vague ones, stickiness explains the underlinings and words learn nothing."""

from collections.abc import Mapping

import numpy as np

from modeling.highlighting.corpus import BARRED, FREE, UNDERLINED, Corpus
from modeling.highlighting.wlr.sampler import Priors


def settings_from_data(corpus: Corpus) -> dict[str, float]:
    underlined = corpus.marks == UNDERLINED
    read = np.count_nonzero(corpus.marks[np.repeat(corpus.positive, corpus.lengths)] == BARRED)
    passages = np.count_nonzero(np.diff(underlined, prepend=False) & underlined)
    share = underlined.sum() / (underlined.sum() + read) if read and passages else 0.1
    return {
        "evidence_share": float(np.clip(share, 0.001, 0.9)),
        "passage_words": float((underlined.sum() + 30) / (passages + 1)),
        "transition_strength": 100.0 * len(corpus.words),
        "word_strength": 20.0,
        "regression_scale": float(5 / share),
    }


def priors_for(corpus: Corpus, settings: Mapping[str, float]) -> Priors:
    k = int(settings["labels"])
    leave = 1 / 30
    m = np.full((k, k), leave / (k - 1))
    np.fill_diagonal(m, 1 - leave)
    m[1:, 0] = leave
    theta = np.ones((len(corpus.vocabulary), k))
    positive = np.repeat(corpus.positive, corpus.lengths)
    inside = (corpus.marks == UNDERLINED) | (positive & (corpus.marks == FREE))
    a = np.bincount(corpus.words[inside], minlength=len(theta)) + 10
    b = np.bincount(corpus.words[~inside], minlength=len(theta)) + 10
    theta[:, 0] = np.sqrt(a / a.sum() / (b / b.sum()))
    return Priors(
        m, settings["transition_strength"] * m, theta, settings["word_strength"], settings["regression_scale"]
    )
