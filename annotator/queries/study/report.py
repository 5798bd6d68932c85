"""Everything that the study page, the report and the API say of a question."""

from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import Count

from annotator.models import Assignment, LockedReport, Question, Task
from annotator.queries.progress import Progress, progress_of
from annotator.queries.study.answers import Answers, Pace, countable
from annotator.queries.study.automatic import Automatic, automatic_figures
from annotator.queries.study.flow import Flow, flow_of, missing_since_lock
from annotator.queries.study.frames import can_be_sampled
from annotator.queries.study.stopping import Stopping, stopping_of
from annotator.queries.study.suggestions import WithAndWithout, with_and_without
from annotator.queries.study.validation import Validation, validation_of
from modeling.statistics.agreement import Agreement
from modeling.statistics.trial import Trial

Figures = dict[str, Any]


@dataclass(frozen=True)
class ErasedAfterLock:
    """Records are `left_out` only if version 0.1 erased them, since it kept no figures at the lock."""

    counted: int
    left_out: int


@dataclass(frozen=True)
class Study:
    """A locked question stores this, so it must never hold an id or text from a record."""

    progress: Progress
    flow: Flow
    erased_after_lock: ErasedAfterLock
    reviewers: int
    answers_by_guideline: dict[str, int]
    readings_by_model: dict[str, int]
    pace: Pace | None
    agreement: Agreement | None
    trial: Trial | None
    suggestions: WithAndWithout | None
    stopping: Stopping | None
    validation: Validation | None
    automatic: Automatic | None


def figures_of(question: Question) -> Figures:
    """A `Study` as plain data: the one kept at the lock, or else today's."""
    kept = LockedReport.objects.filter(question=question).first()
    figures = kept.figures if kept else compute_figures(question)
    figures["erased_after_lock"]["counted"] = kept.records_erased if kept else 0
    if stopping := figures["stopping"]:
        stopping["labels"] = [digit == "1" for digit in stopping["labels"]]
    return figures


def compute_figures(question: Question) -> Figures:
    """The labels, the only part that grows with the cohort, take one character each."""
    study = _study(question)
    figures = asdict(study)
    figures["progress"]["read"] = study.progress.read
    if study.stopping:
        figures["stopping"]["labels"] = "".join(str(int(label)) for label in study.stopping.labels)
    return figures


def _study(question: Question) -> Study:
    """Time is that of a whole reading, so on a larger form the pace and the trial are the form's figures."""
    is_search, is_alone = can_be_sampled(question), question.form.only_question is not None
    answers = Answers(question)
    shown = Assignment.objects.filter(
        case__in=countable(question), task=Task.REVIEW, finished_at__isnull=False, highlight__isnull=False
    )
    by_model = shown.values_list("highlight__model__version").annotate(Count("pk"))
    return Study(
        progress=progress_of(question),
        flow=flow_of(question),
        erased_after_lock=ErasedAfterLock(counted=0, left_out=missing_since_lock(question.form)),
        reviewers=answers.reviewers(),
        answers_by_guideline={str(version): count for version, count in answers.by_guideline().items()},
        readings_by_model={str(version): count for version, count in by_model},
        pace=answers.pace() if is_alone else None,
        agreement=answers.agreement(),
        trial=answers.trial() if is_alone else None,
        suggestions=with_and_without([question]).get(question.pk),
        stopping=stopping_of(question, answers.reading_order()) if is_search else None,
        validation=validation_of(question) if is_search else None,
        automatic=automatic_figures([question]).get(question.pk),
    )
