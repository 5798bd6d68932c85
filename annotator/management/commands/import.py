"""chartlight import"""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from annotator.actions import jobs
from annotator.actions.erasing import discard_if_empty
from annotator.actions.importing.answers import variables_of
from annotator.actions.importing.imports import discard_abandoned, import_file
from annotator.actions.importing.work import UNNAMED_CODING, question_named
from annotator.actions.projects import create_project
from annotator.actions.questions import create_question
from annotator.errors import Refusal
from annotator.formats import notes
from annotator.formats.archive import is_archive
from annotator.formats.cells import storable
from annotator.formats.reading.options import CHOOSE_TEXT
from annotator.jobs.runner import execute_inline
from annotator.management.base import PlainCommand
from annotator.management.database import migrate
from annotator.models import ImportProblem, Job, Project, Question

PROBLEMS_SHOWN = 20
# After the notes, whose columns a condition may name, come the forms, and then tables, which need both.
_IMPORT_ORDER: dict[type, int] = {
    notes.Dictionary: 1,
    notes.RecordRow: 2,
    notes.Retraction: 2,
    notes.SuggestionTable: 3,
}


class Command(PlainCommand):
    help = "Import notes, forms, answers, suggestions, other tables or an archive. A new project is created."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("files", nargs="+", type=Path, metavar="file", help="or a folder")
        parser.add_argument(
            "--question", help="the question that labels and spans belong to: wording or variable"
        )
        parser.add_argument(
            "--code-system",
            choices=[*Question.CodeSystem.values, "none"],
            help="a new question's codes; none makes it yes or no",
        )
        parser.add_argument("--unit", choices=Project.Unit.values, help="what gets a label, in a new project")
        for choice in notes.CHOICES:
            answers = "; ".join(f"{value}: {label}" for value, label in choice.options.items())
            parser.add_argument(
                _flag(choice.name),
                choices=list(choice.options) or None,
                help=answers or "by name",
            )
        for field, title in notes.FIELDS.items():
            parser.add_argument(_flag(f"{field}_column"), metavar="NAME", help=title.lower())

    def handle(self, *, project: str, files: list[Path], question: str | None, **given: Any) -> None:
        migrate()
        jobs.recover()
        discard_abandoned()
        found = Project.objects.filter(name=project).first()
        unit: Any = found.unit if found else given["unit"] or Project.Unit.PATIENT.value
        if given["unit"] not in (None, unit):
            raise Refusal(f"The unit of “{project}” is the {unit}, and cannot be changed.")
        columns = {f: given[f"{f}_column"] for f in notes.FIELDS if given[f"{f}_column"] is not None}
        options = notes.Options(columns, unit=unit, **{each.name: given[each.name] for each in notes.CHOICES})
        firsts = self._first_rows(files, options, variables_of(found) if found else [])
        files = sorted(files, key=lambda path: _IMPORT_ORDER.get(type(firsts[path]), 0))
        target = found or create_project(None, name=project, unit=unit)
        system = given["code_system"]
        question = question or (UNNAMED_CODING if system not in (None, "none") else None)
        try:
            # The question may be one of a dictionary's.
            for path in [path for path in files if question and isinstance(firsts[path], notes.Dictionary)]:
                self._import(target, None, path, options)
                files.remove(path)
            first = firsts[files[0]] if files else None
            asked = self._question(target, question, system, first) if question else None
            for path in files:
                self._import(target, asked, path, options)
        except Refusal:
            if not found:
                discard_if_empty(target)
            raise

    def _first_rows(
        self, files: list[Path], options: notes.Options, variables: list[notes.Variable]
    ) -> dict[Path, object]:
        """Reads every file's start before any is imported. A table may answer a dictionary among them."""
        firsts: dict[Path, object] = dict.fromkeys(files)
        readable = [path for path in files if not is_archive(path)]
        for path in readable if len(readable) > 1 else []:
            with _about(path):
                if dictionary := notes.preview(path, options).dictionary:
                    variables = list(
                        {each.name: each for each in (*dictionary.variables, *variables)}.values()
                    )
        for path in readable:
            with _about(path):
                for warning in notes.preview(path, options, variables).unused:
                    self.say(f"{path}: {warning}")
                with notes.previewing():
                    rows = islice(notes.read_notes(path, options, variables=variables), PROBLEMS_SHOWN)
                    first = next((row for row in rows if not isinstance(row, notes.Problem)), None)
                # There may be thousands of files, each with megabytes.
                firsts[path] = replace(first, original=None) if isinstance(first, notes.NoteRow) else first
        return firsts

    def _question(self, project: Project, text: str, system: str | None, row: object) -> Question:
        if found := question_named(project, text):
            if system not in (None, found.code_system or "none"):
                raise Refusal(f"The code system of “{found.text}” is {found.code_system or 'none'}.")
            return found
        if system is None and isinstance(row, notes.NoteRow) and _is_coded_report(row):
            self.say("The file has coded reports, so the question asks for codes. See --code-system.")
            system = Question.CodeSystem.OWN
        return create_question(None, project, text=text, code_system="" if system == "none" else system or "")

    def _import(
        self, project: Project, question: Question | None, path: Path, options: notes.Options
    ) -> None:
        run = jobs.begin_inline(Job.Kind.IMPORT, project, question)
        with _about(path):
            execute_inline(run, lambda run: import_file(run, storable(path.resolve().name), path, options))
        problems = ImportProblem.objects.filter(source__job=run.job)
        # All that a dictionary's forms leave out is listed.
        list_all = project.imports.filter(job=run.job, replaced__has_key="forms").exists()
        for problem in problems if list_all else problems[:PROBLEMS_SHOWN]:
            outcome = "skipped" if problem.skipped else "kept"
            self.say(f"{path}: {problem.place} ({outcome}): {_with_flags(problem.message)}")
        if not list_all and problems.count() > PROBLEMS_SHOWN:
            self.say("The project's Import page has the whole list.")
        self.stdout.write(f"{path}: {run.job.message}")


@contextmanager
def _about(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{path}: {_with_flags(str(refusal))}") from refusal


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _with_flags(message: str) -> str:
    """Messages are also read in the browser, so only here do they name the flag that answers them."""
    for choice in notes.CHOICES:
        answers = " or ".join(choice.options) or "NAME"
        flagged = choice.request.replace(f"({choice.name})", f"({_flag(choice.name)} {answers})")
        message = message.replace(choice.request, flagged)
    return message.replace(CHOOSE_TEXT, f"{CHOOSE_TEXT} (--text-column NAME)")


def _is_coded_report(row: notes.NoteRow) -> bool:
    """Whether the row is a coded report, rather than a patient's note with billing codes."""
    has_evidence = any(code for spans in row.passes.values() for *_, code in spans)
    return row.label is None and bool(row.codes) and (has_evidence or bool(row.sections) or not row.date)
