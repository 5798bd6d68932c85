"""For questions that stand alone: a REDCap data dictionary with a form for each, and its records."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from annotator.formats.writing.questions import work_by_question
from annotator.formats.writing.streams import BYTE_ORDER_MARK, Json, Member, csv_line, cut, escape_formula
from annotator.formats.writing.tables import summary

_DICTIONARY = (
    "Variable / Field Name|Form Name|Section Header|Field Type|Field Label|"
    "Choices, Calculations, OR Slider Labels|Field Note|Text Validation Type OR Show Slider Number|"
    "Text Validation Min|Text Validation Max|Identifier?|Branching Logic (Show field only if...)|"
    "Required Field?|Custom Alignment|Question Number (surveys only)|Matrix Group Name|Matrix Ranking?|"
    "Field Annotation"
)
DICTIONARY_HEADER = _DICTIONARY.split("|")
_STATUSES = {"unread": 0, "pending": 1, "unsure": 2, "disputed": 3, "final": 4}
_AUTOMATIC = 5
AUTOMATIC_LEFT_OUT = (
    "Automatic answers are left blank, since a field cannot say that no person gave them. "
    "The wide export has them, each with its source."
)
_INCOMPLETE, _UNVERIFIED, _COMPLETE = range(3)
# REDCap stores 65,535 bytes, and a character takes up to four.
_FIELD_CHARACTERS = 16_000
_NOT_IN_RECORD_ID = re.compile("[#'&+]")


class _Field(NamedTuple):
    name: str
    kind: str
    label: str
    choices: str = ""
    validation: str = ""
    identifies: bool = False


_RECORD = [
    _Field("record_id", "text", "Record id", identifies=True),
    _Field("patient_id", "text", "Patient id", identifies=True),
    _Field("index_date", "text", "Index date", validation="date_ymd", identifies=True),
]
_QUESTION = [
    _Field(
        "status", "dropdown", "Status", " | ".join(f"{n}, {name.title()}" for name, n in _STATUSES.items())
    ),
    _Field("label", "yesno", "Final label"),
    _Field("codes", "text", "Final codes"),
    _Field("event_date", "text", "Event date", validation="date_ymd", identifies=True),
    _Field("new_notes", "yesno", "New notes since the answer"),
    _Field("answers", "notes", "Answers"),
    _Field("comments", "notes", "Comments", identifies=True),
    _Field("evidence", "notes", "Evidence", identifies=True),
]


def id_warnings(ids: list[str]) -> list[str]:
    """What REDCap would not take as it is. Ids are never altered to fit: they link to the patient."""
    spellings = Counter(key.casefold() for key in ids)
    found = {
        "REDCap refuses a record id with #, &, + or an apostrophe, which is put before a leading =, - or @": [
            key for key in ids if _NOT_IN_RECORD_ID.search(escape_formula(key))
        ],
        "REDCap may merge records whose ids differ only in letter case": [
            key for key in ids if spellings[key.casefold()] > 1
        ],
    }
    return [
        f"{cause}. Affected: {len(keys):,} of {len(ids):,}, such as “{keys[0]}”. "
        "Change those ids in records.csv before you upload it."
        for cause, keys in found.items()
        if keys
    ]


def members(documents: Iterable[Json], study: Json) -> Iterator[Member]:
    ids = list[str]()

    def noted(document: Json) -> Json:
        ids.append(document["id"])
        return document

    yield "dictionary.csv", b"".join(_dictionary(study))
    yield "records.csv", _records(map(noted, documents), study)
    has_automatic = any(question["has_automatic"] for question in study["questions"])
    if warnings := id_warnings(ids) + [AUTOMATIC_LEFT_OUT] * has_automatic:
        yield "warnings.txt", "".join(f"{warning}\n" for warning in warnings).encode()


def _fields(question: Json) -> list[_Field]:
    status, *rest = (field for field in _QUESTION if field.name != "codes" or question["code_system"])
    if question["has_automatic"]:
        status = status._replace(choices=f"{status.choices} | {_AUTOMATIC}, Automatic")
    return [status, *rest]


def _dictionary(study: Json) -> Iterator[bytes]:
    def line(field: _Field, prefix: str, form: str, heading: str = "") -> bytes:
        start = [prefix + field.name, form, heading, field.kind, field.label, field.choices, ""]
        return csv_line([*start, field.validation, "", "", "y" * field.identifies, *[""] * 7])

    yield BYTE_ORDER_MARK + csv_line(DICTIONARY_HEADER)
    yield from (line(field, "", "record") for field in _RECORD)
    for question in study["questions"]:
        number = question["number"]
        # REDCap shows a heading as HTML, and fills in a [field].
        heading = html.escape(question["text"], quote=False).replace("[", "&#91;")
        for place, field in enumerate(_fields(question)):
            yield line(field, f"q{number}_", f"question_{number}", "" if place else heading)


def _records(documents: Iterable[Json], study: Json) -> Iterator[bytes]:
    header = [*(field.name for field in _RECORD), "record_complete"]
    for question in study["questions"]:
        number = question["number"]
        header += [*(f"q{number}_{field.name}" for field in _fields(question)), f"question_{number}_complete"]
    yield BYTE_ORDER_MARK + csv_line(header)
    for document in documents:
        cells = [document["id"], document["patient"], document["index_date"], _COMPLETE]
        for question, work in zip(study["questions"], work_by_question(document, study), strict=False):
            status = _AUTOMATIC if "automatic" in work else _STATUSES.get(work.get("status", ""))
            values = work | summary(work) | {"status": status} if work else {}
            cells += [_raw(values.get(field.name)) for field in _fields(question)]
            cells.append(completion(work.get("status", "unread"), work.get("note_withdrawn", False)))
        yield csv_line(cells)


def _raw(value: Any) -> Any:
    if isinstance(value, str):
        return cut(value, _FIELD_CHARACTERS)
    return int(value) if isinstance(value, bool) else value


def completion(status: str, note_withdrawn: bool) -> int | None:
    if status == "not_asked":
        return None
    return (
        _UNVERIFIED
        if note_withdrawn
        else {"final": _COMPLETE, "unread": _INCOMPLETE}.get(status, _UNVERIFIED)
    )
