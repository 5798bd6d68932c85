"""Everything that the study page, the report and the API say of a question."""

from dataclasses import dataclass

from django.db.models import Count, F, Q, Sum
from django.utils import timezone

from annotator.models import WAITING, Assignment, Note, Question, Status, Task
from annotator.queries.progress import Progress, progress_of
from annotator.queries.queues import has_assignment
from annotator.queries.study.answers import Answers, Pace
from annotator.queries.study.stopping import Stopping, stopping_of
from annotator.queries.study.validation import Validation, validation_of
from modeling.statistics.agreement import Agreement
from modeling.statistics.trial import Trial


@dataclass(frozen=True)
class Flow:
    erased: int
    patients: int
    notes: int
    ranked: int
    sampled: int
    several_reviews: int
    adjudicated: int
    in_trial: int
    new_notes: int


@dataclass(frozen=True)
class Study:
    progress: Progress
    flow: Flow
    reviewers: int
    answers_by_guideline: dict[int, int]
    readings_by_model: dict[int, int]
    pace: Pace | None
    agreement: Agreement | None
    trial: Trial | None
    stopping: Stopping | None
    validation: Validation | None


def study_of(question: Question) -> Study:
    """A coding question has no positives to find, so no stopping rule and no validation sample."""
    answers = Answers(question)
    shown = Assignment.objects.filter(
        case__question=question, task=Task.REVIEW, state=Assignment.State.FINISHED, highlight__isnull=False
    )
    return Study(
        progress=progress_of(question),
        flow=_flow(question),
        reviewers=answers.reviewers(),
        answers_by_guideline=dict(answers.by_guideline()),
        readings_by_model=dict(shown.values_list("highlight__model__version").annotate(Count("pk"))),
        pace=answers.pace(),
        agreement=answers.agreement(),
        trial=answers.trial(),
        stopping=None if question.is_coding else stopping_of(question, answers.reading_order()),
        validation=None if question.is_coding else validation_of(question),
    )


def _flow(question: Question) -> Flow:
    read = ~Q(status__in=WAITING)
    ruled = has_assignment(task=Task.ADJUDICATE, state=Assignment.State.FINISHED)
    counts = question.cases.aggregate(
        patients=Count("document__patient_key", distinct=True),
        ranked=Count("pk", filter=read & Q(sample=None)),
        sampled=Count("pk", filter=read & Q(sample__isnull=False)),
        several_reviews=Count("pk", filter=read & Q(reviews_needed__gt=1)),
        in_trial=Count("pk", filter=read & Q(trial_share__isnull=False)),
        new_notes=Count("pk", filter=Q(notes_read__lt=F("document__note_count"))),
    )
    imports = question.project.imports.filter(
        complete=True, created_at__lt=question.locked_at or timezone.now()
    )
    counts["notes"] = Note.objects.filter(source__in=imports).count()
    counts |= question.project.erasures.aggregate(erased=Sum("records", default=0))
    return Flow(adjudicated=question.cases.filter(ruled, status=Status.FINAL).count(), **counts)
