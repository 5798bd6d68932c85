"""From records to a trained word-label regression."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from modeling.highlighting.compiled import Workers, usable_threads
from modeling.highlighting.corpus import encode, within_budget
from modeling.highlighting.interface import Example, Model, Parameters, Progress
from modeling.highlighting.wlr.highlighter import WordLabelHighlighter
from modeling.highlighting.wlr.priors import priors_for, settings_from_data
from modeling.highlighting.wlr.sampler import Sampler
from modeling.text.vocabulary import Vocabulary

MOST_CHARACTERS = 60_000_000


def train(
    examples: Sequence[Example],
    *,
    seed: int,
    settings: Mapping[str, float],
    terms: Sequence[str],
    progress: Progress,
) -> Model:
    rng = np.random.Generator(np.random.SFC64(seed))
    corpus = encode(within_budget(examples, MOST_CHARACTERS, rng), progress)
    settings = {**settings_from_data(corpus), **settings}
    burn_in, averaged = int(settings["burn_in"]), int(settings["averaged"])
    with Workers(usable_threads(), partial(progress, "Sampling", 0, burn_in + averaged)) as workers:
        sampler = Sampler(corpus, priors_for(corpus, settings), rng, workers)
        m, theta, trace = np.zeros_like(sampler.m), np.zeros_like(sampler.theta), []
        for done in range(burn_in + averaged):
            workers.heartbeat = partial(progress, "Sampling", done, burn_in + averaged)
            workers.heartbeat()
            trace.append(sampler.sweep())
            if done >= burn_in:
                m += sampler.m / averaged
                theta += sampler.theta / averaged
    odds = np.log(theta[1:, 0] / theta[1:, 1:].mean(axis=1))
    words = [[corpus.vocabulary.words[w], float(odds[w])] for w in np.argsort(-odds)[:30]]
    highlighter = WordLabelHighlighter(corpus.vocabulary, m, theta, settings["evidence_share"])
    return Model("wlr", seed, dict(settings), {"trace": trace, "words": words}, highlighter)


def restore(parameters: Parameters) -> WordLabelHighlighter:
    values, arrays = parameters.values, parameters.arrays
    return WordLabelHighlighter(Vocabulary(values["words"]), arrays["m"], arrays["theta"], values["share"])
