"""Synthetic studies with automatic answers that the rule of `Delegating` cannot give."""

from annotator.actions.settling import settle
from annotator.models import DelegatedAnswer, Question
from tests.support.pages import markup


def leave(variable, values, audited=None, source="model"):
    """Store a certified set of one group. `values` and `audited` are the source's answers, by record."""
    question, audited = Question.objects.get(variable=variable), audited or {}
    size = {"size": len(values) + len(audited)}
    plan = {"audit": len(audited), "allowed": 1, "most_wrong": 1, "most_missed": None, "threshold": 0.9}
    result = {"audited": len(audited), "wrong": 0, "wrong_at_most": 1, "missed": None, "missed_at_most": None}
    delegation = question.delegations.create(
        source_kind=source,
        source_name="version 1 of the suggester",
        error=5,
        recall=50,
        attempt=1,
        seed=0,
        state="certified",
        groups=[{"label": "With a value", "is_negative": False} | size | plan],
        results=[size | result | {"passes": True}],
    )
    cases = {case.document.key: case for case in question.cases.select_related("document")}
    DelegatedAnswer.objects.bulk_create(
        DelegatedAnswer(
            delegation=delegation,
            case=cases[key],
            group=0,
            value=value,
            note_count=cases[key].document.note_count,
            index_date=cases[key].document.index_date,
            is_audited=key in audited,
        )
        for key, value in (values | audited).items()
    )
    settle(question.form)


def page(caller, path):
    response = caller.client.get(f"/{path}")
    assert response.status_code == 200
    return markup(response)
