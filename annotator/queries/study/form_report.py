"""Everything that the study page, the report and the API say of a form."""

from dataclasses import asdict, dataclass

from annotator.models import Form, TrainedModel
from annotator.queries.study.answers import Pace
from annotator.queries.study.automatic import Automatic, automatic_figures
from annotator.queries.study.blind import BlindReviews
from annotator.queries.study.changes import Change, changes_since
from annotator.queries.study.flow import missing_since_lock
from annotator.queries.study.form_flow import Answered, FormFlow, answered_by_question, form_flow
from annotator.queries.study.form_readings import Readings
from annotator.queries.study.report import ErasedAfterLock, Figures
from annotator.queries.study.suggestions import WithAndWithout, with_and_without
from modeling.statistics.agreement import Agreement
from modeling.statistics.comparison import Comparison
from modeling.statistics.trial import Trial


@dataclass(frozen=True)
class QuestionFigures:
    """A question goes by its variable, since an archive gives it another id."""

    variable: str
    answered: Answered
    agreement: Comparison | None
    unpaired: int
    trial: Trial | None
    suggestions: WithAndWithout | None
    automatic: Automatic | None


@dataclass(frozen=True)
class FormStudy:
    """A locked form stores this, so it must never hold a record's id or anything that a reviewer typed."""

    flow: FormFlow
    erased_after_lock: ErasedAfterLock
    reviewers: int
    highlighted_readings: int
    in_trial: int
    pace: Pace | None
    eligibility: Agreement | None
    questions: list[QuestionFigures]
    changes: list[Change]


def form_figures(form: Form, *, with_tries: bool = True) -> Figures:
    """A `FormStudy` as plain data: the one kept at the lock, or else today's. Tries' estimates take long."""
    kept = form.reports.filter(question=None).first()
    figures = kept.figures if kept else compute_form_figures(form, with_tries=with_tries)
    figures["erased_after_lock"]["counted"] = kept.records_erased if kept else 0
    return figures


def compute_form_figures(form: Form, *, with_tries: bool = True) -> Figures:
    questions = list(form.questions.all())
    flow, answered = form_flow(form, questions), answered_by_question(form, questions)
    readings, blind = Readings(form), BlindReviews(form, questions)
    compared, suggested = blind.by_question(), with_and_without(questions)
    automatic = automatic_figures(questions) if with_tries else {}
    with_model = set(TrainedModel.objects.filter(question__form=form).values_list("question", flat=True))
    study = FormStudy(
        flow=flow,
        erased_after_lock=ErasedAfterLock(counted=0, left_out=missing_since_lock(form)),
        reviewers=readings.reviewers(),
        highlighted_readings=readings.highlighted(),
        in_trial=readings.in_trial(),
        pace=readings.pace(flow),
        eligibility=blind.on_eligibility(),
        questions=[
            QuestionFigures(
                variable=question.variable,
                answered=answered[question.pk],
                agreement=compared[question.pk].comparison,
                unpaired=compared[question.pk].unpaired,
                trial=readings.trial(question) if question.pk in with_model | suggested.keys() else None,
                suggestions=suggested.get(question.pk),
                automatic=automatic.get(question.pk),
            )
            for question in questions
        ],
        changes=changes_since(readings.began(), form, questions),
    )
    return asdict(study)
