"""What a suggester takes and gives. Offsets are code points within a note."""

import re
from collections.abc import Callable, Collection, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from modeling.forms.answer_types import AnswerType, Value
from modeling.text.words import WORD

_LIST_MARK = re.compile(r"^\W*(?:\d{1,3}[.)](?!\d)|[a-z]\)|#\d{1,2}\s)(?=\W*\w)")

Progress = Callable[[str, int, int], None]
"""Takes a stage, and how much of how much is done. It may raise to stop the work."""


@dataclass(frozen=True)
class QuestionSpec:
    """A question. `keywords` holds keyword queries; a choice's own are in the answer type.

    `depends_on` names the questions in its condition, nearest first, as a date may be "of that" number.
    `dismissed` has the `sentence_key` of each sentence that people rejected for all records.
    """

    variable: str
    wording: str
    answer_type: AnswerType
    guideline: str = ""
    keywords: Sequence[str] = ()
    depends_on: Sequence[str] = ()
    dismissed: Collection[str] = ()


class Note(NamedTuple):
    text: str
    date: str = ""  # or "YYYY", "YYYY-MM" or "YYYY-MM-DD"


class Quote(NamedTuple):
    """A passage that a person judged. `supports` is a choice's code, or "" for the record's own answer."""

    note: int
    start: int
    end: int
    supports: str = ""


@dataclass(frozen=True)
class Record:
    """A record's notes, and the work on it by variable. An answer of None is *not documented*.

    `vectors` is what the encoder has given for its sentences, by a digest of each. A suggester adds to it.
    """

    notes: Sequence[Note]
    answers: Mapping[str, Value | None] = field(default_factory=dict)
    quotes: Mapping[str, Sequence[Quote]] = field(default_factory=dict)
    rejections: Mapping[str, Sequence[Quote]] = field(default_factory=dict)
    patient: str = ""  # Folds keep a patient's records together.
    vectors: MutableMapping[bytes, bytes] = field(default_factory=dict)


class Passage(NamedTuple):
    note: int
    start: int
    end: int
    tags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Candidate:
    """A possible answer and its evidence, best first. Where several choices can apply, it is one's code."""

    value: Value
    probability: float
    passages: Sequence[Passage]


@dataclass(frozen=True)
class Suggestion:
    """`value` is None where nothing bears on the question, and `probability` is the chance that it is right.

    `candidates` are best first, each with a passage. `score` is the chance of yes, in a yes-or-no question.
    `conflict` says that the record has good evidence for answers that exclude each other.
    """

    value: Value | None = None
    probability: float = 0.0
    candidates: Sequence[Candidate] = ()
    score: float | None = None
    conflict: bool = False


class Quality(NamedTuple):
    """One question's accuracy, on answers that each fold's model had not seen. A share is None without any.

    To suggest nothing counts as right where the answer is "not documented", no, or none of several choices.
    """

    answers: int
    accuracy: float | None
    untrained: float | None  # the accuracy of the wording and keywords alone
    commonest: float | None  # the share of the commonest answer


def sentence_key(sentence: str) -> str:
    """A key that is the same for sentences which differ only in case, spacing, punctuation and numbering."""
    return " ".join(WORD.findall(_LIST_MARK.sub("", sentence.casefold())))
