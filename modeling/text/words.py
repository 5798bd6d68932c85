"""Words and their offsets. A word is a `\\w+` match; offsets are code points, end excluded."""

import re

Span = tuple[int, int]

WORD = re.compile(r"\w+")


def count_words(text: str) -> int:
    return sum(1 for _ in WORD.finditer(text))
