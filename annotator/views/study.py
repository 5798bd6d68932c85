"""The study page, where an admin steers the review, and the printable report of the same figures."""

from itertools import accumulate

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from annotator import access
from annotator.models import WAITING, Question, Role
from annotator.queries.study.report import study_of
from annotator.views.pages import project_page

USUAL_VALIDATION_SIZE = 200
CHART_POINTS = 400


def page(request: HttpRequest, pk: int, template: str) -> HttpResponse:
    question = access.as_admin(request, Question, pk)
    study = study_of(question)
    pace, stopping = study.pace, study.stopping
    return project_page(
        request,
        template,
        question,
        **vars(study),
        curve=_curve(stopping.labels) if stopping and stopping.found else "",
        hours_each=(pace.mean_in_full or pace.mean) * question.readings_per_record / 3600 if pace else 0,
        validation_size=min(USUAL_VALIDATION_SIZE, (stopping.frame + 3) // 4) if stopping else 0,
        sample_unread=question.cases.filter(sample__isnull=False, status__in=WAITING).count(),
        versions=[
            (v, study.readings_by_model.get(v.version, 0)) for v in question.versions.order_by("version")
        ],
        guidelines=[
            (g, study.answers_by_guideline.get(g.version, 0)) for g in question.guidelines.order_by("version")
        ],
        reviewers_lacking=question.review_twice
        and question.reviewers
        > sum(Role.REVIEWER in m.roles for m in question.project.memberships.filter(user__is_active=True)),
        now=timezone.now(),
    )


def _curve(labels: list[bool]) -> str:
    """Positives found against records read, as points in the unit square with y downwards."""
    found = list(accumulate(labels, initial=0))
    steps = sorted({*range(0, len(labels), len(labels) // CHART_POINTS + 1), len(labels)})
    return " ".join(f"{step / len(labels):.4f},{1 - found[step] / found[-1]:.4f}" for step in steps)
