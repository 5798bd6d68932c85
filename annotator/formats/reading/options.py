"""What the user can say about a file, and the questions that ask for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from annotator.errors import Refusal

DateOrder = Literal["dmy", "mdy"]
OffsetUnit = Literal["code-points", "utf-16", "graphemes"]


@dataclass(frozen=True)
class Choice:
    name: str  # a field of Options
    title: str
    options: Mapping[str, str]  # labels by value; empty where any text will do

    @property
    def request(self) -> str:
        return f"Choose the {self.title.lower()} ({self.name})."

    def needed(self, cause: str) -> Refusal:
        return Refusal(f"{cause} {self.request}")


CHOOSE_TEXT = "choose the text column"


DATE_ORDER = Choice(
    "date_order", "Date order", {"dmy": "01/02/2024 is 1 February", "mdy": "01/02/2024 is January 2"}
)
SHEET = Choice("sheet", "Sheet", {})
TEXTLESS = Choice(
    "textless",
    "Meaning of a table without a text column",
    {"records": "It has no notes, only facts about records", "refuse": "It should have notes"},
)
PART_JOINT = Choice(
    "part_joint",
    "Joint between the parts of a note",
    {"nothing": "Nothing", "space": "A space", "line-break": "A line break"},
)
TXT = Choice("txt", "Content of a .txt file", {"note": "One note", "table": "A table of notes"})
FOLDERS = Choice(
    "folders",
    "Meaning of the folders",
    {
        "patients": "The outer folders are patients",
        "inner-patients": "The folders that hold the files are patients",
        "authors": "Each folder holds one person's underlinings",
        "nothing": "Nothing: each file is a record",
    },
)
OFFSET_UNIT = Choice(
    "offset_unit",
    "Unit of offsets that word boundaries do not settle",
    {
        "utf-16": "UTF-16 units: underlined in doccano",
        "graphemes": "Graphemes: underlined in doccano's grapheme mode",
        "code-points": "Code points: written by a program",
    },
)
UNMARKED = Choice(
    "unmarked",
    "Meaning of a note with no marks",
    {"unread": "Its author did not read it", "read": "Its author found nothing to underline"},
)
QUOTES = Choice(
    "quotes",
    "Meaning of quotation marks",
    {"cells": "They enclose cells", "text": "They are part of the text"},
)
SIMILAR_IDS = Choice(
    "similar_ids",
    "Meaning of ids that nearly match",
    {"same": "7 and 7.0 here are the project's 007", "different": "They are other patients or records"},
)
IDS = Choice("ids", "Meaning of the id column", {"records": "It names records", "notes": "It names notes"})
ANSWERS = Choice(
    "answers",
    "Meaning of columns named like questions",
    {"final": "They are final answers from an earlier study", "columns": "They are not answers"},
)
CHOICE_CELLS = Choice(
    "choice_cells",
    "Spelling of choices",
    {"codes": "Cells hold the choices' codes", "labels": "Cells hold their labels"},
)
NESTED = Choice(
    "nested",
    "Meaning of an object within a JSON row",
    {"cell": "It is one column", "columns": "Each of its keys is a column"},
)
ANY_AUTHORITY = "any"
AUTHORITY = Choice("authority", "Authority that issued the patient ids", {})
VALUE_LABELS = Choice(
    "value_labels",
    "Meaning of a number that has a value label",
    {"labels": "It stands for its label", "numbers": "It stands for itself"},
)
SUGGESTIONS = Choice(
    "suggestions",
    "Meaning of rows with a variable and a value",
    {"outside": "They are a model's or a rule's suggestions", "columns": "They are not suggestions"},
)
SOURCE_NAME = Choice("source", "Name of the source of the suggestions", {})
CHOICES = (
    DATE_ORDER,
    SHEET,
    TEXTLESS,
    PART_JOINT,
    TXT,
    FOLDERS,
    OFFSET_UNIT,
    UNMARKED,
    QUOTES,
    SIMILAR_IDS,
    IDS,
    ANSWERS,
    CHOICE_CELLS,
    NESTED,
    AUTHORITY,
    VALUE_LABELS,
    SUGGESTIONS,
    SOURCE_NAME,
)


@dataclass(frozen=True)
class Options:
    """A choice left at None is settled from the file, or asked for by a Refusal."""

    # By field, the column to use instead of the guess; None or "" for no column.
    columns: Mapping[str, str | None] = field(default_factory=dict)
    date_order: DateOrder | None = None
    unit: Literal["patient", "report"] = "patient"
    sheet: str | None = None
    textless: str | None = None
    part_joint: str | None = None
    txt: str | None = None
    folders: str | None = None
    offset_unit: OffsetUnit | None = None
    unmarked: str | None = None
    quotes: str | None = None
    similar_ids: str | None = None
    ids: str | None = None
    answers: str | None = None
    choice_cells: str | None = None
    nested: str | None = None
    authority: str | None = None
    value_labels: str | None = None
    suggestions: str | None = None
    source: str | None = None

    def __post_init__(self) -> None:
        for choice in CHOICES:
            value = getattr(self, choice.name)
            if value is not None and choice.options and value not in choice.options:
                raise choice.needed("That is not one of the answers.")


def asked_for(message: str) -> list[Choice]:
    """The choices that a message asks for, other than those whose answers depend on the file."""
    return [choice for choice in CHOICES if choice.options and choice.request in message]
