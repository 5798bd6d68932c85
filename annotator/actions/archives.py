"""A whole project as one file, and back. Rows get new ids on their way in."""

import base64
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from django.db.models import Model, Q

from annotator import models
from annotator.actions import jobs
from annotator.actions.accounts import free_username
from annotator.actions.audit import audit
from annotator.actions.locks import lock
from annotator.actions.originals import store_chunks
from annotator.actions.projects import grant
from annotator.actions.tables import (
    all_or_nothing,
    bad_rows_as_damage,
    insert,
    rows_of,
    snapshot,
    stored_fields,
    visible_rows,
)
from annotator.errors import Refusal
from annotator.formats.archive import Json, open_archive, write_archive
from annotator.formats.archive_upgrades import Tables, upgraded
from annotator.formats.writing.streams import blocks_of
from annotator.models import Import, OriginalChunk, OriginalFile, Project, Question, User
from annotator.models.accounts import is_imported_author

# Each after those that it refers to, with its way to the project.
TABLES: dict[type[Model], str] = {
    models.Erasure: "project",
    models.TermList: "project",
    models.Import: "project",
    models.ImportProblem: "source__project",
    models.Document: "project",
    models.Note: "source__project",
    models.OriginalFile: "source__project",
    models.OriginalChunk: "original__source__project",
    models.Form: "project",
    models.Entry: "form__project",
    models.Question: "project",
    models.LockedReport: "form__project",
    models.Guideline: "question__project",
    models.LabelRule: "question__project",
    models.Sample: "question__project",
    models.Delegation: "question__project",
    models.Case: "question__project",
    models.DelegatedAnswer: "case__question__project",
    models.AnswerSource: "project",
    models.ProposedAnswer: "case__question__project",
    models.TrainedModel: "question__project",
    models.SuggesterVersion: "form__project",
    models.DismissedSentence: "question__project",
    models.Experiment: "question__project",
    models.Highlight: "case__question__project",
    models.Reading: "entry__form__project",
    models.Assignment: "case__question__project",
    models.Underlining: "assignment__case__question__project",
    models.Rejection: "assignment__case__question__project",
    models.Review: "assignment__case__question__project",
}
# These can be gigabytes, so they are loaded ahead of the transaction that restores the rest.
STAGED = (OriginalFile, OriginalChunk)
# A question is stored before these, which refer back to it.
LATER = {"label_rule_id": models.LabelRule, "active_model_id": models.TrainedModel}


def archive_bytes(project: Project) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as file:
        with snapshot():
            write_archive(
                file, {"kind": "project", "name": project.name, "unit": project.unit}, _tables(project)
            )
        yield from blocks_of(file)


def archive_import_problem(project: Project) -> str | None:
    if project.forms.exists() or project.imports.filter(complete=True).exists():
        return "An archive is a whole project. Import it into a new, empty one."
    return None


def import_archive(run: jobs.Run, path: Path, hidden: Import) -> str:
    """`hidden` is an incomplete import, which holds the originals until their notes are there."""
    project = run.job.project
    run.progress("Restoring the archive", 0, 0)
    with open_archive(path) as archive, bad_rows_as_damage():
        if archive.header["kind"] != "project":
            raise Refusal("This is a backup of a whole server. Use `chartlight restore`.")
        _check_is_empty(project)
        loader = _Loader(upgraded(archive.rows, archive.version), project)
        loader.stage_originals(hidden, run.confirm)
        with all_or_nothing():
            lock(project)
            _check_is_empty(project)
            Project.objects.filter(pk=project.pk).update(unit=Project.Unit(archive.header["unit"]))
            counts = loader.load()
            run.confirm()
            audit(run.job.user, project.pk, "project.import-archive")
    message = f"Restored the project. Records: {counts[models.Document]:,}; questions: {counts[Question]:,}."
    if loader.renamed:
        message += f" Kept apart from accounts here that have other names: {', '.join(loader.renamed)}."
    return message


def _check_is_empty(project: Project) -> None:
    if problem := archive_import_problem(project):
        raise Refusal(problem)


def _tables(project: Project) -> Iterator[tuple[str, Iterator[Json]]]:
    authors = models.Reading.objects.filter(entry__form__project=project).values("user")
    awaited = models.Entry.objects.filter(form__project=project).values("sent_to")
    members = project.memberships.values("user")
    people = User.objects.filter(Q(pk__in=authors) | Q(pk__in=awaited) | Q(pk__in=members))
    roles = dict(project.memberships.values_list("user", "roles"))
    yield (
        "user",
        (row | {"roles": roles.get(row["id"], [])} for row in people.values("id", "username", "name")),
    )
    for model, path in TABLES.items():
        yield model.__name__.lower(), rows_of(visible_rows(model).filter(**{path: project}))


class _Loader:
    def __init__(self, tables: Tables, project: Project) -> None:
        self._rows, self._project = tables, project
        self._ids: dict[type[Model], dict[int, int]] = defaultdict(dict)
        self.renamed: list[str] = []

    def stage_originals(self, hidden: Import, confirm: Callable[[], None]) -> None:
        old = [row["id"] for row in self._rows("originalfile")]
        unattached = {"id": None, "note_id": None, "source_id": hidden.pk}
        new = insert(OriginalFile, (row | unattached for row in self._rows("originalfile")))
        ids = self._ids[OriginalFile] = dict(zip(old, new, strict=True))
        chunks = (
            OriginalChunk(original_id=ids[row["original_id"]], data=base64.b64decode(row["data"]))
            for row in self._rows("originalchunk")
        )
        store_chunks(chunks, confirm)

    def load(self) -> dict[type[Model], int]:
        for row in self._rows("user"):
            self._ids[User][row["id"]] = self._person(row).pk
        for model in (each for each in TABLES if each not in STAGED):
            old: list[int] = []
            rows = (self._renumbered(model, row, old) for row in self._rows(model.__name__.lower()))
            new = list(insert(model, rows))
            self._ids[model] = dict(zip(old, new, strict=True))
        for row in self._rows("originalfile"):
            OriginalFile.objects.filter(pk=self._ids[OriginalFile][row["id"]]).update(
                note=self._ids[models.Note][row["note_id"]], source=self._ids[Import][row["source_id"]]
            )
        for row in self._rows("question"):
            later = {name: row[name] and self._ids[model][row[name]] for name, model in LATER.items()}
            Question.objects.filter(pk=self._ids[Question][row["id"]]).update(**later)
        # Records must not wait for someone who cannot sign in here.
        models.Entry.objects.filter(form__project=self._project, sent_to__is_active=False).update(
            sent_to=None
        )
        return {model: len(ids) for model, ids in self._ids.items()}

    def _person(self, row: Json) -> User:
        """An account with the same username and name is the same person, who must stay blind as before."""
        if is_imported_author(row["username"]):
            return User.objects.imported_author(row["name"])
        person = User.objects.filter(username__iexact=row["username"], name__iexact=row["name"]).first()
        if person is None:
            username = free_username(row["username"])
            person = User.objects.create(username=username, name=row["name"], is_active=False, password="!")
            self.renamed += [f"{row['username']} as {username}"] * (username != row["username"])
        if roles := [role for role in models.Role.values if role in row["roles"]]:
            grant(self._project, person, roles)
        return person

    def _renumbered(self, model: type[Model], row: Json, old: list[int]) -> Json:
        old.append(row.pop("id"))
        for field in stored_fields(model):
            name, target = field.attname, field.related_model
            if target is Project:
                row[name] = self._project.pk
            elif target is models.Job or name in LATER:
                row[name] = None
            elif isinstance(target, type) and row.get(name) is not None:
                row[name] = self._ids[target][row[name]]
        if model is models.Highlight:
            for passage in (*row["passages"], *row["reserve"]):
                passage["note"] = self._ids[models.Note][passage["note"]]
        elif model is models.TrainedModel:
            cases = self._ids[models.Case]
            row["outcomes"] = {
                cases[int(pk)]: each for pk, each in row["outcomes"].items() if int(pk) in cases
            }
        elif model is models.Import:
            # Its ids are the old install's, so the import can no longer be undone.
            row["replaced"] = {}
        return row
