"""What each start of the demo adds, and what it leaves alone."""

import pytest

from annotator.actions import jobs
from annotator.demo import install
from annotator.demo.cohort import generate
from annotator.models import Job, Project, Review, User
from annotator.queries.jobs import HEARTBEAT_TIMEOUT


@pytest.fixture(autouse=True)
def small_cohort(db, monkeypatch):
    monkeypatch.setattr(install, "generate", lambda: generate(0, 60))
    monkeypatch.setattr(install, "UNDERLINED", 2)
    monkeypatch.setattr(install, "add_form", lambda *_: None)


def start():
    """Returns the state of each training job."""
    install.install_demo(lambda _: None)
    return list(Job.objects.filter(kind=Job.Kind.TRAIN).order_by("pk").values_list("state", flat=True))


def test_an_interrupted_start_goes_on_and_leaves_training_to_the_worker(monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(install, "radiology_rows", interrupt)
        start()
    assert Project.objects.get().name == install.NAME
    assert start() == start() == ["queued", "queued"]
    assert not install.add_adjudication_cases()
    assert not Review.objects.exists()


def test_training_that_kept_being_interrupted_starts_again_but_not_one_that_was_cancelled():
    start()
    first, second = Job.objects.filter(kind=Job.Kind.TRAIN).order_by("pk")
    jobs.cancel(User.objects.create(username="admin"), first)
    Job.objects.filter(pk=second.pk).update(
        state=Job.State.RUNNING,
        attempt=jobs.MAX_ATTEMPTS,
        heartbeat_at=second.heartbeat_at - HEARTBEAT_TIMEOUT,
    )
    assert start() == start() == ["cancelled", "failed", "queued"]
    assert Job.objects.latest("pk").question == second.question
    assert install.add_adjudication_cases()
    assert not Review.objects.exists()
