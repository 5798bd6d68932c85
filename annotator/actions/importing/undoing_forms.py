"""Taking back what a dictionary made or changed."""

from django.db.models import QuerySet

from annotator.actions import form_rules
from annotator.actions.audit import audit
from annotator.actions.questions import change_question
from annotator.errors import Refusal
from annotator.models import Assignment, Case, Import, Job, Question, Review, User


def forms_changed_by(import_: Import) -> set[int]:
    changed = import_.project.questions.filter(
        pk__in=[*import_.replaced.get("questions", []), *_revised(import_)]
    )
    return set(changed.values_list("form", flat=True))


def check_questions(import_: Import) -> None:
    added, since = _added(import_), import_.created_at
    variables = set(added.values_list("variable", flat=True))
    if not (variables or _revised(import_)):
        return
    answers = Review.objects.filter(
        assignment__case__question__in=[*added, *_revised(import_)], created_at__gt=since
    )
    if answers.filter(assignment__imported=True).exists():
        raise Refusal("Answers to its questions have been imported since. Undo that import first.")
    if answers.exists():
        raise Refusal("People have answered this import's questions, so it stays.")
    if Assignment.objects.filter(case__question__in=added).exists() or _is_in_audit_log(import_, added):
        raise Refusal(
            "Records have been opened under this import's questions, so it stays. You can remove them."
        )
    if import_.project.jobs.filter(question__in=added, state__in=Job.UNFINISHED).exists():
        raise Refusal("A job for one of its questions is under way. Wait for it, or cancel it.")


def restore_questions(user: User | None, import_: Import) -> None:
    """The caller settles the forms afterwards."""
    project, added = import_.project, list(_added(import_))
    for question in added:
        audit(user, project.pk, "question.remove", question=question.pk)
        question.delete()
    # From bottom to top, so that no condition is left to name a choice that has gone.
    for pk, before in reversed(import_.replaced.get("revised", [])):
        if revised := project.questions.filter(pk=pk).first():
            change_question(user, revised, **before)
    for form in project.forms.filter(pk__in=import_.replaced.get("forms", []), questions=None):
        audit(user, project.pk, "form.delete", form=form.pk)
        form.delete()
    for question in added:
        if form_rules.users_of(project, question.variable):
            raise Refusal(f"A condition names [{question.variable}]. Change that first.")


def _added(import_: Import) -> QuerySet[Question]:
    return import_.project.questions.filter(pk__in=import_.replaced.get("questions", []))


def _revised(import_: Import) -> list[int]:
    return [pk for pk, _ in import_.replaced.get("revised", [])]


def _is_in_audit_log(import_: Import, questions: QuerySet[Question]) -> bool:
    """The log names a record that someone saw by one of its cases, which must then stay."""
    looks = import_.project.events.filter(action__startswith="record", at__gt=import_.created_at)
    seen = set[int]()
    for named in looks.values_list("objects_named", flat=True).iterator():
        seen.update([named.get("record"), *named.get("records", [])])
    cases = Case.objects.filter(question__in=questions).values_list("pk", flat=True)
    return bool(seen) and not seen.isdisjoint(cases.iterator())
