"""How accurate the weak label and the model are, weighted by how the records came to be read."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from annotator.models import Question, Sample
from annotator.queries.study.frames import CALLED_POSITIVE, begun_before
from modeling.statistics.accuracy import Accuracy, Stratum, accuracy


@dataclass(frozen=True)
class ReplacedSample:
    seed: int
    frame: int
    size: int


@dataclass(frozen=True)
class Validation:
    """The accuracy of the weak label and the model, by the latest validation sample.

    `waiting` records, in it or begun before it, have no final label yet. The figures say nothing of
    `later_records`, imported after the draw. `erased` records were drawn, and are in no figure.
    """

    counted_whole: int
    weak_label: Accuracy | None
    model: Accuracy | None = None
    seed: int | None = None
    strata: list[dict[str, Any]] = field(default_factory=list)
    frame: int = 0
    size: int = 0
    waiting: int = 0
    later_records: int = 0
    erased: int = 0
    model_saw_sample: bool = False
    rule_came_later: bool = False
    replaced: list[ReplacedSample] = field(default_factory=list)


def validation_of(question: Question) -> Validation:
    cases = list(question.cases.values("pk", "stratum", "sample", "label", "weak_label", "score"))
    samples = list(question.samples.filter(kind=Sample.Kind.VALIDATION))
    if not samples:
        return _without_sample(question, cases)
    *earlier, sample = samples
    begun = set(question.cases.filter(begun_before(sample)).values_list("pk", flat=True))
    groups, whole, later = defaultdict(list), [], []
    for case in cases:
        if case["stratum"] is not None:
            groups[case["stratum"]].append(case)
        elif case["pk"] in begun:
            whole.append(case)
        else:
            later.append(case)
    if _all_labelled(later):
        whole, later = whole + later, []
    drawn = {number: [c for c in group if c["sample"] == sample.pk] for number, group in groups.items()}
    waiting = sum(case["label"] is None for group in (whole, *drawn.values()) for case in group)
    active = question.active_model
    saw_sample = active is not None and active.learned_until < sample.created_at
    weak_label = model = None
    if not waiting and question.label_rule_id:
        weak_label = accuracy([_weak(whole, whole), *(_weak(groups[n], drawn[n]) for n in groups)])
    if not waiting and active and not saw_sample:
        # It may have learned from any record outside the sample, so those cannot judge it.
        model = accuracy([Stratum(len(groups[n]), list(map(_by_model, drawn[n]))) for n in groups])
    return Validation(
        counted_whole=len(whole),
        weak_label=weak_label,
        model=model,
        seed=sample.seed,
        strata=sample.strata,
        frame=sample.frame,
        size=sample.size,
        waiting=waiting,
        later_records=len(later),
        erased=sample.size - sum(map(len, drawn.values())),
        model_saw_sample=saw_sample,
        rule_came_later=bool(question.label_rule and question.label_rule.created_at > sample.created_at),
        replaced=[ReplacedSample(each.seed, each.frame, each.size) for each in earlier],
    )


def _without_sample(question: Question, cases: list[Any]) -> Validation:
    """Records from the ranked queue count only for themselves, so only what is wholly read has a figure."""
    whole = [case for case in cases if case["label"] is not None]
    unread = _by_weak_label([case for case in cases if case["label"] is None])
    strata = [_weak(whole, whole), *(_weak(group, []) for group in unread if group)]
    return Validation(len(whole), accuracy(strata) if whole and question.label_rule_id else None)


def _weak(cases: list[Any], drawn: list[Any]) -> Stratum:
    """A stratum of weak labels.

    Once all the flagged records of a stratum are labelled, or all the others, they need no estimate.
    """
    flagged, others = _by_weak_label(cases)
    outcomes = [
        (case["label"], bool(case["weak_label"]))
        for every, sampled in zip((flagged, others), _by_weak_label(drawn), strict=True)
        for case in (every if _all_labelled(every) else sampled)
    ]
    return Stratum(len(cases), outcomes, flagged=len(flagged))


def _by_weak_label(cases: list[Any]) -> tuple[list[Any], list[Any]]:
    return [case for case in cases if case["weak_label"]], [case for case in cases if not case["weak_label"]]


def _all_labelled(cases: list[Any]) -> bool:
    return all(case["label"] is not None for case in cases)


def _by_model(case: Any) -> tuple[bool, bool]:
    return case["label"], (case["score"] or 0) > CALLED_POSITIVE
