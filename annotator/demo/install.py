"""Putting the synthetic cohort into the database, through the same actions as a real study."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet

from annotator.actions import jobs, readings, reviews, training, underlinings, weak_labels
from annotator.actions.importing.imports import import_rows
from annotator.actions.projects import create_project
from annotator.actions.questions import create_question
from annotator.demo.cohort import DemoNote, Patient, generate
from annotator.demo.form import add_form
from annotator.demo.radiology import radiology_rows
from annotator.errors import Refusal
from annotator.formats.notes import NoteRow
from annotator.models import Assignment, Job, LabelRule, Missing, Project, Question, Task, User

NAME = "Breast cancer demo (synthetic)"
QUESTION = "Was this patient ever treated for breast cancer?"
GUIDELINE = (
    "Yes: invasive breast cancer or DCIS in this patient, at any time, here or elsewhere.\n\n"
    "No: cancer in a relative, benign or atypical biopsies, and preventive surgery or tamoxifen."
)
CODES = "174.*, C50.*"
RADIOLOGY = "Radiology coding demo (synthetic)"
CODING_RULES = "Code each definite diagnosis. With none, code the symptoms. Never code what is uncertain."
COLLEAGUE = "Synthetic colleague"
UNDERLINED = 25
UNDERLINED_TWICE = 12
LEFT_UNSURE = 3


def install_demo(say: Callable[[str], None]) -> None:
    """Add each project that is missing, with a job to train its model.

    A project is made whole or not at all, so a start that was interrupted goes on the next time.
    """
    if not Project.objects.filter(name=NAME).exists():
        say("Writing the synthetic cohort…")
        with transaction.atomic():
            training.start_training(None, create_study(generate()))
    if not Project.objects.filter(name=RADIOLOGY).exists():
        with transaction.atomic():
            training.start_training(None, _create_coding_study())
    # A job that was interrupted on its last attempt must count as failed now.
    jobs.recover()
    for question in Question.objects.filter(project__name__in=[NAME, RADIOLOGY], active_model=None):
        _retry_failed_training(question)
    if _trainings(NAME, RADIOLOGY).filter(state__in=Job.UNFINISHED).exists():
        say("The demo's models are training in the background. Highlights appear in a minute or two.")


def add_adjudication_cases() -> bool:
    """Have a synthetic colleague leave a few records unsure, once. False while that must wait.

    An adjudicator sees the highlights that the reviewer saw, so the model has to be trained first.
    """
    if _trainings(NAME).filter(state__in=Job.UNFINISHED).exists():
        return False
    question = Question.objects.filter(project__name=NAME, text=QUESTION, active_model__isnull=False).first()
    earlier = Assignment.objects.filter(case__question=question, task=Task.REVIEW, user__name=COLLEAGUE)
    if question and not earlier.exists():
        unsure = reviews.Answer(missing=Missing.UNSURE, comment="I would like a second opinion.")
        # Refused if the form has been locked meanwhile.
        with suppress(Refusal), transaction.atomic():
            for assignment in _take(question, Task.REVIEW, LEFT_UNSURE):
                reviews.give_answers(assignment.reading, {question.variable: unsure})
    return True


def _trainings(*projects: str) -> QuerySet[Job]:
    """The training jobs that no person started."""
    return Job.objects.filter(project__name__in=projects, kind=Job.Kind.TRAIN, user=None)


def _retry_failed_training(question: Question) -> None:
    """A job fails once it has been interrupted a few times. One that a person cancelled or followed stays."""
    last = question.jobs.order_by("pk").last()
    if last and (last.kind, last.state, last.user_id) == (Job.Kind.TRAIN, Job.State.FAILED, None):
        with suppress(Refusal):
            training.start_training(None, question)


def _create_coding_study() -> Question:
    project = create_project(None, name=RADIOLOGY, unit=Project.Unit.REPORT)
    question = create_question(
        None,
        project,
        text="Which codes apply?",
        guideline=CODING_RULES,
        code_system=Question.CodeSystem.ICD_10,
    )
    run = jobs.begin_inline(Job.Kind.IMPORT, project, question)
    run.finish(Job.State.DONE, import_rows(run, "Synthetic reports", radiology_rows()))
    return question


def create_study(patients: list[Patient]) -> Question:
    """Returns the question that has weak labels and underlinings to train on."""
    project = create_project(None, name=NAME)
    question = create_question(None, project, text=QUESTION, guideline=GUIDELINE, underline_twice=100)
    rule = LabelRule.objects.create(question=question, source=LabelRule.Source.CODES, pattern=CODES)
    run = jobs.begin_inline(Job.Kind.IMPORT, project, question)
    run.finish(Job.State.DONE, import_rows(run, "Synthetic cohort", _rows(patients)))
    run = jobs.begin_inline(Job.Kind.LABEL, project, question, rule=rule.pk)
    run.finish(Job.State.DONE, weak_labels.run_labelling(run))

    by_id = {patient.id: patient for patient in patients}
    for assignment in _take(question, Task.UNDERLINE, UNDERLINED):
        _underline(assignment, by_id[assignment.case.document.key].notes)
    # A more sparing colleague, who skips the later follow-up notes, reads a few of them again.
    for again in _take(question, Task.UNDERLINE, UNDERLINED_TWICE, "Synthetic second opinion"):
        notes = [note for note in by_id[again.case.document.key].notes if note.evidence]
        _underline(again, notes[: 1 + len(notes) * 2 // 3])
    Question.objects.filter(pk=question.pk).update(underline_twice=Question().underline_twice)
    add_form(project, by_id)
    return question


def _rows(patients: list[Patient]) -> Iterator[NoteRow]:
    for patient in patients:
        for note in patient.notes:
            yield NoteRow(
                line=0,
                document_id=patient.id,
                patient_key=patient.id,
                note_id=note.id,
                text=note.text,
                date=note.date,
                note_type=note.note_type,
                codes=tuple(patient.codes),
                metadata={"age": str(patient.age), "sex": "F" if patient.is_female else "M"},
            )


def _take(question: Question, task: Task, count: int, name: str = COLLEAGUE) -> Iterator[Assignment]:
    author = User.objects.imported_author(name)
    for _ in range(count):
        if reading := readings.hand_out(author, question.form, task, question):
            readings.open_reading(reading)
            yield reading.assignments.get(case__question=question)


def _underline(assignment: Assignment, notes: list[DemoNote]) -> None:
    ids = dict(assignment.case.document.notes.values_list("key", "pk"))
    places = [
        underlinings.QuotedPlace(note=ids[note.id], start=start, end=end, quote=note.text[start:end])
        for note in notes
        for start, end in note.evidence
    ]
    underlinings.change_underlinings(assignment, add=places)
    underlinings.finish_underlining(assignment)
