"""Precision, recall and F of assigned codes, by cross-validation."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from modeling.coding.interface import CodedReport, Progress, Suggester, patient_numbers, shortlists, silent
from modeling.coding.methods import FEWEST_REPORTS, TooFewReports, check_seed, train, usable
from modeling.errors import Refusal

FOLDS = 10
FEWEST_TO_VALIDATE = 2 * FEWEST_REPORTS
_MEASURES = ("precision", "recall", "f")


class Fold(NamedTuple):
    """The positions of some reports, and what the others taught, if they were enough to learn from."""

    held_out: list[int]
    suggester: Suggester | None


def cross_validate(
    reports: Sequence[CodedReport], *, folds: int = FOLDS, seed: int = 0, **how: Any
) -> dict[str, Any]:
    """The `figures` of a coder that is trained with the arguments in `how`."""
    reports = usable(reports)
    check_splits(reports, folds, seed)
    return figures(reports, cross_fit(reports, folds=folds, seed=seed, **how))


def cross_fit(
    reports: Sequence[CodedReport], *, folds: int, seed: int, progress: Progress = silent, **how: Any
) -> Iterator[Fold]:
    """Each fold's suggester, with its features, comes from the other folds alone."""
    parts = splits(reports, folds, seed)
    for done, (seen, held_out) in enumerate(parts):

        def heartbeat(*_: object, done: int = done) -> None:
            progress("Cross-validating", done, len(parts))

        try:
            coder = train([reports[index] for index in seen], seed=seed, progress=heartbeat, **how)
        except TooFewReports:
            yield Fold(held_out, None)
        else:
            yield Fold(held_out, coder.suggester)
    progress("Cross-validating", len(parts), len(parts))


def figures(reports: Sequence[CodedReport], folds: Iterable[Fold]) -> dict[str, Any]:
    """`measured` over all held-out reports, and under `final` over those with a reviewer's codes, if any."""
    chosen, count = dict[int, list[str]](), 0
    for held_out, suggester in folds:
        found = shortlists(suggester, [reports[index].report for index in held_out])
        for index, suggestions in zip(held_out, found, strict=True):
            chosen[index] = [suggestion.code for suggestion in suggestions if suggestion.chosen]
        count += 1

    def over(indices: Sequence[int]) -> dict[str, Any]:
        wanted = [reports[index].codes for index in indices]
        return {"reports": len(indices)} | measured(wanted, [chosen[index] for index in indices])

    final = [index for index in chosen if reports[index].final]
    return {"folds": count, **over(list(chosen)), "final": over(final) if final else None}


def splits(reports: Sequence[CodedReport], folds: int, seed: int) -> list[tuple[list[int], list[int]]]:
    """For each fold, the positions of the reports to learn from and to hold out. No patient is in both."""
    patients = patient_numbers(reports)
    coded = {patient for patient, report in zip(patients, reports, strict=True) if report.codes}
    order = random.Random(seed).sample(range(count := len(set(patients))), count)
    # Dealing the patients with codes first leaves every fold enough of them to learn from.
    order.sort(key=lambda patient: patient not in coded)
    fold_of = {patient: place % folds for place, patient in enumerate(order)}
    return [
        (
            [index for index, patient in enumerate(patients) if fold_of[patient] != fold],
            [index for index, patient in enumerate(patients) if fold_of[patient] == fold],
        )
        for fold in range(min(folds, count))
    ]


def check_splits(reports: Sequence[CodedReport], folds: int, seed: int) -> None:
    """Refuse, saying what is missing, unless every fold leaves enough to learn from."""
    check_seed(seed)
    if folds < 2:
        raise Refusal(f"Cross-validation needs at least 2 folds, not {folds}.")
    if (coded := sum(1 for report in reports if report.codes)) < FEWEST_TO_VALIDATE:
        raise Refusal(
            f"Cross-validation needs at least {FEWEST_TO_VALIDATE} reports with text and a code, "
            f"and has {coded}."
        )
    for seen, _ in splits(reports, folds, seed):
        if sum(1 for index in seen if reports[index].codes) < FEWEST_REPORTS:
            raise Refusal(
                "Cross-validation keeps a patient's reports together, and too few patients have coded ones."
            )


def measured(wanted: Iterable[Iterable[str]], chosen: Iterable[Iterable[str]]) -> dict[str, Any]:
    """`micro` pools all decisions. `macro` averages over `codes`: those wanted or chosen, commonest first."""
    support, guessed, right = Counter[str](), Counter[str](), Counter[str]()
    for truth, guess in zip(map(set, wanted), map(set, chosen), strict=True):
        support.update(truth)
        guessed.update(guess)
        right.update(truth & guess)
    codes = {
        code: {"support": support[code], "chosen": guessed[code]}
        | _rates(right[code], guessed[code], support[code])
        for code in sorted(support.keys() | guessed.keys(), key=lambda code: (-support[code], code))
    }
    return {
        "micro": _rates(right.total(), guessed.total(), support.total()),
        "macro": {name: fmean([rates[name] for rates in codes.values()] or [0]) for name in _MEASURES},
        "codes": codes,
    }


def _rates(right: int, guessed: int, wanted: int) -> dict[str, float]:
    rates = right / max(guessed, 1), right / max(wanted, 1), 2 * right / max(guessed + wanted, 1)
    return dict(zip(_MEASURES, rates, strict=True))
