"""brat's standoff format: a text, and beside it an .ann file of marks."""

import codecs
import re
from functools import partial
from itertools import product

from annotator.formats import own_marks
from annotator.formats.reading.decoding import read_text
from annotator.formats.reading.documents import note_at, one_note, whole_text
from annotator.formats.reading.files import File
from annotator.formats.reading.folders import beside, place_of
from annotator.formats.reading.items import Passes, Problem
from annotator.formats.reading.json_values import at, objects, parsed, text_at
from annotator.formats.reading.marks import UNFINISHED, Mark, OffsetConverter, misplaced, place_quoted, says
from annotator.formats.reading.options import UNMARKED, Options
from annotator.formats.reading.rows import Format, Rows, row_of

_TEXT_BOUND = re.compile(r"(T\S*)\s+(\S+) +(\d{1,12} \d{1,12}(?:; ?\d{1,12} \d{1,12})*)(?:\t(.*)| (.*))?")
_NOTE = re.compile(r"#\S*\s+AnnotatorNotes (\S+)\t(.*)")
_REFERENCE = re.compile(r"N\S*\s+Reference (\S+) [^\s:]+:(\S+)")
_CODE = re.compile(r"[A-Za-z]?\d\S{0,30}")
_OWN_FIELDS = ("id", "patient", "index_date", "codes", "note_id", "date", "note_type", "sections")


def brat(file: File, options: Options) -> Format:
    if beside(file, own_marks.SIDECAR):
        return Format("brat", _read, tabular=False)
    return one_note("brat", _read, file, options, UNMARKED)


def _read(file: File, options: Options) -> Rows:
    marked, sidecar = beside(file, ".ann"), beside(file, own_marks.SIDECAR)
    assert marked

    def content(file: File) -> str:
        # Chartlight's own files are UTF-8, and a mark at the start is part of the note.
        return whole_text(
            codecs.iterdecode(file.blocks(), "utf-8", "surrogateescape") if sidecar else read_text(file)
        )

    text, lines = content(file), re.split(r"\r\n?|\n", content(marked.aside()))
    for number, line in enumerate(lines, 1):
        if line.startswith("T") and not _TEXT_BOUND.fullmatch(line):
            yield Problem(number, "The underlining cannot be read, and was left out.", False, marked.name)
    if sidecar:
        own = parsed(content(sidecar.aside()))
        cells = {name: at(own, name) for name in _OWN_FIELDS} | {"text": text}
        cells["codes"] = at(own, "qualified_codes") or cells["codes"]
        metadata = next(iter(objects(at(own, "metadata"))), {})
        row = row_of(1, cells, record_metadata=metadata, question=text_at(own, "question"))
        author, finished = text_at(own, "author"), at(own, "finished")
        row.remark = UNFINISHED if finished is False else ""
    else:
        place = place_of(file, options)
        row, author = note_at(place, text, options), place.author
        # brat needs an empty .ann file before anyone can open the text.
        finished = options.unmarked == "read" or any(line.startswith("T") for line in lines)
    if finished:
        row.passes = partial(_passes, author, lines, bool(sidecar))
    yield row


def _passes(author: str, lines: list[str], own: bool, text: str, warnings: list[str]) -> Passes:
    notes = (match.groups() for match in map(_NOTE.fullmatch, lines) if match)
    codes = {key: note for key, note in notes if own or _CODE.fullmatch(note.strip())}
    codes |= {match[1]: match[2] for match in map(_REFERENCE.match, lines) if match}
    converter, marks = OffsetConverter(text), []
    for match in filter(None, map(_TEXT_BOUND.fullmatch, lines)):
        code = codes.get(match[1], own_marks.code_of(match[2]) if own else match[2])
        pairs = (fragment.split() for fragment in match[3].split(";"))
        fragments = [Mark(int(start), int(end), code) for start, end in pairs]
        if places := _located(fragments, match[4] or match[5] or "", converter, text):
            marks += [Mark(start, end, code) for start, end in _joined(places, text)]
        else:
            warnings.append(misplaced(fragments[0]))
    return place_quoted({author: marks}, text, warnings)


def _located(
    fragments: list[Mark], quote: str, converter: OffsetConverter, text: str
) -> list[tuple[int, int]]:
    # brat counts a byte-order mark as a character.
    for shift, unit in product((0, 1), ("code-points", "lines", "utf-16")):
        moved = (Mark(start - shift, end - shift, "") for start, end, *_ in fragments)
        places = [place for fragment in moved if (place := converter.convert(fragment, unit))]
        if len(places) == len(fragments) and says(text, places, quote):
            return places
    return []


def _joined(places: list[tuple[int, int]], text: str) -> list[tuple[int, int]]:
    """brat splits a passage at line ends. Fragments with words between them stay apart."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(places):
        if joined and not text[joined[-1][1] : start].strip():
            start, before = joined.pop()
            end = max(end, before)
        joined.append((start, end))
    return joined
