"""The admin's list of a question's records."""

from django.db.models import F, Q, QuerySet

from annotator.models import Assignment, Case, Question, Status, Task
from annotator.queries.queues import has_assignment

FILTERS: dict[str, tuple[str, Q]] = {
    "all": ("All records", Q()),
    "unread": ("Unread", Q(status=Status.UNREAD)),
    "yes": ("Final: yes", Q(label=True)),
    "no": ("Final: no", Q(label=False)),
    "unsettled": ("Unsure or disputed", Q(status__in=[Status.UNSURE, Status.DISPUTED])),
    "new-notes": ("New notes since answered", Q(notes_read__lt=F("document__note_count"))),
    "weak-positive": ("Weak label: yes", Q(weak_label=True)),
    "weak-wrong": ("Weak label was wrong", Q(weak_label=True, label=False) | Q(weak_label=False, label=True)),
    "underlined": ("Underlined", Q(underlined=True)),
}


def list_records(question: Question, *, show: str = "all") -> QuerySet[Case]:
    """The likeliest first."""
    cases = question.cases.select_related("document").defer("document__codes")
    cases = cases.annotate(underlined=has_assignment(task=Task.UNDERLINE, state=Assignment.State.FINISHED))
    return cases.filter(FILTERS[show][1]).order_by("-priority", "draw", "pk")
