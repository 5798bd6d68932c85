"""The suggester's work in the background."""

import numpy as np
import pytest

from annotator.actions.relearning.scheduler import Scheduler, catch_up
from annotator.actions.search_index import INDEXING
from annotator.models import CachedSuggestions, Form, Job, SentenceVectors
from annotator.queries.suggester_examples import training_records
from modeling import encoder
from tests.support.forms import FormStudy, choices
from tests.support.suggestions import NOTES, place_of, quotes, suggestion

# Nothing in the wording leads to these words.
SIGNS = {"1": "The valve is mechanical.", "2": "The valve is porcine."}
VALVE = {"variable": "valve", "text": "Group", "kind": "choice", "options": choices("Alpha", "Beta")}


def work(form):
    assert catch_up(Form.objects.get(pk=form.id))
    return form.admin.get(f"{form.path}suggester/")


@pytest.fixture
def valves(empty):
    empty.question.form.delete()
    rows = (f"P{n},Seen on day {n}. {SIGNS[str(n % 2 + 1)]} Doing well.\n" for n in range(30))
    empty.add(f"mrn,text\n{''.join(rows)}".encode())
    return FormStudy(
        empty, [VALVE, {"variable": "remarks", "text": "Remarks", "kind": "text", "required": False}]
    )


def answer(form, numbers):
    reviewer = form.study.member("reviewer")
    for n in numbers:
        form.read(reviewer, f"P{n}", {"valve": str(n % 2 + 1), "remarks": {"missing": "blank"}})


def suggested(form, record):
    return form.admin.get(f"entries/{form.entry(record).pk}/")


def test_the_wording_ranks_the_queue_with_no_labels(empty):
    empty.question.form.delete()
    empty.add(b"mrn,text\nA,No asthma.\nB,A sprained ankle.\nC,Her asthma is worse.\nD,A cough.")
    empty.ask("Does the patient have asthma?")
    Scheduler().run_due()
    assert empty.take(empty.member("reviewer"))["chart"]["record"] == "C"
    empty.admin.call("PATCH", f"forms/{empty.question.form_id}/", suggests=False)
    assert set(empty.question.form.entries.values_list("priority", flat=True)) == {0.5}


def test_it_learns_as_answers_arrive_and_an_admin_can_keep_to_a_version(valves):
    state = work(valves)
    assert (state["version"], state["ready"], state["waiting"]) == (1, 30, 30)
    assert quotes(suggested(valves, "P29"), "valve") == {}
    answer(valves, range(2))
    assert work(valves)["version"] == 1
    answer(valves, range(2, 20))
    [latest, _] = work(valves)["versions"]
    assert latest["answered"] == 20 and latest["quality"]["valve"]["accuracy"] > 0.9
    assert next(iter(quotes(suggested(valves, "P29"), "valve").items())) == ("2", SIGNS["2"])
    assert "Keep to this" in valves.admin.client.get(f"/{valves.path}suggestions/").text

    assert "no version 7" in valves.admin.call("PATCH", valves.path, 400, pinned_suggester=7)["detail"]
    valves.admin.call("PATCH", valves.path, pinned_suggester=1)
    answer(valves, range(20, 26))
    state = work(valves)
    assert (state["version"], len(state["versions"])) == (1, 2)
    assert quotes(suggested(valves, "P29"), "valve") == {}


def test_a_changed_question_is_never_answered_from_the_old_one(valves):
    work(valves)
    valves.admin.call("PATCH", valves.path, pinned_suggester=1)
    valves.admin.call(
        "PATCH", f"questions/{valves.questions['valve']}/", options=choices("Mechanical", "Porcine")
    )
    before_the_worker = suggested(valves, "P1")
    work(valves)
    for sheet in (before_the_worker, suggested(valves, "P1")):
        assert (suggestion(sheet, "valve")["version"], next(iter(quotes(sheet, "valve")))) == (None, "2")


def test_a_second_reviewer_gets_what_the_first_got_and_nothing_of_their_work(valves):
    valves.admin.call("PATCH", valves.path, review_twice=100)
    first = valves.study.member("reviewer")
    reading = valves.read(first, "P0", {"valve": "1", "remarks": {"missing": "blank"}})
    first.post(
        f"assignments/{reading['lines'][0]['assignment']}/underlinings/",
        add=[place_of(reading, "mechanical")],
    )
    records = [record for _, record in training_records(valves.form, list(valves.form.questions.all()))]
    assert not any(record.answers or record.quotes for record in records)
    work(valves)
    second = valves.read(
        valves.study.member("reviewer"), "P0", {"valve": "1", "remarks": {"missing": "blank"}}
    )
    assert suggestion(second, "valve") == suggestion(reading, "valve")
    _, record = next(training_records(valves.form, list(valves.form.questions.all())))
    assert (record.answers, len(record.quotes["valve"])) == ({"valve": "1"}, 1)


def test_a_validation_sample_is_never_learned_from(study):
    study.admin.post(f"{study.path}samples/", kind="validation", size=6)
    sampled = set(study.question.cases.exclude(sample=None).values_list("entry", flat=True))
    learned = {entry.pk for entry, _ in training_records(study.question.form, [study.question])}
    assert len(sampled) == 6 and learned and not learned & sampled


class LetterCounts:
    name, dimensions = "letters", 26

    def __init__(self):
        self.seen = []

    def encode(self, sentences):
        self.seen += sentences
        counts = np.array([[each.lower().count(chr(97 + n)) + 0.1 for n in range(26)] for each in sentences])
        return (counts / np.linalg.norm(counts, axis=1, keepdims=True)).astype(np.float32).reshape(-1, 26)


def test_vectors_go_with_their_patient_and_a_missing_encoder_is_named(empty, monkeypatch):
    empty.question.form.delete()
    empty.add(NOTES)
    form, letters = FormStudy(empty), LetterCounts()
    monkeypatch.setattr(encoder, "from_environment", lambda: letters)
    assert work(form)["versions"][0]["encoder"] == "letters"
    assert any("Admitted" in sentence for sentence in letters.seen)
    document = form.entry("A").document_id
    assert SentenceVectors.objects.filter(document=document).exists()
    empty.admin.post(f"projects/{empty.project.pk}/erasures/", patient="B")
    letters.seen.clear()
    assert work(form)["version"] == 2
    assert not any("Admitted" in sentence for sentence in letters.seen)
    empty.admin.post(f"projects/{empty.project.pk}/erasures/", patient="A")
    assert not SentenceVectors.objects.filter(document=document).exists()

    monkeypatch.setattr(encoder, "from_environment", lambda: None)
    empty.admin.call("PATCH", form.path, pinned_suggester=1)
    assert "encoder" in work(form)["problem"]
    empty.admin.call("PATCH", form.path, pinned_suggester=None)
    state = work(form)
    assert (state["problem"], state["versions"][0]["encoder"]) == ("", "")


def test_a_locked_form_and_one_without_suggestions_are_left_alone(valves):
    valves.admin.post(f"{valves.path}lock/")
    FormStudy(valves.study, [VALVE | {"variable": "other"}], title="Other", suggests=False)
    Scheduler().run_due()
    assert not CachedSuggestions.objects.exists()


@pytest.mark.parametrize(("stage", "waits"), [("Reading the file", True), (INDEXING, False)])
def test_suggestions_wait_for_an_import_but_not_for_its_indexing(valves, stage, waits):
    Job.objects.filter(kind=Job.Kind.IMPORT).update(state=Job.State.RUNNING, stage=stage)
    Scheduler().run_due()
    assert CachedSuggestions.objects.exists() != waits
