"""Rejecting, once for all records, a sentence that patients' notes share."""

from django.db import transaction
from django.utils import timezone

from annotator.actions.audit import audit
from annotator.actions.locks import lock_for_change
from annotator.errors import Refusal
from annotator.models import Assignment, DismissedSentence, Document, Note, User
from annotator.queries.scope import notes_in_scope
from modeling.suggesting import sentence_key
from modeling.text.sentences import sentence_spans

MOST_DISMISSED = 2000
NOTES_CHECKED = 200
# Notes are wrapped at different places, so the database is asked for single words.
WORDS_SOUGHT = 6


def dismiss(assignment: Assignment, *, note: int, start: int) -> DismissedSentence:
    """The sentence at that place. Repeating it adds nothing."""
    entry, question = assignment.reading.entry, assignment.case.question
    text = next((each.text for each in notes_in_scope(entry) if each.pk == note), None)
    if text is None:
        raise Refusal(f"Note {note} is not part of this record.")
    sentence = next((text[first:last] for first, last in sentence_spans(text) if start < last), None)
    if sentence is None:
        raise Refusal(f"The note has no sentence at {start}.")
    if not _recurs(sentence, entry.document):
        raise Refusal(
            "That sentence was not found in another patient's notes. Reject it for this record alone."
        )
    with transaction.atomic():
        lock_for_change(entry.form)
        active = list(question.dismissals.filter(restored_at=None))
        if same := [each for each in active if sentence_key(each.text) == sentence_key(sentence)]:
            return same[0]
        if len(active) >= MOST_DISMISSED:
            raise Refusal(f"A question can have {MOST_DISMISSED:,} sentences rejected for all records.")
        audit(assignment.user, question.project_id, "sentence.dismiss", question=question.pk)
        return question.dismissals.create(user=assignment.user, text=sentence)


@transaction.atomic
def restore(user: User, dismissal: DismissedSentence) -> None:
    question = dismissal.question
    lock_for_change(question.form)
    if question.dismissals.filter(pk=dismissal.pk, restored_at=None).update(restored_at=timezone.now()):
        audit(user, question.project_id, "sentence.restore", question=question.pk)


def _recurs(sentence: str, document: Document) -> bool:
    notes = Note.objects.filter(source__project=document.project_id, source__complete=True)
    notes = notes.exclude(document__patient_key=document.patient_key)
    for word in sorted(sentence.split(), key=len)[-WORDS_SOUGHT:]:
        notes = notes.filter(text__contains=word.strip(".,;:"))
    key = sentence_key(sentence)
    texts = notes.values_list("text", flat=True)[:NOTES_CHECKED].iterator(chunk_size=10)
    return any(f" {key} " in f" {sentence_key(text)} " for text in texts)
