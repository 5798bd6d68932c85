"""Files that are one note each: plain text, RTF, HTML, PDF, Word and images."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.cells import BadRow
from annotator.formats.extraction.extracting import check_size, extract
from annotator.formats.extraction.kinds import DOCX, PDF, RTF, START_BYTES, kind_of
from annotator.formats.reading.decoding import read_text
from annotator.formats.reading.files import File, Unreadable, open_zip
from annotator.formats.reading.folders import Place, meaning_of_folders, place_of, rich_place_of
from annotator.formats.reading.markup import html_text, rtf_text
from annotator.formats.reading.options import FOLDERS, Choice, Options
from annotator.formats.reading.rows import Format, Row, Rows, row_of

_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d-(?:0\d|1[012])-[0-3]\d(?!\d)")
_TO_TEXT: dict[str, Callable[[str], str]] = {"Text": str, "RTF": rtf_text, "HTML": html_text}


def document(kind: str, file: File, options: Options, *choices: Choice) -> Format:
    return one_note(f"{kind} files", partial(_read, _TO_TEXT[kind]), file, options, *choices)


def rich_document(file: File, options: Options) -> Format | None:
    """None unless the file is a PDF, a Word file or an image."""
    kind = kind_of(file.start(START_BYTES))
    if kind is None or kind is RTF or (kind is DOCX and not _has_word_parts(file)):
        return None
    page, is_saved_with, _ = file.name.rpartition("_files/")
    if (
        is_saved_with
        and file.folder
        and any(page + ending in file.folder.files for ending in (".htm", ".html"))
    ):
        raise Unreadable("A picture that was saved with a web page is not read as a note.")
    title = {PDF: "PDF files", DOCX: "Word files"}.get(kind, "Images")
    return one_note(title, _read_rich, file, options, is_rich=True)


def one_note(
    title: str,
    read: Callable[[File, Options], Rows],
    file: File,
    options: Options,
    *choices: Choice,
    is_rich: bool = False,
) -> Format:
    if "/" not in file.name:
        return Format(title, read, False, choices, ("Each file becomes a record.",) if file.name else ())
    meaning = meaning_of_folders(file, options, is_rich=is_rich)
    return Format(
        title, read, False, (FOLDERS, *choices), (f"{FOLDERS.options[meaning]}.",) if meaning else ()
    )


def whole_text(text: Iterable[str]) -> str:
    blocks, size = [], 0
    for block in text:
        blocks.append(block)
        if (size := size + len(block)) > limits.ROW_CHARACTERS:
            raise Refusal(f"The file is over the limit of {limits.ROW_CHARACTERS:,} characters for one note.")
    return "".join(blocks)


def note_at(place: Place, text: str, options: Options) -> Row:
    grouped = place.patient and options.unit == "patient"
    date = _DATE.search(place.id.rpartition("/")[2])
    cells = {
        "id": place.patient if grouped else place.id,
        "patient": place.patient,
        "note_id": (place.note_id if grouped else place.id) + place.ending,
        "date": date and date[0],
        "text": text,
    }
    return row_of(1, cells, record_metadata={})


def _read(to_text: Callable[[str], str], file: File, options: Options) -> Rows:
    place = place_of(file, options)
    try:
        yield note_at(place, to_text(whole_text(read_text(file))), options)
    except BadRow as error:
        raise Unreadable(str(error)) from None


def _read_rich(file: File, options: Options) -> Rows:
    place, content = rich_place_of(file, options), bytearray()
    try:
        for block in file.aside().blocks():
            content += block
            check_size(len(content))
        extracted = extract(bytes(content), file.reach)
    except BadRow as error:
        raise Unreadable(str(error)) from None
    row = note_at(place, extracted.text, options)
    row.original, row.remark = extracted.original, extracted.remark
    yield row


def _has_word_parts(file: File) -> bool:
    with open_zip(file) as archive:
        return any(name.startswith("word/") for name in archive.namelist())
