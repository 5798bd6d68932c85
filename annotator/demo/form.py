"""The demo's form, with some records read by scripted reviewers."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from annotator.actions import readings, reviews, underlinings
from annotator.actions.forms import create_form
from annotator.actions.questions import add_questions
from annotator.demo.cohort import Patient
from annotator.demo.scripted import Finding, findings_of
from annotator.models import Form, Missing, Project, Reading, Task, User
from annotator.queries.answer_sheets import AnswerSheet

TITLE = "Breast cancer registry form"
READ = 20
READ_TWICE_PERCENT = 50
ADJUDICATED = 1


def add_form(project: Project, patients: Mapping[str, Patient]) -> None:
    """`patients` are by id, and are all of the project's records."""
    form = create_form(None, project, title=TITLE, review_twice=READ_TWICE_PERCENT, seed=0)
    add_questions(
        None, form, tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["questions"]
    )
    _read(form, patients, "Synthetic colleague", Task.REVIEW, READ)
    doubled = form.entries.filter(reviews_needed__gt=1).count()
    _read(form, patients, "Synthetic second opinion", Task.REVIEW, doubled, is_hasty=True)
    _read(form, patients, "Synthetic adjudicator", Task.ADJUDICATE, ADJUDICATED)


def _read(
    form: Form, patients: Mapping[str, Patient], name: str, task: Task, count: int, *, is_hasty: bool = False
) -> None:
    author = User.objects.imported_author(name)
    for _ in range(count):
        if reading := readings.hand_out(author, form, task):
            readings.open_reading(reading)
            _answer(reading, findings_of(patients[reading.entry.document.key], is_hasty=is_hasty))


def _answer(reading: Reading, findings: Mapping[str, Finding]) -> None:
    note_ids = dict(reading.entry.document.notes.values_list("key", "pk"))
    values = {variable: finding.value for variable, finding in findings.items()}
    answers = {}
    for line in AnswerSheet(reading.entry, reading).asked(values):
        if not (line.assignment and line.is_editable):
            continue
        value, quote = findings[line.question.variable]
        reason = Missing.NOT_DOCUMENTED if line.question.required else Missing.BLANK
        answers[line.question.variable] = reviews.Answer(value, missing=reason if value is None else "")
        if quote:
            place = underlinings.QuotedPlace(
                note=note_ids[quote.note.id], start=quote.start, end=quote.end, quote=quote.text
            )
            underlinings.change_underlinings(line.assignment, add=[place])
    reviews.give_answers(reading, answers)
