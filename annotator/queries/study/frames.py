"""What samples are drawn from, and what they keep out of training."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from annotator.models import WAITING, Case, Form, Question, Sample, Status, Task
from annotator.queries.queues import has_assignment

CALLED_POSITIVE = 0.5


def trainable(question: Question) -> QuerySet[Case]:
    """No record of a patient who is in a validation sample."""
    kept_out = question.cases.filter(sample__kind=Sample.Kind.VALIDATION).values("document__patient_key")
    return (
        question.asked_cases.exclude(document__patient_key__in=kept_out)
        if kept_out.exists()
        else question.asked_cases
    )


def can_be_sampled(question: Question) -> bool:
    """Only a search for positives among all records has samples and a stopping rule."""
    return question.answer_type.is_screening and question.is_asked_of_all


def has_unread_sample(form: Form) -> bool:
    return Case.objects.filter(question__form=form, sample__isnull=False, status__in=WAITING).exists()


def never_handed_out(question: Question) -> QuerySet[Case]:
    """The frame of a sample. It has the records that an admin sent, so it covers every unread record."""
    return question.cases.filter(entry__handed_at=None, sample=None, status=Status.UNREAD)


def begun_before(sample: Sample) -> Q:
    """A condition on cases: handed to a reviewer, or answered by an import, before the draw."""
    imported = has_assignment(task=Task.REVIEW, imported=True, created_at__lt=sample.created_at)
    return Q(entry__handed_at__lt=sample.created_at) | Q(imported)


def smallest_sample(stratum_sizes: Iterable[int]) -> int:
    return sum(min(2, size) for size in stratum_sizes)


def strata_for(question: Question, kind: str) -> dict[str, list[int]]:
    """The frame's ids. An audit has one stratum."""
    strata = defaultdict(list)
    for pk, weak, score in (
        never_handed_out(question).order_by("document").values_list("pk", "weak_label", "score")
    ):
        model = "" if score is None else f", model {'yes' if score > CALLED_POSITIVE else 'no'}"
        strata[
            "Unread" if kind == Sample.Kind.AUDIT else f"Weak label {'yes' if weak else 'no'}{model}"
        ].append(pk)
    return dict(sorted(strata.items(), reverse=True))
