"""Auditing the lists that show what may be note text: quotes, and answers in free text."""

from collections.abc import Iterable, Sequence

from annotator.actions.audit import audit
from annotator.models import Case, Question, User
from annotator.queries.quoted_answers import QuotedCase, quoted_cases


def list_answers(user: User, question: Question, case_ids: Sequence[int]) -> list[QuotedCase]:
    rows, is_text = quoted_cases(question, case_ids), question.answer_type.may_identify
    _audit(user, [row.case for row in rows if any(is_text or answer.quotes for answer in row.answers)])
    return rows


def audit_free_text(user: User, cases: Iterable[Case]) -> None:
    """Log that a list shows these cases' final values, where they are free text."""
    _audit(
        user, [case for case in cases if case.value is not None and case.question.answer_type.may_identify]
    )


def _audit(user: User, cases: Sequence[Case]) -> None:
    if cases:
        question = cases[0].question
        records = list({case.entry_id: case.pk for case in cases}.values())
        audit(user, question.project_id, "records.read", form=question.form_id, records=records)
