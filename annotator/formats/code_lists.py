"""A list of codes as people type or paste it: a line for each, with or without a description."""

import re

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.columns import fold
from modeling.text.billing_codes import PREFIX

# A tab always ends the code. Otherwise a first word with a digit is one, as in "486 Pneumonia, unspecified",
# and any other may hold single spaces.
_LINE = re.compile(
    rf"""(?: "(?P<quoted>[^"]*)" | (?P<tabbed>[^\t]+)(?=\t)
          | (?P<numbered>(?:{PREFIX.pattern})?[^\s,;|:]*\d[^\s,;|:]*)
          | (?P<named>.*?)(?=[,;|:]|\s\s|\s[-–]\s|$) )
        [\s,;|:]* (?:[-–]\s+)? (?P<description>.*)""",
    re.VERBOSE,
)
_HEADER = re.compile(
    r"((icd\d*(cm)?|diagnosis|dx)(codes?)?|codes?)((long|short)?description|name|title|label)?"
)
_HEADER_LINES = 5


def read_code_list(text: str) -> dict[str, str]:
    lines = text.lstrip("\ufeff").splitlines()
    headers = [n for n, line in enumerate(lines[:_HEADER_LINES], 1) if _is_header(line)]
    skipped = min(headers, default=0)
    codes: dict[str, str] = {}
    spelled: dict[str, str] = {}
    for number, line in enumerate(lines[skipped:], skipped + 1):
        if len(line) > limits.CODE_LINE_CHARACTERS:
            raise Refusal(f"Line {number} is over the limit of {limits.CODE_LINE_CHARACTERS:,} characters.")
        parts = _LINE.match(line.strip())
        assert parts
        code = (parts["quoted"] or parts["tabbed"] or parts["numbered"] or parts["named"] or "").strip()
        description = " ".join(parts["description"].strip(' \t,;|"').split())
        if not code + description:
            continue
        if not 0 < len(code) <= limits.CODE_CHARACTERS:
            raise Refusal(f"Line {number}: a code has 1 to {limits.CODE_CHARACTERS} characters.")
        code = spelled.setdefault(code.casefold(), code)
        if codes.setdefault(code, description) != description:
            raise Refusal(f"Line {number}: the code {code} is listed twice, with different descriptions.")
    return codes


def _is_header(line: str) -> bool:
    """Such as "Code" or "ICD-10 code; Description". What stands above it is a title."""
    return len(line) < 60 and bool(_HEADER.fullmatch(fold(line)))


def write_code_list(codes: dict[str, str]) -> str:
    def cell(code: str) -> str:
        return f'"{code}"' if re.search(r"[,;|:]|\d.*\s|\s\s|\s[-–]\s", code) else code

    return "\n".join(f"{cell(code)}\t{description}".rstrip() for code, description in sorted(codes.items()))
