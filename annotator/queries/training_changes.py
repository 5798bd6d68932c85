"""What has changed since a question's latest version was trained."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q

from annotator.models import Assignment, Case, Import, LabelRule, Question, Review, Task, TrainedModel


@dataclass(frozen=True)
class ChangesSinceTraining:
    answered: int
    underlined: int
    notes: int
    relabelled: bool


def changes_since_training(question: Question) -> ChangesSinceTraining | None:
    """The work and the notes that are new since the latest version; None before the first training."""
    return changes_by_question([question]).get(question.pk)


def changes_by_question(questions: Collection[Question]) -> dict[int, ChangesSinceTraining]:
    """The changes for each question that has been trained. The questions are all of one project."""
    versions = TrainedModel.objects.filter(question__in=questions).order_by("version")
    since = dict(versions.values_list("question", "learned_until"))
    if not since:
        return {}

    def count_cases(field: str, **conditions: str) -> dict[int, int]:
        is_new = Q()
        for pk, moment in since.items():
            is_new |= Q(case__question=pk, **{f"{field}__gt": moment})
        new = Assignment.objects.filter(is_new, **conditions).values_list("case__question")
        return dict(new.annotate(Count("case", distinct=True)))

    answered, underlined = count_cases("reviews__created_at"), count_cases("finished_at", task=Task.UNDERLINE)
    imports = Import.objects.filter(project__in={each.project_id for each in questions}, complete=True)
    added = list(imports.values_list("created_at", "notes_added"))
    rules = LabelRule.objects.filter(pk__in=[each.label_rule_id for each in questions])
    labelled = dict(rules.values_list("question", "created_at"))
    return {
        pk: ChangesSinceTraining(
            answered=answered.get(pk, 0),
            underlined=underlined.get(pk, 0),
            notes=sum(notes for at, notes in added if at > moment),
            relabelled=labelled.get(pk, moment) > moment,
        )
        for pk, moment in since.items()
    }


def answered_since(question: Question, since: datetime) -> int:
    answered = Review.objects.filter(created_at__gt=since).values("assignment__case")
    return Case.objects.filter(question=question, pk__in=answered).count()
