"""From records to a trained word-label regression, and from a model file back to one."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from functools import partial
from typing import NamedTuple

import numpy as np

from modeling.errors import Refusal
from modeling.highlighting.compiled import Workers, usable_threads
from modeling.highlighting.corpus import UNDERLINED, Corpus, encode, prevalence, within_budget
from modeling.highlighting.interface import MOST_CHARACTERS, Example, Model, Parameters, Progress
from modeling.highlighting.wlr.highlighter import Decoding, WordLabelHighlighter, peak_and_mean, word_gains
from modeling.highlighting.wlr.priors import priors_for, settings_from_data
from modeling.highlighting.wlr.sampler import Sampler
from modeling.highlighting.wlr.settings import MOST_LABELS
from modeling.text.vocabulary import Vocabulary

_WORDS_SHOWN = 40


class Averages(NamedTuple):
    m: np.ndarray
    theta: np.ndarray
    phi: np.ndarray
    trace: list[float]


def train(
    examples: Sequence[Example],
    *,
    seed: int,
    settings: Mapping[str, float],
    terms: Sequence[str],
    progress: Progress,
) -> Model:
    if settings["highlighted_labels"] >= settings["labels"]:
        raise Refusal("There must be fewer highlighted labels than word labels.")
    rng = np.random.Generator(np.random.SFC64(seed))
    corpus = encode(within_budget(examples, MOST_CHARACTERS, rng), progress)
    used = {**settings_from_data(corpus), **settings}
    if (corpus.marks == UNDERLINED).any():
        used["highlighted_labels"] = 1
    averages = _sample(corpus, used, rng, progress)

    order = np.argsort(-averages.phi, kind="stable")
    m, theta = averages.m[np.ix_(order, order)], np.ascontiguousarray(averages.theta[:, order], np.float32)
    highlighted, passage_words = int(used["highlighted_labels"]), used["passage_words"]
    gains = word_gains(m, theta.astype(float), highlighted)
    mean = np.average(gains, weights=corpus.word_counts)
    spread = max(np.sqrt(np.average((gains - mean) ** 2, weights=corpus.word_counts)), 1e-6)
    evidence = (gains - mean) / spread

    progress("Fitting the score", 0, 1)
    score = _fit_score(corpus, evidence, passage_words, prevalence(examples))
    decoding = Decoding(highlighted, passage_words, float(mean), float(spread), *score)
    top_words = np.argsort(-evidence[1:], kind="stable")[:_WORDS_SHOWN]
    summary = {
        "trace": averages.trace,
        "words": [[corpus.vocabulary.words[w], round(float(evidence[w + 1]), 3)] for w in top_words],
        "phi": averages.phi[order].tolist(),
        "records": len(corpus.positive),
    }
    return Model("wlr", seed, used, summary, WordLabelHighlighter(corpus.vocabulary, m, theta, decoding))


def _sample(
    corpus: Corpus, settings: Mapping[str, float], rng: np.random.Generator, progress: Progress
) -> Averages:
    burn_in, averaged = int(settings["burn_in"]), int(settings["averaged"])
    sweeps = burn_in + averaged
    with Workers(usable_threads(), partial(progress, "Sampling", 0, sweeps)) as workers:
        sampler = Sampler(corpus, priors_for(corpus, settings), rng, workers)
        m, theta, phi = map(np.zeros_like, (sampler.m, sampler.theta, sampler.phi))
        trace = []
        for done in range(sweeps):
            workers.heartbeat = partial(progress, "Sampling", done, sweeps)
            workers.heartbeat()
            trace.append(sampler.sweep())
            if done >= burn_in:
                m += sampler.m
                theta += sampler.theta
                phi += sampler.phi
    return Averages(m / averaged, theta / averaged, phi / averaged, trace)


def _fit_score(corpus: Corpus, evidence: np.ndarray, passage_words: float, prevalence: float) -> list[float]:
    """The intercept, and the weights of a record's peak and mean evidence."""
    from sklearn.linear_model import LogisticRegression

    features = np.arcsinh([peak_and_mean(evidence[record], passage_words) for record in corpus.records()])
    fitted = LogisticRegression(class_weight="balanced").fit(features, corpus.positive)
    # The corpus may be a draw with more than its share of positives.
    intercept = fitted.intercept_[0] + np.log(prevalence / (1 - prevalence))
    return [float(intercept), *fitted.coef_[0].tolist()]


def restore(parameters: Parameters) -> WordLabelHighlighter:
    """Checks what the kernels rely on, since they do not check their own indices."""
    vocabulary, decoding = Vocabulary(parameters.values["words"]), Decoding(**parameters.values["decoding"])
    m = np.ascontiguousarray(parameters.arrays["m"], float)
    theta = np.ascontiguousarray(parameters.arrays["theta"], np.float32)
    n_labels = len(m)
    if not (
        m.shape == (n_labels, n_labels)
        and theta.shape == (len(vocabulary), n_labels)
        and all(((array > 1e-30) & (array < 1e30)).all() for array in (m, theta))
        and all(abs(number) < 1e9 for number in astuple(decoding))
        and type(decoding.highlighted) is int
        and 0 < decoding.highlighted < n_labels <= MOST_LABELS
        and decoding.passage_words >= 1
        and decoding.gain_spread > 0
    ):
        raise ValueError("parameters of the wrong shape or range")
    return WordLabelHighlighter(vocabulary, m, theta, decoding)
