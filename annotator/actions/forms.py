"""Forms: their scope, their design and their lock."""

import re
from collections.abc import Collection, Sequence
from itertools import chain, count
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotator.actions.audit import audit
from annotator.actions.delegations import conclude
from annotator.actions.entries import open_entries, rank
from annotator.actions.form_rules import check_forms, check_names_exist, is_form_name, users_of
from annotator.actions.locks import lock, lock_for_change
from annotator.actions.reports import freeze_reports
from annotator.actions.settling import settle
from annotator.errors import Refusal
from annotator.models import CachedSuggestions, Form, Job, Note, Project, Question, User
from annotator.queries.covariates import column_names
from annotator.queries.work import has_been_read


@transaction.atomic
def create_form(user: User | None, project: Project, *, name: str = "", **fields: Any) -> Form:
    # An import that completes at this moment must either see the form or be seen by it.
    lock(project)
    form = Form(project=project, **fields)
    taken = set(project.forms.values_list("name", flat=True))
    form.name = name or free_name(form.title, taken)
    if not is_form_name(form.name):
        raise Refusal(
            "A form's name starts with a letter, and has up to 64 lower-case letters, digits and _."
        )
    if form.name in taken:
        raise Refusal(f"The project already has a form “{form.name}”.")
    _check_note_types(form)
    _save(form, fields)
    open_entries(form)
    audit(user, project.pk, "form.create", form=form.pk)
    return form


@transaction.atomic
def change_form(user: User | None, form: Form, **fields: Any) -> None:
    lock_for_design_change(form)
    changed = {name: value for name, value in fields.items() if getattr(form, name) != value}
    for name, value in changed.items():
        setattr(form, name, value)
    _save(form, changed)
    if "condition" in changed:
        settle(form)
    if "suggests" in changed:
        CachedSuggestions.objects.filter(entry__form=form).delete()
        rank(form)
    audit(user, form.project_id, "form.change", {"changed": sorted(changed)}, form=form.pk)


@transaction.atomic
def reorder(user: User, form: Form, *, questions: Sequence[int]) -> None:
    """`questions` are the ids of all that are not retired, in their new order."""
    lock_for_design_change(form)
    before = list(form.questions.all())
    if sorted(questions) != sorted(each.pk for each in before if not each.retired_at):
        raise Refusal("The order must list each of the form's questions once. It may have changed meanwhile.")
    moved = iter(questions)
    for position, question in enumerate(before):
        Question.objects.filter(pk=question.pk if question.retired_at else next(moved)).update(
            position=position
        )
    check_forms(form.project)
    if any(question.exclusions for question in before):
        settle(form)
    rank(form)
    audit(user, form.project_id, "form.change", form=form.pk)


@transaction.atomic
def lock_form(user: User, form: Form) -> None:
    """Lock the form for good: no more answers, records, samples or models."""
    lock_for_design_change(form)
    jobs = form.project.jobs.filter(Q(question__form=form) | Q(kind__in=[Job.Kind.IMPORT, Job.Kind.UNDO]))
    if jobs.filter(state__in=Job.UNFINISHED).exists():
        raise Refusal("An import or a job for this form is under way. Wait for it, or cancel it.")
    conclude(form)
    form.locked_at = timezone.now()
    form.save(update_fields=["locked_at"])
    form.questions.update(retrain_after=None)
    freeze_reports(form)
    audit(user, form.project_id, "question.lock", form=form.pk, **_only_question(form))


@transaction.atomic
def delete_form(user: User, form: Form) -> None:
    lock_for_design_change(form)
    questions = list(form.questions.all())
    if form.entries.filter(readings__isnull=False).exists() or any(map(has_been_read, questions)):
        raise Refusal("Records have been read since the form was made, so it stays. You can lock it.")
    if form.project.jobs.filter(state__in=Job.UNFINISHED).exists():
        raise Refusal("A job is under way. Wait for it, or cancel it.")
    for question in questions:
        if any(each != form and each not in questions for each in users_of(form.project, question.variable)):
            raise Refusal(f"Another form's condition names [{question.variable}]. Change that first.")
    audit(user, form.project_id, "form.delete", form=form.pk)
    form.delete()


def lock_for_design_change(form: Form) -> None:
    """Rules span the project's forms, so changes go one at a time, and after answers that they may name."""
    lock(form.project)
    for earlier in form.project.forms.filter(pk__lt=form.pk):
        lock(earlier)
    lock_for_change(form)
    form.refresh_from_db()


def free_name(title: str, taken: Collection[str]) -> str:
    stem = "_".join(re.findall("[a-z0-9]+", title.lower())).lstrip("0123456789_")[:50].rstrip("_") or "form"
    return next(name for name in chain([stem], (f"{stem}_{n}" for n in count(2))) if name not in taken)


def _only_question(form: Form) -> dict[str, int]:
    return {"question": form.only_question.pk} if form.only_question else {}


def _save(form: Form, changed: Collection[str]) -> None:
    form.title = " ".join(form.title.split())
    if not 0 < len(form.title) <= 300:
        raise Refusal("A form's title has 1 to 300 characters.")
    if "condition" in changed:
        check_names_exist(form.project, form.condition)
    if "columns" in changed and (unknown := set(form.columns) - set(column_names(form.project))):
        raise Refusal(f"No file has brought a column “{min(unknown)}”.")
    if (
        form.pinned_suggester is not None
        and not form.suggesters.filter(version=form.pinned_suggester).exists()
    ):
        raise Refusal(f"The form's suggester has no version {form.pinned_suggester}.")
    form.save()
    check_forms(form.project)


def _check_note_types(form: Form) -> None:
    """The scope cannot be changed later, so a mistyped name must not pass."""
    if not form.note_types:
        return
    notes = Note.objects.filter(source__project=form.project, source__complete=True)
    known = {name.casefold() for name in notes.values_list("note_type", flat=True).distinct()}
    for name in form.note_types:
        if known and name.casefold() not in known:
            raise Refusal(f"No note in the project has the type “{name}”.")
