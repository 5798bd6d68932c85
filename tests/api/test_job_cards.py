"""What pages say of a job, while it runs and after."""

import re

from annotator.actions.learning import highlighter
from annotator.jobs.runner import claim_and_run
from tests.support.forms import FormStudy


def job_titles(study, path):
    return re.findall(r'<strong id="job-\d+">(.*?)</strong>', study.admin.client.get(path).text)


def tone_of_result(study, path):
    return re.search(r'class="notice ?(\w*)"\s+role="status"', study.admin.client.get(path).text)[1]


def test_each_job_names_its_question_where_the_page_does_not(study):
    questions = [{"text": "Cancer?", "variable": "cancer"}, {"text": "Is it <b>?", "variable": "other"}]
    form = FormStudy(study, questions)
    for pk in form.questions.values():
        study.admin.run(f"questions/{pk}/weak-labels/", source="codes", pattern="C50.*")
    suggestions = f"/{form.path}suggestions/"
    assert "Train all" in study.admin.client.get(suggestions).text
    study.admin.post(f"{form.path}models/")

    titles = ["Training for “Cancer?”", "Training for “Is it &lt;b&gt;?”"]
    assert job_titles(study, f"/projects/{study.project.pk}/") == titles
    assert job_titles(study, suggestions) == titles
    assert job_titles(study, f"/questions/{form.questions['cancer']}/model/") == ["Training"]
    assert all(title in study.admin.client.get("/server/").text for title in titles)
    assert "Train all" not in study.admin.client.get(suggestions).text


def test_an_import_that_skipped_rows_is_a_warning(empty):
    page = f"/projects/{empty.project.pk}/import/"
    assert "Skipped" in empty.add(b"mrn,text\nA,A cough.\n,A rash.\n").message
    assert tone_of_result(empty, page) == "caution"
    empty.add(b"mrn,text\nB,A sprain.\n")
    assert tone_of_result(empty, page) == ""


def test_a_worse_version_is_a_warning_and_can_be_made_active_only_between_jobs(study, monkeypatch):
    page = f"/{study.path}model/"
    study.train(method="regression")
    assert tone_of_result(study, page) == ""
    monkeypatch.setattr(highlighter, "setbacks", lambda *_: ["Its ranking fell."])
    study.train(method="regression")
    assert tone_of_result(study, page) == "caution"

    job = study.admin.post(f"models/{study.versions()[0]['id']}/activate/")
    assert "Make active" not in study.page("model/")
    claim_and_run(job["id"])
    assert "Make active" in study.page("model/")
    assert tone_of_result(study, page) == ""
