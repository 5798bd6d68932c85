"""Scripted reviewers who, like the reading screen, send each change again until it is acknowledged."""

from collections import Counter
from http.client import HTTPException
from random import Random
from threading import Event
from typing import Any
from urllib.error import HTTPError

from benchmarks.person import Person, wait_for
from benchmarks.registry_form import QUESTIONS, RegistryForm, has_suggestions
from benchmarks.services import sql
from benchmarks.synthetic import Cohort

SECONDS_ON_A_STEP = 0.6
NO_REPLY = "no reply"
NEED_A_CODE = {question["variable"] for question in QUESTIONS if question.get("code_system")}
"""An underlining for these is refused without one."""

STORED = {
    "underlining": 'SELECT assignment_id, note_id, start, "end" FROM annotator_underlining '
    "WHERE removed_at IS NULL",
    "answer": "SELECT assignment_id, value, missing FROM annotator_review",
    "form": "SELECT id FROM annotator_reading WHERE task = 'review' AND state = 'finished'",
    "pass": "SELECT id FROM annotator_assignment WHERE task = 'underline' AND finished_at IS NOT NULL",
}


class Script:
    """Its reviewers fill in the form, and make underlining passes for the questions in `underlined`."""

    def __init__(self, form: RegistryForm, cohort: Cohort, underlined: list[int]) -> None:
        self.form, self.cohort, self.underlined, self.ended = form, cohort, underlined, Event()
        self.acknowledged: list[tuple[Any, ...]] = []
        self.failures: list[str] = []
        self.were_suggested: list[bool] = []

    def work(self, person: Person, seed: int) -> None:
        random = Random(seed)
        while not self.ended.is_set():
            random.choice([self._review, self._review, self._make_a_pass])(person, random)

    def lost_or_doubled(self, database: str) -> int:
        """Everything was sent until acknowledged, so the database must hold just that, once."""
        stored = Counter(_item(kind, *row) for kind, query in STORED.items() for row in sql(database, query))
        acknowledged = Counter(self.acknowledged)
        return (stored - acknowledged).total() + (acknowledged - stored).total()

    def _review(self, person: Person, random: Random) -> None:
        if not (reading := self._send(person, f"{self.form.path}next/", task="review")["reading"]):
            return
        self.were_suggested.append(has_suggestions(reading))
        assignments = {line["question"]["variable"]: line["assignment"] for line in reading["lines"]}
        answers = self.form.answers(self.cohort.patient(reading["chart"]["record"]))
        quoted = random.choice([variable for variable in answers if variable not in NEED_A_CODE])
        self._underline(person, assignments[quoted], reading["chart"], random)
        firsts = {variable: answer | {"replaces": 0} for variable, answer in answers.items()}
        self._send(person, f"readings/{reading['id']}/answers/", answers=firsts)
        self.acknowledged += [
            _item("answer", assignments[variable], answer.get("value"), answer.get("missing", ""))
            for variable, answer in answers.items()
        ]
        self.acknowledged.append(_item("form", reading["id"]))

    def _make_a_pass(self, person: Person, random: Random) -> None:
        path = f"questions/{random.choice(self.underlined)}/next/"
        if taken := self._send(person, path, task="underline")["assignment"]:
            self._underline(person, taken["id"], taken["chart"], random)
            self._send(person, f"assignments/{taken['id']}/finish/")
            self.acknowledged.append(_item("pass", taken["id"]))

    def _underline(self, person: Person, assignment: int, chart: Any, random: Random) -> None:
        note = chart["notes"][0]
        for start in random.sample(range(0, len(note["text"]) - 40, 40), 2):
            place = {"note": note["id"], "start": start, "end": start + 30}
            quote = note["text"][start : start + 30]
            self._send(person, f"assignments/{assignment}/underlinings/", add=[place | {"quote": quote}])
            self.acknowledged.append(_item("underlining", assignment, *place.values()))

    def _send(self, person: Person, path: str, **body: Any) -> Any:
        def attempt() -> list[Any]:
            try:
                return [person.post(path, **body)]
            except (OSError, HTTPException, ValueError) as error:
                self.failures.append(str(error.code) if isinstance(error, HTTPError) else NO_REPLY)
                return []

        self.ended.wait(SECONDS_ON_A_STEP)
        return wait_for(attempt, every=0.3)[0]


def _item(kind: str, *fields: Any) -> tuple[Any, ...]:
    """A piece of work that can be counted. The order of an answer's choices or codes means nothing."""
    return kind, *(tuple(sorted(field)) if isinstance(field, list) else field for field in fields)
