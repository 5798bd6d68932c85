"""Fits and ablates the blend's weights, and measures what sampling adds: ./run bench blend [FOLDER]"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import blend_fitting
from benchmarks.blend_fitting import Defaults
from benchmarks.blend_tasks import TASKS, Split, split
from benchmarks.newsgroups import corpus_folder
from benchmarks.report import Figure, report, say
from modeling.coding.interface import silent
from modeling.highlighting import Example, check_settings, train
from modeling.highlighting.blend import triggers
from modeling.highlighting.blend.highlighter import BlendHighlighter
from modeling.highlighting.blend.signals import SENTENCE_SIGNALS, record_signals
from modeling.highlighting.blend.training import Scored, fit_scorers, weigh
from modeling.highlighting.blend.training_data import TrainingData, read
from modeling.highlighting.blend.weighing import calibration, sentence_prior
from modeling.highlighting.layout import Layout
from modeling.text.vocabulary import touched_by

FOLDS = 3
MEASURES = ("underlined", "weak", "own length")
WLR_AT_ITS_PRIOR = {"word_strength": 1e6, "transition_strength": 1e12, "burn_in": 0, "averaged": 1}

Judged = list[tuple[Layout, np.ndarray]]
"""Records, each with whether its words are evidence."""


class Trained:
    """A task's scorers, and their signals in the records to judge. Only the weighing is left to do."""

    def __init__(self, scored: Scored, judged: Judged) -> None:
        data, records = scored.data, len(scored.data.positive)
        of_records = record_signals(data.sentences, scored.scores)
        self.scored, self.judged = scored, judged
        self.calibration = calibration(data, *of_records, np.ones(records), np.zeros(records, bool))
        highlighter = self._highlighter(SENTENCE_SIGNALS)
        self.signals = [highlighter.signals(layout) for layout, _ in judged]
        shares = [
            np.add.reduceat(1.0 * truth, at.sentence_firsts) / at.sentence_lengths for at, truth in judged
        ]
        signals = np.vstack([each.of_sentences for each in self.signals])
        self.sample = blend_fitting.sample(signals, np.concatenate(shares), self.calibration.breadth)

    def f1(self, defaults: Defaults, *, own_length: bool = False) -> float:
        highlighter, scores = self._highlighter(defaults), []
        for (layout, truth), signals in zip(self.judged, self.signals, strict=True):
            chosen, _ = highlighter.choose(layout, signals, None if own_length else int(truth.sum()))
            scores.append(word_f1(chosen, truth))
        return float(np.mean(scores))

    def _highlighter(self, defaults: Defaults) -> BlendHighlighter:
        blend = weigh(self.scored, sentence_prior(self.calibration.breadth, defaults))
        return BlendHighlighter(self.scored.data.features, self.scored.weights, blend, self.calibration)


Pair = tuple[Trained, Trained]
"""With underlinings, and without."""


def main() -> None:
    folder = corpus_folder(*(task.corpus for task in TASKS))
    say("Reading…")
    splits = [split(task, folder) for task in TASKS]
    judged = [list(map(laid_out, each.to_judge)) for each in splits]
    data = [
        [read(examples, (), np.random.default_rng(0), silent) for examples in each[:2]] for each in splits
    ]
    pairs = trained(data, judged)
    fitted = fit(pairs)
    print(f"{'Signal':22} {'Fitted':14} In use")
    for name, pair in fitted.items():
        print(f"{name:22} {pair!s:14} {SENTENCE_SIGNALS[name]}")
    held_out = cross_validated(pairs)
    figures = [
        *rows("held_out", held_out),
        *ablations(pairs, fitted),
        *trigger_gains(data, judged, held_out),
        *wlr_gains(splits, judged),
    ]
    report(figures)


def laid_out(example: Example) -> tuple[Layout, np.ndarray]:
    layout = Layout(example.text)
    return layout, touched_by(example.spans, layout.starts, layout.ends)


def trained(data: Sequence[Sequence[TrainingData]], judged: Sequence[Judged]) -> list[Pair]:
    say("Training the scorers…")

    def one(taught: TrainingData, records: Judged) -> Trained:
        settings, rng = check_settings("blend", {}), np.random.default_rng(0)
        return Trained(fit_scorers(taught, settings, rng, silent), records)

    return [(one(both[0], each), one(both[1], each)) for both, each in zip(data, judged, strict=True)]


def fit(pairs: Sequence[Pair]) -> Defaults:
    return blend_fitting.fit([each.sample for pair in pairs for each in pair])


def measure(pair: Pair, defaults: Defaults) -> list[float]:
    underlined, weak = pair
    return [underlined.f1(defaults), weak.f1(defaults), underlined.f1(defaults, own_length=True)]


def cross_validated(pairs: Sequence[Pair]) -> np.ndarray:
    """Tasks by `MEASURES`, each under weights that were chosen and fitted on other tasks."""
    fitted = [fit([pair for n, pair in enumerate(pairs) if n % FOLDS != fold]) for fold in range(FOLDS)]
    return np.array([measure(pair, fitted[n % FOLDS]) for n, pair in enumerate(pairs)])


def ablations(pairs: Sequence[Pair], fitted: Defaults) -> Iterator[Figure]:
    """What is lost when a signal's weights are 0 and the others stay."""
    whole = np.array([measure(pair, fitted) for pair in pairs])
    yield from rows("fitted", whole)
    for name, weights in fitted.items():
        if any(weights) and name != "constant":
            say(f"Without {name}…")
            yield from rows(
                f"gain_{name}", whole - [measure(pair, fitted | {name: (0, 0)}) for pair in pairs]
            )


def trigger_gains(
    data: Sequence[Sequence[TrainingData]], judged: Sequence[Judged], sampled: np.ndarray
) -> Iterator[Figure]:
    """Against a blend whose triggers keep their prior's mean, or are absent, and whose weights suit that."""

    def unsampled(strength: float) -> Callable[..., tuple[np.ndarray, list[float]]]:
        def sample(bags: Any, if_fired: Any, if_quiet: Any, prior: np.ndarray, *_: Any) -> Any:
            return prior * strength, []

        return sample

    for name, strength in (("trigger_sampling", triggers.STRENGTHS[1:].mean()), ("triggers", 0)):
        with patch.object(triggers, "sample", unsampled(strength)):
            yield from rows(f"gain_{name}", sampled - cross_validated(trained(data, judged)))


def wlr_gains(splits: Sequence[Split], judged: Sequence[Judged]) -> Iterator[Figure]:
    say("Word-label regression…")

    def f1(examples: Sequence[Example], records: Judged, settings: dict[str, float]) -> float:
        model, scores = train(examples, method="wlr", settings=settings), []
        for layout, truth in records:
            spans = [(one.start, one.end) for one in model.highlight(layout.text, int(truth.sum())).passages]
            scores.append(word_f1(touched_by(spans, layout.starts, layout.ends), truth))
        return float(np.mean(scores))

    sampled, at_prior = (
        np.array(
            [
                [f1(e, records, settings) for e in each[:2]]
                for each, records in zip(splits, judged, strict=True)
            ]
        )
        for settings in ({}, WLR_AT_ITS_PRIOR)
    )
    yield from rows("wlr", sampled)
    yield from rows("gain_wlr_sampling", sampled - at_prior)


def word_f1(chosen: np.ndarray, truth: np.ndarray) -> float:
    return float(2 * (chosen & truth).sum() / (chosen.sum() + truth.sum()))


def rows(key: str, by_task: np.ndarray) -> Iterator[Figure]:
    for name, values in zip(MEASURES, by_task.T, strict=False):
        error = values.std(ddof=1) / np.sqrt(len(values))
        yield Figure(
            f"{key}_{name.replace(' ', '_')}", round(values.mean(), 4), "", f"standard error {error:.3f}"
        )


if __name__ == "__main__":
    main()
