"""Which format a file is in. Its content decides; its name only tells a note from a table."""

import re
from itertools import islice

from annotator.formats import own_marks
from annotator.formats.columns import fold
from annotator.formats.reading import doccano, fhir, json_rows, label_studio
from annotator.formats.reading.brat import brat
from annotator.formats.reading.cda import cda, is_cda
from annotator.formats.reading.challenge_xml import CHALLENGE_XML, is_xml
from annotator.formats.reading.decoding import SAVE_AS, read_text
from annotator.formats.reading.delimited import header_of, is_table, read_delimited
from annotator.formats.reading.documents import document, rich_document
from annotator.formats.reading.fhir_binaries import holds_only_binaries, is_linked
from annotator.formats.reading.files import ZIP, File, Unreadable
from annotator.formats.reading.folders import beside, is_readme
from annotator.formats.reading.hl7 import hl7
from annotator.formats.reading.hl7_messages import is_hl7
from annotator.formats.reading.json_values import is_json, look_ahead
from annotator.formats.reading.markup import is_html, is_rtf
from annotator.formats.reading.options import TXT, Options
from annotator.formats.reading.parquet import PARQUET
from annotator.formats.reading.rows import Format
from annotator.formats.reading.statistical import statistical_table
from annotator.formats.reading.workbook import workbook

_START_BYTES = 400
_OBJECTS_SEARCHED = 200
_FOREIGN = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel or Word file",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"\x1f\x8b": "gzipped twice",
}
_BRAT_SETTINGS = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")


def detect(file: File, options: Options) -> Format | None:
    """The file's format; None for a file that only accompanies others."""
    name = file.path.lower().removesuffix(".gz")
    if name.endswith(".ann"):
        if file.folder and file.name[: -len("ann")] + "txt" in file.folder.files:
            return None
        raise Unreadable("A brat .ann file needs its .txt file. Import the folder, or a zip of it.")
    if file.name and name.endswith((own_marks.SIDECAR, *_BRAT_SETTINGS)):
        return None
    if name.endswith(".txt") and beside(file, ".ann"):
        return brat(file, options)
    if file.name and is_readme(name):
        raise Unreadable("A README or licence is not read as a note.")
    if is_linked(file):
        return None
    return _binary(file, options) or _textual(file, name, options)


def _binary(file: File, options: Options) -> Format | None:
    if rich := rich_document(file, options):
        return rich
    start = file.start(_START_BYTES)
    if start.startswith(ZIP):
        return workbook(file, options)
    if start.startswith(b"PAR1\x15"):
        return PARQUET
    if table := statistical_table(start):
        return table
    # Each message states its own character set, so HL7 is told by its bytes.
    if is_hl7(start):
        return hl7(file)
    for signature, kind in _FOREIGN.items():
        if start.startswith(signature):
            raise Unreadable(f"This is {kind}, which cannot be imported. {SAVE_AS}")
    return None


def _textual(file: File, name: str, options: Options) -> Format | None:
    start = next(read_text(file.aside()))
    if is_cda(start):
        return cda(file)
    if is_rtf(start):
        return document("RTF", file, options)
    if is_html(start) or name.endswith((".html", ".htm")):
        return document("HTML", file, options)
    if file.name and start.startswith("<View"):  # Label Studio's labelling config
        return None
    is_txt = name.endswith((".txt", ".text"))
    if is_txt:
        structured = is_xml(start) or re.match(r'[\s\[]*\{\s*"', start) or is_table(start, options)
        if options.txt == "note" or not (structured or options.txt):
            return document("Text", file, options, TXT)
    if is_xml(start):
        return CHALLENGE_XML
    if is_json(start):
        return _json(file)
    if file.name and not (is_txt or name.endswith((".csv", ".tsv")) or is_table(start, options)):
        raise Unreadable("This is neither a table nor a .txt, .rtf or .html file.")
    header = header_of(start, options)
    if label_studio.is_flat(header):
        return label_studio.flat(read_delimited)
    is_omop = {"noteid", "personid", "notetext"} <= {fold(cell) for cell in header if len(cell) < 20}
    return Format("OMOP NOTE" if is_omop else "CSV", read_delimited, choices=(TXT,) if is_txt else ())


def _json(file: File) -> Format | None:
    for number, value in enumerate(islice(look_ahead(file), _OBJECTS_SEARCHED)):
        if number == 0 and json_rows.is_record(value):
            return json_rows.RECORDS
        # Flattened FHIR keeps its resourceType column.
        if fhir.is_resource(value) and not isinstance(value.get("text"), str):
            return None if file.folder and holds_only_binaries(file) else fhir.FHIR
        if label_studio.is_task(value):
            return label_studio.TASKS
        if label_studio.is_flat(value):
            return label_studio.flat(json_rows.JSON_TABLE.read)
        if doccano.is_example(value):
            return doccano.DOCCANO
    return json_rows.JSON_TABLE
