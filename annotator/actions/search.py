"""Searching a project's records, which is audited."""

from django.db.models import QuerySet

from annotator.actions.audit import audit
from annotator.errors import Refusal
from annotator.models import Case, Form, Question, User
from annotator.queries.form_records import list_entries
from annotator.queries.records import list_records
from annotator.queries.search import Findings, search_ids, search_notes


def search_question(
    user: User, question: Question, *, text: str, within: str, show: str, start: int
) -> Findings:
    findings = _search(question, list_records(question, show=show), text, within, start)
    audit(user, question.project_id, "records.search", question=question.pk, records=_shown(findings))
    return findings


def search_form(user: User, form: Form, *, text: str, within: str, show: str, start: int) -> Findings:
    """Any question's cases stand for the records, since a form's questions share its notes."""
    question = form.questions.order_by("pk").first()
    if question is None:
        raise Refusal("The form has no questions yet.")
    cases = question.cases.filter(entry__in=list_entries(form, show=show))
    findings = _search(question, cases, text, within, start)
    audit(user, form.project_id, "records.search", form=form.pk, records=_shown(findings))
    return findings


def _search(question: Question, cases: QuerySet[Case], text: str, within: str, start: int) -> Findings:
    return search_ids(cases, text, start) if within == "ids" else search_notes(question, cases, text, start)


def _shown(findings: Findings) -> list[int]:
    return [found.case for found in findings.found]
