"""Training the blend. Its two judges learn from what the other parts make of reports they have not seen."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import expit

from modeling.coding.blend import candidates, judge, mentions, regressions, tagger
from modeling.coding.blend.examples import Examples
from modeling.coding.blend.suggester import Blend, as_mentions, restore
from modeling.coding.interface import Lesson

__all__ = ["restore", "train"]

FOLDS = 5


def train(lesson: Lesson) -> Blend:
    lesson.progress("Reading the reports", 0, 1)
    examples = Examples(lesson)
    words, phrases, truth = examples.words, examples.phrases, examples.truth
    features = regressions.repeated_features(words)
    present = regressions.presence(words, features)
    fold_of = np.random.default_rng(lesson.seed).permutation(words.reports) % FOLDS
    underlined = np.bincount(
        [code for _, code in {span[:2] for span in examples.spans}], minlength=truth.shape[1]
    )
    wanted = (underlined < truth.sum(0) / 2) | (truth.sum(0) >= 20)

    def regress(seen: np.ndarray, done: int) -> regressions.Regressions:
        heartbeat = partial(lesson.progress, "Learning the codes", done, FOLDS + 1)
        return regressions.fit(features, present[seen], truth[seen], wanted, heartbeat)

    tag_rows, sentences = tagger.feature_rows(words), tagger.sentence_bounds(words)
    owner = words.report[sentences[:, 0]]
    marked = np.isin(owner, [span[0] for span in examples.spans])
    tags = tagger.Tags(np.zeros((len(words.stem), 3)), np.zeros((len(words.stem), 3)))
    for fold in range(FOLDS):
        weights = tagger.fit(tag_rows, examples.states, sentences[marked & (fold_of[owner] != fold)], lesson.seed, lambda: None)
        tagger.tag(tag_rows, sentences[fold_of[owner] == fold], weights, tags)
    weights = tagger.fit(tag_rows, examples.states, sentences[marked], lesson.seed, lambda: None)
    held_out = []
    for fold in range(FOLDS):
        record = examples.record(fold_of != fold)
        known = (phrases.described | (record.underlined > 0))[examples.matches.phrase]
        rows = np.flatnonzero((fold_of[examples.report] == fold) & known)
        held_out.append((rows, mentions.signals(words, phrases, record, examples.matches.take(rows), tags)))
    heartbeat = partial(lesson.progress, "Weighing the phrases", 0, 1)
    right = examples.right[np.concatenate([rows for rows, _ in held_out])]
    mention_judge = judge.fit(
        _stacked([one for _, one in held_out]), right, mentions.PRIOR, lesson.seed, heartbeat
    )

    gathered, answers = [], []
    for fold, (rows, signals) in enumerate(held_out):
        seen, unseen = fold_of != fold, np.flatnonzero(fold_of == fold)
        fitted = regress(seen, fold)
        found = as_mentions(words, phrases, examples.matches.take(rows), mention_judge.log_odds(signals))
        found = found._replace(report=np.searchsorted(unseen, found.report))
        some = candidates.gather(found, fitted.margins(present[unseen]), fitted.codes, (truth[seen].T @ truth[seen]).tocsr())
        gathered.append(some.signals)
        answers.append(examples.has(unseen[some.report], some.code))
    everything = np.ones(words.reports, bool)
    fitted = regress(everything, FOLDS).trimmed()
    signals, right = _stacked(gathered), np.concatenate(answers)
    heartbeat = partial(lesson.progress, "Weighing the codes", 0, 1)
    code_judge = judge.fit(signals, right, candidates.PRIOR, lesson.seed, heartbeat)
    threshold = _threshold(expit(code_judge.log_odds(signals)), right, truth.nnz)
    return Blend(
        examples.codes,
        lesson.settings.get("threshold", threshold),
        (truth.T @ truth).tocsr(),
        phrases,
        examples.record(everything),
        fitted,
        weights,
        mention_judge,
        code_judge,
    )


def _stacked(parts: Sequence[judge.Signals]) -> judge.Signals:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _threshold(probabilities: np.ndarray, right: np.ndarray, wanted: int) -> float:
    """With calibrated probabilities, F is highest at a threshold of half that F."""
    hits = np.cumsum(right[np.argsort(-probabilities)])
    best = ((2 * hits + 100) / (np.arange(1, len(hits) + 1) + wanted + 100)).max(initial=0.7)
    return float(best / 2)
