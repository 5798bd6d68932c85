"""A new version reaches the head of the queue first, and the versions of a form share one reading."""

import pytest

from annotator.actions import highlight_scheduling, jobs
from annotator.actions.highlights import Highlighters
from annotator.actions.learning import highlighter
from annotator.jobs.runner import claim_and_run
from annotator.models import Assignment, Highlight, Job, TrainedModel
from annotator.queries import joined
from annotator.queries.queues import queue_of
from tests.support.forms import FormStudy

HEAD = 4


@pytest.fixture(autouse=True)
def short_head(monkeypatch):
    monkeypatch.setattr(highlight_scheduling, "HEAD_OF_QUEUE", HEAD)


def before_measuring(monkeypatch, action):
    assess = highlighter.assess

    def interrupted(*arguments, **how):
        action()
        return assess(*arguments, **how)

    monkeypatch.setattr(highlighter, "assess", interrupted)


def version_shown(study):
    assignment = Assignment.objects.get(pk=study.take(study.member("reviewer"))["id"])
    return assignment.highlight and assignment.highlight.model.version


def cancel(study):
    study.admin.post(f"jobs/{Job.objects.get(state='running').pk}/cancel/")


@pytest.mark.parametrize("earlier", [None, 1])
def test_the_head_of_the_queue_has_the_new_highlights_while_they_are_measured(study, monkeypatch, earlier):
    if earlier:
        study.train(method="regression")
    new, seen = (earlier or 0) + 1, {}

    def look():
        seen["head"] = set(queue_of(study.question.form).values_list("pk", flat=True)[:HEAD])
        seen["done"] = set(Highlight.objects.filter(model__version=new).values_list("case__entry", flat=True))
        seen["versions"] = [version_shown(study) for _ in range(HEAD + 1)]
        seen["page"], seen["listed"] = study.page("model/"), study.versions()[0]

    before_measuring(monkeypatch, look)
    assert study.train(method="regression").message == f"Version {new} is active."
    assert seen["done"] == seen["head"]
    assert seen["versions"] == [new] * HEAD + [earlier]
    assert "It is being measured" in seen["page"]
    assert (seen["listed"]["measured"], seen["listed"]["active"]) == (False, False)
    assert (study.versions()[0]["measured"], version_shown(study)) == (True, new)


def test_a_version_that_measures_worse_is_withdrawn_but_stays_with_whoever_saw_it(study, monkeypatch):
    study.train(method="regression")
    before_measuring(monkeypatch, lambda: version_shown(study))
    monkeypatch.setattr(highlighter, "setbacks", lambda *_: ["Its ranking fell."])
    assert "measures worse" in study.train(method="regression").message
    assert version_shown(study) == 1
    assert Highlight.objects.get(model__version=2).assignments.count() == 1


def test_a_cancelled_version_is_not_shown_and_does_not_pass_for_measured(study, monkeypatch):
    seen = []
    before_measuring(monkeypatch, lambda: (cancel(study), seen.append(version_shown(study))))
    assert study.train(method="regression").state == "cancelled"
    assert [*seen, version_shown(study)] == [None, None]
    page = study.page("model/")
    assert "its job ended early" in page
    assert "too few records" not in page


def test_a_second_attempt_measures_the_version_that_the_first_saved(study, monkeypatch):
    def fail():
        raise OSError

    with monkeypatch.context() as patch:
        before_measuring(patch, fail)
        patch.setattr("annotator.jobs.runner.close_old_connections", lambda: None)
        job = study.train(method="regression")
    assert (job.state, TrainedModel.objects.get().measured) == ("queued", False)
    claim_and_run(job.pk)
    [version] = study.versions()
    assert (version["measured"], version["active"], bool(version["quality"])) == (True, True, True)


@pytest.fixture
def form(study):
    """Three questions with weak labels, one without, and one that no model learns."""
    names = ["first", "second", "third", "bare"]
    questions = [{"variable": name, "text": f"{name}?"} for name in names]
    form = FormStudy(study, [*questions, {"variable": "remarks", "text": "Remarks", "kind": "text"}])
    assert "For first: Training needs" in study.admin.refused(f"{form.path}models/")
    for name, query in zip(names, ["ductal", "mother", "carcinoma"], strict=False):
        study.admin.run(f"questions/{form.questions[name]}/weak-labels/", source="query", pattern=query)
    return form


def count_readings(monkeypatch):
    texts, layout_of = [], joined.layout_of
    monkeypatch.setattr(joined, "layout_of", lambda text: texts.append(text) or layout_of(text))
    return texts


def stored(form):
    highlights = Highlight.objects.filter(case__entry__form=form.id)
    return {each.case_id: (each.score, each.passages) for each in highlights}


def test_a_form_is_read_once_for_all_its_models_and_each_gets_what_it_would_alone(study, form, monkeypatch):
    texts, started = count_readings(monkeypatch), study.admin.post(f"{form.path}models/", 202)
    claim_and_run(started[0]["id"])
    ended = [study.admin.get(f"jobs/{job['id']}/")["message"] for job in started]
    assert ended == ["Version 1 is active."] * 3
    assert len(texts) == 3 * HEAD + 24 - HEAD
    together = stored(form)
    Highlight.objects.all().delete()
    for version in TrainedModel.objects.all():
        entries = list(form.form.entries.values_list("pk", flat=True))
        list(Highlighters(form.form).highlight([version], entries))
    assert (len(together), stored(form)) == (72, together)

    texts.clear()
    study.add([{"patient_id": "new", "text": "Invasive ductal carcinoma."}])
    assert (len(texts), len(stored(form))) == (1, 75)


def test_a_job_that_waits_for_the_others_is_cancelled_at_once_and_they_go_on(study, form, monkeypatch):
    first, *others = (job["id"] for job in study.admin.post(f"{form.path}models/", 202))
    states = []

    def cancel_the_first():
        if Job.objects.get(pk=first).stage == jobs.AWAITING_OTHER_QUESTIONS:
            states.append(study.admin.post(f"jobs/{first}/cancel/")["state"])

    before_measuring(monkeypatch, cancel_the_first)
    claim_and_run(first)
    assert set(states) == {"cancelled"}
    assert [Job.objects.get(pk=pk).state for pk in (first, *others)] == ["cancelled", "done", "done"]
    assert not form.form.questions.get(variable="first").active_model
