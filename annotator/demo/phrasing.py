"""The small template language of the files in `phrases/`.

`{a|b}` is one of the choices, `<3..9>` a number, `<name>` a fact about the patient or else a phrase,
`<Name>` the same with a capital, and `[[...]]` what a doctor would underline.
"""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from modeling.text.words import Span

_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"<(?:(\d+)\.\.(\d+)|(\w+))>")
_EVIDENCE_MARK = re.compile(r"\[\[|\]\]")
_FULL_LINE = re.compile(r"(?=.{79})(.{1,78}) ")


@cache
def bank(table: str) -> dict[str, Any]:
    """One table, such as "phrases", gathered from all the files."""
    return {name: entry for tables in _files() for name, entry in tables.get(table, {}).items()}


@cache
def _files() -> list[dict[str, Any]]:
    paths = sorted((files("annotator.demo") / "phrases").iterdir(), key=lambda path: path.name)
    return [tomllib.loads(path.read_text("utf-8")) for path in paths if path.name.endswith(".toml")]


def expand(template: str, facts: Mapping[str, str], random: Random) -> str:
    def fill(slot: re.Match[str]) -> str:
        low, high, name = slot.groups()
        if not name:
            return str(random.randint(int(low), int(high)))
        key = name.lower()
        text = expand(facts[key] if key in facts else random.choice(bank("phrases")[key]), facts, random)
        return text if name == key else re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)

    while "{" in template:
        template = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), template)
    return _SLOT.sub(fill, template)


def lift_evidence(marked: str) -> tuple[str, list[Span]]:
    """The text without its `[[` and `]]`, and where they stood."""
    offsets = [mark.start() - 2 * index for index, mark in enumerate(_EVIDENCE_MARK.finditer(marked))]
    return _EVIDENCE_MARK.sub("", marked), list(zip(offsets[::2], offsets[1::2], strict=True))


def hard_wrap(text: str) -> str:
    """Lines of 78 characters, as older laboratory systems print them. No offset moves."""
    return _FULL_LINE.sub("\\1\n", text)
