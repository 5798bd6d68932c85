"""Training the blend. Its two networks are stacked on the other parts' out-of-fold predictions."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

import numpy as np
from scipy import sparse
from scipy.special import expit

from modeling.coding.blend import candidates, mentions, network, regressions, tagger
from modeling.coding.blend.examples import Examples
from modeling.coding.blend.suggester import Blend, as_mentions, restore
from modeling.coding.interface import TrainingSet, patient_numbers

__all__ = ["restore", "train"]

FOLDS = 5
ENOUGH_HELD_OUT = 4000
"""Once so many reports have been held out, the other folds would teach the networks little."""
COMMON = 20
"""A code that is usually underlined is left to its phrases, unless it has this many reports."""


def train(training_set: TrainingSet) -> Blend:
    training_set.progress("Reading the reports", 0, 1)
    examples = Examples(training_set)
    reports = examples.words.reports
    patients = patient_numbers(training_set.reports)
    fold_of = np.random.default_rng(training_set.seed).permutation(len(set(patients)))[patients] % FOLDS
    folds = min(FOLDS, ceil(FOLDS * ENOUGH_HELD_OUT / max(reports, 1)))
    # The reports that each round learns from. The last round has them all.
    rounds = [fold_of != fold for fold in (*range(folds), FOLDS)]
    mention_judge, found, final_tagger = _learn_mentions(training_set, examples, rounds)
    code_judge, threshold, final_regressions = _learn_codes(training_set, examples, rounds, found)
    return Blend(
        examples.codes,
        training_set.settings.get("threshold", threshold),
        _together(examples.truth),
        examples.phrases,
        examples.phrase_counts(rounds[-1]),
        final_regressions.trimmed(),
        final_tagger,
        mention_judge,
        code_judge,
    )


def _learn_mentions(
    training_set: TrainingSet, examples: Examples, rounds: Sequence[np.ndarray]
) -> tuple[network.Network, list[candidates.Mentions], tagger.Tagger]:
    """The mention network, the mentions in each round's held-out reports, and the last round's tagger."""
    words, phrases = examples.words, examples.phrases
    features = tagger.features_of(words)
    held_out, signals = [], []
    for done, seen in enumerate(rounds):
        heartbeat = _heartbeat(training_set, "Learning the phrases", done, len(rounds))
        fitted = tagger.fit(
            words, features, examples.spans[seen[examples.spans[:, 0]]], training_set.seed, heartbeat
        )
        phrase_counts = examples.phrase_counts(seen)
        known = (phrases.described | (phrase_counts.underlined > 0))[examples.matches.phrase]
        held_out.append(np.flatnonzero(~seen[examples.report] & known))
        tags = fitted.tag(words, features.rows, ~seen)
        signals.append(
            mentions.signals(words, phrases, phrase_counts, examples.matches.take(held_out[-1]), tags)
        )
    is_correct = examples.is_correct[np.concatenate(held_out)]
    trained = network.fit(_stacked(signals), is_correct, mentions.PRIOR, training_set.seed, heartbeat)
    found = [
        as_mentions(words, phrases, examples.matches.take(rows), trained.log_odds(some))
        for rows, some in zip(held_out, signals, strict=True)
    ]
    return trained, found, fitted


def _learn_codes(
    training_set: TrainingSet,
    examples: Examples,
    rounds: Sequence[np.ndarray],
    found: Sequence[candidates.Mentions],
) -> tuple[network.Network, float, regressions.Regressions]:
    """The code network, its best threshold, and the last round's regressions."""
    truth, support = examples.truth, examples.truth.sum(0)
    features = regressions.useful_features(examples.words)
    present = regressions.presence(examples.words, features)
    underlined = np.bincount(np.unique(examples.spans[:, :2], axis=0)[:, 1], minlength=len(support))
    wanted = (underlined < support / 2) | (support >= COMMON)
    signals, answers, given = [], [], 0
    for done, (seen, mentioned) in enumerate(zip(rounds, found, strict=True)):
        heartbeat = _heartbeat(training_set, "Learning the codes", done, len(rounds))
        fitted = regressions.fit(features.keys, present[seen], truth[seen], wanted, heartbeat)
        unseen = np.flatnonzero(~seen)
        mentioned = mentioned._replace(report=np.searchsorted(unseen, mentioned.report))
        some = candidates.gather(
            mentioned, fitted.margins(present[unseen]), fitted.codes, _together(truth[seen])
        )
        signals.append(some.signals)
        answers.append(examples.has(unseen[some.report], some.code))
        given += truth[unseen].nnz
    stacked, is_correct = _stacked(signals), np.concatenate(answers)
    trained = network.fit(stacked, is_correct, candidates.PRIOR, training_set.seed, heartbeat)
    return trained, _threshold(expit(trained.log_odds(stacked)), is_correct, given), fitted


def _heartbeat(training_set: TrainingSet, stage: str, done: int, total: int) -> Callable[[], None]:
    training_set.progress(stage, done, total)
    return partial(training_set.progress, stage, done, total)


def _together(truth: sparse.csr_array) -> sparse.csr_array:
    return (truth.T @ truth).tocsr()


def _stacked(parts: Sequence[network.Signals]) -> network.Signals:
    return {name: np.concatenate([part[name] for part in parts], dtype=np.float32) for name in parts[0]}


def _threshold(probabilities: np.ndarray, is_correct: np.ndarray, given: int) -> float:
    """With calibrated probabilities, F is highest at a threshold of half that F.

    Fifty pseudo-counts keep the threshold near 0.5 until there are reports enough to measure F.
    """
    hits = np.cumsum(np.append(False, is_correct[np.argsort(-probabilities)]))
    return float(((hits + 50) / (np.arange(len(hits)) + given + 100)).max())
