"""What every coding method takes and gives."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from modeling.highlighting.interface import Parameters, Progress
from modeling.text.words import Span

MOST_UNCHOSEN = 5
LEAST_PLAUSIBLE = 0.05
_REPORTS_AT_ONCE = 200


@dataclass(frozen=True)
class Report:
    """`sections` maps names to pieces of the text. Without it, the text's own headings give the sections."""

    text: str
    sections: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class CodedReport:
    """A training report with all of its codes. `spans` are (start, end, code), for any or none of them.

    Folds keep the reports of one `patient` together. `final` says that the codes are a reviewer's.
    """

    text: str
    codes: Sequence[str]
    sections: Mapping[str, str] = field(default_factory=dict)
    spans: Sequence[tuple[int, int, str]] = ()
    patient: str = ""
    final: bool = False

    @property
    def report(self) -> Report:
        return Report(self.text, self.sections)


@dataclass(frozen=True)
class Suggestion:
    """`chosen` says that the coder would assign the code. `evidence` is in the order of the text."""

    code: str
    probability: float
    chosen: bool
    evidence: list[Span]


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[str | float]]
    note: str = ""


@dataclass(frozen=True)
class TrainingSet:
    """All that a method learns from."""

    reports: Sequence[CodedReport]
    descriptions: Mapping[str, str]
    terms: Sequence[str] | None
    settings: Mapping[str, float]
    seed: int
    progress: Progress


class Suggester(Protocol):
    @property
    def codes(self) -> list[str]: ...

    def suggest(self, reports: Sequence[Report]) -> list[list[Suggestion]]:
        """For each report, in any order, the codes that are chosen or reach `LEAST_PLAUSIBLE`."""

    def rules(self, code: str) -> list[str] | None: ...

    def parameters(self) -> Parameters: ...


@dataclass(frozen=True)
class Coder:
    """A trained suggester and how it was made.

    `without_fold[k]` was made the same way from all reports but those of fold k. It is None where the
    others were too few to learn from.
    """

    method: str
    seed: int
    settings: dict[str, float]
    summary: dict[str, Any]
    suggester: Suggester
    without_fold: Sequence[Suggester | None] = ()

    @property
    def codes(self) -> list[str]:
        """All the codes that the coder can suggest."""
        return self.suggester.codes

    def suggest(self, reports: Sequence[Report], fold: int | None = None) -> list[list[Suggestion]]:
        """For each report, the chosen codes and then a few plausible others, best first.

        For reports that it was trained on, name their `fold`, so that their own codes have no say.
        """
        return shortlists(self.suggester if fold is None else self.without_fold[fold], reports)

    def rules(self, code: str) -> list[str] | None:
        """A rule for each leaf of the code's decision tree, or None if it has no tree."""
        return self.suggester.rules(code)


def shortlists(suggester: Suggester | None, reports: Sequence[Report]) -> list[list[Suggestion]]:
    if suggester is None:
        return [[] for _ in reports]
    found: list[list[Suggestion]] = []
    for start in range(0, len(reports), _REPORTS_AT_ONCE):
        batch = reports[start : start + _REPORTS_AT_ONCE]
        found.extend(map(_shortlist, batch, suggester.suggest(batch)))
    return found


def patient_numbers(reports: Sequence[CodedReport]) -> list[int]:
    """A number for each report's patient, from 0 in order of appearance.

    A report that names no patient has one of its own.
    """
    numbers: dict[str | int, int] = {}
    return [numbers.setdefault(one.patient or place, len(numbers)) for place, one in enumerate(reports)]


def majority(codings: Sequence[Iterable[str]]) -> list[str]:
    """The codes that more than half of the coders gave."""
    votes = Counter(code for coding in codings for code in set(coding))
    return sorted(code for code, count in votes.items() if 2 * count > len(codings))


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller who does not watch."""


def _shortlist(report: Report, suggestions: list[Suggestion]) -> list[Suggestion]:
    ranked = sorted(suggestions, key=lambda one: (not one.chosen, -one.probability, one.code))
    kept = ranked[: sum(one.chosen for one in ranked) + MOST_UNCHOSEN]
    return [replace(one, evidence=_passages(report.text, one.evidence)) for one in kept]


def _passages(text: str, spans: Iterable[Span]) -> list[Span]:
    """Neighbouring spans are joined. One in a section that the text does not hold cannot be shown."""
    joined: list[Span] = []
    for start, end in sorted(span for span in spans if span[1] <= len(text)):
        if joined and text[joined[-1][1] : start] in ("", " ", "-"):
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
