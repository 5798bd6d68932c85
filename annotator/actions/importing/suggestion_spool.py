"""Outside suggestions on their way in, sorted on disk so that a file's length takes no memory."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter

from annotator.actions.importing.record_rows import Subject
from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.notes import SuggestionRow
from annotator.models import Question
from modeling.forms.answer_types import Value


@dataclass(slots=True)
class Named:
    """The first row that names a subject, and how many do."""

    number: int
    file: str
    line: int
    rows: int = 0


@dataclass
class Suggested:
    """All that the rows say of one record and question. `quotes` are pairs of a code, or "", and a quote."""

    document: int
    question: Question
    file: str
    line: int
    value: Value | None
    rows: int = 0
    confidence: float | None = None
    quotes: dict[tuple[str, str], None] = field(default_factory=dict)
    fault: str = ""

    def take(self, value: Value | None, quotes: list[str], confidence: float | None) -> None:
        """A list is the union of its rows, and as sure as the least sure of them."""
        self.rows += 1
        if self.fault:
            return
        kind = self.question.answer_type
        if value != self.value and not (kind.is_list and value and self.value):
            self.fault = "Several rows give this record different values."
        elif value != self.value:
            try:
                self.value = kind.check(sorted({*self.value, *value}))  # type: ignore[misc]
            except Refusal as refusal:
                self.fault = str(refusal)
        if confidence is not None:
            self.confidence = confidence if self.confidence is None else min(self.confidence, confidence)
        codes = value if kind.is_list and value else [""]
        self.quotes.update(((code, quote), None) for code in codes for quote in quotes)
        if len(self.quotes) > limits.QUOTES:
            self.fault = f"The record has over {limits.QUOTES:,} quotes for this question."

    @property
    def size(self) -> int:
        return sum(len(quote) for _, quote in self.quotes)


class Spool:
    def __init__(self, questions: Mapping[str, Question]) -> None:
        """`questions` are by variable."""
        self.subjects: dict[Subject, Named] = {}
        self.rows = 0
        self._questions = questions
        # How many more of the confidences without a percent sign are above 1 than are not.
        self._above_one = 0
        # With no name, it is a file in the temporary folder that goes when it is closed.
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE rows (subject, form, variable, content)")
        self._database.execute("CREATE TABLE documents (subject INTEGER PRIMARY KEY, document)")

    def close(self) -> None:
        self._database.close()

    def add(self, row: SuggestionRow) -> None:
        record, confidence = row.record, row.confidence
        first = Named(len(self.subjects), record.file, record.line)
        named = self.subjects.setdefault(Subject.of(record), first)
        named.rows += 1
        self.rows += 1
        if confidence and not confidence.has_percent_sign:
            self._above_one += 1 if confidence.number > 1 else -1
        content = json.dumps([record.file, record.line, row.value, row.quotes, confidence])
        cells = named.number, self._questions[row.variable].form_id, row.variable, content
        self._database.execute("INSERT INTO rows VALUES (?, ?, ?, ?)", cells)

    def match(self, named: Named, document: int) -> None:
        self._database.execute("INSERT INTO documents VALUES (?, ?)", (named.number, document))

    def merged(self) -> Iterator[Suggested]:
        """The suggestions for the subjects that were matched, by form and then by record."""
        rows = self._database.execute(
            "SELECT document, variable, content FROM rows JOIN documents USING (subject) "
            "ORDER BY form, document, variable, rows.rowid"
        )
        for (document, variable), group in groupby(rows, itemgetter(0, 1)):
            suggested = None
            for file, line, value, quotes, confidence in (json.loads(row[2]) for row in group):
                suggested = suggested or Suggested(document, self._questions[variable], file, line, value)
                suggested.take(value, quotes, confidence and self._chance(*confidence))
            yield suggested  # type: ignore[misc]

    def _chance(self, number: float, has_percent_sign: bool) -> float:
        return round(number / 100 if has_percent_sign or number > 1 or self._above_one > 0 else number, 10)
