"""Labels and underlinings that arrive with the notes."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from django.db.models import F
from django.utils import timezone

from annotator.actions.cases import update_cases
from annotator.actions.importing.facts import Facts
from annotator.actions.importing.staging import Passes
from annotator.actions.questions import create_question
from annotator.errors import Refusal
from annotator.formats.columns import listed
from annotator.models import Job, LabelRule, Note, Project, Question, Reading, Task, Underlining, User

UNNAMED_QUESTION = "Is this record a positive?"
UNNAMED_CODING = "Which codes apply?"


def check_question_is_clear(job: Job) -> None:
    if job.question_id is None and job.project.questions.count() > 1:
        raise Refusal("The file has labels or underlinings. Say which question they belong to.")


def question_named(project: Project, name: str) -> Question | None:
    """Find a question by its wording, which several questions may share, or else by its variable."""
    questions, words = list(project.questions.all()), name.casefold().split()
    found = [each for each in questions if each.text.casefold().split() == words]
    found = found or [each for each in questions if [each.variable] == words]
    if len(found) > 1:
        raise Refusal(
            f"Several questions have that wording. Name a variable: {listed([q.variable for q in found])}."
        )
    return found[0] if found else None


def question_for_labels(job: Job, *, coded: bool) -> Question:
    """The question that was named, or the project's only one, or a new one that an admin can reword."""
    check_question_is_clear(job)
    named = job.project.questions.filter(**{"pk": job.question_id} if job.question_id else {}).first()
    if named and named.retired_at:
        raise Refusal(
            f"“{named.text}” has been removed from its form, so it takes no labels or underlinings."
        )
    text, system = (UNNAMED_CODING, Question.CodeSystem.OWN) if coded else (UNNAMED_QUESTION, "")
    return named or create_question(job.user, job.project, text=text, code_system=system)


def store_labels(question: Question, facts: Mapping[int, Facts]) -> dict[int, bool | None]:
    """Store the labels, as weak labels unless the admin chose another source. Returns those replaced.

    One positive note makes a record positive, so "no" replaces "yes" only where it is said of every note.
    """
    if not question.answer_type.is_screening:
        raise Refusal(
            "The file has yes-or-no labels, but the question is not answered so. Leave that column out."
        )
    changed, replaced = defaultdict(list), {}
    current = F("document__note_count") - F("document__notes_withdrawn")
    cases = question.cases.values_list("pk", "document", "imported_label", current)
    for pk, document, before, notes in cases:
        given = facts.get(document)
        if given and given.label not in (None, before) and (not before or given.labelled_notes >= notes):
            changed[given.label].append(pk)
            replaced[pk] = before
    for label, ids in changed.items():
        update_cases(ids, imported_label=label)
    rule = LabelRule.objects.create(question=question, source=LabelRule.Source.COLUMN)
    if not Question.objects.filter(pk=question.pk, label_rule=None).update(label_rule=rule):
        rule.delete()
    return replaced


def store_passes(question: Question, passes: Passes) -> int:
    """Each author's spans are a finished pass over the notes that they came with. Counts the new ones."""
    kind, author_called, added = question.answer_type, cache(User.objects.imported_author), 0
    for (document, name), by_note in passes.items():
        case = question.cases.get(document=document)
        # The project's own export, brought back, must not double its members' work.
        if case.assignments.filter(user__username=name, imported=False).exists():
            continue
        who = {"user": author_called(name), "task": Task.UNDERLINE}
        finished = {"finished_at": timezone.now()}
        reading, _ = case.entry.readings.get_or_create(
            **who, question=question, defaults={"state": Reading.State.FINISHED, **finished}
        )
        assignment, is_new = reading.assignments.get_or_create(
            **who, case=case, defaults={"imported": True, **finished}
        )
        added += is_new
        assignment.notes_read = max(assignment.notes_read, len(by_note))
        assignment.save(update_fields=["notes_read"])
        choices = {choice.code for choice in kind.categories}
        underlinings = [
            Underlining(
                assignment=assignment,
                note=note,
                start=start,
                end=end,
                quote=note.text[start:end],
                code=kind.check_mark(code if question.code_system or code in choices else ""),
            )
            for note in Note.objects.filter(document=document, key__in=by_note)
            for start, end, code in sorted(by_note[note.key])
        ]
        Underlining.objects.bulk_create(underlinings, ignore_conflicts=True)
    return added
