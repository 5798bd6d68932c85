"""From records to a trained blend, and from a model file back to one."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from modeling.highlighting.blend.highlighter import Blend, BlendHighlighter
from modeling.highlighting.blend.keys import WORD
from modeling.highlighting.blend.scorers import SCORERS, TOPIC, TRIGGER, Scorers, score_words
from modeling.highlighting.blend.signals import (
    RECORD_SIGNALS,
    SENTENCE_SIGNALS,
    WORD_SIGNALS,
    record_signals,
    sentence_signals,
)
from modeling.highlighting.blend.training_data import TrainingData, read
from modeling.highlighting.blend.weighing import (
    Calibration,
    calibration,
    sentence_prior,
    sentence_weights,
    wholeness,
    word_weights,
)
from modeling.highlighting.blend.weights import Weights, in_order, named
from modeling.highlighting.corpus import within_budget
from modeling.highlighting.features import Features
from modeling.highlighting.interface import MOST_CHARACTERS, Example, Model, Parameters, Progress
from modeling.model_file import require_known
from modeling.text.vocabulary import lowered_words

FOLDS = 4

_WORDS_SHOWN = 40


class Scored(NamedTuple):
    """The scorers' `weights` from all records, and what they make of each record when it is held out."""

    data: TrainingData
    weights: np.ndarray
    trace: list[float]
    usual_topic: float
    scores: np.ndarray
    signals: np.ndarray
    evidence: np.ndarray


def train(
    examples: Sequence[Example],
    *,
    seed: int,
    settings: Mapping[str, float],
    terms: Sequence[str],
    progress: Progress,
) -> Model:
    rng = np.random.default_rng(seed)
    drawn = within_budget(examples, MOST_CHARACTERS, rng)
    scored = fit_scorers(read(drawn, terms, rng, progress), settings, rng, progress)
    progress("Weighing the scorers", 0, 1)
    data, weights = scored.data, scored.weights
    final = np.array([example.final for example in drawn])
    of_records = record_signals(data.sentences, scored.scores)
    fitted = calibration(data, *of_records, _stands_for(drawn, examples), final)
    blend = weigh(scored, sentence_prior(fitted.breadth))
    used = weights[1:].any(axis=1)
    kept = weights[np.append(True, used)]
    highlighter = BlendHighlighter(Features(data.features.keys[used]), kept, blend, fitted)
    summary = {
        "trace": scored.trace,
        "trace_title": "Log-likelihood of the labels and marks under the sampled triggers",
        "words": _top_words(drawn, data, weights),
        "records": len(drawn),
    }
    return Model("blend", seed, dict(settings), summary, highlighter)


def fit_scorers(
    data: TrainingData, settings: Mapping[str, float], rng: np.random.Generator, progress: Progress
) -> Scored:
    sentences, scorers = data.sentences, Scorers(data, settings)
    scores, evidence = _held_out(scorers, rng, progress)
    everything = np.ones(len(data.positive), bool)
    weights, trace = scorers.fit(everything, rng, partial(progress, "Learning words", FOLDS, FOLDS + 1))
    # The topic's unit is its spread over a word of a negative record, and its zero is that word's mean.
    negative = sentences.spread(~data.positive) & sentences.is_new
    topic, lengths = scores[negative, TOPIC], sentences.lengths[negative]
    mean = topic.sum() / lengths.sum()
    spread = max(np.sqrt(((topic - mean * lengths) ** 2).sum() / lengths.sum()), 0.1)
    scores[:, TOPIC] = (scores[:, TOPIC] - mean * sentences.lengths) / spread
    weights[:, TOPIC] /= spread
    signals = sentence_signals(sentences, scores, evidence, data.contexts)
    return Scored(data, weights, trace, float(mean / spread), scores, signals, evidence)


def weigh(scored: Scored, prior: Weights) -> Blend:
    """The blend of the sentence signals that `prior` names."""
    of_sentences = sentence_weights(scored.data, scored.signals, prior)
    logits = scored.signals @ in_order(SENTENCE_SIGNALS, of_sentences)
    of_words = named(WORD_SIGNALS, word_weights(scored.data, logits, scored.evidence))
    return Blend(scored.usual_topic, of_sentences, of_words, wholeness(scored.data), sentence_cut=0.0)


def _held_out(
    scorers: Scorers, rng: np.random.Generator, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's scores and each word's evidence, by scorers that did not see its record."""
    data, sentences = scorers.data, scorers.data.sentences
    dealt = np.lexsort((rng.random(len(data.positive)), data.finished, data.positive))
    folds = np.argsort(dealt) % FOLDS
    scores, evidence = np.empty((len(sentences.lengths), len(SCORERS))), np.empty(len(data.numbers))
    for fold in range(FOLDS):
        weights, _ = scorers.fit(folds != fold, rng, partial(progress, "Learning words", fold, FOLDS + 1))
        held = sentences.spread(folds == fold)
        words = np.repeat(held, sentences.lengths)
        scores[held], evidence[words] = score_words(weights, data.numbers[words], sentences.lengths[held])
    return scores, evidence


def _stands_for(drawn: Sequence[Example], cohort: Sequence[Example]) -> np.ndarray:
    """How many records of the cohort each drawn one stands for."""

    def kind(example: Example) -> tuple[bool | None, bool, bool]:
        return example.label, example.final, example.finished or bool(example.spans or example.rejected)

    in_cohort, in_draw = defaultdict[object, float](float), Counter(map(kind, drawn))
    for example in cohort:
        in_cohort[kind(example)] += example.stands_for
    return np.array([in_cohort[each] / in_draw[each] for each in map(kind, drawn)])


def _top_words(
    examples: Sequence[Example], data: TrainingData, weights: np.ndarray
) -> list[list[str | float]]:
    """The words whose plain mentions carry most evidence on average, each spelled as in some record."""
    places = np.flatnonzero((data.contexts == 0) & (data.numbers[:, WORD] > 0))
    words = data.numbers[places, WORD]
    _, evidence = score_words(weights, data.numbers, data.sentences.lengths)
    totals = np.bincount(words, evidence[places], len(weights))
    means = totals / (np.bincount(words, minlength=len(weights)) + 5)
    a_place = np.zeros(len(weights), int)
    a_place[words] = places
    starts = np.append(0, np.cumsum(data.sentences.total(data.sentences.lengths))).astype(int)
    shown: list[list[str | float]] = []
    for word in np.argsort(-means, kind="stable")[: min(_WORDS_SHOWN, np.count_nonzero(means > 0))]:
        record = np.searchsorted(starts, a_place[word], "right") - 1
        spelling = lowered_words(examples[record].text)[a_place[word] - starts[record]]
        shown.append([spelling, round(float(means[word]), 3)])
    return shown


def restore(parameters: Parameters) -> BlendHighlighter:
    """Checks what the kernels rely on, since they do not check their own indices."""
    values, keys = parameters.values, parameters.arrays["keys"]
    blend, fitted = Blend(**values["blend"]), Calibration(**values["calibration"])
    numbers = [blend.usual_topic, blend.wholeness, fitted.intercept, fitted.usual_words, fitted.bar]
    for stored, known in (
        (blend.of_sentences, SENTENCE_SIGNALS),
        (blend.of_words, WORD_SIGNALS),
        (fitted.weights, RECORD_SIGNALS),
    ):
        numbers += stored.values()
        require_known(stored, known)
    require_known(values["scorers"], SCORERS)
    weights = np.zeros((len(keys) + 1, len(SCORERS)), np.float32)
    weights[:, [SCORERS.index(name) for name in values["scorers"]]] = parameters.arrays["weights"]
    if not (
        keys.dtype == np.uint64
        and keys.ndim == 1
        and (keys[1:] > keys[:-1]).all()
        and parameters.arrays["weights"].shape == (len(weights), len(values["scorers"]))
        and (weights[:, TRIGGER] >= 0).all()
        and (np.abs(weights) < 1e9).all()
        and all(abs(number) < 1e9 for number in numbers)
        and fitted.usual_words > 0
        and 0 <= blend.wholeness <= 1
        and 0 <= blend.sentence_cut < 1e9
    ):
        raise ValueError("parameters of the wrong shape or range")
    return BlendHighlighter(Features(keys), weights, blend, fitted)
