"""What a cell means: text, an id, a label, codes or underlinings."""

import json
import re
from typing import Any

from annotator.formats import limits

# Start, end, and the code that it is evidence for or "".
CodedSpan = tuple[int, int, str]

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
# What database clients and R write for a missing value. The second set could be a real id or note.
_NULLS = frozenset({"", "NULL", "null", "\\N"})
_MISSING = frozenset({"", "null", "\\n", "na", "n/a", "#n/a", "nan", "nat", "none", "-", "."})
_ROUNDED_BY_EXCEL = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_CODE = re.compile(r"""[^\s,;|\[\]{}"']+""")
_SEVERAL_CODES = re.compile(r"(?>[\s,;|]*+[A-Za-z]?\d[\w.]*+)++[\s,;|]*")
_WHOLE_NUMBER = re.compile(r"(-?\d{1,12})(?:\.0+)?")
LABELS = {
    **dict.fromkeys(["1", "1.0", "1,0", "1.00", "yes", "y", "true", "t", "positive", "pos"], True),
    **dict.fromkeys(["0", "0.0", "0,0", "0.00", "no", "n", "false", "f", "negative", "neg"], False),
}


class BadRow(Exception):
    """The row cannot be used, though the rest of the file can."""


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


def is_null(text: str) -> bool:
    return text in _NULLS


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
    """Split at spaces and separators. In a JSON list, a name such as "Pleural Effusion" stays whole."""
    listed = _parsed(text) if text.startswith('["') else None
    whole = listed if isinstance(listed, list) else [text]
    codes = (
        code
        for item in map(as_text, whole)
        for code in ([item.strip()] if listed and not _SEVERAL_CODES.fullmatch(item) else _CODE.findall(item))
    )
    return tuple(dict.fromkeys(filter(present, map(storable, codes))))


def read_spans(text: str, note_length: int) -> tuple[CodedSpan, ...]:
    listed = _parsed(text)
    if not isinstance(listed, list) or not all(
        isinstance(span, list) and len(span) in (2, 3) for span in listed
    ):
        raise BadRow("The spans are not a list of [start, end] pairs.")
    spans = [(_offset(start), _offset(end), as_text(*code or [""]).strip()) for start, end, *code in listed]
    for start, end, code in spans:
        if not 0 <= start < end <= note_length:
            raise BadRow(f"The span [{start}, {end}] is no passage of a note of {note_length:,} characters.")
        if len(code) > limits.CODE_CHARACTERS or storable(code) != code:
            raise BadRow(f"A span's code is not text of up to {limits.CODE_CHARACTERS} characters.")
    return tuple(dict.fromkeys(spans))


def read_sections(text: str) -> dict[str, str] | None:
    """The sections in a cell; None unless the cell is a JSON object."""
    named = _parsed(text)
    if not isinstance(named, dict):
        return None
    return {storable(name): storable(as_text(part)) for name, part in named.items() if part}


def text_of(sections: dict[str, Any]) -> str:
    """The text of a report that came as sections alone."""
    return "\n\n".join(f"{name.upper()}: {as_text(part)}" for name, part in sections.items() if part)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, parse_float=str)
    except (ValueError, RecursionError):
        return None


def whole_number(value: Any) -> int | None:
    whole = _WHOLE_NUMBER.fullmatch(str(value))
    return int(whole[1]) if whole else None


def _offset(value: Any) -> int:
    if (offset := whole_number(value)) is None:
        raise BadRow("A span's start or end is not a whole number.")
    return offset
