"""Notes from a user's file or folder: files, then rows of cells, then an item for each row."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from annotator.errors import Refusal
from annotator.formats.cells import storable
from annotator.formats.columns import FIELDS, find_column
from annotator.formats.extraction import previewing
from annotator.formats.reading.answer_columns import Variable
from annotator.formats.reading.detecting import detect
from annotator.formats.reading.dictionary import Dictionary
from annotator.formats.reading.files import File, Progress, Unreadable, naming, unpack
from annotator.formats.reading.items import Answers, Item, NoteRow, Problem, RecordRow, Retraction
from annotator.formats.reading.options import CHOICES, Choice, Options, asked_for
from annotator.formats.reading.previews import Preview, combined, described, preview_of
from annotator.formats.reading.rows import Format
from annotator.formats.reading.sources import Source
from annotator.formats.reading.suggestion_rows import SuggestionRow, SuggestionTable

__all__ = [
    "CHOICES",
    "FIELDS",
    "Answers",
    "Choice",
    "Content",
    "Dictionary",
    "Item",
    "NoteRow",
    "Options",
    "Preview",
    "Problem",
    "RecordRow",
    "Retraction",
    "SuggestionRow",
    "SuggestionTable",
    "Variable",
    "preview",
    "previewing",
    "read_notes",
]

Content = Item | Dictionary | SuggestionTable

_PREVIEWED_FILES = 30


def _ignore_progress(done: int, total: int) -> None:
    pass


@previewing()
def preview(path: Path, options: Options, variables: Sequence[Variable] = ()) -> Preview:
    """Show how the start of the file, or the first files of a folder or zip, would be read."""
    previews, passed_over = list[Preview](), list[Problem]()
    for file, found in islice(_formats(path, options, _ignore_progress), _PREVIEWED_FILES):
        if isinstance(found, Problem):
            passed_over.append(found)
            continue
        try:
            source = _source(file, found, options, variables)
        except Refusal as refusal:
            choices = asked_for(str(refusal)) if found.tabular else list(found.choices)
            if not choices:
                raise
            # One of the choices may settle it, so they have to be shown.
            previews.append(Preview(found.title, problem=str(refusal), choices=choices))
            continue
        if isinstance(source, Problem):
            passed_over.append(source)
        else:
            previews.append(preview_of(source))
    if not previews and len(passed_over) < _PREVIEWED_FILES:
        raise _nothing_to_read(passed_over[:1])
    return combined(previews or [Preview("Files")], [described(problem) for problem in passed_over])


def read_notes(
    path: Path, options: Options, progress: Progress = _ignore_progress, variables: Sequence[Variable] = ()
) -> Iterator[Content]:
    """Yield notes, facts about records, forms, suggestions and problems. A Refusal can come after some."""
    unused = {name for name in options.columns.values() if name}
    passed_over, tables, others = list[Problem](), False, False
    for file, found in _formats(path, options, progress):
        source = found if isinstance(found, Problem) else _source(file, found, options, variables)
        if isinstance(source, Problem):
            passed_over = passed_over or [source]
            yield source
            continue
        if source.is_dictionary:
            others = True
            with naming(file):
                yield source.dictionary()
            continue
        unused -= {name for name in unused if find_column(name, source.header)}
        tables, others = tables or source.format.tabular, others or not source.format.tabular
        with naming(file):
            yield from source.items() if source.has_suggestions is False else [source.suggestions()]
    if not tables and not others:
        raise _nothing_to_read(passed_over)
    if tables and unused:
        raise Refusal(f'No table has a column "{storable(min(unused))}".')


def _formats(path: Path, options: Options, progress: Progress) -> Iterator[tuple[File, Format | Problem]]:
    for file in unpack(path, progress):
        with naming(file):
            try:
                found: Format | Problem | None = detect(file, options)
            except Unreadable as cause:
                found = _passed_over(file, cause)
        if found:
            yield file, found


def _source(
    file: File, file_format: Format, options: Options, variables: Sequence[Variable]
) -> Source | Problem:
    with naming(file):
        try:
            return Source(file, file_format, options, variables)
        except Unreadable as cause:
            return _passed_over(file, cause)


def _passed_over(file: File, cause: Unreadable) -> Problem:
    if not file.name:
        raise cause
    return Problem(0, str(cause), True, file.name)


def _nothing_to_read(problems: list[Problem]) -> Refusal:
    return Refusal(" ".join(["The folder or zip has no file that can be read.", *map(described, problems)]))
