"""Adding a form's questions, and changing them so that earlier answers keep their meaning."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from annotator.actions import form_rules
from annotator.actions.audit import audit
from annotator.actions.code_lists import adopt_codes, check_own_codes, mark_coded
from annotator.actions.entries import open_cases, rank
from annotator.actions.forms import change_form, create_form, free_name, lock_for_design_change
from annotator.actions.locks import lock
from annotator.actions.settling import settle
from annotator.errors import Refusal, concerning
from annotator.models import Delegation, Form, Job, Project, Question, User
from annotator.queries.codes import unlisted_codes
from annotator.queries.work import has_answers, has_been_read, is_type_fixed, values_given
from modeling.forms.answer_types import Codes

# A change to any of these may change which questions are asked of a record, or its results.
_DECIDING = {"condition", "exclusions", "options", "kind"}


@transaction.atomic
def create_question(
    user: User | None, project: Project, *, form: Mapping[str, Any] | None = None, **fields: Any
) -> Question:
    """Create a question on a form of its own, whose scope and design `form` gives."""
    lock(project)
    text = " ".join(fields["text"].split())
    form_rules.check_wording_length(text)
    if find_question(project, text):
        raise Refusal("The project already has this question.")
    name = free_name(f"question {project.forms.count() + 1}", project.forms.values_list("name", flat=True))
    [question] = add_questions(
        user, create_form(user, project, name=name, title=text, **form or {}), [fields]
    )
    return question


@transaction.atomic
def add_questions(user: User | None, form: Form, questions: Iterable[Mapping[str, Any]]) -> list[Question]:
    """Add questions, each given by its fields and `guideline`. One goes last, unless it has a `position`.

    Finished records return to the queue for the new questions alone.
    """
    lock_for_design_change(form)
    added = [_add(form, **fields) for fields in questions]
    form_rules.check_forms(form.project)
    for question in added:
        open_cases(question)
        _follow_codes(question)
        audit(user, form.project_id, "question.create", question=question.pk)
    settle(form, changed=added)
    rank(form)
    return added


@transaction.atomic
def change_question(
    user: User | None,
    question: Question,
    *,
    guideline: str | None = None,
    form: Mapping[str, Any] | None = None,
    **fields: Any,
) -> None:
    """`form` has changes to the design of the question's form."""
    lock_for_design_change(question.form)
    before = Question.objects.get(pk=question.pk)
    question.refresh_from_db()
    check_own_codes(question, fields.get("own_codes", question.own_codes))
    for name, value in fields.items():
        setattr(question, name, value)
    _normalise(question)
    changed = {name for name in (*fields, "options") if getattr(question, name) != getattr(before, name)}
    _check_change(before, question, changed)
    question.save(update_fields=changed)
    # A form of one question goes by its wording.
    retitled = {"title": question.text} if question.form.title == before.text != question.text else {}
    if form or retitled:
        change_form(user, question.form, **retitled, **form or {})
    form_rules.check_forms(question.project)
    if "own_codes" in changed:
        mark_coded(question)
    _add_guideline(question, guideline)
    if changed & _DECIDING:
        # An exclusion that has gone no longer shows which questions it decided.
        settle(question.form, changed=None if "exclusions" in changed else [question])
    audit(user, question.project_id, "question.change", {"changed": sorted(changed)}, question=question.pk)


@transaction.atomic
def remove_question(user: User, question: Question) -> None:
    """Delete a question or, once records have been read, retire it: it is not asked, and its answers stay."""
    form = question.form
    lock_for_design_change(form)
    if form_rules.users_of(question.project, question.variable):
        raise Refusal(f"A condition names [{question.variable}]. Change that first.")
    if question.jobs.filter(state__in=Job.UNFINISHED).exists():
        raise Refusal("A job for this question is under way. Wait for it, or cancel it.")
    audit(user, question.project_id, "question.remove", question=question.pk)
    if has_been_read(question):
        Question.objects.filter(pk=question.pk, retired_at=None).update(
            retired_at=timezone.now(), retrain_after=None
        )
    else:
        question.delete()
    _after_change(form)


@transaction.atomic
def restore_question(user: User, question: Question) -> None:
    lock_for_design_change(question.form)
    form_rules.check_names_exist(question.project, question.condition)
    Question.objects.filter(pk=question.pk).update(retired_at=None)
    _after_change(question.form)
    audit(user, question.project_id, "question.change", {"changed": ["retired_at"]}, question=question.pk)


def find_question(project: Project, text: str) -> Question | None:
    """Letter case and spacing do not make another question."""
    wanted = text.casefold().split()
    return next((each for each in project.questions.all() if each.text.casefold().split() == wanted), None)


def _after_change(form: Form) -> None:
    form_rules.check_forms(form.project)
    settle(form)
    rank(form)


def _add(form: Form, *, guideline: str = "", position: int | None = None, **fields: Any) -> Question:
    project = form.project
    if position is None:
        position = form.questions.aggregate(last=Max("position", default=-1))["last"] + 1
    form.questions.filter(position__gte=position).update(position=F("position") + 1)
    question = Question(project=project, form=form, position=position, **fields)
    if question.code_system or question.kind == Codes.name:
        if fields.get("kind", Codes.name) != Codes.name:
            raise Refusal("Only a question that asks for codes has a code system.")
        question.kind, question.code_system = Codes.name, question.code_system or Question.CodeSystem.OWN
    question.variable = question.variable or _free_variable(project)
    form_rules.check_new_variable(project, question.variable)
    form_rules.check_names_exist(project, question.condition)
    check_own_codes(question, question.own_codes)
    _normalise(question)
    question.save()
    _add_guideline(question, guideline)
    return question


def _free_variable(project: Project) -> str:
    taken = set(project.questions.values_list("variable", flat=True))
    return next(name for number in count(len(taken) + 1) if (name := f"q{number}") not in taken)


def _normalise(question: Question) -> None:
    question.text = " ".join(question.text.split())
    form_rules.check_question(question)
    question.options = question.answer_type.options


def _follow_codes(question: Question) -> None:
    if question.code_system == Question.CodeSystem.OWN and not question.own_codes:
        adopt_codes(question, unlisted_codes(question))
    mark_coded(question)


def _add_guideline(question: Question, text: str | None) -> None:
    """A new version, if anything that a reviewer reads of the question has changed."""
    last = question.guidelines.order_by("version").last()
    now = {"wording": question.text, "kind": question.kind, "options": question.options}
    now["text"] = last.text if last and text is None else text or ""
    if last is None or any(getattr(last, name) != value for name, value in now.items()):
        question.guidelines.create(version=last.version + 1 if last else 1, **now)


def _check_change(before: Question, question: Question, changed: set[str]) -> None:
    if (
        changed & {"text", "kind", "options"}
        and before.delegations.filter(state__in=Delegation.ACTIVE).exists()
    ):
        raise Refusal("Answers to this question are left to a source. Take that back before you change it.")
    if "text" in changed:
        _check_wording(question)
    if "condition" in changed:
        form_rules.check_names_exist(question.project, question.condition)
    if "kind" in changed:
        if is_type_fixed(before) or question.kind == Codes.name:
            raise Refusal("The question's type is fixed. Remove the question, and add another.")
    elif "options" in changed:
        with concerning("options"):
            question.answer_type.check_change(before.answer_type, values_given(question))


@concerning("text")
def _check_wording(question: Question) -> None:
    if has_answers(question):
        raise Refusal("The question has answers, so its wording is fixed. Clarify it in the guideline.")
    if question.form.only_question and find_question(question.project, question.text) not in (None, question):
        raise Refusal("The project already has this question.")
