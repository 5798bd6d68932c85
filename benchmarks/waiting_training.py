"""How soon a reviewer gains from training, and what a whole form costs beside one question."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.deployment import Deployment
from benchmarks.person import Person, wait_for
from benchmarks.registry_form import RegistryForm
from benchmarks.report import Figure, say
from benchmarks.synthetic import QUERY, Cohort

PATIENCE = 7200
ANSWERED = 200
QUESTIONS = 20
# Each is in a fair share of the synthetic records.
TOPICS = (
    *("osteoporosis", "COPD", "colonoscopy", "tamoxifen", "lumpectomy", "radiation", "chemotherapy"),
    *("fracture", "fibrillation", "kidney", "vertigo", "pneumonia", "mastectomy", "asthma", "cataract"),
    *("reflux", "ankle", "cholecystectomy", "shoulder", "carcinoma"),
)


def first_benefit(folder: Path, records: int, words: int) -> list[Figure]:
    cohort = Cohort()
    with _running(folder / "first", cohort) as (site, admin):
        project, question = admin.new_question(suggests=False)
        _import(admin, project, cohort.write(site.folder / "notes.csv", records, words))
        _finish(admin, admin.post(f"questions/{question}/weak-labels/", **QUERY))
        reviewer, path = admin.invite(project, "reviewer"), f"questions/{question}/"

        def is_highlighted() -> bool:
            taken = reviewer.post(f"{path}next/", task="review")["assignment"]
            reviewer.post(f"assignments/{taken['id']}/aside/")
            return bool(taken["chart"]["passages"])

        began, job = time.monotonic(), admin.post(f"{path}models/")
        wait_for(is_highlighted, PATIENCE, every=1)
        first = time.monotonic() - began
        wait_for(lambda: admin.get(f"{path}models/")[0]["measured"], PATIENCE, every=1)
        measured = time.monotonic() - began
        _finish(admin, job)
        whole = time.monotonic() - began
        detail = f"{first:.0f} s, measured at {measured:.0f} s, of {whole:.0f} s for {records:,} records"
        return [Figure("first_benefit_share", first / whole, "≤ 0.1", detail), _new_question(admin, project)]


def form_vs_question(folder: Path, records: int, words: int) -> list[Figure]:
    """The suggester learns from the same records' answers, and finds evidence in all the others."""
    cohort = Cohort()
    with _running(folder / "form", cohort) as (site, admin):
        registry = RegistryForm(admin, "Registry")
        admin.post(registry.path, "PATCH", suggests=False)
        topics = TOPICS[: QUESTIONS - len(registry.questions)]
        for topic in topics:
            _ask(admin, registry.path, topic)
        single = _form(admin, registry.project, "One question")
        _ask(admin, single, topics[0])
        _import(admin, registry.project, cohort.write(site.folder / "notes.csv", records, words))
        reviewer = admin.invite(registry.project, "reviewer")
        for path, asked in ((single, topics[:1]), (registry.path, topics)):
            for _ in range(min(ANSWERED, records // 2)):
                reading = reviewer.post(f"{path}next/", task="review")["reading"]
                text = " ".join(note["text"] for note in reading["chart"]["notes"]).lower()
                answers = {_variable(path, topic): {"value": topic.lower() in text} for topic in asked}
                if path == registry.path:
                    patient = cohort.patient(reading["chart"]["record"])
                    # The form's first question excludes men.
                    answers = registry.answers(patient) | (answers if patient.is_female else {})
                reviewer.post(f"readings/{reading['id']}/answers/", answers=answers)
        one, many = (_seconds_to_suggest(admin, path) for path in (single, registry.path))
        detail = f"{many:.0f} s for {QUESTIONS} questions, {one:.0f} s for one; {records:,} records"
        return [Figure("form_vs_question", many / one, "≤ 2.5", detail)]


def highlighters_vs_one(folder: Path, records: int, words: int) -> list[Figure]:
    """Yes/no questions that each train, measure and apply a model of their own, from weak labels."""
    cohort = Cohort()
    with _running(folder / "highlighters", cohort) as (site, admin):
        project = admin.post("projects/", name="Highlighters")["id"]
        _import(admin, project, cohort.write(site.folder / "notes.csv", records, words))
        seconds = []
        for topics in (TOPICS[:1], TOPICS):
            path = _form(admin, project, f"{len(topics)} questions")
            for topic in topics:
                labels = f"questions/{_ask(admin, path, topic)}/weak-labels/"
                _finish(admin, admin.post(labels, source="query", pattern=topic))
            began, jobs = time.monotonic(), admin.post(f"{path}models/")
            assert len(jobs) == len(topics)
            for job in jobs:
                _finish(admin, job)
            seconds.append(time.monotonic() - began)
        one, many = seconds
        detail = f"{many:.0f} s for {len(TOPICS)} models, {one:.0f} s for one; {records:,} records"
        return [Figure("highlighters_vs_one", many / one, "", detail)]


def _new_question(admin: Person, project: int) -> Figure:
    """From asking to a reviewer's first record with evidence for the question."""
    path, reviewer = _form(admin, project, "Bones"), admin.invite(project, "reviewer")
    admin.post(path, "PATCH", suggests=True)
    began = time.monotonic()
    _ask(admin, path, "osteoporosis")

    def has_evidence() -> bool:
        reading = reviewer.post(f"{path}next/", task="review")["reading"]
        reviewer.post(f"readings/{reading['id']}/aside/")
        suggestion = reading["lines"][0]["evidence"]["suggestion"]
        return bool(suggestion and any(each["passages"] for each in suggestion["candidates"]))

    wait_for(has_evidence, PATIENCE)
    return Figure("new_question_seconds", time.monotonic() - began, "< 15", "to its first suggested evidence")


@contextmanager
def _running(folder: Path, cohort: Cohort) -> Iterator[tuple[Deployment, Person]]:
    """`chartlight serve`, after a small study has had its worker load the kernels and terminologies."""
    folder.mkdir()
    with Deployment(folder) as site:
        site.serve()
        admin = site.first_admin()
        project = admin.post("projects/", name="Warm-up")["id"]
        _import(admin, project, cohort.write(folder / "notes.csv", 60, 1000))
        path = _form(admin, project, "Warm-up")
        question = f"questions/{_ask(admin, path, 'carcinoma')}/"
        _finish(admin, admin.post(f"{question}weak-labels/", **QUERY))
        _finish(admin, admin.post(f"{question}models/"))
        _seconds_to_suggest(admin, path)
        yield site, admin


def _seconds_to_suggest(admin: Person, form: str) -> float:
    def is_ready() -> bool:
        state = admin.get(f"{form}suggester/")
        assert not state["problem"], state["problem"]
        return bool(state["version"]) and state["ready"] == state["waiting"]

    began = time.monotonic()
    admin.post(form, "PATCH", suggests=True)
    wait_for(is_ready, PATIENCE, every=1)
    return time.monotonic() - began


def _form(admin: Person, project: int, title: str) -> str:
    return f"forms/{admin.post(f'projects/{project}/forms/', title=title, suggests=False)['id']}/"


def _ask(admin: Person, form: str, topic: str) -> int:
    question = {"variable": _variable(form, topic), "text": f"Any history of {topic}?"}
    return admin.post(f"{form}questions/", **question)["id"]


def _variable(form: str, topic: str) -> str:
    """Unique in the project."""
    return f"{topic.lower()}_{form.split('/')[1]}"


def _import(admin: Person, project: int, file: Path) -> None:
    _finish(admin, admin.import_file(project, file))
    file.unlink()


def _finish(admin: Person, job: Any) -> None:
    job = admin.wait(job, PATIENCE, every=1)
    assert job["state"] == "done", job["message"]
    say(f"  {job['kind']}: {job['message']}")
