"""The coding methods, and the checks that come before any of them trains."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from modeling.coding.interface import CodedReport, Coder, Parameters, Progress, Suggester, TrainingSet, silent
from modeling.coding.settings import BLEND, C45, FEATURES
from modeling.errors import Refusal
from modeling.methods import Method, settings_for
from modeling.text.words import WORD

FEWEST_REPORTS = 3


class TooFewReports(Refusal):
    pass


class Implementation(Protocol):
    """The two functions in a method's module."""

    def train(self, training_set: TrainingSet) -> Suggester: ...

    def restore(self, parameters: Parameters) -> Suggester: ...


METHODS: Mapping[str, Method[Implementation]] = {
    "blend": Method(
        title="Blend",
        summary="Weighs underlined phrases, the codes' descriptions, negation and a regression for each "
        "code; the best choice, and the only one that needs no coded reports.",
        settings=BLEND,
        module="modeling.coding.blend.training",
        reads_descriptions=True,
    ),
    "c45": Method(
        title="C4.5 decision trees",
        summary="A decision tree for each code, which can be read as rules.",
        settings=C45,
        module="modeling.coding.paper.c45",
    ),
    "naive-bayes": Method(
        title="Naive Bayes",
        summary="A baseline that treats the words as independent.",
        settings=FEATURES,
        module="modeling.coding.paper.naive_bayes",
    ),
}
DEFAULT_METHOD = "blend"
check_settings = partial(settings_for, METHODS)


def check_enough(
    reports: Sequence[CodedReport],
    *,
    method: str = DEFAULT_METHOD,
    descriptions: Mapping[str, str] | None = None,
) -> None:
    """Refuse, saying what is missing, unless the method can learn from these."""
    if descriptions and METHODS[method].reads_descriptions:
        return
    coded = sum(1 for report in reports if (report.codes or report.spans) and _has_words(report))
    if coded < FEWEST_REPORTS:
        raise TooFewReports(
            f"Training needs at least {FEWEST_REPORTS} reports with text and a code, and has {coded}. "
            f"Code {FEWEST_REPORTS - coded} more."
        )


def check_seed(seed: int) -> None:
    if seed < 0:
        raise Refusal(f"The seed must be 0 or more, not {seed}.")


def usable(reports: Sequence[CodedReport]) -> list[CodedReport]:
    """The reports that have words, each with its codes in order. An underlined code is one of them."""
    return [
        replace(one, codes=sorted({*one.codes, *(span[2] for span in one.spans)}))
        for one in reports
        if _has_words(one)
    ]


def train(
    reports: Sequence[CodedReport],
    *,
    method: str = DEFAULT_METHOD,
    seed: int = 0,
    settings: Mapping[str, object] | None = None,
    descriptions: Mapping[str, str] | None = None,
    terms: Sequence[str] | None = None,
    progress: Progress = silent,
) -> Coder:
    """`descriptions` is the whole list of codes. `terms` replaces the medical terms drawn from ICD."""
    checked = check_settings(method, settings)
    check_seed(seed)
    check_enough(reports, method=method, descriptions=descriptions)
    reports = usable(reports)
    training_set = TrainingSet(reports, descriptions or {}, terms, checked, seed, progress)
    summary = {
        "reports": len(reports),
        "codes": len({code for report in reports for code in report.codes}),
        "underlinings": sum(len(report.spans) for report in reports),
        "descriptions": len(training_set.descriptions) if METHODS[method].reads_descriptions else 0,
    }
    return Coder(method, seed, checked, summary, METHODS[method].implementation().train(training_set))


def _has_words(report: CodedReport) -> bool:
    return any(map(WORD.search, (report.text, *report.sections.values())))
