"""Labels and underlinings that arrive with the notes."""

from collections import defaultdict
from collections.abc import Mapping

from django.utils import timezone

from annotator.actions.accounts import author_without_account
from annotator.actions.cases import update_cases
from annotator.actions.questions import create_question
from annotator.formats.cells import CodedSpan
from annotator.models import Assignment, Job, LabelRule, Note, Question, Task, Underlining
from annotator.queries.codes import CodeList
from modeling.errors import Refusal

UNNAMED_QUESTION = "Is this record a positive?"
UNNAMED_CODING = {"text": "Which codes apply?", "code_system": Question.CodeSystem.OWN}


def question_for_labels(job: Job, *, coded: bool) -> Question:
    """The question that was named, or the project's only one, or a new one that an admin can reword."""
    named = job.project.questions.filter(**{"pk": job.question_id} if job.question_id else {}).first()
    return named or create_question(
        job.user, job.project, **UNNAMED_CODING if coded else {"text": UNNAMED_QUESTION}
    )


def store_labels(question: Question, labels: Mapping[int, bool], labelled_notes: Mapping[int, int]) -> None:
    """They become the weak labels, unless the admin has chosen another source.

    One positive note makes a record positive, so "no" replaces "yes" only where it is said of every note.
    """
    if labels and question.is_coding:
        raise Refusal(
            "The file has yes-or-no labels, but the question asks for codes. Leave that column out."
        )
    changed = defaultdict(list)
    cases = question.cases.values_list("pk", "document", "imported_label", "document__note_count")
    for pk, document, before, notes in cases:
        if document in labels and (not before or labelled_notes[document] >= notes):
            changed[labels[document]].append(pk)
    for label, ids in changed.items():
        update_cases(ids, imported_label=label)
    if labels:
        rule = LabelRule.objects.create(question=question, source=LabelRule.Source.COLUMN)
        if not Question.objects.filter(pk=question.pk, label_rule=None).update(label_rule=rule):
            rule.delete()


def store_underlinings(question: Question, spans: Mapping[tuple[int, str], set[CodedSpan]]) -> None:
    """Each document's spans are a finished pass over the notes that they came with."""
    listed = CodeList(question)

    def spelled(code: str) -> str:
        if question.is_coding and not code:
            raise Refusal("The question asks for codes, so each span must be [start, end, code].")
        return listed.checked(code) if question.is_coding else ""

    by_document: dict[int, dict[str, set[CodedSpan]]] = defaultdict(dict)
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
            Underlining(
                assignment=assignment,
                note=note,
                start=start,
                end=end,
                quote=note.text[start:end],
                code=spelled(code),
            )
            for note in Note.objects.filter(document=document, key__in=by_note)
            for start, end, code in sorted(by_note[note.key])
        ]
        Underlining.objects.bulk_create(underlinings, ignore_conflicts=True)
