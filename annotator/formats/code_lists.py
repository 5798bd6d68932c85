"""A list of codes as people type or paste it: a line for each, with or without a description."""

import re

from annotator.formats import limits
from annotator.formats.columns import fold
from modeling.errors import Refusal

# A first word with a digit is a code, as in "486 Pneumonia, unspecified". Any other code may hold spaces.
_LINE = re.compile(
    r"""(?: "(?P<quoted>[^"]*)" | (?P<numbered>[^\s,;|:]*\d[^\s,;|:]*)(?![^\t]*\S\t) | (?P<named>[^\t,;|:]*) )
        [\s,;|:]* (?:[-–]\s+)? (?P<description>.*)""",
    re.VERBOSE,
)
_HEADERS = {"code", "codes", "icd", "icdcode"}


def read_code_list(text: str) -> dict[str, str]:
    codes: dict[str, str] = {}
    spelled: dict[str, str] = {}
    for number, line in enumerate(text.lstrip("\ufeff").splitlines(), 1):
        if len(line) > limits.CODE_LINE_CHARACTERS:
            raise Refusal(f"Line {number} is over the limit of {limits.CODE_LINE_CHARACTERS:,} characters.")
        parts = _LINE.match(line.strip())
        assert parts
        code = (parts["quoted"] or parts["numbered"] or parts["named"] or "").strip()
        description = " ".join(parts["description"].strip(' \t,;|"').split())
        if not code + description or (not codes and fold(code) in _HEADERS):
            continue
        if not 0 < len(code) <= limits.CODE_CHARACTERS:
            raise Refusal(f"Line {number}: a code has 1 to {limits.CODE_CHARACTERS} characters.")
        code = spelled.setdefault(code.casefold(), code)
        if codes.setdefault(code, description) != description:
            raise Refusal(f"Line {number}: the code {code} is listed twice, with different descriptions.")
    return codes


def write_code_list(codes: dict[str, str]) -> str:
    def cell(code: str) -> str:
        return f'"{code}"' if re.search(r"[,;|:]|\d.*\s", code) else code

    return "\n".join(f"{cell(code)}\t{description}".rstrip() for code, description in sorted(codes.items()))
