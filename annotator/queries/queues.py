"""Which records each task still wants, and in what order."""

from datetime import datetime

from django.db import models
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotator.models import (
    UNSETTLED,
    WAITING,
    Assignment,
    Case,
    Entry,
    Form,
    Question,
    Reading,
    Status,
    Task,
    User,
)


def queue_of(form: Form) -> QuerySet[Entry]:
    """The records that wait for a review by anyone, first to last."""
    return form.entries.filter(turn__gte=0).order_by("-turn", "draw")


def waiting(
    form: Form, task: str, user: User, question: Question | None = None, *, sent_to_anyone: bool = False
) -> QuerySet[Entry]:
    """The records that need this person's review or adjudication, first to last, whether held or not.

    With a question, only those that need it answered.
    """
    entries = form.entries.none() if form.locked_at else form.entries.all()
    entries = entries.filter(may_answer(task, user, question)).order_by("-turn", "draw")
    return entries if sent_to_anyone or task != Task.REVIEW else entries.filter(not_for_others(user))


def ranking_question(form: Form) -> Question | None:
    """The first that has weak labels, a model or codes; else the first yes/no, with keywords if any has."""
    questions = form.questions.filter(retired_at=None).defer("own_codes")
    learned = [each for each in questions if each.answer_type.learner]
    taught = [q for q in learned if q.label_rule_id or q.active_model_id or not q.answer_type.is_screening]
    worded = sorted(learned, key=lambda each: not each.keywords) if form.suggests else []
    return next(iter(taught or worded), None)


def suggested_ranking(form: Form) -> list[Question]:
    """The questions whose suggestions order the queue.

    All yes/no ones that every record is asked, unless weak labels, a model or an exclusion single one out.
    """
    first = ranking_question(form)
    questions = list(form.questions.filter(retired_at=None).defer("own_codes"))
    if not first or not first.answer_type.is_screening:
        return []
    if first.label_rule_id or first.active_model_id or any(each.exclusions for each in questions):
        return [first]
    return [
        each for each in questions if each.answer_type.is_screening and (each == first or not each.condition)
    ]


def may_answer(task: str, user: User, question: Question | None = None) -> Q:
    """A condition on entries. Nobody both reviews and adjudicates a record."""
    needs_them = Q(Exists(cases_to_answer(task, user, question).filter(entry=OuterRef("pk"))))
    own = Reading.objects.filter(entry=OuterRef("pk"), user=user)
    barred = Q(task=task, state=Reading.State.ASIDE)
    if task == Task.REVIEW:
        is_new = Q() if question else Q(status=Status.UNREAD)
        barred |= Q(task=Task.ADJUDICATE)
        return Q(turn__gte=0) & (is_new | needs_them) & ~Q(Exists(own.filter(barred)))
    reviewed = Q(task=Task.REVIEW, assignments__finished_at__isnull=False)
    return Q(status__in=[*UNSETTLED, Status.PENDING]) & needs_them & ~Q(Exists(own.filter(barred | reviewed)))


def not_for_others(user: User) -> Q:
    return Q(sent_to=None) | Q(sent_to=user)


def cases_to_answer(task: str, user: User, question: Question | None = None) -> QuerySet[Case]:
    """The cases that need the task, and that this person has not answered.

    An adjudicator's "unsure" thus leaves the question for another.
    """
    cases = Case.objects.filter(asked=True, status__in=WAITING if task == Task.REVIEW else UNSETTLED)
    cases = cases.filter(~has_finished(task=task, user=user))
    return cases.filter(question=question) if question else cases


def available(form: Form, task: str, user: User, question: Question | None = None) -> QuerySet[Entry]:
    """The waiting records that nobody else holds."""
    cases = cases_to_answer(task, user, question).filter(~taken_by_others(task, user), entry=OuterRef("pk"))
    return waiting(form, task, user, question).filter(Exists(cases))


def to_underline(question: Question, user: User) -> QuerySet[Case]:
    """Second passes, which measure agreement; then likely positives, those that would teach most first."""
    cases = question.cases.none() if question.form.locked_at or question.retired_at else question.asked_cases
    passes = Assignment.objects.filter(case__question=question, task=Task.UNDERLINE).exclude(finished_at=None)
    once = passes.values("case").annotate(people=Count("pk"), own=Count("pk", filter=Q(user=user)))
    second = Q(pk__in=once.filter(people=1, own=0).values("case"), percentile__lt=question.underline_twice)
    first = ~has_finished(task=Task.UNDERLINE)
    aside = has_assignment(task=Task.UNDERLINE, user=user, reading__state=Reading.State.ASIDE)
    likely = (
        Q(label=True) | Q(weak_label=True) | (Q(score__gt=0.5) if question.answer_type.is_screening else Q())
    )
    cases = cases.alias(percentile=F("entry__draw") % 100).filter(first | second, ~aside, sample=None)
    turn = models.Case(models.When(second, then=0), models.When(likely, then=1), default=2)
    return cases.exclude(label=False).order_by(turn, "-doubt", "-priority", "entry__draw")


def taken_by_others(task: str, user: User) -> Q:
    """A condition on cases: others hold it, or have done it, as often as the task is needed."""
    others = Assignment.objects.filter(case=OuterRef("pk"), task=task).exclude(user=user)
    holding = Q(reading__held_until__gt=timezone.now())
    if task != Task.REVIEW:
        return Q(Exists(others.filter(holding)))
    taken = others.filter(holding | Q(finished_at__isnull=False)).values("case").annotate(n=Count("pk"))
    return Q(entry__reviews_needed__lte=Coalesce(Subquery(taken.values("n")), 0))


def is_taken(reading: Reading) -> bool:
    """Whether what is left of the record has gone to someone else since this person was handed it."""
    left = Case.objects.filter(assignments__in=reading.assignments.filter(finished_at=None))
    left = left if reading.task == Task.UNDERLINE else left.filter(asked=True)
    return left.exists() and not left.filter(~taken_by_others(reading.task, reading.user)).exists()


def has_assignment(**conditions: object) -> Exists:
    return Exists(Assignment.objects.filter(case=OuterRef("pk"), **conditions))


def has_finished(**conditions: object) -> Exists:
    """A condition on cases: someone has answered it, or ended an underlining pass."""
    return has_assignment(finished_at__isnull=False, **conditions)


def own_readings(form: Form, user: User) -> QuerySet[Reading]:
    return Reading.objects.filter(user=user, entry__form=form)


def count_queue(form: Form, task: str, user: User, question: Question | None = None) -> dict[str, int]:
    if question and task == Task.UNDERLINE:
        left = to_underline(question, user).count()
    else:
        # Without the question, the count need not look inside unread records.
        left = waiting(form, task, user, None if form.only_question else question).count()
    counts = _of_task(form, task, user, question).aggregate(
        done=Count("pk", filter=Q(state=Reading.State.FINISHED)),
        aside=Count("pk", filter=Q(state=Reading.State.ASIDE)),
    )
    return {"left": left, **counts}


def reading_before(form: Form, task: str, user: User, moment: datetime | None) -> int | None:
    """Where "back" leads: the id of the reading finished last before the moment, or last of all."""
    return _finished_before(own_readings(form, user).filter(task=task), moment)


def assignment_before(question: Question, task: str, user: User, moment: datetime | None) -> int | None:
    return _finished_before(Assignment.objects.filter(user=user, task=task, case__question=question), moment)


def _finished_before(own: QuerySet[Reading] | QuerySet[Assignment], moment: datetime | None) -> int | None:
    earlier = own.filter(finished_at__lt=moment or timezone.now())
    return earlier.order_by("-finished_at").values_list("pk", flat=True).first()


def is_overruled(assignment: Assignment) -> bool:
    """Whether an adjudicator's decision stands above whatever this reviewer now says."""
    adjudications = assignment.case.assignments.filter(task=Task.ADJUDICATE).exclude(finished_at=None)
    return (
        assignment.task == Task.REVIEW and assignment.case.status == Status.FINAL and adjudications.exists()
    )


def _of_task(form: Form, task: str, user: User, question: Question | None) -> QuerySet[Reading]:
    own = own_readings(form, user).filter(task=task)
    return own.filter(assignments__case__question=question) if question else own
