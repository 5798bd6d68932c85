"""Searching a project's records, which is audited."""

from annotator.actions.audit import audit
from annotator.models import Question, User
from annotator.queries.search import Findings, search_ids, search_notes


def search(user: User, question: Question, *, text: str, within: str, show: str, start: int) -> Findings:
    findings = (search_ids if within == "ids" else search_notes)(question, text, show, start)
    shown = [excerpt.case for excerpt in findings.found]
    audit(user, question.project_id, "records.search", question=question.pk, records=shown)
    return findings
