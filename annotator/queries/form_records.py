"""The admin's list of a form's records."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from annotator.models import (
    UNSETTLED,
    WAITING,
    Case,
    Delegation,
    Entry,
    Form,
    Question,
    Reading,
    Role,
    Status,
    User,
)
from annotator.queries.facts import names_in

MOST_SENT = 5000
"""Records in one request to send them or take them back."""

_NEW_NOTES = Exists(
    Case.objects.filter(entry=OuterRef("pk"), notes_read__lt=OuterRef("document__note_count"))
)
_NOTE_WITHDRAWN = Exists(
    Reading.objects.filter(entry=OuterRef("pk"), created_at__lt=OuterRef("document__last_withdrawal"))
)
_ANY_AUTOMATIC = Exists(Case.objects.filter(entry=OuterRef("pk"), status=Status.AUTOMATIC))

# Every record is in exactly one of these.
STAGES: dict[str, tuple[str, Q]] = {
    "complete": ("Complete", Q(status=Status.FINAL, exclusion="")),
    "automatic": ("Complete, with automatic answers", Q(status=Status.AUTOMATIC, exclusion="")),
    "excluded": ("Excluded", Q(status__in=[Status.FINAL, Status.AUTOMATIC]) & ~Q(exclusion="")),
    "unsettled": ("Unsure or disputed", Q(status__in=UNSETTLED)),
    "pending": ("Awaiting another review", Q(status=Status.PENDING)),
    "unread": ("Unread", Q(status=Status.UNREAD)),
    "not-asked": ("Not on this form", Q(status=Status.NOT_ASKED)),
}
UNFINISHED_STAGES = ("unsettled", "pending", "unread")
FILTERS: dict[str, tuple[str, Q]] = {
    "all": ("All records", Q()),
    **STAGES,
    "any-automatic": ("Any automatic answer", Q(_ANY_AUTOMATIC)),
    "sent": ("Sent", Q(status__in=WAITING, sent_at__isnull=False)),
    "new-notes": ("New notes since answered", Q(_NEW_NOTES)),
    "note-withdrawn": ("Note withdrawn since opened", Q(_NOTE_WITHDRAWN)),
}
FILTER_NAMES = list(FILTERS)
AUTOMATIC_FILTERS = ("automatic", "any-automatic")


@dataclass(frozen=True)
class Row:
    entry: Entry
    cases: list[Case]
    new_notes: bool
    note_withdrawn: bool


def filter_titles(form: Form) -> dict[str, str]:
    is_tried = Delegation.objects.filter(question__form=form).exists()
    return {name: title for name, (title, _) in FILTERS.items() if is_tried or name not in AUTOMATIC_FILTERS}


def list_entries(form: Form, *, show: str = "all") -> QuerySet[Entry]:
    """The form's entries, in the order that they were imported."""
    return form.entries.filter(FILTERS[show][1]).order_by("pk")


def rows_of(page: Iterable[Entry], questions: Sequence[Question]) -> list[Row]:
    """The rows for one page of entries, so that the database works out no more than is shown."""
    ids, by_id = [entry.pk for entry in page], {question.pk: question for question in questions}
    cases = {}
    for case in Case.objects.filter(entry__in=ids, question__in=questions):
        case.question = by_id[case.question_id]
        cases[case.entry_id, case.question_id] = case
    entries = Entry.objects.filter(pk__in=ids).select_related("document", "sent_to").order_by("pk")
    return [
        Row(entry, [cases[entry.pk, pk] for pk in by_id], entry.new_notes, entry.note_withdrawn)
        for entry in entries.annotate(new_notes=_NEW_NOTES, note_withdrawn=_NOTE_WITHDRAWN)
    ]


def count_stages(form: Form) -> dict[str, int]:
    counts = form.entries.aggregate(
        **{name.replace("-", "_"): Count("pk", filter=within) for name, (_, within) in STAGES.items()}
    )
    return dict(zip(STAGES, counts.values(), strict=True))


def may_gain_records(form: Form) -> bool:
    """Whether a record is off the form while an answer that the form's condition names is not final."""
    named = form.project.questions.filter(variable__in=names_in([form]))
    open_cases = Case.objects.filter(question__in=named, status__in=[*WAITING, *UNSETTLED])
    outside = form.entries.filter(status=Status.NOT_ASKED, document__in=open_cases.values("document"))
    return not form.locked_at and outside.exists()


def reviewers_of(form: Form) -> list[User]:
    """The members to whom records can be sent."""
    members = form.project.memberships.filter(user__is_active=True).select_related("user")
    return [member.user for member in members.order_by("user__name") if Role.REVIEWER in member.roles]
