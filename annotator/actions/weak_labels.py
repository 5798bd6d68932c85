"""Giving records their weak labels."""

from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.cases import update_cases
from annotator.actions.entries import rank
from annotator.actions.locks import lock
from annotator.models import Case, Job, LabelRule, Question, User
from annotator.queries.scope import ids_of, with_notes
from annotator.queries.search_index import matching_cases
from annotator.queries.weak_labels import Estimate, estimate, judge_for, reads_text
from modeling.text import query

Labels = dict[bool | None, list[int]]


def preview_rule(user: User, rule: LabelRule) -> Estimate:
    result = estimate(rule)
    shown = sorted({excerpt.case for excerpt in result.examples + result.ignored})
    audit(user, rule.question.project_id, "records.search", question=rule.question_id, records=shown)
    return result


@transaction.atomic
def start_labelling(user: User, rule: LabelRule) -> Job:
    judge_for(rule)  # A bad pattern is refused now, not by the job.
    rule.save()
    question = rule.question
    audit(user, question.project_id, "labels.change", question=question.pk, rule=rule.pk)
    return jobs.enqueue(user, Job.Kind.LABEL, question.project, question, rule=rule.pk)


def run_labelling(run: jobs.Run) -> str:
    """The labels change all at once, or not at all."""
    rule = LabelRule.objects.get(pk=run.job.arguments["rule"])
    question = rule.question
    imports = question.project.imports.filter(complete=True)
    while True:
        imports_before = imports.count()
        labels = _judge(run, rule, question.cases.all())
        with transaction.atomic():
            lock(question.project)
            run.confirm()
            # Otherwise an import finished meanwhile, and labelled its records by the old rule.
            if imports.count() == imports_before:
                Question.objects.filter(pk=question.pk).update(label_rule=rule)
                _store(question, labels)
                break
    return f"{len(labels[True]):,} likely positive, {len(labels[False]):,} likely negative."


def relabel(run: jobs.Run, question: Question, cases: QuerySet[Case]) -> None:
    """Apply the question's present rule to records that have changed."""
    if rule := question.label_rule:
        labels = _judge(run, rule, cases)
        with transaction.atomic():
            lock(question.project)
            if Question.objects.filter(pk=question.pk, label_rule=rule).exists():
                _store(question, labels)


def _judge(run: jobs.Run, rule: LabelRule, cases: QuerySet[Case]) -> Labels:
    labels: Labels = {True: [], False: [], None: []}
    progress = partial(run.progress, "Labelling records")
    if reads_text(rule):
        progress(0, 0)
        matches = matching_cases(rule.question, cases, query.parse(rule.pattern), progress, **rule.ignored)
        for pk, matched in matches.items():
            labels[matched].append(pk)
        return labels
    judge, ids = judge_for(rule), ids_of(cases)
    for batch in with_notes(rule.question, ids, text=False):
        progress(sum(map(len, labels.values())), len(ids))
        for case, notes in batch:
            labels[judge(case, notes).label].append(case.pk)
    return labels


def _store(question: Question, labels: Labels) -> None:
    lock(question.form)
    for label, ids in labels.items():
        update_cases(ids, weak_label=label)
    rank(question.form)
