"""Running the coding paper's experiment on a question's records."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.errors import Refusal
from annotator.models import Job, Question, User
from annotator.queries.coded_reports import coded_reports
from annotator.queries.codes import code_list
from modeling import coding


@transaction.atomic
def start_experiment(user: User, question: Question, *, seed: int = 0, terms: Sequence[str] = ()) -> Job:
    if question.answer_type.learner != "coder":
        raise Refusal("The experiment compares coders, so it needs a coding question.")
    job = jobs.enqueue(user, Job.Kind.EXPERIMENT, question.project, question, seed=seed, terms=terms or None)
    audit(user, question.project_id, "model.experiment", question=question.pk, job=job.pk)
    return job


def run_experiment(run: jobs.Run) -> str:
    question = Question.objects.get(jobs=run.job)
    reports, descriptions = coded_reports(question, run.progress), code_list(question).descriptions
    tables = coding.run_experiment(
        reports, descriptions=descriptions, progress=run.progress, **run.job.arguments
    )
    with transaction.atomic():
        run.confirm()
        question.experiments.create(seed=run.job.arguments["seed"], tables=list(map(asdict, tables)))
    return f"Compared on {len(reports):,} records."
