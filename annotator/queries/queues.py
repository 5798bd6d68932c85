"""Which records each task still wants, and in what order."""

from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.models import Assignment, Case, Question, Status, Task, User


def waiting(question: Question, task: str, user: User) -> QuerySet[Case]:
    """The cases that need the task and that this person may do, first to last, whether held or not."""
    cases = question.cases.all()
    finished = has_assignment(task=task, state=Assignment.State.FINISHED)
    if task == Task.REVIEW:
        cases = cases.filter(status=Status.UNREAD).order_by("-priority", "draw")
    elif task == Task.ADJUDICATE:
        cases = cases.filter(~finished, status__in=[Status.UNSURE, Status.DISPUTED])
        cases = cases.filter(~has_assignment(task=Task.REVIEW, user=user)).order_by("draw")
    else:
        likely_positive_first = models.Case(
            models.When(label=True, then=0), models.When(weak_label=True, then=1), default=2
        )
        cases = cases.filter(~finished).exclude(label=False)
        cases = cases.order_by(likely_positive_first, "-priority", "draw")
    return cases.filter(~has_assignment(task=task, user=user, state=Assignment.State.ASIDE))


def held_by_another(task: str, user: User) -> Exists:
    holds = Assignment.objects.filter(case=OuterRef("pk"), task=task, held_until__gt=timezone.now())
    return Exists(holds.exclude(user=user))


def has_assignment(**conditions: object) -> Exists:
    return Exists(Assignment.objects.filter(case=OuterRef("pk"), **conditions))


def own_assignments(question: Question, user: User) -> QuerySet[Assignment]:
    return Assignment.objects.filter(user=user, case__question=question)


def count_queue(question: Question, task: str, user: User) -> dict[str, int]:
    own = own_assignments(question, user).filter(task=task)
    return {
        "left": waiting(question, task, user).count(),
        **own.aggregate(
            done=Count("pk", filter=Q(state=Assignment.State.FINISHED)),
            aside=Count("pk", filter=Q(state=Assignment.State.ASIDE)),
        ),
    }


def finished_before(assignment: Assignment) -> int | None:
    """Where "back" leads from this assignment."""
    own = own_assignments(assignment.case.question, assignment.user).filter(task=assignment.task)
    earlier = own.filter(finished_at__lt=assignment.finished_at or timezone.now())
    return earlier.order_by("-finished_at").values_list("pk", flat=True).first()
