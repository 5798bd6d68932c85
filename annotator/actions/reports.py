"""Keeping a locked form's report as it was."""

from django.db.models import Count, F, QuerySet

from annotator.models import Case, Form, LockedReport, Project
from annotator.queries.study.form_report import compute_form_figures
from annotator.queries.study.report import compute_figures


def freeze_reports(form: Form) -> None:
    """Store the figures of the form, and of questions that have their own. Stored ones stay as they are."""
    kept = set(form.reports.values_list("question", flat=True))
    if None not in kept:
        form.reports.create(figures=compute_form_figures(form))
    for question in form.questions.all():
        if question.answer_type.has_label and question.pk not in kept:
            form.reports.create(question=question, figures=compute_figures(question))


def disclose_erasure(project: Project, cases: QuerySet[Case]) -> None:
    """Call it while the cases still exist: a form locked by an earlier version has no figures kept yet."""
    for form in project.forms.exclude(locked_at=None):
        freeze_reports(form)
    for form_id, count in cases.values_list("entry__form").annotate(Count("entry", distinct=True)):
        LockedReport.objects.filter(form=form_id).update(records_erased=F("records_erased") + count)
