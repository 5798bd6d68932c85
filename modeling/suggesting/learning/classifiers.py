"""Learning a classifier, with all the answers or without a fold's."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack
from scipy.special import logit

from modeling.suggesting.classifier import Classifier
from modeling.suggesting.learning import sentences, stacking
from modeling.suggesting.learning.cohort import Cohort, is_widespread
from modeling.suggesting.learning.examples import UNANSWERED, Examples, Verdict
from modeling.suggesting.learning.triggers import LEAST_WEIGHT, MOST_TRIGGERS, intercept, trigger_weights
from modeling.suggesting.tables import Tables, top_weights

# The prior on the weights of the cohort, the ridge regression and the triggers.
PRIOR_MEANS, PRIOR_DEVIATIONS = (3.0, 3.0, 0.6), (2.0, 2.0, 0.3)
_WORDING_WEIGHT = 0.6
_FEWEST_RECORDS = 30
# Between these two, answers are used only if their words add that many nats to the held-out likelihood.
_FEWEST_ANSWERS, _AMPLE_ANSWERS, _CLEAR_GAIN = 20, 50, 2.0
_QUOTE_LOG_ODDS, _PRIOR_BOOST_FOR_QUOTED = -1.0, 3.0

Folds = frozenset[int]


class _Fit(NamedTuple):
    """A fit to the answered records in `used`. `signals` is all of them × outcomes × (ridge, triggers)."""

    used: np.ndarray
    duals: np.ndarray
    trigger_features: np.ndarray
    trigger_weights: np.ndarray
    trigger_means: np.ndarray
    signals: np.ndarray


class Learner:
    def __init__(
        self, examples: Examples, cohort: Cohort, patients: np.ndarray, folds: np.ndarray, seed: int
    ) -> None:
        self._untrained, self._cohort, self._seed = examples.untrained, cohort, seed
        outcomes, chances = np.array(examples.outcomes), np.concatenate(examples.chances)
        self._rows = np.flatnonzero(outcomes != UNANSWERED)
        self._outcomes, self._folds = outcomes[self._rows], folds[self._rows]
        self._patients = patients[self._rows]
        self._offsets = _WORDING_WEIGHT * logit(chances[self._rows].clip(0.01, 0.99))
        self._present = cohort.present[self._rows]
        self._smoothing, smoothed = cohort.smoothed(chances * (len(chances) >= _FEWEST_RECORDS))
        self._signals = np.dstack([np.concatenate(examples.signals), smoothed[self._rows]])
        self._labelled = sentences.LabelledSentences.of(examples, cohort, patients, folds)
        self._related = sentences.related(examples, cohort)
        self._fits: dict[Folds, _Fit] = {}

    def classifier(self, without: Folds) -> Classifier:
        if not self._answers_help or not len(self._fit(without).used):
            return self._before_answers(without)
        fit, cohort = self._fit(without), self._cohort
        stacked = self._stacked(without, self._out_of_fold_signals(without)).weights
        weights, (smoothing, ridge, trigger_scale) = stacked[:, :-3], stacked[0, -3:].clip(0)
        weights[:, 0] -= trigger_scale * fit.trigger_means
        tables = Tables(
            context=cohort.table(
                smoothing * self._smoothing + ridge * cohort.weights(self._rows[fit.used], fit.duals)
            ),
            triggers=top_weights(
                cohort.names[fit.trigger_features],
                trigger_scale * fit.trigger_weights,
                MOST_TRIGGERS,
                LEAST_WEIGHT,
            ),
            bearing=sentences.bearing(
                self._labelled_without(without), cohort, self._seed, only_demotes=False
            ),
            related=self._related,
        )
        return replace(self._untrained, weights=weights.round(4), tables=tables, has_answers=True)

    def _before_answers(self, without: Folds) -> Classifier:
        """The wording and the cohort. What people keep rejecting goes last, which makes no new evidence."""
        labelled = self._labelled_without(without)
        tables = Tables(
            context=self._cohort.table(PRIOR_MEANS[0] * self._smoothing),
            bearing=sentences.bearing(labelled, self._cohort, self._seed, only_demotes=True),
            related=self._related,
        )
        return replace(self._untrained, weights=self._untrained.weights.round(4), tables=tables)

    @cached_property
    def _answers_help(self) -> bool:
        """Decided once, so that the folds measure the kind of model that is in use."""
        if not _FEWEST_ANSWERS <= len(self._rows) < _AMPLE_ANSWERS:
            return len(self._rows) >= _AMPLE_ANSWERS
        everything: Folds = frozenset()
        out_of_fold = self._out_of_fold_signals(everything)
        with_words, without_words = (
            self._stacked(everything, each) for each in (out_of_fold, 0 * out_of_fold)
        )
        return without_words.loss - with_words.loss >= _CLEAR_GAIN

    def _out_of_fold_signals(self, without: Folds) -> np.ndarray:
        """The signals of the ridge regression and the triggers, each from the other folds' answers."""
        out_of_fold = np.zeros((*self._signals.shape[:2], 2))
        for fold in np.unique(self._folds[self._fit(without).used]).tolist():
            out_of_fold[self._folds == fold] = self._fit(without | {fold}).signals[self._folds == fold]
        return out_of_fold

    def _stacked(self, without: Folds, out_of_fold: np.ndarray) -> stacking.Stack:
        """The ridge regression and the triggers are weighed by how they did on answers unseen."""
        untrained, used = self._untrained.weights, self._fit(without).used
        means = np.hstack([untrained, np.tile(PRIOR_MEANS, (len(untrained), 1))])
        signals, others = np.dstack([self._signals, out_of_fold])[used], untrained.shape[1] - 1
        shared = np.array([0, *[0.7] * others, *PRIOR_DEVIATIONS])
        own = np.array([1.5, *[0.5 if self._untrained.wording.is_yes_no else 0.2] * others, 0, 0, 0])
        return stacking.fit(signals, self._outcomes[used], means, shared, own)

    def _fit(self, without: Folds) -> _Fit:
        if without not in self._fits:
            used, width = np.flatnonzero(~np.isin(self._folds, list(without))), len(self._untrained.weights)
            duals = self._cohort.duals(self._rows[used], np.eye(width)[self._outcomes[used]])
            ridge = self._cohort.kernel[np.ix_(self._rows, self._rows[used])] @ duals
            weights = self._triggers(used, self._labelled_without(without))
            triggered, kept = self._present @ weights, np.flatnonzero(weights.any(1))
            means = triggered[used].sum(0) / max(len(used), 1)
            self._fits[without] = _Fit(
                used, duals, kept, weights[kept], means, np.dstack([ridge, triggered - means])
            )
        return self._fits[without]

    def _triggers(self, used: np.ndarray, labelled: sentences.LabelledSentences) -> np.ndarray:
        """Features × outcomes. Each answer is set against the rest, and a quote counts as one more record."""
        weights = np.zeros((len(self._cohort.names), len(self._untrained.weights)), np.float32)
        quotes = labelled.where(labelled.verdicts == Verdict.QUOTED)
        present = vstack([self._present[used], quotes.rows], "csr")
        outcomes = np.append(self._outcomes[used], quotes.outcomes)
        patients = np.append(self._patients[used], quotes.patients)
        prior_boost = _PRIOR_BOOST_FOR_QUOTED * np.minimum(
            quotes.rows.sum(0) / self._present[used].sum(0).clip(2), 1
        )
        rng = np.random.default_rng(self._seed)
        for answer in range(1 if self._untrained.wording.is_yes_no else weights.shape[1] - 1):
            labels, offsets = outcomes == answer, self._offsets[used, answer]
            if labels.sum() > 1 and len(weights):
                offsets = offsets + intercept(offsets, labels[: len(used)])
                offsets = np.append(offsets, np.full(len(quotes.outcomes), _QUOTE_LOG_ODDS))
                found = trigger_weights(present, labels, offsets, prior_boost, rng)
                # One patient's answer and its quotes would make a trigger of any word in them.
                is_backed = is_widespread(present[np.flatnonzero(labels)], patients[labels])
                weights[:, answer] = found * (is_backed | (found < 0))
        return weights

    def _labelled_without(self, folds: Folds) -> sentences.LabelledSentences:
        return self._labelled.where(~np.isin(self._labelled.folds, list(folds)))
