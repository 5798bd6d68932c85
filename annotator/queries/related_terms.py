"""Terms related to an admin's keywords, with the records that each would add."""

import random
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from annotator.models import Case, Document, Form, Note, Project
from annotator.queries import scope
from annotator.queries.weak_labels import PREVIEW_RECORDS
from modeling.related_terms import Corpus, Offer, offers_for
from modeling.text.query import Hit

PREVIEW_CHARACTERS = 20_000_000
STAGE_SECONDS = 3
"""The time allowed for each of reading the notes, looking up the terms and counting."""
CONTEXT_CHARACTERS = 45


@dataclass(frozen=True)
class Example:
    case: int | None
    """The record's case; None while the project has no question."""
    note: int
    record: str
    before: str
    match: str
    after: str


@dataclass(frozen=True)
class RelatedTerm:
    offer: Offer
    records: int
    example: Example | None


@dataclass(frozen=True)
class RelatedTerms:
    terms: list[RelatedTerm]
    records: int
    sampled: int
    skipped: int


def related_terms(
    project: Project, form: Form | None, terms: Sequence[str], keywords: str, ignored: Mapping[str, bool]
) -> RelatedTerms:
    """The related terms in the notes that the form is about, or else in all of the project's."""
    records, in_random_order = _records_of_form(form) if form else _records_of_project(project)
    corpus, sample, characters = Corpus(), [], 0
    deadline = time.monotonic() + STAGE_SECONDS
    for document, notes in in_random_order:
        corpus.add([note.text for note in notes])
        sample.append((document, notes))
        characters += sum(len(note.text) for note in notes)
        if characters > PREVIEW_CHARACTERS or time.monotonic() >= deadline:
            break
    offers = offers_for(terms, keywords, corpus, ignored=ignored, seconds=STAGE_SECONDS)
    cases = Case.objects.filter(question__form=form) if form else Case.objects.all()
    found = []
    for offer in offers.best_first:
        example = None
        if offer.example:
            record, hit = offer.example
            document, notes = sample[record]
            case = cases.filter(document=document).order_by("pk").values_list("pk", flat=True).first()
            example = _example(case, document, notes[hit.note], hit)
        found.append(RelatedTerm(offer, round(offer.added * records / max(offers.counted, 1)), example))
    return RelatedTerms(found, records, offers.counted, offers.skipped)


Records = Iterator[tuple[Document, list[Note]]]


def _records_of_form(form: Form) -> tuple[int, Records]:
    ids = list(form.entries.order_by("draw").values_list("pk", flat=True)[:PREVIEW_RECORDS])
    entries = chain.from_iterable(scope.entries_with_notes(form, ids))
    return form.entries.count(), ((entry.document, notes) for entry, notes in entries)


def _records_of_project(project: Project) -> tuple[int, Records]:
    ids = list(project.documents.filter(source__complete=True).order_by("pk").values_list("pk", flat=True))
    # The same sample each time, so that counts do not waver while the admin writes.
    return len(ids), _with_notes(random.Random(0).sample(ids, min(len(ids), PREVIEW_RECORDS)))


def _with_notes(document_ids: list[int]) -> Records:
    for batch in scope.document_batches(document_ids):
        documents, notes = Document.objects.only("key").in_bulk(batch), scope.notes_by_document(batch)
        yield from ((documents[pk], notes[pk]) for pk in batch if pk in documents)


def _example(case: int | None, document: Document, note: Note, hit: Hit) -> Example:
    start, end = max(0, hit.start - CONTEXT_CHARACTERS), hit.end + CONTEXT_CHARACTERS
    before, after = note.text[start : hit.start], note.text[hit.end : end]
    # Half a word can read as another, as "…typical" does.
    if start > 0:
        before = "…" + re.sub(r"^\w*\s+", "", before)
    if end < len(note.text):
        after = re.sub(r"\s+\w*$", "", after) + "…"
    return Example(case, note.pk, document.key, before, note.text[hit.start : hit.end], after)
