"""What every file format is turned into, before any cell is given a meaning."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Problem:
    """A row that was skipped, or a warning on one that was kept. It never holds note text."""

    line: int
    message: str
    skipped: bool


@dataclass(slots=True)
class Row:
    """Named cells: text, or any JSON value. Rows of one file need not have the same names."""

    line: int
    names: tuple[str, ...]
    cells: list[Any]
    # Set where the file itself groups notes into records, which no option then regroups.
    record_metadata: Mapping[str, Any] | None = None
    # Something odd about the row's form, to tell the user whether it is kept or not.
    remark: str = ""


Rows = Iterator[Row | Problem]


class BadRow(Exception):
    """The row cannot be used, though the rest of the file can."""
