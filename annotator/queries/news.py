"""What has changed since a question's latest version was trained."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Sum

from annotator.models import Case, Question, Review, Task


@dataclass(frozen=True)
class News:
    answered: int
    underlined: int
    notes: int
    relabelled: bool


def news_of(question: Question) -> News | None:
    """None before the first training."""
    latest = question.versions.first()
    if latest is None:
        return None
    since, rule = latest.learned_until, question.label_rule
    passes = question.cases.filter(assignments__task=Task.UNDERLINE, assignments__finished_at__gt=since)
    imports = question.project.imports.filter(complete=True, created_at__gt=since)
    return News(
        answered=answered_since(question, since),
        underlined=passes.distinct().count(),
        notes=imports.aggregate(notes=Sum("notes_added", default=0))["notes"],
        relabelled=rule is not None and rule.created_at > since,
    )


def answered_since(question: Question, since: datetime) -> int:
    answered = Review.objects.filter(created_at__gt=since).values("assignment__case")
    return Case.objects.filter(question=question, pk__in=answered).count()
