"""Export files, written from the nested form that JSON Lines holds. docs/exporting.md describes them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from annotator.formats.writing.brat import write_brat
from annotator.formats.writing.label_studio import write_label_studio
from annotator.formats.writing.omop import write_note_nlp
from annotator.formats.writing.redcap import write_redcap
from annotator.formats.writing.streams import Json, Writer, json_bytes
from annotator.formats.writing.tables import HIGHLIGHTS, LABELS, UNDERLININGS, write_workbook

VERSION = 1

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_ZIP = "application/zip"


@dataclass(frozen=True)
class Format:
    title: str
    file_name: str
    content_type: str
    # Takes the documents, and the study: {"name", "unit", "questions": [{"text", "code_system"}]}.
    write: Writer
    needs_text: bool = False


def _json_lines(documents: Iterable[Json], study: Json) -> Iterator[bytes]:
    for document in documents:
        yield json_bytes({"format": VERSION, **document}) + b"\n"


FORMATS = {
    "jsonl": Format("Everything, as JSON Lines", "records.jsonl", "application/jsonl", _json_lines),
    "csv": Format("Labels, as CSV", "labels.csv", "text/csv", LABELS.csv),
    "underlinings-csv": Format("Underlinings, as CSV", "underlinings.csv", "text/csv", UNDERLININGS.csv),
    "highlights-csv": Format("Highlights, as CSV", "highlights.csv", "text/csv", HIGHLIGHTS.csv),
    "xlsx": Format("Labels, underlinings and highlights, for Excel", "labels.xlsx", _XLSX, write_workbook),
    "redcap": Format("Labels, for REDCap", "redcap.zip", _ZIP, write_redcap),
    "omop": Format("Passages, as OMOP NOTE_NLP", "note_nlp.csv", "text/csv", write_note_nlp, needs_text=True),
    "label-studio": Format(
        "Notes and passages, for Label Studio", "label-studio.zip", _ZIP, write_label_studio, needs_text=True
    ),
    "brat": Format("Notes and passages, for brat", "brat.zip", _ZIP, write_brat, needs_text=True),
}
