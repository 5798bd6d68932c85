"""What a cell means: text, an id, a label, codes or underlinings."""

import json
import re
from typing import Any

from annotator.formats import limits
from annotator.formats.rows import BadRow
from modeling.text.words import Span

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
# What database clients and R write for a missing value. The second set could be a real id or note.
_NULLS = frozenset({"", "NULL", "null", "\\N"})
_MISSING = frozenset({"", "null", "\\n", "na", "n/a", "#n/a", "nan", "nat", "none", "-", "."})
_ROUNDED_BY_EXCEL = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_CODE = re.compile(r"""[^\s,;|\[\]{}"']+""")
_WHOLE_NUMBER = re.compile(r"(-?\d{1,12})(?:\.0+)?")
LABELS = {
    **dict.fromkeys(["1", "1.0", "1,0", "1.00", "yes", "y", "true", "t", "positive", "pos"], True),
    **dict.fromkeys(["0", "0.0", "0,0", "0.00", "no", "n", "false", "f", "negative", "neg"], False),
}


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, (bool, list, dict)):
        # Decimals go in as strings, which keeps their digits.
        return json.dumps(cell, ensure_ascii=False, default=str)
    return "" if cell is None else str(cell)


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, one character for one. Text without any is returned itself."""
    # Both checks are many times faster than the pattern.
    try:
        if "\0" not in text and (text.isascii() or text.encode()):
            return text
    except UnicodeEncodeError:
        pass
    return _UNSTORABLE.sub("\ufffd", text)


def read_note(text: str) -> str:
    if text in _NULLS or text.isspace():
        raise BadRow("The note is blank.")
    return text


def read_id(text: str) -> str:
    text = text.strip()
    if len(text) > limits.ID_CHARACTERS:
        raise BadRow(f"An id is over the limit of {limits.ID_CHARACTERS} characters.")
    if "E+" in text and _ROUNDED_BY_EXCEL.fullmatch(text):
        raise BadRow("A spreadsheet has rounded an id to a form like 1.23E+11. Save the column as text.")
    return "" if text in _NULLS else text


def present(text: str) -> str:
    """Return the cell without padding, or "" where it stands for a missing value."""
    text = text.strip()
    return "" if text.lower() in _MISSING else text


def read_codes(text: str) -> tuple[str, ...]:
    """Split codes on spaces and separators, also inside a list as JSON, Python or PostgreSQL writes it."""
    return tuple(dict.fromkeys(filter(present, _CODE.findall(text))))


def read_spans(text: str, note_length: int) -> tuple[Span, ...]:
    try:
        listed = json.loads(text)
    except (ValueError, RecursionError):
        listed = None
    if not isinstance(listed, list) or not all(
        isinstance(span, list) and len(span) in (2, 3) for span in listed
    ):
        raise BadRow("The spans are not a list of [start, end] pairs.")
    spans = tuple(dict.fromkeys((_offset(start), _offset(end)) for start, end, *_ in listed))
    for start, end in spans:
        if not 0 <= start < end <= note_length:
            raise BadRow(f"The span [{start}, {end}] is no passage of a note of {note_length:,} characters.")
    return spans


def _offset(value: Any) -> int:
    if whole := _WHOLE_NUMBER.fullmatch(str(value)):
        return int(whole[1])
    raise BadRow("A span's start or end is not a whole number.")
