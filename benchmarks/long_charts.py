"""Synthetic records of a given size, with highlights. No sentence repeats, so none is folded as a copy."""

from datetime import date, timedelta
from random import Random

from django.utils import timezone

from annotator.actions.projects import create_project
from annotator.actions.questions import create_question
from annotator.demo.cohort import generate
from annotator.models import Document, Highlight, Import, Note, Question, TrainedModel, User
from modeling.text.words import WORD

SENTENCE_WORDS = 10
NOTE_SENTENCES = 50


def long_charts(admin: User, records: int, words: int, highlights: int) -> Question:
    rng = Random(0)
    vocabulary = WORD.findall(" ".join(note.text for note in generate()[0].notes).lower())
    project = create_project(admin, name=f"{records} records of {words} words")
    source = Import.objects.create(project=project, name="synthetic", complete=True)
    count, passages = words // (SENTENCE_WORDS * NOTE_SENTENCES), {}
    for key in map(str, range(records)):
        document = Document.objects.create(project=project, source=source, key=key, note_count=count)
        places = []
        for number in range(count):
            sentences = [
                "Then "
                + " ".join(rng.choices(vocabulary, k=SENTENCE_WORDS - 2))
                + " today."
                + rng.choice("    \n")
                for _ in range(NOTE_SENTENCES)
            ]
            day, text = date(2010, 1, 1) + timedelta(9 * number), "".join(sentences)
            note = Note.objects.create(
                document=document,
                source=source,
                key=str(number),
                date=str(day),
                note_type="Clinic",
                text=text,
            )
            for sentence in rng.sample(sentences, highlights // count):
                start = text.index(sentence)
                place = {"note": note.pk, "start": start, "end": start + len(sentence) - 1}
                places.append(place | {"weight": 0.5, "tags": []})
        passages[document.pk] = rng.sample(places, len(places))

    question = create_question(admin, project, text="Is it?", annotators_see_highlights=True)
    blank = {"settings": {}, "trained_on": {}, "summary": {}, "learned_until": timezone.now()}
    question.active_model = TrainedModel.objects.create(question=question, version=1, seed=0, **blank)
    question.save()
    for case in question.cases.all():
        shown = {"note_count": count, "passages": passages[case.document_id]}
        Highlight.objects.create(model=question.active_model, case=case, score=0.5, doubt=0, **shown)
    return question


def many_records(admin: User, records: int) -> Question:
    project = create_project(admin, name=f"{records} short records")
    source = Import.objects.create(project=project, name="synthetic", complete=True)
    keys = (f"P{number:06}" for number in range(records))
    Document.objects.bulk_create(Document(project=project, source=source, key=k, patient_key=k) for k in keys)
    return create_question(admin, project, text="Is it?")
