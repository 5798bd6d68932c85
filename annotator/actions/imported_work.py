"""Labels and underlinings that arrive with the notes."""

from collections import defaultdict
from collections.abc import Mapping

from django.utils import timezone

from annotator.actions.accounts import author_without_account
from annotator.actions.questions import create_question
from annotator.actions.weak_labels import set_labels
from annotator.models import Assignment, Job, LabelRule, Note, Question, Task, Underlining
from modeling.text.words import Span

UNNAMED_QUESTION = "Is this record a positive?"


def question_for_labels(job: Job) -> Question:
    """The question that was named, or the project's only one, or a new one that an admin can reword."""
    named = job.question or job.project.questions.first()
    return named or create_question(job.user, job.project, text=UNNAMED_QUESTION)


def store_labels(question: Question, labels: Mapping[int, bool], labelled_notes: Mapping[int, int]) -> None:
    """They become the weak labels, unless the admin has chosen another source.

    One positive note makes a record positive, so "no" replaces "yes" only where it is said of every note.
    """
    changed = defaultdict(list)
    cases = question.cases.values_list("pk", "document", "imported_label", "document__note_count")
    for pk, document, before, notes in cases:
        if document in labels and (not before or labelled_notes[document] >= notes):
            changed[labels[document]].append(pk)
    for label, ids in changed.items():
        set_labels("imported_label", label, ids)
    if labels:
        rule = LabelRule.objects.create(question=question, source=LabelRule.Source.COLUMN)
        if not Question.objects.filter(pk=question.pk, label_rule=None).update(label_rule=rule):
            rule.delete()


def store_underlinings(question: Question, spans: Mapping[tuple[int, str], set[Span]]) -> None:
    """Each document's spans are a finished pass over the notes that they came with."""
    by_document: dict[int, dict[str, set[Span]]] = defaultdict(dict)
    for (document, note_key), marked in spans.items():
        by_document[document][note_key] = marked
    for document, by_note in by_document.items():
        assignment, _ = Assignment.objects.get_or_create(
            case=question.cases.get(document=document),
            user=author_without_account("Imported"),
            task=Task.UNDERLINE,
            defaults={"state": Assignment.State.FINISHED, "finished_at": timezone.now()},
        )
        assignment.notes_read = max(assignment.notes_read, len(by_note))
        assignment.save(update_fields=["notes_read"])
        underlinings = [
            Underlining(assignment=assignment, note=note, start=start, end=end, quote=note.text[start:end])
            for note in Note.objects.filter(document=document, key__in=by_note)
            for start, end in sorted(by_note[note.key])
        ]
        Underlining.objects.bulk_create(underlinings, ignore_conflicts=True)
