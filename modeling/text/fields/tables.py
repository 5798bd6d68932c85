"""Tables in which the header says what a cell means."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile

from modeling.text.fields.answers import NEITHER, NO, YES
from modeling.text.fields.boxes import BOX, TICKED
from modeling.text.fields.labels import ASKS_HOW_IT_IS, Field, words_within
from modeling.text.words import Span

_WIDEST = 300  # characters
_GAP = r"(?:\ *[\t|][\ \t|]*|\ \ +)"
_RULE = re.compile(r"[-=+|:\ ]*[-=]{3}[-=+|:\ ]*")
_DIVIDER = re.compile(r"[\t|]")
_SPACED_CELL = re.compile(r"\S+(?:\ \S+)*")
_ANSWER = re.compile(rf"{NEITHER}|(?P<no>{NO})|(?P<yes>{YES})", re.VERBOSE)
_MARK = re.compile(rf"{BOX}|(?<![^\s|])[x*](?![^\s|])")
_TICK = re.compile(rf"{TICKED}|[x*]")
_YES_NO_HEADER = re.compile(
    rf"(?:^|[\t|]|\ \ )\ *(?P<first>{YES}|{NO})[\ \t|]+(?P<second>{YES}|{NO})\b", re.X
)
_LAST_CELL_IS_AN_ANSWER = re.compile(rf"(?<![\w/])(?:{NEITHER}|{NO}|{YES})[\ \t|]*$", re.VERBOSE)
_FILLS_A_CELL = re.compile(
    rf"(?:ve|{NEITHER}|{NO}|{YES}) (?: (?!\ ?[^\s|]) | [\ \t|]+ (?:{YES}|{NO})\b )", re.VERBOSE
)
"""An answer that ends its cell, or has another beside it. The word of "+ve" starts after the sign."""
_HAS_COLUMNS = re.compile(rf"\S{_GAP}\S|^\ *yes\ no\b")
_LAST_WORDS = frozenset(
    ("yes", "no", "y", "n", "present", "absent", "unknown", "n/a", "none", "negative", "positive")
)


def table_fields(text: str, gaps: list[Span]) -> Iterator[Field]:
    """`gaps` are those before possible answers."""
    reached = 0
    for start in sorted(_possible_headers(text, gaps)):
        header, following, *_ = *islice(_lines_from(text, start), 2), None
        line = text[slice(*header)]
        if start < reached or not following or not _may_be_header(line, text[slice(*following)]):
            continue
        read = _ticked_rows if _LAST_CELL_IS_AN_ANSWER.search(line.rstrip()[-20:]) else _answered_cells
        for field in read(text, header, _rows(text, following[0])):
            reached = field.answer[1]
            yield field


def _possible_headers(text: str, gaps: list[Span]) -> set[int]:
    """Where their lines start. A table has an answer in its header, or in the first row under any rules."""
    starts = set()
    for _, word in gaps:
        if _FILLS_A_CELL.match(text, word) and (start := _line_start(text, word)) is not None:
            starts.add(start)
            while start and (above := _line_start(text, start - 1)) is not None:
                starts.add(above)
                start = above if _RULE.fullmatch(text, above, start - 1) else 0
    return starts


def _line_start(text: str, place: int) -> int | None:
    """None in a line too wide for a table."""
    start = text.rfind("\n", max(0, place - _WIDEST - 1), place) + 1
    return start if place - start <= _WIDEST else None


def _lines_from(text: str, start: int) -> Iterator[Span]:
    while (end := text.find("\n", start)) >= 0:
        yield start, end
        start = end + 1
    yield start, len(text)


def _may_be_header(line: str, following: str) -> bool:
    last_words = line.rstrip().rpartition(" ")[2], following.rstrip().rpartition(" ")[2]
    has_sign = "\t" in line or "|" in line or not _LAST_WORDS.isdisjoint(last_words)
    return has_sign and len(line) <= _WIDEST and bool(_HAS_COLUMNS.search(line))


def _rows(text: str, start: int) -> Iterator[Span]:
    following = _lines_from(text, start)
    rows = takewhile(lambda row: row[1] - row[0] <= _WIDEST and text[slice(*row)].strip(), following)
    return (row for row in rows if not _RULE.fullmatch(text, *row))


def _cells(text: str, row: Span) -> list[Span]:
    """Without their padding. Empty cells are kept where tabs or bars divide them."""
    start, end = row
    if not (dividers := [divider.start() for divider in _DIVIDER.finditer(text, start, end)]):
        return [cell.span() for cell in _SPACED_CELL.finditer(text, start, end)]
    cells = zip([start, *(divider + 1 for divider in dividers)], [*dividers, end], strict=True)
    return [_trimmed(text, *cell) for cell in cells]


def _trimmed(text: str, start: int, end: int) -> Span:
    start = end - len(text[start:end].lstrip())
    return start, start + len(text[start:end].rstrip())


def _ticked_rows(text: str, header: Span, rows: Iterator[Span]) -> Iterator[Field]:
    """Rows with a tick under Yes or under No."""
    if not (titles := _YES_NO_HEADER.search(text[slice(*header)])):
        return
    order = ("first", "second")
    yes = [number for number, title in enumerate(order) if re.fullmatch(YES, titles[title])]
    if len(yes) != 1:
        return
    for start, end in rows:
        if not (marks := list(_MARK.finditer(text, start, end))):
            return
        if len(marks) > 1:
            is_yes = bool(_TICK.match(marks[yes[0]][0]))
        else:
            place = _column(text[start : marks[0].start()])
            distances = [abs(_column(titles.string[: titles.start(title)]) - place) for title in order]
            is_yes = distances[yes[0]] <= min(distances)
        label = words_within(text, start, marks[0].start()) or words_within(text, marks[-1].end(), end)
        yield Field(label, (marks[0].start(), marks[-1].end()), not is_yes)


def _column(before: str) -> int:
    return len(_DIVIDER.findall(before)) or len(before)


def _answered_cells(text: str, header: Span, rows: Iterator[Span]) -> Iterator[Field]:
    """Answers that are about their column's title: a whole row of them, or those under "Controlled"."""
    titles = _cells(text, header)
    for row in rows:
        cells = _cells(text, row)
        if len(cells) != len(titles):
            return
        filled = [(title, cell) for title, cell in zip(titles, cells, strict=True) if cell[0] < cell[1]]
        answers = [_ANSWER.fullmatch(text, *cell) for _, cell in filled]
        if not any(answers):
            return
        for (title, cell), answer in zip(filled, answers, strict=True):
            if answer and ASKS_HOW_IT_IS.search(text, *title):
                yield Field(None, cell, False)
            elif answer and all(answers):
                yield Field(words_within(text, *title), cell, bool(answer["no"]))
        if all(answers):
            return
