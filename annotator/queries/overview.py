"""Where all of a project's forms stand, in a number of queries that does not depend on what they hold."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db import models
from django.db.models import Count, Exists, OuterRef, Prefetch, QuerySet

from annotator.models import (
    UNSETTLED,
    Assignment,
    Case,
    Entry,
    Form,
    Job,
    Project,
    Question,
    Status,
    Task,
    User,
)
from annotator.queries import queues
from annotator.queries.training_changes import ChangesSinceTraining, changes_by_question


@dataclass(frozen=True)
class Learning:
    """What a question's model has to learn from."""

    weak_labels: Counter[bool]
    underlined: int
    changes: ChangesSinceTraining | None
    is_training: bool


@dataclass(frozen=True)
class Overview:
    """`learning` is that of the form's only question, and `to_do` the tasks with records for one person."""

    form: Form
    statuses: Counter[str]
    learning: Learning | None
    to_do: set[Task]

    @property
    def records(self) -> int:
        """The number of records of which something is asked."""
        return self.statuses.total() - self.statuses[Status.NOT_ASKED]

    @property
    def pending(self) -> int:
        return self.statuses[Status.PENDING]

    @property
    def unsettled(self) -> int:
        return sum(self.statuses[status] for status in UNSETTLED)

    @property
    def final(self) -> int:
        return self.statuses[Status.FINAL]

    @property
    def automatic(self) -> int:
        return self.statuses[Status.AUTOMATIC]

    @property
    def done(self) -> int:
        """The number of records that wait for no reviewer."""
        return self.final + self.unsettled + self.automatic


def forms_of(project: Project) -> QuerySet[Form]:
    """The project's forms, with their questions and those questions' active models."""
    questions = Question.objects.select_related("active_model")
    large = ("dictionary_row", "active_model__file", "active_model__outcomes", "active_model__summary")
    return project.forms.prefetch_related(Prefetch("questions", questions.defer(*large)))


def overviews_of(project: Project, user: User, tasks: Collection[Task]) -> list[Overview]:
    forms = list(forms_of(project))
    statuses: dict[int, Counter[str]] = defaultdict(Counter)
    for form, status, count in (
        Entry.objects.filter(form__in=forms).values_list("form", "status").annotate(Count("pk"))
    ):
        statuses[form][status] = count
    learning = _learning([form.only_question for form in forms if form.only_question])
    waiting = {task: _forms_waiting(forms, task, user) for task in tasks}
    return [
        Overview(
            form,
            statuses[form.pk],
            learning.get(form.pk),
            {task for task in tasks if form.pk in waiting[task]},
        )
        for form in forms
    ]


def count_underlined(questions: Collection[Question]) -> dict[int, int]:
    """The number of records with a finished underlining pass, by question."""
    passes = Assignment.objects.filter(reading__question__in=questions, finished_at__isnull=False)
    return dict(passes.values_list("reading__question").annotate(Count("case", distinct=True)))


def _learning(questions: Sequence[Question]) -> dict[int, Learning]:
    """What each question's model has to learn from, by form."""
    labelled = Case.objects.filter(question__in=questions, weak_label__isnull=False).exclude(
        status=Status.NOT_ASKED
    )
    labels: dict[int, Counter[bool]] = defaultdict(Counter)
    for question, label, count in labelled.values_list("question", "weak_label").annotate(Count("pk")):
        labels[question][bool(label)] = count
    underlined, changes = count_underlined(questions), changes_by_question(questions)
    under_way = Job.objects.filter(question__in=questions, kind=Job.Kind.TRAIN, state__in=Job.UNFINISHED)
    training = set(under_way.values_list("question", flat=True))
    return {
        each.form_id: Learning(
            labels[each.pk], underlined.get(each.pk, 0), changes.get(each.pk), each.pk in training
        )
        for each in questions
    }


def _forms_waiting(forms: Sequence[Form], task: Task, user: User) -> set[int]:
    """The ids of those with a record for this person. Underlining is counted only for an only question."""
    has_work: models.Case | Exists
    if task == Task.UNDERLINE:
        only = (form.only_question for form in forms if form.only_question)
        whens = (models.When(pk=each.form_id, then=Exists(queues.to_underline(each, user))) for each in only)
        has_work = models.Case(*whens, default=False, output_field=models.BooleanField())
    else:
        entries = Entry.objects.filter(queues.may_answer(task, user), form=OuterRef("pk"))
        has_work = Exists(entries.filter(queues.not_for_others(user)) if task == Task.REVIEW else entries)
    unlocked = Form.objects.filter(pk__in=[form.pk for form in forms if not form.locked_at])
    return set(unlocked.filter(has_work).values_list("pk", flat=True))
