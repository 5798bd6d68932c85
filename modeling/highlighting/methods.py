"""The highlighting methods, and the checks that come before any of them trains."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from modeling.errors import Refusal
from modeling.highlighting.blend.settings import SETTINGS as BLEND_SETTINGS
from modeling.highlighting.interface import Example, Highlighter, Model, Parameters, Progress
from modeling.highlighting.wlr.settings import SETTINGS as WLR_SETTINGS
from modeling.methods import Method, settings_for
from modeling.text.words import WORD

FEWEST_OF_A_CLASS = 3


class Implementation(Protocol):
    """The two functions in a method's module."""

    def train(
        self,
        examples: Sequence[Example],
        *,
        seed: int,
        settings: Mapping[str, float],
        terms: Sequence[str],
        progress: Progress,
    ) -> Model: ...

    def restore(self, parameters: Parameters) -> Highlighter: ...


METHODS: Mapping[str, Method[Implementation]] = {
    "blend": Method(
        title="Blend",
        summary="Weighs trigger words, a sentence regression and the surrounding topic on held-out records; "
        "the best choice for most questions.",
        settings=BLEND_SETTINGS,
        module="modeling.highlighting.blend.training",
    ),
    "wlr": Method(
        title="Word-label regression",
        summary="Learns a hidden label for each word from the records' labels and any underlinings; "
        "best where the evidence is a long stretch on one topic.",
        settings=WLR_SETTINGS,
        module="modeling.highlighting.wlr.training",
    ),
    "regression": Method(
        title="TF-IDF regression",
        summary="The baseline: a logistic regression on the words of underlined sentences, or of whole "
        "records where nothing is underlined.",
        settings=(),
        module="modeling.highlighting.regression",
    ),
}
DEFAULT_METHOD = "blend"
check_settings = partial(settings_for, METHODS)


def check_enough(positives: int, negatives: int) -> None:
    """Refuse, saying what is missing, unless these counts of records are enough to train on."""
    if min(positives, negatives) >= FEWEST_OF_A_CLASS:
        return
    missing = " and ".join(
        f"{FEWEST_OF_A_CLASS - count} more labelled {answer}"
        for answer, count in (("yes", positives), ("no", negatives))
        if count < FEWEST_OF_A_CLASS
    )
    raise Refusal(
        f"Training needs at least {FEWEST_OF_A_CLASS} positive and {FEWEST_OF_A_CLASS} negative records "
        f"with text, and has {positives:,} positive and {negatives:,} negative. Add {missing}."
    )


def train(
    examples: Sequence[Example],
    *,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    settings: Mapping[str, float] | None = None,
    terms: Sequence[str] = (),
    progress: Progress = lambda stage, done, total: None,
) -> Model:
    """Train a model. `terms` are the positive words and phrases of the keyword query, if there is one."""
    checked = check_settings(method, settings)
    if seed < 0:
        raise Refusal(f"The seed must be 0 or more, not {seed}.")
    usable = [_labelled(example) for example in examples if _teaches(example)]
    labels = [example.label for example in usable]
    check_enough(labels.count(True), labels.count(False))
    implementation = METHODS[method].implementation()
    return implementation.train(usable, seed=seed, settings=checked, terms=terms, progress=progress)


def _teaches(example: Example) -> bool:
    informed = example.label is not None or example.finished or bool(example.spans)
    return informed and WORD.search(example.text) is not None


def _labelled(example: Example) -> Example:
    """Where a record has no label, its underlinings give one: evidence was found, or there is none."""
    return example if example.label is not None else replace(example, label=bool(example.spans))
