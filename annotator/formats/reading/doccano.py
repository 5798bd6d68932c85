"""doccano's JSON Lines: a file for each user, with offsets in a unit that it does not state."""

import unicodedata
from collections.abc import Callable
from functools import cache, partial
from pathlib import PurePosixPath
from typing import Any

from annotator.formats.cells import CodedSpan, as_text, whole_number
from annotator.formats.reading.files import File
from annotator.formats.reading.items import Passes, Problem
from annotator.formats.reading.json_values import Json, look_ahead, read_objects, text_at
from annotator.formats.reading.label_studio import label_of, with_tool_id
from annotator.formats.reading.marks import Mark, OffsetConverter, misplaced, tidy
from annotator.formats.reading.options import OFFSET_UNIT, UNMARKED, Options
from annotator.formats.reading.rows import Format, Rows, row_of

_MARKED = ("label", "labels", "entities", "cats")
_UNITS = frozenset(OFFSET_UNIT.options)


def is_example(value: Json) -> bool:
    return "text" in value and (isinstance(value.get("Comments"), list) or bool(_marks(value)))


def _read(file: File, options: Options) -> Rows:
    units = cache(lambda: _units_of_file(file))
    for found in read_objects(file):
        if isinstance(found, Problem):
            yield found
            continue
        line, example = found
        author, marks = _author(file, example), _marks(example)
        lists = {key: value for key in _MARKED if isinstance(value := example.get(key), list)}
        answers = [item for value in lists.values() for item in value if isinstance(item, str)]
        cells = {k: v for k, v in example.items() if k not in (*lists, "id", "relations") and v != []}
        if answers:
            cells[f"answer by {author}" if author else "answer"] = ", ".join(answers)
        if (label := label_of(answers)) is not None:
            cells.setdefault("label", label)
        # Each user's file has every example, opened or not. An answer shows that this one was.
        was_read = marks or options.unmarked == "read" or (answers and "entities" in lists)
        place = partial(_place, line, author, marks, options, units)
        yield row_of(
            line, with_tool_id(cells, example.get("id"), options), passes=place if was_read else None
        )


def _author(file: File, example: Json) -> str:
    """doccano names each file after its user, or "all" where they share their work."""
    name = PurePosixPath(file.path.removesuffix(".gz")).stem
    return name if name != "all" and (file.name or "Comments" in example) else ""


def _marks(example: Json) -> list[Mark]:
    items = (item for key in _MARKED if isinstance(example.get(key), list) for item in example[key])
    return [mark for item in items if (mark := _mark(item))]


def _mark(item: Any) -> Mark | None:
    if isinstance(item, list) and len(item) == 3 and whole_number(item[0]) is not None:
        return Mark(item[0], item[1], as_text(item[2]))
    if isinstance(item, dict) and "start_offset" in item:
        return Mark(item["start_offset"], item.get("end_offset"), text_at(item, "label"))
    return None


def _place(
    line: int,
    author: str,
    marks: list[Mark],
    options: Options,
    units_of_file: Callable[[], frozenset[str]],
    text: str,
    warnings: list[str],
) -> Passes:
    converter = OffsetConverter(text)
    warnings += [misplaced(mark) for mark in marks if not _fits(converter, mark)]
    readings = _readings(converter, marks)
    likely = _on_words(text, readings) or frozenset(readings)

    def is_settled() -> bool:
        return len({readings[unit] for unit in likely}) == 1

    if not is_settled():
        likely &= {options.offset_unit} if options.offset_unit else units_of_file()
    if not likely and options.offset_unit in readings:
        likely = frozenset({options.offset_unit})
    if is_settled():
        return tidy({author: readings[min(likely)]}, warnings)
    if readings and not options.offset_unit:
        raise OFFSET_UNIT.needed(f"Line {line}: the offsets give different passages in different units.")
    warnings.append("The underlinings do not all fit the text in the same unit, and were left out.")
    return {}


def _fits(converter: OffsetConverter, mark: Mark) -> bool:
    return any(converter.convert(mark, unit) for unit in OFFSET_UNIT.options)


def _readings(converter: OffsetConverter, marks: list[Mark]) -> dict[str, tuple[CodedSpan, ...]]:
    """The spans in each unit that can place them all, but for those that no unit can."""
    marks = [mark for mark in marks if _fits(converter, mark)]
    readings = {
        unit: tuple((*place, mark.code) for mark in marks if (place := converter.convert(mark, unit)))
        for unit in _UNITS
    }
    return {unit: spans for unit, spans in readings.items() if len(spans) == len(marks)}


def _units_of_file(file: File) -> frozenset[str]:
    """The units that no example speaks against."""
    units = _UNITS
    for example in look_ahead(file):
        text = text_at(example, "text")
        units &= _on_words(text, _readings(OffsetConverter(text), _marks(example))) or _UNITS
    return units


def _on_words(text: str, readings: dict[str, tuple[CodedSpan, ...]]) -> frozenset[str]:
    def splits_word(at: int) -> bool:
        return 0 < at < len(text) and all(unicodedata.category(c)[0] in "LMN" for c in text[at - 1 : at + 1])

    def is_whole(start: int, end: int) -> bool:
        return not (
            text[start].isspace() or text[end - 1].isspace() or splits_word(start) or splits_word(end)
        )

    return frozenset(unit for unit, spans in readings.items() if all(is_whole(*span[:2]) for span in spans))


DOCCANO = Format("doccano", _read, choices=(OFFSET_UNIT, UNMARKED))
