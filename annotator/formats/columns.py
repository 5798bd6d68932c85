"""Which column holds which field."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from annotator.errors import Refusal
from annotator.formats.cells import storable

_NAMES_SHOWN = 10

FIELDS: Mapping[str, str] = {
    "patient": "Patient",
    "id": "Record id",
    "note_id": "Note id",
    "text": "Text",
    "part": "Part number",
    "date": "Date",
    "note_type": "Note type",
    "label": "Label",
    "codes": "Codes",
    "index_date": "Index date",
    "spans": "Underlinings",
    "sections": "Sections",
}

# Where a file has several, the earlier name wins. docs/importing.md lists the same names.
USUAL_NAMES: Mapping[str, list[str]] = {
    field: names.split()
    for field, names in {
        "patient": "patient_id patient mrn person_id subject_id pat_id patient_key patient_number "
        "patient_mrn pat_mrn_id medical_record_number",
        "id": "id record_id document_id doc_id report_id",
        "note_id": "note_id text_id",
        "text": "text note_text report_text document_text note notes report body content",
        "part": "line line_num line_number line_no line_nbr note_line part part_num part_number chunk "
        "chunk_number",
        "date": "date note_date text_date chart_date report_date document_date service_date "
        "note_datetime chart_time datetime contact_date",
        "note_type": "note_type type report_type document_type note_title category",
        "label": "label weak_label",
        "codes": "codes code billing_codes icd_codes icd_code icd icd10 icd9 diagnosis_codes "
        "diagnosis_code dx_code icd10_code icd9_code condition_source_value",
        "index_date": "index_date",
        "spans": "spans",
        "sections": "sections",
    }.items()
}


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Return a column name without its case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", name).casefold() or name


def find_column(name: str, header: Sequence[str]) -> str | None:
    if name in header:
        return name
    folded = fold(name)
    return next((column for column in header if fold(column) == folded), None)


def choose_columns(header: Sequence[str], overrides: Mapping[str, str | None]) -> dict[str, str | None]:
    """Return each field's column: the one asked for, or else the one with a usual name."""
    chosen: dict[str, str | None] = {}
    for field, name in overrides.items():
        if field not in FIELDS:
            raise Refusal(f'There is no field "{field}". The fields are: {", ".join(FIELDS)}.')
        chosen[field] = find_column(name, header) if name else None
        if name and chosen[field] is None:
            raise Refusal(f'The file has no column "{storable(name)}". {list_columns(header)}')
    free = {fold(column): column for column in reversed(header) if column not in chosen.values()}
    for field in FIELDS.keys() - chosen.keys():
        chosen[field] = next((free[name] for name in map(fold, USUAL_NAMES[field]) if name in free), None)
    return {field: chosen[field] for field in FIELDS}


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(name[:64] for name in names[:_NAMES_SHOWN])
    return storable(f"{shown} and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else shown)


def list_columns(header: Sequence[str]) -> str:
    # In a file without a header these are a row's values, and a message must not quote a note.
    if any(len(name) > 64 or len(name.split()) > 4 or name[:1].isdigit() for name in header):
        names = [name for name in header if re.fullmatch(r"[^\W\d]\w{0,63}", name)]
        return f"Check that it has a header row. Its columns include: {', '.join(names[:50]) or 'none'}."
    return storable(f"Its columns are: {', '.join(header[:50])}{', ...' if len(header) > 50 else '.'}")
