"""Proposing an answer for every record that never mentions some terms."""

from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.locks import lock, lock_for_change
from annotator.errors import Refusal, concerning
from annotator.models import AnswerSource, Job, ProposedAnswer, Question, User
from annotator.queries.scope import ids_of
from annotator.queries.search_index import matching_cases
from modeling.forms.answer_types import Value
from modeling.text import query

NO, NOT_DOCUMENTED = "no", "not_documented"
MOST_RULES = 20


@transaction.atomic
def start_rule(
    user: User, question: Question, *, terms: str, means: str = NO, ignore_context: bool = False
) -> Job:
    """Queue a search for a rule. With `ignore_context`, negated and family mentions do not count."""
    with concerning("terms"):
        query.parse(terms)
    _value(question, means)
    if _rules_of(question).count() >= MOST_RULES:
        raise Refusal(f"A question can have {MOST_RULES} rules. Remove one first.")
    audit(user, question.project_id, "rule.try", question=question.pk)
    arguments = {"terms": terms, "means": means, "ignore_context": ignore_context}
    return jobs.enqueue(user, Job.Kind.RULE, question.project, question, **arguments)


def run_rule(run: jobs.Run) -> str:
    question, given = Question.objects.get(jobs=run.job), run.job.arguments
    terms, value = query.parse(given["terms"]), _value(question, given["means"])
    # Counted before the search, so that no answer claims to rest on notes that came after it.
    note_counts = dict(question.cases.values_list("pk", "document__note_count"))
    progress = partial(run.progress, "Searching records")
    progress(0, 0)
    matches = matching_cases(
        question, question.cases.all(), terms, progress, ignore_context=given["ignore_context"]
    )
    silent = {pk: count for pk, count in note_counts.items() if matches.get(pk) is False}
    mention = "mention, other than negated or in family," if given["ignore_context"] else "mention"
    meaning = "Not documented" if value is None else question.answer_type.display(value)
    name = f"the rule that no {mention} of {' '.join(given['terms'].split())} means “{meaning}”"
    with transaction.atomic():
        lock(question.project)
        lock_for_change(question.form)
        run.confirm()
        AnswerSource.objects.filter(pk__in=list(_rules_of(question).filter(name=name))).delete()
        if silent:
            source = question.project.answer_sources.create(
                kind=AnswerSource.Kind.RULE, name=name, complete=True
            )
            answers = (
                ProposedAnswer(answer_source=source, case_id=pk, value=value, note_count=silent[pk])
                for pk in ids_of(question.cases.all())
                if pk in silent
            )
            ProposedAnswer.objects.bulk_create(answers, batch_size=2000)
    return f"{len(silent):,} of {len(note_counts):,} records have no such mention."


@transaction.atomic
def remove_source(user: User, source: AnswerSource) -> None:
    """Answers that have been left to it stay."""
    audit(user, source.project_id, "source.remove", source=source.pk)
    source.delete()


def _rules_of(question: Question) -> "QuerySet[AnswerSource, int]":
    rules = question.project.answer_sources.filter(
        kind=AnswerSource.Kind.RULE, answers__case__question=question
    )
    return rules.values_list("pk", flat=True).distinct()


def _value(question: Question, means: str) -> Value | None:
    kind = question.answer_type
    if kind.may_identify or question.retired_at:
        raise Refusal("Free text and retired questions cannot be left to a rule.")
    if means == NOT_DOCUMENTED:
        return None
    if not (kind.is_screening or kind.is_list):
        raise Refusal("This question has no answer “No”. Choose “not documented”.")
    return [] if kind.is_list else False
