import pytest

from annotator.models import Highlight, Job, TrainedModel
from annotator.queries import examples, highlighters
from tests.support.cohort import cohort, is_positive


def active(study):
    return [model["version"] for model in study.versions() if model["active"]]


@pytest.mark.parametrize("method", ["blend", "regression", "wlr"])
def test_labels_alone_are_enough_to_find_the_evidence(study, method):
    assert study.train(method=method).message == "Version 1 is active."
    for key, record in study.export().items():
        if is_positive(key):
            assert "ductal" in record["questions"][0]["highlights"][0]["quote"]


def test_what_is_missing_is_said_at_once(empty):
    empty.add(cohort())
    assert "0 positive and 0 negative" in empty.admin.refused(f"{empty.path}models/")
    empty.label("codes", "I10, C50.*")
    assert "24 positive and 0 negative" in empty.admin.refused(f"{empty.path}models/")
    assert not Job.objects.filter(kind="train").exists()


def test_bad_settings_are_refused_at_once(study):
    assert "no setting" in study.admin.refused(f"{study.path}models/", settings={"speed": 11})
    assert "whole number" in study.admin.refused(f"{study.path}models/", method="wlr", settings={"labels": 1})


def test_a_seed_reproduces_a_run(study):
    for seed in (7, 7, 8):
        study.train(method="wlr", seed=seed)
    first, again, other = (bytes(model.file) for model in TrainedModel.objects.order_by("version"))
    assert first == again != other


def test_an_earlier_version_can_be_made_active_again(study):
    study.train(method="wlr")
    before = study.export()
    study.train(method="wlr", seed=1)
    assert (active(study), study.export() != before) == ([2], True)
    study.admin.run(f"models/{TrainedModel.objects.get(version=1).pk}/activate/")
    assert (active(study), study.export()) == ([1], before)
    assert all(before[key]["questions"][0]["score"] == r["score"] for key, r in study.records().items())


def test_an_open_record_keeps_its_highlights_and_unseen_ones_are_dropped(study):
    study.train(method="wlr")
    opened = study.take(study.admin)
    study.train(method="wlr", seed=1)
    assert study.take(study.admin) == opened
    assert Highlight.objects.filter(model__version=1).count() == 1


def test_cancelling_while_highlighting_leaves_the_old_version_active(study, monkeypatch):
    study.train()
    before, highlight = study.export(), highlighters._highlight

    def cancel_first(*arguments):
        study.admin.post(f"jobs/{Job.objects.get(state='running').pk}/cancel/")
        return highlight(*arguments)

    monkeypatch.setattr(highlighters, "_highlight", cancel_first)
    assert study.train(seed=1).state == "cancelled"
    assert (active(study), study.export()) == ([1], before)


@pytest.mark.parametrize("method", ["blend", "regression", "wlr"])
def test_a_draw_from_a_large_cohort_keeps_all_work_and_stands_for_the_rest(empty, monkeypatch, method):
    empty.add(cohort(240))
    empty.label()
    underlined = {empty.underline(empty.admin) for _ in range(3)}
    empty.train(method=method)
    whole = [record["score"] for record in empty.records().values()]

    monkeypatch.setattr(examples, "MOST_CHARACTERS", 30_000)
    trials = examples.trials_for(empty.question, lambda *_: None).values()
    assert len(trials) < 160
    assert {trial.patient for trial in trials if trial.example.spans} == underlined
    positives = sum(trial.example.stands_for for trial in trials if trial.example.label)
    assert positives == pytest.approx(len(empty.weak_positives()))
    assert sum(trial.example.stands_for for trial in trials) == pytest.approx(240)
    empty.train(method=method)
    empty.admin.run(f"models/{empty.versions()[0]['id']}/activate/")
    drawn = [record["score"] for record in empty.records().values()]
    assert (active(empty), sum(drawn)) == ([2], pytest.approx(sum(whole), rel=0.1))
