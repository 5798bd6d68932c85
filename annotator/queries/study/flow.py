"""How many records reached each step of a question, and how many were erased."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.utils import timezone

from annotator.models import (
    UNANSWERED,
    Assignment,
    Case,
    Form,
    Import,
    Missing,
    Note,
    Question,
    Status,
    Task,
)
from annotator.queries.current_reviews import current_reviews
from annotator.queries.queues import has_assignment
from annotator.queries.study.automatic import audited_entries


@dataclass(frozen=True)
class Flow:
    """`erased` records are in no figure. `opened` are those of the unread that a reviewer was handed.

    A record that was read is one of `ranked`, `sampled`, `sent` by an admin, and `answers_imported`.
    """

    erased: int
    patients: int
    notes: int
    opened: int
    ranked: int
    sampled: int
    several_reviews: int
    adjudicated: int
    in_trial: int
    new_notes: int
    lost_notes: int
    underlining_imported: int
    not_asked: int
    sent: int
    answers_imported: int


def flow_of(question: Question) -> Flow:
    """The question's counts. For a locked question, what later imports added or withdrew does not count."""
    read = ~Q(status__in=UNANSWERED)
    finished = Assignment.objects.filter(case=OuterRef("pk"), finished_at__isnull=False)
    several = (
        finished.filter(task=Task.REVIEW, imported=False)
        .values("case")
        .annotate(n=Count("pk"))
        .filter(n__gt=1)
    )
    underlined = {"task": Task.UNDERLINE, "finished_at__isnull": False}
    only_imported = has_assignment(**underlined) & ~has_assignment(**underlined, imported=False)
    form, imported = question.form, Q(has_assignment(task=Task.REVIEW, imported=True))
    drawn = Q(sample__isnull=False) | Q(entry__in=audited_entries(form))
    queued = read & ~drawn & ~imported
    counts = question.asked_cases.aggregate(
        patients=Count("document__patient_key", distinct=True),
        opened=Count("pk", filter=Q(status=Status.UNREAD, entry__handed_at__isnull=False)),
        ranked=Count("pk", filter=queued & Q(entry__sent_at=None)),
        sent=Count("pk", filter=queued & Q(entry__sent_at__isnull=False)),
        answers_imported=Count("pk", filter=read & imported),
        sampled=Count("pk", filter=read & drawn & ~imported),
        in_trial=Count("pk", filter=read & Q(entry__trial_share__isnull=False)),
    )
    notes = Note.objects.filter(source__in=_imports(form)).exclude(withdrawn_at__lt=_as_of(form))
    return Flow(
        erased=erased_from(form),
        not_asked=question.cases.filter(status=Status.NOT_ASKED).count(),
        notes=notes.count(),
        several_reviews=question.asked_cases.filter(read, Exists(several)).count(),
        adjudicated=question.cases.filter(
            Exists(adjudications().filter(case=OuterRef("pk"))), status=Status.FINAL
        ).count(),
        new_notes=gained_notes(form, question.cases.all()),
        lost_notes=lost_notes(form, question.cases.all()),
        underlining_imported=question.cases.filter(only_imported).count(),
        **counts,
    )


def erased_from(form: Form) -> int:
    """The records that were imported, and are in no figure."""
    return _erased_before_lock(form) + missing_since_lock(form)


def missing_since_lock(form: Form) -> int:
    """The form's own records that have been erased since its lock. An erasure names no form."""
    if not form.locked_at:
        return 0
    imported = _imports(form).aggregate(total=Sum("records_added", default=0))["total"]
    missing = imported - _erased_before_lock(form) - form.entries.count()
    later = form.project.erasures.filter(created_at__gte=form.locked_at)
    return max(0, min(missing, later.aggregate(total=Sum("records", default=0))["total"]))


def gained_notes(form: Form, cases: QuerySet[Case]) -> int:
    """Records that gained a note after they were read."""
    grown = cases.filter(notes_read__lt=F("document__note_count"))
    notes = Count("document__notes", filter=Q(document__notes__source__in=_imports(form)))
    stale = grown.alias(notes=notes).filter(notes_read__lt=F("notes"))
    return len({document for _, document in stale.values_list("pk", "document")})


def lost_notes(form: Form, cases: QuerySet[Case]) -> int:
    """Records that had a note withdrawn after someone opened them."""
    shrunk = cases.filter(
        document__notes__withdrawn_at__range=(F("assignments__created_at"), _as_of(form)),
        document__notes_withdrawn__gt=0,
    )
    return shrunk.values("document").distinct().count()


def adjudications() -> QuerySet[Assignment]:
    """An adjudicator who ends on "unsure" has settled nothing."""
    decision = current_reviews().filter(assignment=OuterRef("pk")).exclude(missing=Missing.UNSURE)
    return Assignment.objects.filter(Exists(decision), task=Task.ADJUDICATE)


def _as_of(form: Form) -> datetime:
    return form.locked_at or timezone.now()


def _imports(form: Form) -> QuerySet[Import]:
    return form.project.imports.filter(complete=True, created_at__lt=_as_of(form))


def _erased_before_lock(form: Form) -> int:
    erasures = form.project.erasures.filter(created_at__lt=_as_of(form))
    return erasures.aggregate(total=Sum("records", default=0))["total"]
