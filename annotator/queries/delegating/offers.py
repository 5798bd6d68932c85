"""How many of each question's answers could be left to each source, and the audit that this needs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import NamedTuple

import numpy as np
from django.db.models import Avg, QuerySet

from annotator.errors import Refusal
from annotator.models import Case, Form, Question, Review, Status, Task
from annotator.queries.delegating.recall import positives_of
from annotator.queries.delegating.sources import Proposal, Source, sources_of
from modeling.forms.answer_types import AnswerType, Value
from modeling.statistics.audit_plans import Group, Plan, Requirements, plan
from modeling.statistics.error_rates import curve_log_likelihoods, pooled

DEFAULT_ERROR = 2
# Low, as it is only there to rule out a set that misses most of a rare answer. The bound is reported anyway.
DEFAULT_RECALL = 50

# A group's label, and whether its value finds nothing.
_Key = tuple[str, bool]


@dataclass(frozen=True)
class OfferedGroup:
    """One value's answers, by entry."""

    label: str
    is_negative: bool
    plan: Plan
    values: dict[int, Value | None]


@dataclass(frozen=True)
class Offer:
    """What could be left to one source. Without groups, none of its answers is worth an audit."""

    question: Question
    source: Source
    attempt: int
    groups: list[OfferedGroup]
    seconds_each: float | None

    @property
    def audit(self) -> int:
        return sum(group.plan.audit for group in self.groups)

    @property
    def left(self) -> int:
        return sum(group.plan.size for group in self.groups) - self.audit

    @property
    def hours_saved(self) -> float | None:
        return self.seconds_each and self.left * self.seconds_each / 3600


def offers_of(form: Form, *, error: float = DEFAULT_ERROR, recall: int = DEFAULT_RECALL) -> Iterator[Offer]:
    """`error` and `recall` are percentages. Each offer is planned alone, then beside the others."""
    questions = [each for each in form.questions.filter(retired_at=None) if not each.answer_type.may_identify]
    by_question = sources_of(form, questions)
    planners = [
        _Planner(question, by_question[question.pk], error, recall)
        for question in questions
        if by_question[question.pk]
    ]
    _pool_evidence(planners)
    alone = [list(planner.offers()) for planner in planners]
    best = [_audit_shares(max(offers, key=lambda offer: offer.left)) for offers in alone]
    automatic = Case.objects.filter(question__in=questions, status=Status.AUTOMATIC)
    answers = Counter(automatic.values_list("entry", flat=True))
    audited: dict[int, float] = defaultdict(float)
    for shares in best:
        answers.update(shares.keys())
        for entry, share in shares.items():
            audited[entry] += share
    for planner, offers, own in zip(planners, alone, best, strict=True):
        yield from planner.offers(_Others(answers, audited, own)) if answers.total() > len(own) else offers


def frame_of(question: Question) -> QuerySet[Case]:
    """The records that are asked the question, and have been neither handed out nor kept for people."""
    return question.cases.filter(
        status=Status.UNREAD,
        asked=True,
        entry__handed_at=None,
        entry__sent_at=None,
        entry__read_in_full=False,
        document__notes_withdrawn=0,
    )


def is_right(kind: AnswerType, proposed: Value | None, answer: Value | None) -> bool:
    return proposed == answer if None in (proposed, answer) else kind.agree(answer, proposed)


class _Others(NamedTuple):
    """By entry: the answers that are or could be automatic, and the sum of the shares of them to be audited.

    `own` has the question's own part in those shares.
    """

    answers: Counter[int]
    audited: Mapping[int, float]
    own: Mapping[int, float]

    def beside(self, group: Group, entries: Sequence[int]) -> Group:
        answers = sum(self.answers[entry] - (entry in self.own) for entry in entries)
        audited = sum(self.audited.get(entry, 0) - self.own.get(entry, 0) for entry in entries)
        return replace(group, other_answers=answers / len(entries), shared=audited / max(answers, 1))


class _Planner:
    """Plans one question's offers."""

    def __init__(self, question: Question, sources: Sequence[Source], error: float, recall: int) -> None:
        frame = set(frame_of(question).values_list("entry", flat=True))
        answers = dict(question.cases.filter(status=Status.FINAL).values_list("entry", "value"))
        found, missed = positives_of(question)
        # A try that was taken back before its result may have been a look all the same.
        attempt = question.delegations.count() + 1
        self.question, self._seconds = question, _seconds_each(question)
        self._requirements = Requirements(error / 100, recall / 100, found, attempt, missed or 0)
        self.sources = [(each, *_groups(question.answer_type, each, frame, answers)) for each in sources]

    def offers(self, others: _Others | None = None) -> Iterator[Offer]:
        for source, members, groups in self.sources:
            if others:
                groups = {key: others.beside(group, list(members[key])) for key, group in groups.items()}
            offered = [
                OfferedGroup(*key, chosen, _reaching(members[key], chosen.threshold))
                for key, chosen in sorted(plan(groups, self._requirements).items())
            ]
            yield Offer(self.question, source, self._requirements.attempt, offered, self._seconds)


def _pool_evidence(planners: Sequence[_Planner]) -> None:
    """A source that is too sure of its “No” to one question tends to be so for the others of that type."""
    alike = defaultdict(list)
    for planner in planners:
        for source, _, groups in planner.sources:
            for key, group in groups.items():
                alike[source.key, planner.question.kind, group.is_negative].append((groups, key))
    for places in alike.values():
        evidence = pooled([groups[key].evidence for groups, key in places])
        for (groups, key), each in zip(places, evidence, strict=True):
            groups[key] = replace(groups[key], evidence=each)


def _audit_shares(offer: Offer) -> dict[int, float]:
    return {entry: group.plan.audit / group.plan.size for group in offer.groups for entry in group.values}


def _groups(
    kind: AnswerType, source: Source, frame: set[int], answers: Mapping[int, Value | None]
) -> tuple[dict[_Key, dict[int, Proposal]], dict[_Key, Group]]:
    """Each group's proposals by entry, and the group as a plan takes it."""
    members: dict[_Key, dict[int, Proposal]] = defaultdict(dict)
    checked = defaultdict(list)
    distinct = {repr(each.value): each.value for each in source.proposals.values()}
    keys = {text: _group_of(kind, value) for text, value in distinct.items()}
    for entry, proposal in source.proposals.items():
        if (key := keys[repr(proposal.value)]) and entry in frame:
            members[key][entry] = proposal
        elif key and entry in answers:
            checked[key].append((_number(proposal), is_right(kind, proposal.value, answers[entry])))
    return members, {
        key: Group(
            key[1], np.array(list(map(_number, members[key].values()))), curve_log_likelihoods(checked[key])
        )
        for key in sorted(members)
    }


def _group_of(kind: AnswerType, value: Value | None) -> _Key | None:
    """Numbers, dates and lists are too many to audit one by one."""
    if value is None:
        return "Not documented", True
    try:
        # The question may have changed since.
        kind.check(value)
    except Refusal:
        return None
    is_negative = not kind.is_positive(value)
    is_own_group = is_negative or (kind.categories and not kind.is_list)
    return kind.display(value) if is_own_group else "With a value", is_negative


def _number(proposal: Proposal) -> float:
    return nan if proposal.confidence is None else proposal.confidence


def _reaching(proposals: dict[int, Proposal], threshold: float | None) -> dict[int, Value | None]:
    return {
        entry: each.value
        for entry, each in proposals.items()
        if threshold is None or _number(each) >= threshold
    }


def _seconds_each(question: Question) -> float | None:
    """Reviewers' mean time on the question, for all the readings that a record gets."""
    timed = Review.objects.filter(
        assignment__case__question=question, assignment__task=Task.REVIEW, active_seconds__gt=0
    )
    mean = timed.aggregate(mean=Avg("active_seconds"))["mean"]
    return mean and mean * question.form.readings_per_record
