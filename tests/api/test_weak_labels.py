import pytest

from annotator.jobs.runner import claim_and_run
from annotator.queries import weak_labels
from tests.support.cohort import cohort, is_positive

POSITIVES = [f"{number:03}" for number in range(24) if is_positive(number)]


def test_billing_codes(study):
    assert study.label("codes", "174.*, c50*").message == "8 likely positive, 16 likely negative."
    assert study.weak_positives() == POSITIVES


def test_a_query_can_ignore_family_mentions(study):
    study.label("query", "carcinoma")
    assert len(study.weak_positives()) == 16
    study.label("query", "carcin* AND NOT zebra", ignore_context=True)
    assert study.weak_positives() == POSITIVES


def test_any_column_can_give_labels_and_imported_ones_can_be_had_back(empty):
    cells = {"1": ("no", "TRUE"), "2": ("yes", "0"), "3": ("yes", "?")}
    empty.add([{"id": key, "text": "A note.", "label": a, "smoker": b} for key, (a, b) in cells.items()])
    empty.label("column", "smoker")
    assert {key: r["weak_label"] for key, r in empty.records().items()} == {"1": True, "2": False, "3": None}
    empty.label("column", "")
    assert empty.weak_positives() == ["2", "3"]


def test_the_preview_shows_examples_and_saves_nothing(study):
    rule = {"source": "query", "pattern": "carcinoma", "ignore_context": True}
    study.label("codes", "I10")
    preview = study.admin.post(f"{study.path}weak-labels/preview/", **rule)
    assert (preview["sampled"], preview["expected_positives"]) == (24, 8)
    assert all(e["before"].endswith("ductal ") and is_positive(e["record"]) for e in preview["examples"])
    assert {e["before"][-11:] for e in preview["ignored"]} == {"mother had "}
    assert len(study.weak_positives()) == 16
    assert study.admin.get(f"{study.path}weak-labels/")["pattern"] == "I10"


def test_a_pattern_that_matches_nothing_is_shown_the_commonest_codes(empty):
    empty.add(cohort())
    preview = empty.admin.post(f"{empty.path}weak-labels/preview/", source="codes", pattern="R73.03")
    assert (preview["positives"], preview["common_codes"][0]) == (0, "I10")


def test_the_preview_of_a_large_cohort_scales_up_a_sample(empty, monkeypatch):
    monkeypatch.setattr(weak_labels, "PREVIEW_RECORDS", 100)
    empty.add(cohort(300))
    preview = empty.admin.post(f"{empty.path}weak-labels/preview/", source="codes", pattern="C50.*")
    assert (preview["sampled"], preview["expected_positives"]) == (100, 3 * preview["positives"])
    assert 70 < preview["expected_positives"] < 130


@pytest.mark.parametrize("route", ["weak-labels/", "weak-labels/preview/"])
@pytest.mark.parametrize(("source", "pattern"), [("query", "(cancer"), ("query", ""), ("codes", "")])
def test_a_bad_pattern_is_refused_at_once(study, route, source, pattern):
    assert study.admin.refused(study.path + route, source=source, pattern=pattern)
    assert study.weak_positives() == POSITIVES


def test_a_cancelled_run_changes_no_label(study):
    job = study.admin.post(f"{study.path}weak-labels/", source="codes", pattern="I10")
    study.admin.post(f"jobs/{job['id']}/cancel/")
    claim_and_run(job["id"])
    assert study.weak_positives() == POSITIVES
