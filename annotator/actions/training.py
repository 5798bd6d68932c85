"""Training a new version of a question's model."""

from collections.abc import Mapping

from django.db import transaction

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.highlights import activate
from annotator.models import Job, Question, TrainedModel, User
from annotator.queries.examples import count_training, examples_for
from annotator.queries.weak_labels import query_terms
from modeling import highlighting


@transaction.atomic
def start_training(
    user: User,
    question: Question,
    *,
    method: str = highlighting.DEFAULT_METHOD,
    seed: int = 0,
    settings: Mapping[str, float] | None = None,
) -> Job:
    settings = highlighting.check_settings(method, settings or {})
    counts = count_training(question)
    highlighting.check_enough(counts["positives"], counts["negatives"])
    job = jobs.enqueue(
        user, Job.Kind.TRAIN, question.project, question, method=method, seed=seed, settings=settings
    )
    audit(user, question.project_id, "model.train", question=question.pk, job=job.pk)
    return job


def run_training(run: jobs.Run) -> str:
    # An earlier attempt may have got as far as highlighting.
    trained = TrainedModel.objects.filter(job=run.job).first() or _train(run)
    return activate(run, trained)


def _train(run: jobs.Run) -> TrainedModel:
    question = Question.objects.get(jobs=run.job)
    counts = count_training(question)
    model = highlighting.train(
        examples_for(question, run.progress),
        terms=query_terms(question),
        progress=run.progress,
        **run.job.arguments,
    )
    file = highlighting.dumps(model)
    with transaction.atomic():
        run.confirm()
        return question.versions.create(
            job=run.job,
            version=question.versions.count() + 1,
            method=model.method,
            seed=model.seed,
            settings=dict(model.settings),
            trained_on=counts,
            summary=model.summary,
            file=file,
        )
