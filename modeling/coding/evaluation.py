"""Precision, recall and F of assigned codes, by cross-validation."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from modeling.coding.interface import CodedReport, Progress, Table, silent
from modeling.coding.methods import DEFAULT_METHOD, FEWEST_REPORTS, check_seed, train, usable
from modeling.errors import Refusal

FOLDS = 10
FEWEST_TO_VALIDATE = 2 * FEWEST_REPORTS
_MEASURES = ("precision", "recall", "f")


def cross_validate(
    reports: Sequence[CodedReport],
    *,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    settings: Mapping[str, object] | None = None,
    descriptions: Mapping[str, str] | None = None,
    terms: Sequence[str] | None = None,
    folds: int = FOLDS,
    progress: Progress = silent,
) -> dict[str, Any]:
    """`measured` over the folds. Each fold's coder, with its features, comes from the other folds alone."""
    reports = usable(reports)
    parts = list(splits(reports, folds, seed))
    wanted, chosen = [], []
    for done, (seen, held_out) in enumerate(parts):

        def heartbeat(stage: str, step: int, steps: int, done: int = done) -> None:
            progress("Cross-validating", done, len(parts))

        coder = train(
            [reports[index] for index in seen],
            method=method,
            seed=seed,
            settings=settings,
            descriptions=descriptions,
            terms=terms,
            progress=heartbeat,
        )
        wanted += [reports[index].codes for index in held_out]
        for suggestions in coder.suggest([reports[index].report for index in held_out]):
            chosen.append([suggestion.code for suggestion in suggestions if suggestion.chosen])
    progress("Cross-validating", len(parts), len(parts))
    return {"folds": len(parts), "reports": len(reports)} | measured(wanted, chosen)


def run_experiment(
    reports: Sequence[CodedReport],
    *,
    seed: int = 0,
    descriptions: Mapping[str, str] | None = None,
    terms: Sequence[str] | None = None,
    progress: Progress = silent,
) -> list[Table]:
    """The paper's three tables. Only the blend, shown beside its classifiers, reads `descriptions`."""
    from modeling.coding.paper import experiment

    return experiment.run(reports, seed, descriptions or {}, terms, progress)


def splits(reports: Sequence[CodedReport], folds: int, seed: int) -> Iterator[tuple[list[int], list[int]]]:
    """For each fold, the positions of the reports to learn from and of those held out."""
    check_seed(seed)
    if folds < 2:
        raise Refusal(f"Cross-validation needs at least 2 folds, not {folds}.")
    if (coded := sum(1 for report in reports if report.codes)) < FEWEST_TO_VALIDATE:
        raise Refusal(
            f"Cross-validation needs at least {FEWEST_TO_VALIDATE} reports with text and a code, "
            f"and has {coded}."
        )
    order = random.Random(seed).sample(range(len(reports)), len(reports))
    # Dealing the coded reports first leaves every fold enough of them to learn from.
    order.sort(key=lambda index: not reports[index].codes)
    for fold in range(min(folds, len(reports))):
        held_out = order[fold::folds]
        yield sorted(set(order).difference(held_out)), held_out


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
