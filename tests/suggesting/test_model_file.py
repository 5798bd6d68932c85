"""Saved suggesters, and those with a sentence encoder."""

import io
import zipfile
from zlib import crc32

import numpy as np
import pytest

from modeling.errors import Refusal
from modeling.forms.answer_types import Number, SeveralChoices
from modeling.suggesting import QuestionSpec, dumps, loads, sentence_key, train
from modeling.suggesting.embeddings import MOST_SENTENCES
from tests.suggesting.charts import choice, evidence, record, suggested, yes_no

WOBBLY = yes_no("Is the patient wobbly?")


class Encoder:
    """Takes "wobbly" and "unsteady" for one thing, and all else for another."""

    def __init__(self, name="first"):
        self.name, self.seen = name, []

    def encode(self, sentences):
        self.seen += sentences
        return np.eye(2, dtype=np.float32)[[int("wobbly" in s or "unsteady" in s) for s in sentences]]


def test_a_saved_model_suggests_the_same_and_holds_no_words_of_the_notes():
    questions = [
        yes_no("Gout", keywords=["podagra"], dismissed=[sentence_key("Zebedee may get gout.")]),
        QuestionSpec("aids", "Aids", choice("", "Cane", "Glasses", kind=SeveralChoices).answer_type),
        QuestionSpec("kg", "Weight", Number(unit="kg")),
    ]
    texts = ["Takes allopurinol. Has a cane. Weight 70 kg.", "Zebedee may get gout.", "Podagra.", "Walks."]
    records = [
        record(texts[n % 4], f"Visit {n}." + " Mrs Quibble." * (n < 2), answers={"q": n % 2 == 0, "aids": []})
        for n in range(40)
    ]
    suggester = train(questions, records)
    saved = dumps(suggester)
    restored = loads(saved, Encoder())
    assert restored.suggest(records) == suggester.suggest(records)
    assert (restored.quality, restored.encoder_name) == (suggester.quality, "")
    with zipfile.ZipFile(io.BytesIO(saved)) as archive:
        content = b"".join(map(archive.read, archive.namelist())).lower()
    assert not any(word in content for word in (b"allopurinol", b"zebedee", b"quibbl"))
    hashes = suggester.models["q"].classifiers[0].tables.context.names
    assert crc32(b"allopurinol") in hashes
    assert crc32(b"quibbl") not in hashes


@pytest.mark.parametrize("data", [b"", b"not a zip", dumps(train([WOBBLY], []))[:-30]])
def test_a_damaged_model_is_refused(data):
    with pytest.raises(Refusal, match="not a Chartlight form model, or it is damaged"):
        loads(data)


def test_the_encoder_finds_other_words_for_the_same_thing():
    suggester, text = (
        train([WOBBLY], [], encoder=Encoder()),
        "Eats well. She is unsteady. Not unsteady today.",
    )
    assert evidence(suggester, text) == {True: ["She is unsteady."], False: ["Not unsteady today."]}
    assert evidence(WOBBLY, text) == {}


def test_each_sentence_is_encoded_once_for_all_questions_and_kept_with_its_record():
    encoder, questions = Encoder(), [WOBBLY, QuestionSpec("other", "Gout", WOBBLY.answer_type)]
    records = [record("Eats well. She is unsteady."), record("Eats  well.")]
    first = train(questions, [], encoder=encoder).suggest(records)
    assert sorted(encoder.seen) == ["Eats well.", "Gout", "She is unsteady.", "wobbly"]
    assert [len(each.vectors) for each in records] == [2, 1]
    again = Encoder()
    assert train(questions, [], encoder=again).suggest(records) == first
    assert sorted(again.seen) == ["Gout", "wobbly"]


def test_a_long_record_has_only_its_promising_sentences_encoded():
    encoder = Encoder()
    suggested(
        train([WOBBLY], [], encoder=encoder), " ".join(f"Day {n} was calm." for n in range(200)), "So wobbly."
    )
    assert "So wobbly." in encoder.seen
    assert len(encoder.seen) == MOST_SENTENCES + 1


@pytest.mark.parametrize(
    ("encoder", "said"), [(None, "none is in use"), (Encoder("second"), "another is in use")]
)
def test_a_model_says_which_encoder_it_needs(encoder, said):
    saved = dumps(train([WOBBLY], [], encoder=Encoder()))
    with pytest.raises(Refusal, match=f"{said}.*chartlight encoder fetch"):
        loads(saved, encoder)
    assert loads(saved, Encoder()).encoder_name == "first"
