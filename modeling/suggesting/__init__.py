"""Suggested answers to a form's questions, each with its evidence. See docs/suggester.md."""

from modeling.suggesting.interface import (
    Candidate,
    Note,
    Passage,
    Quality,
    QuestionSpec,
    Quote,
    Record,
    Suggestion,
    sentence_key,
)
from modeling.suggesting.model_file import dumps, loads
from modeling.suggesting.suggester import Suggester, can_suggest
from modeling.suggesting.training import train

__all__ = [
    "Candidate",
    "Note",
    "Passage",
    "Quality",
    "QuestionSpec",
    "Quote",
    "Record",
    "Suggester",
    "Suggestion",
    "can_suggest",
    "dumps",
    "loads",
    "sentence_key",
    "train",
]
