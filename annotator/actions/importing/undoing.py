"""Taking back an import, unless that would take anyone's work with it."""

from datetime import date

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Least

from annotator.actions import jobs
from annotator.actions.audit import audit
from annotator.actions.cases import BATCH, update_cases
from annotator.actions.code_lists import adopt_codes, drop_unused_codes, mark_coded
from annotator.actions.entries import rank
from annotator.actions.importing.facts import change_documents, in_batches
from annotator.actions.importing.imports import (
    bring_up_to_date,
    count_notes,
    count_withdrawals,
    discard_incomplete,
)
from annotator.actions.importing.undoing_forms import check_questions, forms_changed_by, restore_questions
from annotator.actions.importing.withdrawing import set_withdrawn
from annotator.actions.locks import lock
from annotator.actions.search_index import unindex
from annotator.actions.settling import settle
from annotator.errors import Refusal
from annotator.models import (
    Assignment,
    Case,
    Delegation,
    Document,
    Entry,
    Highlight,
    Import,
    Job,
    Note,
    ProposedAnswer,
    Reading,
    Rejection,
    Review,
    Sample,
    Underlining,
    User,
)
from annotator.queries.codes import unlisted_codes
from annotator.queries.work import HAS_WORK


@transaction.atomic
def start_undoing(user: User, import_: Import) -> Job:
    _check(import_)
    return jobs.enqueue(user, Job.Kind.UNDO, import_.project, None, record=import_.pk)


def run_undoing(run: jobs.Run) -> str:
    project = run.job.project
    models_dropped = 0
    # An earlier attempt may have hidden the import and died before the rest.
    if import_ := project.imports.filter(pk=run.job.arguments["record"], complete=True).first():
        run.progress("Undoing", 0, 0)
        models_dropped = _hide(run, import_)
    discard_incomplete(project)
    bring_up_to_date(run)
    if models_dropped:
        return "The import is undone. Models trained since are no longer active, so train again."
    return "The import is undone."


def _check(import_: Import) -> None:
    project, since = import_.project, import_.created_at
    if not import_.complete:
        raise Refusal("The import has been undone already.")
    if not import_.replaced:
        raise Refusal("The import came with an archive, so it stays.")
    forms = forms_changed_by(import_)
    for each in _later(import_).order_by("-pk"):
        if forms and not forms.isdisjoint(forms_changed_by(each)):
            raise Refusal(f"“{each.name}” came later and changed the same forms. Undo it first.")
        if not set(each.replaced["named"]).isdisjoint(import_.replaced["named"]):
            raise Refusal(f"“{each.name}” came later and is about the same records. Undo it first.")
    if project.forms.filter(locked_at__gt=since).exists():
        raise Refusal("A form has been locked since, so the import stays.")
    if Sample.objects.filter(question__project=project, created_at__gt=since).exists():
        raise Refusal("A random sample has been drawn since, so the import stays.")
    if Delegation.objects.filter(
        question__project=project, state__in=Delegation.ACTIVE, created_at__gt=since
    ).exists():
        raise Refusal("An audit of automatic answers has been drawn since. Take that back first.")
    if project.jobs.filter(kind__in=[Job.Kind.TRAIN, Job.Kind.ACTIVATE], state__in=Job.UNFINISHED).exists():
        raise Refusal("A model is being trained or made active. Wait for it, or cancel it.")
    shrunk = Note.objects.filter(pk__in=import_.replaced.get("withdrawn", [])).values("document")
    on_shrunk = Assignment.objects.filter(imported=False, case__document__in=shrunk)
    if on_shrunk.filter(Q(finished_at__gt=since) | Q(reviews__created_at__gt=since)).exists():
        raise Refusal("People have read records without the notes that this import withdrew, so it stays.")
    theirs = Assignment.objects.filter(imported=False, case__document__in=import_.notes.values("document"))
    later = {"assignment__in": theirs, "created_at__gt": since}
    if (
        theirs.filter(Q(finished_at__gt=since) | Q(draft__isnull=False)).exists()
        or Review.objects.filter(**later).exists()
        or any(
            kind.objects.filter(assignment__in=theirs, note__source=import_).exists()
            for kind in (Underlining, Rejection)
        )
    ):
        raise Refusal("People have worked on this import's records, so it stays.")
    check_questions(import_)
    if import_.answers_added:
        worked = Assignment.objects.filter(imported=False, case__question__project=project).filter(
            Q(reviews__created_at__gt=since) | Q(draft__isnull=False)
        )
        if _imported_work(import_).filter(case__document__in=worked.values("case__document")).exists():
            raise Refusal("People have read records with this import's answers in place, so it stays.")


def _during(import_: Import) -> Q:
    following = _later(import_).order_by("pk").first()
    return Q(created_at__gt=import_.created_at) & (
        Q(created_at__lt=following.created_at) if following else Q()
    )


def _imported_work(import_: Import) -> QuerySet[Assignment]:
    return Assignment.objects.filter(_during(import_), imported=True, case__question__project=import_.project)


def _later(import_: Import) -> QuerySet[Import]:
    return import_.project.imports.filter(complete=True, pk__gt=import_.pk)


@transaction.atomic
def _hide(run: jobs.Run, import_: Import) -> int:
    """Returns how many models it has set aside."""
    project = import_.project
    grown = Document.objects.filter(pk__in=import_.notes.values("document"))
    opened = Assignment.objects.filter(case__document__in=grown)
    # With these held, no work arrives between the check and the change.
    for row in (project, *project.forms.all()):
        lock(row)
    list(opened.select_for_update(of=["self"]).values_list("pk"))
    _check(import_)
    Import.objects.filter(pk=import_.pk).update(complete=False)
    import_.answer_sources.update(complete=False)
    count_notes(grown)
    # Other notes could bring the count back up, and these would then pass as made from them.
    ProposedAnswer.objects.filter(
        case__document__in=grown, note_count__gt=F("case__document__note_count")
    ).delete()
    _restore(import_)

    imported = Assignment.objects.filter(imported=True, case__question__project=project)
    Underlining.objects.filter(_during(import_), assignment__in=imported).delete()
    ids = list(_imported_work(import_).values_list("pk", flat=True))
    for first in range(0, len(ids), BATCH):
        Assignment.objects.filter(pk__in=ids[first : first + BATCH]).only("pk").delete()
    Reading.objects.filter(entry__form__project=project, assignments=None).delete()
    restore_questions(run.job.user, import_)
    Entry.objects.filter(document__source=import_).delete()
    stale = Highlight.objects.filter(case__document__in=grown, note_count__gt=F("case__document__note_count"))
    opened.filter(highlight__in=stale).update(highlight=None)
    stale.delete()
    for pk, count in opened.values_list("pk", "case__document__note_count"):
        opened.filter(pk=pk).update(notes_read=Least("notes_read", count))
        Reading.objects.filter(assignments=pk).update(notes_shown=Least("notes_shown", count))
    for question in project.questions.filter(form__locked_at=None).exclude(code_system=""):
        adopted = import_.replaced.get("adopted", {}).get(str(question.pk), [])
        drop_unused_codes(question, adopted)
        if _later(import_).exists():
            adopt_codes(question, sorted(unlisted_codes(question).keys() & adopted))
        mark_coded(question)
    models_dropped = _deactivate_models(import_)
    for form in project.forms.filter(locked_at=None):
        settle(form)
        rank(form)
    unindex(grown)
    run.confirm()
    audit(run.job.user, project.pk, "notes.undo-import", **{"import": import_.pk})
    return models_dropped


def _deactivate_models(import_: Import) -> int:
    """A model trained since may have learned from the import. It is kept, but is no longer used."""
    changed = [import_.replaced.get(name) for name in ("documents", "notes", "labels", "withdrawn")]
    if not (import_.notes_added or import_.passes_added or import_.answers_added or any(changed)):
        return 0
    questions = import_.project.questions.filter(active_model__created_at__gt=import_.created_at)
    Case.objects.filter(question__in=questions).update(score=None, doubt=0)
    opened = Assignment.objects.filter(case__question__in=questions).exclude(HAS_WORK)
    opened.update(highlight=None)
    return questions.update(active_model=None)


def _restore(import_: Import) -> None:
    documents = import_.replaced["documents"]
    for batch in in_batches(import_.project, list(map(int, documents))):
        changes = []
        for document in batch:
            codes, day, metadata = documents[str(document.pk)]
            changes.append((document, [codes, day and date.fromisoformat(day), metadata]))
        if change_documents(import_.project, changes):
            raise Refusal("People have read records by this import's index dates, so it stays.")
    for pk, metadata in import_.replaced["notes"].items():
        Note.objects.filter(pk=pk).update(metadata=metadata)
    for name, ids in import_.replaced.get("filled", {}).items():
        for pk in ids:
            Note.objects.filter(pk=pk).update(**{name: ""})
    set_withdrawn(import_.replaced.get("withdrawn", []), withdrawn=False)
    count_withdrawals(import_)
    labels = import_.replaced.get("labels", {})
    for value in (True, False, None):
        update_cases([int(pk) for pk, label in labels.items() if label is value], imported_label=value)
