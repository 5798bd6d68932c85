"""How accurate the weak label and the model are, weighted by how the records came to be read."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from annotator.models import Question, Sample
from annotator.queries.study.frames import CALLED_POSITIVE
from modeling.statistics.accuracy import Accuracy, Stratum, accuracy


@dataclass(frozen=True)
class Validation:
    """`waiting` records, in the sample or begun before it, have no final label yet."""

    seed: int | None
    strata: list[dict[str, Any]]
    frame: int
    size: int
    counted_whole: int
    waiting: int
    weak_label: Accuracy | None
    model: Accuracy | None
    model_saw_sample: bool
    rule_came_later: bool = False


def validation_of(question: Question) -> Validation:
    sample = question.samples.filter(kind=Sample.Kind.VALIDATION).last()
    if sample is None:
        return _without_sample(question)
    before = Q(handed_at__lt=sample.created_at)
    cases = question.cases.filter(before | Q(stratum__isnull=False))
    groups = defaultdict(list)
    for case in cases.values("stratum", "sample", "label", "weak_label", "score"):
        groups[case["stratum"]].append(case)
    whole = groups.pop(None, [])
    drawn = {number: [c for c in group if c["sample"] == sample.pk] for number, group in groups.items()}
    waiting = sum(case["label"] is None for group in (whole, *drawn.values()) for case in group)
    active = question.active_model
    saw_sample = active is not None and active.learned_until < sample.created_at
    weak_label = model = None
    if not waiting and question.label_rule_id:
        weak_label = accuracy([_weak(whole, whole), *(_weak(groups[n], drawn[n]) for n in groups)])
    if not waiting and active and not saw_sample:
        # It learned from the records that were read before the draw, so those cannot judge it.
        model = accuracy([Stratum(len(groups[n]), list(map(_by_model, drawn[n]))) for n in groups])
    return Validation(
        sample.seed,
        sample.strata,
        sample.frame,
        sample.size,
        len(whole),
        waiting,
        weak_label,
        model,
        saw_sample,
        rule_came_later=bool(question.label_rule and question.label_rule.created_at > sample.created_at),
    )


def _without_sample(question: Question) -> Validation:
    """Records from the ranked queue count only for themselves, so only what is wholly read has a figure."""
    cases = list(question.cases.values("label", "weak_label"))
    whole = [case for case in cases if case["label"] is not None]
    unread = [
        [c for c in cases if c["label"] is None and bool(c["weak_label"]) == flag] for flag in (True, False)
    ]
    strata = [_weak(whole, whole), *(_weak(group, []) for group in unread if group)]
    weak_label = accuracy(strata) if whole and question.label_rule_id else None
    return Validation(None, [], 0, 0, len(whole), 0, weak_label, None, False)


def _weak(cases: list[Any], read: list[Any]) -> Stratum:
    outcomes = [(case["label"], bool(case["weak_label"])) for case in read]
    return Stratum(len(cases), outcomes, flagged=sum(bool(case["weak_label"]) for case in cases))


def _by_model(case: Any) -> tuple[bool, bool]:
    return case["label"], (case["score"] or 0) > CALLED_POSITIVE
