"""What the audit of a delegation shows."""

from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import Count, QuerySet

from annotator.models import SETTLED, DelegatedAnswer, Delegation, Question
from annotator.queries.delegating.offers import is_right
from annotator.queries.delegating.recall import positives_of
from modeling.statistics import certification

Json = dict[str, Any]


@dataclass(frozen=True)
class GroupResult:
    """The bounds are on the answers that the audit did not read. Erased records are not counted."""

    size: int
    audited: int
    wrong: int
    wrong_at_most: int
    missed: int | None
    missed_at_most: int | None
    passes: bool


def unread_in_audit(delegation: Delegation) -> QuerySet[DelegatedAnswer]:
    return delegation.answers.filter(is_audited=True).exclude(case__status__in=SETTLED)


def results_of(delegation: Delegation) -> list[Json]:
    """Each group's result, once the audit is read.

    Where people's answers did not lead to the question, the source was wrong.
    """
    kind, sizes = (
        delegation.question.answer_type,
        dict(delegation.answers.values_list("group").annotate(Count("pk"))),
    )
    audited = delegation.answers.filter(is_audited=True)
    rows = list(audited.values_list("group", "value", "case__value", "case__asked", "case__label"))
    results = []
    for index, group in enumerate(delegation.groups):
        own, size = [row[1:] for row in rows if row[0] == index], sizes.get(index, 0)
        wrong = sum(not (asked and is_right(kind, value, answer)) for value, answer, asked, _ in own)
        most_wrong = certification.error_upper_bound(size, len(own), wrong, delegation.attempt)
        missed = most_missed = None
        if group["is_negative"]:
            missed = sum(bool(label) for *_, label in own)
            most_missed = certification.error_upper_bound(size, len(own), missed, delegation.attempt)
        passes = most_wrong <= group["most_wrong"] and (most_missed or 0) <= (group["most_missed"] or 0)
        results.append(asdict(GroupResult(size, len(own), wrong, most_wrong, missed, most_missed, passes)))
    return results


def delegations_of(question: Question) -> list[Json]:
    """Every try, as plain data that names no record. `left` counts the answers that stand on it today."""
    left = dict(question.cases.exclude(delegation=None).values_list("delegation").annotate(Count("pk")))
    least_recall = positives_of(question).least_recall
    return [
        {
            "number": number,
            "state": each.state,
            "source": each.source_kind,
            "source_name": each.source_name,
            "error": each.error,
            "recall": each.recall,
            "attempt": each.attempt,
            "confidence": 1 - certification.risk(each.attempt),
            "seed": each.seed,
            "drawn_on": each.created_at.date().isoformat(),
            "unread_in_audit": unread_in_audit(each).count()
            if each.state == Delegation.State.AUDITING
            else 0,
            "left": left.get(each.pk, 0),
            "least_recall": least_recall if each.state == Delegation.State.CERTIFIED else None,
            "groups": [
                group | {"result": each.results[index] if each.results else None}
                for index, group in enumerate(each.groups)
            ],
        }
        for number, each in enumerate(question.delegations.all(), 1)
    ]
