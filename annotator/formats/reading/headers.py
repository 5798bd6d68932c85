"""Finding a table's header, and naming the cells under it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.columns import USUAL_NAMES, fold
from annotator.formats.reading.dictionary_columns import is_dictionary
from annotator.formats.reading.files import Unreadable
from annotator.formats.reading.items import Problem
from annotator.formats.reading.options import Options
from annotator.formats.reading.rows import Row, Rows
from annotator.formats.reading.suggestion_columns import is_suggestions_header

ROWS_SEARCHED = 50
_USUAL = frozenset(map(fold, chain(*USUAL_NAMES.values())))


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]
    separator: str = ""


def count_known(cells: Sequence[str], options: Options) -> int:
    # A dictionary's rows hold usual names, such as record_id and text, and its header none.
    # So do rows of suggestions, whose variable may be date or label.
    if is_dictionary(cells) or is_suggestions_header(cells):
        return len(_USUAL)
    named = {fold(name) for name in options.columns.values() if name}
    return len(
        {name for cell in cells if len(cell) < 200 and ((name := fold(cell)) in _USUAL or name in named)}
    )


def find_header(readings: Sequence[Sequence[Line]], options: Options) -> Line:
    """Of the first lines, split each possible way: that with most known names, or the first full one."""
    several_columns = any(_is_wide_table(lines[1:]) for lines in readings)
    ranked = []
    for lines in readings:
        widths = Counter(len(line.cells) for line in lines)
        for place, line in enumerate(lines):
            filled = [cell.strip() for cell in line.cells if cell.strip()]
            known = count_known(filled, options)
            # One known word further down is more likely a value, such as the note type "report".
            if known == 1 and place > 0 and any(cell[0].isdigit() for cell in filled):
                known = 0
            # Alone above a table, "Notes" is its title.
            if len(filled) == 1 and several_columns:
                known = 0
            alike = widths[len(line.cells)] if len(filled) > 1 else 0
            ranked.append(((known, alike, -line.number), line))
    if not ranked:
        raise Unreadable("The file is empty.")
    return max(ranked, key=lambda pair: pair[0])[1]


def rows_under(header: list[str], records: Iterable[tuple[int, list[str]]]) -> Rows:
    names = unique_names(header)
    width = len(names)
    for line, cells in records:
        # The header comes again where files were joined end to end.
        if not any(map(str.strip, cells)) or cells == header:
            continue
        if len(cells) == width:
            yield Row(line, names, cells)
            continue
        shape = (
            f"The row has {len(cells)} cells and the header {width}. "
            "Check that cells with a separator or a line break are in quotes."
        )
        if any(map(str.strip, cells[width:])):
            yield Problem(line, shape, True)
        else:
            remark = shape if any(map(str.strip, header[len(cells) :])) else ""
            yield Row(line, names, (cells + [""] * width)[:width], remark=remark)


def unique_names(cells: list[str]) -> tuple[str, ...]:
    check_width(len(cells))
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = cell.strip() or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return tuple(names)


def check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise Refusal(f"The file has {columns:,} columns, over the limit of {limits.COLUMNS:,}.")


def _is_wide_table(lines: Sequence[Line]) -> bool:
    return len(lines) > 1 and all(len(line.cells) == len(lines[0].cells) > 2 for line in lines)
