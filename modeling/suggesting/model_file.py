"""A suggester as bytes. It holds the questions' words, and of the notes' words only hashes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
import numpy as np

from modeling.errors import Refusal
from modeling.forms.answer_types import answer_type
from modeling.model_file import Arrays, Header, ModelFormat
from modeling.suggesting import values
from modeling.suggesting.choices import ChoiceModel
from modeling.suggesting.classifier import Classifier
from modeling.suggesting.embeddings import CachedEncoder, Encoder
from modeling.suggesting.interface import Quality, QuestionSpec
from modeling.suggesting.signals import WORDING
from modeling.suggesting.suggester import Model, Suggester
from modeling.suggesting.tables import Table, Tables
from modeling.suggesting.wording import Wording

_METHOD = "wording-and-triggers"
_FORMAT = ModelFormat("chartlight-suggester", "form model", {_METHOD}, ())


def dumps(suggester: Suggester) -> bytes:
    arrays: dict[str, np.ndarray] = {}
    questions = []
    for number, question in enumerate(suggester.questions):
        model = suggester.models[question.variable]
        is_choice = isinstance(model, ChoiceModel)
        questions.append(
            {
                "asked": _stored_question(replace(question, dismissed=()) if is_choice else question),
                "quality": suggester.quality[question.variable],
                "model": _stored_choices(model, f"{number}", arrays)
                if isinstance(model, ChoiceModel)
                else model.stored(),
            }
        )
    return _FORMAT.pack(
        {"method": _METHOD, "encoder": suggester.encoder_name, "questions": questions}, arrays
    )


def loads(data: bytes, encoder: Encoder | None = None) -> Suggester:
    """A model that was trained without an encoder uses none."""
    return _FORMAT.unpack(data, partial(_restored, encoder))


def _stored_question(question: QuestionSpec) -> dict[str, Any]:
    return {
        "variable": question.variable,
        "wording": question.wording,
        "answer_type": [question.answer_type.name, question.answer_type.options],
        "guideline": question.guideline,
        "keywords": list(question.keywords),
        "depends_on": list(question.depends_on),
        "dismissed": sorted(question.dismissed),
    }


def _stored_choices(model: ChoiceModel, prefix: str, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    classifiers = []
    for number, classifier in enumerate(model.classifiers):
        classifiers.append(
            {
                "wording": msgspec.to_builtins(classifier.wording),
                "dismissed": sorted(classifier.dismissed),
                "weights": classifier.weights.tolist(),
                "has_answers": classifier.has_answers,
            }
        )
        for name, table in classifier.tables._asdict().items():
            if table:
                arrays |= {
                    f"{prefix}.{number}.{name}.{part}": array for part, array in table._asdict().items()
                }
    return {"values": model.values, "classifiers": classifiers}


def _restored(encoder: Encoder | None, header: Header, arrays: Arrays) -> Suggester:
    needed = header["encoder"]
    if needed and needed != (encoder and encoder.name):
        raise Refusal(
            "This model needs the sentence encoder that it was trained with, and "
            f"{'another' if encoder else 'none'} is in use. Set CHARTLIGHT_ENCODER to its folder "
            "(`chartlight encoder fetch FOLDER` gets the default one), or train the model again."
        )
    questions, quality = [], {}
    models: dict[str, Model] = {}
    for number, stored in enumerate(header["questions"]):
        question = QuestionSpec(
            **stored["asked"] | {"answer_type": answer_type(*stored["asked"]["answer_type"])}
        )
        questions.append(question)
        quality[question.variable] = Quality(*stored["quality"])
        if question.answer_type.categories:
            models[question.variable] = _restored_choices(question, stored["model"], f"{number}", arrays)
        else:
            models[question.variable] = values.restore(question, stored["model"])
    return Suggester(questions, models, CachedEncoder(encoder) if encoder and needed else None, quality)


def _restored_choices(
    question: QuestionSpec, stored: Mapping[str, Any], prefix: str, arrays: Arrays
) -> ChoiceModel:
    classifiers = []
    for number, each in enumerate(stored["classifiers"]):
        wording = msgspec.convert(each["wording"], Wording)
        outcomes = len(wording.claims) + 1
        weights = np.array(each["weights"], float).reshape(outcomes, len(WORDING))
        widths = zip(Tables._fields, (outcomes, outcomes, 1, 1), strict=True)
        tables = Tables(*(_table(arrays, f"{prefix}.{number}.{name}", width) for name, width in widths))
        dismissed = frozenset(each["dismissed"])
        classifiers.append(Classifier(wording, dismissed, weights, tables, each["has_answers"]))
    return ChoiceModel(stored["values"], classifiers, question.answer_type.is_list)


def _table(arrays: Arrays, name: str, width: int) -> Table | None:
    if f"{name}.names" not in arrays:
        return None
    names = arrays[f"{name}.names"]
    return Table(names, arrays[f"{name}.weights"].reshape(len(names), width))
