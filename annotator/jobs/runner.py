"""The wrapper that claims a job, keeps it alive and records how it ended."""

import logging
from collections.abc import Callable

from django.db import close_old_connections

from annotator.actions import activation, experiments, exports, jobs, rules, training, weak_labels
from annotator.actions.importing import undoing, uploads
from annotator.celery import RUN_JOB, app
from annotator.errors import Refusal
from annotator.jobs.periodic import run_periodically, surviving_outage
from annotator.models import Job
from annotator.queries.disk import full_disk_behind
from annotator.queries.outages import outage_behind

logger = logging.getLogger(__name__)

Work = Callable[[jobs.Run], str]

WORK: dict[str, Work] = {
    Job.Kind.IMPORT: uploads.run_import,
    Job.Kind.UNDO: undoing.run_undoing,
    Job.Kind.EXPORT: exports.run_export,
    Job.Kind.LABEL: weak_labels.run_labelling,
    Job.Kind.TRAIN: lambda run: training.run_training(run, run_other=claim_and_run),
    Job.Kind.ACTIVATE: activation.run_activation,
    Job.Kind.RULE: rules.run_rule,
    Job.Kind.EXPERIMENT: experiments.run_experiment,
}


def run_job(job_id: int) -> None:
    close_old_connections()
    with surviving_outage():
        claim_and_run(job_id)


# Not as a decorator: Celery binds a task at its first call, and two polling threads would race for that.
app.task(name=RUN_JOB)(run_job)


def claim_and_run(job_id: int) -> None:
    if run := jobs.claim(job_id):
        execute(run, WORK[run.job.kind])


def execute(run: jobs.Run, work: Work) -> None:
    try:
        with run_periodically(run.heartbeat):
            message = work(run)
    except jobs.Stopped:
        run.finish(Job.State.CANCELLED, run.if_cancelled)
    except Refusal as refusal:
        run.finish(Job.State.FAILED, str(refusal))
    except Exception as error:
        close_old_connections()
        _record_failure(run, error)
    else:
        run.finish(Job.State.DONE, message)


def _record_failure(run: jobs.Run, error: Exception) -> None:
    """If this fails too, the job falls silent and is taken up again."""
    outage = outage_behind(error)
    if not (outage or isinstance(error, OSError)):
        logger.error("Job %d failed", run.job.pk, exc_info=error)
        run.finish(Job.State.FAILED, f"Something went wrong ({type(error).__name__}). The log says where.")
        return
    logger.error("Job %d could not use the database or the disk", run.job.pk, exc_info=error)
    if full_disk := full_disk_behind(outage):
        run.finish(Job.State.FAILED, f"{full_disk} Start the job again when there is room.")
    else:
        run.try_again("The database or the disk could not be used. Start the job again.")


def execute_inline(run: jobs.Run, work: Work) -> None:
    """Run a job in this process, for the command line, which waits for it and fails with it."""
    try:
        execute(run, work)
    except KeyboardInterrupt:
        run.finish(Job.State.CANCELLED, run.if_cancelled)
    if run.job.state != Job.State.DONE:
        raise Refusal(run.job.message)
