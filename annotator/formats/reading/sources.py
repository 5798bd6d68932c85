"""One file in a known format: what its columns are, and its rows as items."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain

from annotator.errors import Refusal
from annotator.formats.cells import as_text, present
from annotator.formats.columns import choose_columns, find_column, list_columns
from annotator.formats.reading.answer_cells import AnswerReader
from annotator.formats.reading.answer_columns import (
    Variable,
    find_answer_columns,
    holds_answers,
    id_columns,
    question_about,
    remarks_on,
)
from annotator.formats.reading.code_columns import CodeColumns, find_code_columns, find_system_column
from annotator.formats.reading.dictionary import Dictionary, read_dictionary
from annotator.formats.reading.dictionary_columns import is_dictionary
from annotator.formats.reading.files import File, Unreadable
from annotator.formats.reading.headers import check_width
from annotator.formats.reading.interpreting import Interpreter
from annotator.formats.reading.items import Answers, Item, Problem, RecordRow
from annotator.formats.reading.options import CHOOSE_TEXT, TEXTLESS, Options
from annotator.formats.reading.parts import PART_NUMBER, join_parts
from annotator.formats.reading.reports import as_cancellation
from annotator.formats.reading.rows import Format, Row, Rows, row_of
from annotator.formats.reading.suggestion_columns import (
    find_suggestion_columns,
    holds_suggestions,
    question_about_suggestions,
)
from annotator.formats.reading.suggestion_rows import SuggestionReader, SuggestionTable

_START_ROWS = 1_000
_START_CHARACTERS = 5_000_000
_PROSE = re.compile(r"\s*(?:(?:\S+\s+){5}\S|\S+(?:\s+\S+)+[.!?]\s*$|.*\S[\r\n]\s*\S)")
_DESCRIBES_CODE = re.compile(r"desc|name|title|display|term", re.IGNORECASE)
_DESCRIPTION_CHARACTERS = 300


class Source:
    """Reads the start of the file at once, and the rest as `items` is consumed."""

    def __init__(
        self, file: File, file_format: Format, options: Options, variables: Sequence[Variable]
    ) -> None:
        self.file, self.format = file, file_format
        self._rest = file_format.read(file, options)
        self.start = _start(self._rest)
        self.rows = [row for row in self.start if isinstance(row, Row)]
        self.header = self._header() if file_format.tabular else []
        self.is_dictionary = is_dictionary(self.header)
        self.options = replace(options, columns=self._overrides(options))
        self.variables = variables
        self.has_suggestions = (
            file_format.tabular
            and not self.is_dictionary
            and holds_suggestions(self.header, variables, self.options, self.values, self._has_sentences)
        )
        wide = variables if self.has_suggestions is False else ()
        self.answer_columns = find_answer_columns(self.header, wide, self.options)
        self.has_answers = holds_answers(self.answer_columns, self.header, self.options)
        # The columns that are read as in any other table.
        self.plain_header = self.header
        if self.has_answers is not False:
            self.options = replace(
                options, columns=id_columns(self.answer_columns, self.header, self.options)
            )
            taken = self.answer_columns.taken - set(self.options.columns.values())
            self.plain_header = [column for column in self.header if column not in taken]
        # Not a method: the cycle would keep each file of a folder in memory until a full collection.
        self._reread = partial(file_format.read, file.aside(), self.options)
        self.columns = self._columns()
        self.code_columns = self._code_columns()
        self.has_notes = not file_format.tabular or self.columns["text"] is not None

    def items(self) -> Iterator[Item]:
        return self._interpret(chain(self.start, self._rest), self._reread)

    def dictionary(self) -> Dictionary:
        return read_dictionary(chain(self.start, self._rest), self.file.name)

    def suggestions(self, *, start_only: bool = False) -> SuggestionTable:
        columns = find_suggestion_columns(self.header)
        if not (columns and self.has_suggestions):
            raise question_about_suggestions()
        reread = partial(iter, self.start) if start_only else self._reread
        reader = SuggestionReader(self.file.name, self.header, columns, self.variables, self.options, reread)
        return SuggestionTable(reader.read(chain(self.start, () if start_only else self._rest)))

    def first_items(self) -> Iterator[Item]:
        """As `items`, judging by the start alone."""
        return self._interpret(self.start, lambda: iter(self.start))

    def values(self, column: str | None) -> list[str]:
        """A column's values at the start of the file."""
        place = lru_cache(lambda names: names.index(column) if column in names else None)
        cells = (row.cells[at] for row in self.rows if (at := place(row.names)) is not None)
        return [value for cell in cells if (value := present(as_text(cell)))]

    def remarks(self) -> list[str]:
        """How the columns that are named like questions are read."""
        if self.has_answers is None:
            return []
        others = [column for column in self.plain_header if column not in self.columns.values()]
        kept = list(filter(self.values, others)) if self.has_answers else []
        return list(remarks_on(self.answer_columns, self.has_answers, kept))

    def _interpret(self, rows: Iterable[Row | Problem], reread: Callable[[], Rows]) -> Iterator[Item]:
        if self.has_answers is None:
            raise Refusal(question_about(self.answer_columns))
        yield from (Problem(0, remark, False, self.file.name) for remark in self.remarks())
        if not self.has_notes:
            yield from self._check_textless()
        elif self.columns["part"]:
            rows = join_parts(rows, self.columns, self.options)
        interpreter = Interpreter(self.file.name, self.columns, self.code_columns, self.options, reread)
        answers = AnswerReader(self.answer_columns, self.options, reread) if self.has_answers else None
        for row in rows:
            if isinstance(row, Problem):
                yield row if row.file else replace(row, file=self.file.name)
                continue
            # In a user's own table, a column of that name could mean anything.
            if not self.format.tabular and "withdrawn" in row.names:
                yield as_cancellation(interpreter.retraction(row), row)
                continue
            if row.question:
                self._check_question(row.question)
            row.is_note &= self.has_notes
            yield from self._with_answers(row, interpreter, answers) if answers else interpreter.read(row)

    def _with_answers(self, row: Row, interpreter: Interpreter, reader: AnswerReader) -> Iterator[Item]:
        cells, warnings = reader.cells(row), list[str]()
        plain = {name: cells.get(name, "") for name in self.plain_header}
        record, *problems = interpreter.read(row_of(row.line, plain, remark=row.remark, is_note=False))
        if isinstance(record, RecordRow):
            record.answers = Answers(row.line, self.file.name, reader.read(row.line, cells, warnings))
        yield from (record, *problems)
        yield from (Problem(row.line, warning, False, self.file.name) for warning in warnings)

    def _header(self) -> list[str]:
        if not self.rows:
            first = next((row for row in self.start if isinstance(row, Problem) and row.line), None)
            cause = f" Line {first.line}: {first.message}" if first else ""
            raise (Refusal if first else Unreadable)(f"The file has no rows that can be read.{cause}")
        header = list(dict.fromkeys(chain(*dict.fromkeys(row.names for row in self.rows))))
        check_width(len(header))
        return header

    def _overrides(self, options: Options) -> dict[str, str | None]:
        """Among several tables, the user's corrections apply in full to those that have all they name."""
        if not self.format.tabular or self.is_dictionary:
            return {}
        named = {field: name for field, name in options.columns.items() if name}
        found: dict[str, str | None] = {
            f: name for f, name in named.items() if find_column(name, self.header)
        }
        return found if self.file.name and found != named else dict(options.columns)

    def _columns(self) -> dict[str, str | None]:
        if not self.format.tabular:
            if not self.start:
                raise Unreadable("The file has no rows that can be read.")
            # A format's notes all have the same names. Only FHIR may begin with no note.
            names = next((row.names for row in self.rows if row.is_note), ("patient", "note_id"))
            return choose_columns(names, {"part": None})
        columns = choose_columns(self.plain_header, self.options.columns)
        if "part" not in self.options.columns:
            # "Part" may also be a part of the body.
            numbers = self.values(columns["part"]) if columns["part"] and columns["text"] else []
            numbered = sum(map(bool, map(PART_NUMBER.fullmatch, numbers))) > len(numbers) / 2
            if not numbered or any(row.passes for row in self.rows):
                columns["part"] = None
        if "codes" not in self.options.columns and not columns["codes"]:
            free = [column for column in self.plain_header if column not in columns.values()]
            columns["codes"] = next(iter(find_code_columns(free, self.values)), None)
        return columns

    def _code_columns(self) -> CodeColumns:
        if not (main := self.columns["codes"]):
            return CodeColumns()
        free = [
            column for column in self.plain_header if column == main or column not in self.columns.values()
        ]
        several = find_code_columns(free, self.values)
        return CodeColumns(tuple(several) if main in several else (), find_system_column(free))

    def _check_textless(self) -> Iterator[Problem]:
        """Notes under an unusual name must not pass as one more column of a table about records."""
        columns, choice = self.columns, self.options.textless
        has_id = columns["patient"] or columns["id"] or columns["note_id"]
        underlined = columns["spans"] or any(row.passes for row in self.rows)
        if self.has_answers and not has_id:
            raise Refusal(
                f"No column names the patient or the record. Choose one. {list_columns(self.header)}"
            )
        if choice == "refuse" or underlined or not has_id:
            raise Refusal(f"No column of note text was found: {CHOOSE_TEXT}. {list_columns(self.header)}")
        used = {*columns.values(), *self.code_columns.several, self.code_columns.system}
        others = [column for column in self.plain_header if column not in used]
        if choice or not (others := [column for column in others if self.values(column)]):
            return
        if any(map(self._is_prose, others)):
            raise TEXTLESS.needed(
                f"No column of note text was found, though one holds sentences: {CHOOSE_TEXT}. "
                f"{list_columns(self.header)} Or the table has no notes."
            )
        if self.has_answers:
            return
        message = (
            f"The table has no column of note text, so it adds to records. If it has one, {CHOOSE_TEXT}."
        )
        yield Problem(0, message, False, self.file.name)

    def _is_prose(self, column: str) -> bool:
        if self.columns["codes"] and _DESCRIBES_CODE.search(column):
            return max(map(len, self.values(column))) > _DESCRIPTION_CHARACTERS
        return self._has_sentences(column)

    def _has_sentences(self, column: str) -> bool:
        return any(len(each) > _DESCRIPTION_CHARACTERS or _PROSE.match(each) for each in self.values(column))

    def _check_question(self, question: str) -> None:
        if self.file.folder and self.file.folder.findings.setdefault("question", question) != question:
            raise Refusal(
                "The underlinings answer several questions. Import one question's folder at a time."
            )


def _start(rows: Rows) -> list[Row | Problem]:
    start, characters = [], 0
    for row in rows:
        start.append(row)
        if isinstance(row, Row):
            characters += sum(len(as_text(cell)) for cell in row.cells)
            characters += len(row.original.content) if row.original else 0
        if len(start) == _START_ROWS or characters > _START_CHARACTERS:
            break
    return start
