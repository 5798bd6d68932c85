"""Cross-validation: each record is judged by a model that never saw it or its patient."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from modeling.highlighting.evaluation.overlap import Overlap, marked_words
from modeling.highlighting.interface import Example, Model, Progress, layout_of
from modeling.text.words import Span

FOLDS = 4
MOST_OF_A_CLASS = 1000
"""Records scored for ranking. A larger class is sampled, and weighted back up."""
TOP_PASSAGES = 3


@dataclass(frozen=True)
class Trial:
    """A record, and the whole of its evidence where someone has finished underlining it.

    `weak_label` is kept after an answer has replaced it, to show where the two differ.
    """

    example: Example
    reference: Sequence[Span] = ()
    patient: str = ""
    weak_label: bool | None = None


@dataclass(frozen=True)
class Outcome:
    """Word F1 is at the model's own length, which reviewers see, and at the true one, as in the paper."""

    score: float
    f1: float | None = None
    f1_at_true_length: float | None = None
    found_in_top: bool | None = None


def judge(model: Model, trial: Trial) -> Outcome:
    text, layout = trial.example.text, layout_of(trial.example.text)
    own, truth = model.highlight(layout), marked_words(text, trial.reference)
    if not truth:
        return Outcome(own.score)
    chosen = [(passage.start, passage.end) for passage in own.passages]
    exact = [(passage.start, passage.end) for passage in model.highlight(layout, len(truth)).passages]
    return Outcome(
        score=own.score,
        f1=Overlap.of(truth, marked_words(text, chosen)).f1,
        f1_at_true_length=Overlap.of(truth, marked_words(text, exact)).f1,
        found_in_top=bool(truth & marked_words(text, chosen[:TOP_PASSAGES])),
    )


def choose_scored(trials: Sequence[Trial], seed: int) -> dict[int, float]:
    """The trials to judge, each with the number of labelled records that it stands for.

    Those that people worked on are always judged. They are no random draw, so they stand for themselves.
    """
    weights, rng = {}, Random(seed)
    by_label = defaultdict(list)
    for index, trial in enumerate(trials):
        if trial.reference or trial.example.final:
            weights[index] = 1.0
        elif trial.example.label is not None:
            by_label[trial.example.label].append(index)
    for members in by_label.values():
        drawn = rng.sample(members, min(len(members), MOST_OF_A_CLASS))
        cohort = sum(trials[index].example.stands_for for index in members)
        weights |= dict.fromkeys(drawn, cohort / len(drawn))
    return weights


def assign_folds(trials: Sequence[Trial], seed: int) -> list[int]:
    """Patients are dealt round the folds: first the underlined, then other positives, then the rest."""
    keys = [trial.patient or index for index, trial in enumerate(trials)]
    rank: dict[object, int] = defaultdict(int)
    for key, trial in zip(keys, trials, strict=True):
        underlined = bool(trial.reference or trial.example.spans)
        rank[key] = max(rank[key], 2 if underlined else int(bool(trial.example.label)))
    patients = list(rank)
    Random(seed).shuffle(patients)
    patients.sort(key=lambda key: -rank[key])
    fold_of = {key: position % FOLDS for position, key in enumerate(patients)}
    return [fold_of[key] for key in keys]


def cross_validate(
    trials: Sequence[Trial],
    train: Callable[[list[Example], Progress], Model],
    scored: Sequence[int],
    seed: int,
    tick: Callable[[int], None],
) -> dict[int, Outcome]:
    """Outcomes by index. `tick` is told, often, how many folds are done. Training may raise Refusal."""
    folds, outcomes = assign_folds(trials, seed), {}
    for fold in range(FOLDS):

        def report(*_: object, fold: int = fold) -> None:
            tick(fold)

        model = train([t.example for t, own in zip(trials, folds, strict=True) if own != fold], report)
        for index in scored:
            if folds[index] == fold:
                report()
                outcomes[index] = judge(model, trials[index])
    return outcomes
