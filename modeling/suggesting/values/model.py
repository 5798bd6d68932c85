"""A number or date question's weights, and the suggestions that they give."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from modeling.forms.answer_types.date import Date
from modeling.forms.answer_types.number import Number
from modeling.suggesting.interface import Candidate, QuestionSpec, Suggestion
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.values import ordering, totals
from modeling.suggesting.values.counts import CountExtractor
from modeling.suggesting.values.dates import DateExtractor
from modeling.suggesting.values.measurements import MeasurementExtractor
from modeling.suggesting.values.mentions import Anchor, Extractor, Mention, is_allowed
from modeling.suggesting.values.outcomes import Outcome, expit, logit, outcomes
from modeling.suggesting.values.wording import Wording

UNCALIBRATED = (0.7, -0.2)
_MOST_CANDIDATES = 6
_MOST_REPEATS = 5
PLAUSIBLE = 0.1
_GOOD_EVIDENCE = 0.8


@dataclass(frozen=True)
class Learned:
    """What people's answers add to the wording.

    `weights` are added to the prior's. `calibration` is the slope and intercept that turn the logit of the
    best value's chance into that of its being right. `undocumented` is the share of *not documented*
    among the records in which nothing was found.
    """

    weights: dict[str, float] = field(default_factory=dict)
    cues: list[str] = field(default_factory=list)
    calibration: list[float] = field(default_factory=lambda: list(UNCALIBRATED))
    undocumented: float = 0.5


class ValueModel:
    def __init__(self, question: QuestionSpec, learned: Learned) -> None:
        if not isinstance(question.answer_type, (Number, Date)):
            raise TypeError(f"{question.variable} asks for no number or date.")
        self._asked, self._type, self._learned = question, question.answer_type, learned
        self._wording = Wording(question.wording, question.answer_type)
        self.summed = self._wording.wanted == "total"

    def stored(self) -> dict[str, Any]:
        return asdict(self._learned)

    @cached_property
    def _extractor(self) -> Extractor:
        """The extractor is made on first use, since it opens the terminologies."""
        if isinstance(self._type, Date):
            return DateExtractor(self._asked, self._type, self._wording, self._learned.cues)
        extractor = CountExtractor if self._wording.counted else MeasurementExtractor
        return extractor(self._asked, self._type, self._wording, self._learned.cues)

    @cached_property
    def prior(self) -> dict[str, float]:
        return self._extractor.prior | totals.PRIOR | ordering.PRIOR

    @cached_property
    def _weights(self) -> dict[str, float]:
        changes = self._learned.weights
        return self.prior | {name: self.prior.get(name, 0) + change for name, change in changes.items()}

    def mentions(self, record: ParsedRecord, anchor: Anchor | None) -> list[Mention]:
        """The record's mentions. They do not depend on the learned weights, so learning finds them once."""
        found = self._extractor.mentions(record, anchor)
        if self.summed:
            return totals.with_totals(found, self.prior)
        return ordering.in_wanted_order(found, self._wording.wanted, self.prior)

    def suggest(self, record: ParsedRecord, earlier: Mapping[str, Suggestion]) -> Suggestion:
        mentions = self.mentions(record, self._anchor(earlier))
        scores = [mention.score(self._weights) for mention in mentions]
        truth = dict(zip(mentions, map(expit, scores), strict=True))

        def support(outcome: Outcome) -> float:
            """A value may be well attested and yet unlikely to be the answer, as the second lowest is."""
            return max((truth[each] for each in outcome.mentions if each.value == outcome.value), default=0)

        listed = [
            outcome
            for outcome in outcomes(mentions, scores, summed=self.summed)
            if max(outcome.probability, support(outcome)) >= PLAUSIBLE
            and is_allowed(self._type, outcome.value)
        ][:_MOST_CANDIDATES]
        if not listed:
            return Suggestion(None, self._learned.undocumented)
        candidates = self._candidates(listed, truth)
        strong = [each for each in listed if support(each) >= _GOOD_EVIDENCE and not self._wording.wanted]
        conflict = any(self._disagree(strong[0], other) for other in strong[1:])
        return Suggestion(candidates[0].value, candidates[0].probability, candidates, conflict=conflict)

    def _anchor(self, earlier: Mapping[str, Suggestion]) -> Anchor | None:
        """The answer that this one follows. Without a condition, "that" is the question just above."""
        names = self._asked.depends_on or list(earlier)[::-1] * self._wording.refers_back
        parent = earlier.get(names[0]) if names else None
        if not parent or not parent.candidates or parent.value is False:
            return None
        return Anchor(parent.candidates[0].value, parent.candidates[0].passages)

    def _candidates(self, listed: list[Outcome], truth: dict[Mention, float]) -> list[Candidate]:
        """The best value's chance is calibrated, and the others' shrink to fit beside it."""
        slope, intercept = self._learned.calibration
        best = listed[0].probability
        calibrated = expit(slope * logit(best) + intercept)
        scale = min(1, calibrated / max(best, 1e-9), (1 - calibrated) / max(1 - best, 1e-9))
        found = list[Candidate]()
        for value, chance, mentions in listed:
            quoted = [each for each in mentions if truth[each] >= PLAUSIBLE] or mentions
            passages = dict.fromkeys(
                each.passage for each in quoted[: None if self.summed and value else _MOST_REPEATS]
            )
            found.append(
                Candidate(self._type.check(value), chance * scale if found else calibrated, list(passages))
            )
        return found

    def _disagree(self, first: Outcome, second: Outcome) -> bool:
        """The ends of a range, or a month and a day within it, are one statement."""
        a, b = first.mentions[0], second.mentions[0]
        if (a.snippet, a.place) == (b.snippet, b.place):
            return False
        if isinstance(self._type, Number):
            return not self._type.agree(float(a.value), float(b.value))
        shorter, longer = sorted([str(a.value), str(b.value)], key=len)
        return not (longer.startswith(shorter) or self._type.agree(shorter, longer))
