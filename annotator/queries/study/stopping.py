"""Whether enough of the positives have been found."""

from dataclasses import dataclass

from django.db.models import Count, Q

from annotator.models import Delegation, Question, Sample, Status
from annotator.queries.study.automatic import audited_entries
from annotator.queries.study.frames import begun_before, never_handed_out, smallest_sample
from modeling.statistics import stopping

ALLOWANCES = (0, 1, 2)


@dataclass(frozen=True)
class Audit:
    """`result` is None while `waiting` records, in the sample or begun before it, have no final label.

    `size` leaves out the `erased` records that were drawn.
    """

    number: int
    seed: int
    target: float
    frame: int
    size: int
    found: int
    hits: int
    waiting: int
    later_records: int
    erased: int
    result: stopping.AuditResult | None


@dataclass(frozen=True)
class Offer:
    allowed: int
    size: int


@dataclass(frozen=True)
class Stopping:
    """`negatives_left_out` of the test were sent by an admin, imported, or in the audit of a try."""

    target: float
    labels: list[bool]
    found: int
    since_last_positive: int
    unlabelled: int
    expected_unread: float | None
    p: float | None
    negatives_left_out: int
    audits: list[Audit]
    frame: int
    offers: list[Offer]


def stopping_of(question: Question, reading_order: list[int]) -> Stopping:
    final = question.cases.filter(status=Status.FINAL).order_by("pk")
    rows = final.values_list("pk", "handed_score", "label", "entry__sent_at", "sample")
    by_case = {pk: (score, bool(label)) for pk, score, label, _, _ in rows}
    imported = by_case.keys() - set(reading_order)
    picked = imported | {pk for pk, _, _, sent_at, sample in rows if sent_at and not sample}
    picked |= set(final.filter(entry__in=audited_entries(question.form)).values_list("pk", flat=True))
    order = [*sorted(imported), *(pk for pk in reading_order if pk in by_case)]
    labels, target = [by_case[pk][1] for pk in order], question.target_recall / 100
    # A run of negatives says that few positives are left only if nobody chose those records.
    tested = [label for pk, label in zip(order, labels, strict=True) if label or pk not in picked]
    read = [by_case[pk] for pk in order if pk not in picked]
    scores = list(question.cases.exclude(status=Status.FINAL).values_list("score", flat=True))
    scored = [(score, label) for score, label in read if score is not None]
    known = [score for score in scores if score is not None]
    audits = [
        _audit(sample, n) for n, sample in enumerate(question.samples.filter(kind=Sample.Kind.AUDIT), 1)
    ]
    is_delegated = question.delegations.filter(state__in=Delegation.ACTIVE).exists()
    found, frame = sum(labels), 0 if is_delegated else never_handed_out(question).count()
    return Stopping(
        target=target,
        labels=labels,
        found=found,
        since_last_positive=tested[::-1].index(True) if found else len(tested),
        unlabelled=len(scores),
        expected_unread=stopping.expected_unread(scored, known) if known else None,
        p=stopping.stopping_p(tested, len(scores), target) if found else None,
        negatives_left_out=len(labels) - len(tested),
        audits=audits,
        frame=frame,
        offers=_offers(found, frame, target, attempt=len(audits) + 1) if found and frame else [],
    )


def _offers(found: int, frame: int, target: float, *, attempt: int) -> list[Offer]:
    """The audit sizes to offer: each once, with the most hits that it allows, and none too small to draw."""
    allowed_by_size = {}
    for allowed in ALLOWANCES:
        size = stopping.audit_size(found, frame, target, attempt=attempt, allowed=allowed)
        allowed_by_size[max(size, smallest_sample([frame]))] = allowed
    return [Offer(allowed, size) for size, allowed in allowed_by_size.items()]


def _audit(sample: Sample, number: int) -> Audit:
    drawn, before = Q(sample=sample), begun_before(sample)
    counts = sample.question.cases.aggregate(
        found=Count("pk", filter=before & Q(label=True)),
        hits=Count("pk", filter=drawn & Q(label=True)),
        waiting=Count("pk", filter=(before | drawn) & Q(label=None)),
        # Not the number drawn: a record that has been erased since shows nothing.
        size=Count("pk", filter=drawn),
        records=Count("pk"),
        imported_since=Count("pk", filter=Q(document__source__created_at__gt=sample.created_at)),
    )
    result = None
    if not counts["waiting"]:
        result = stopping.audit_result(
            counts["found"], sample.frame, counts["size"], counts["hits"], attempt=number
        )
    # Erasures hide new records from the first count; an import under way at the draw, from the second.
    later = max(counts.pop("records") - sample.records, counts.pop("imported_since"))
    return Audit(
        number,
        sample.seed,
        sample.target_recall / 100,
        sample.frame,
        later_records=later,
        erased=sample.size - counts["size"],
        result=result,
        **counts,
    )
