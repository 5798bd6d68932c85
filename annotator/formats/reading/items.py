"""What reading a file yields."""

import datetime
from dataclasses import dataclass, field

from annotator.formats.cells import CodedSpan

# Finished passes over a note, by author or "". An empty one found nothing to underline.
Passes = dict[str, tuple[CodedSpan, ...]]


@dataclass(slots=True)
class NoteRow:
    line: int
    document_id: str
    patient_key: str
    note_id: str
    text: str
    date: str = ""  # or "YYYY", "YYYY-MM" or "YYYY-MM-DD"
    note_type: str = ""
    label: bool | None = None
    codes: tuple[str, ...] = ()
    index_date: datetime.date | None = None
    passes: Passes = field(default_factory=dict)
    metadata: dict[str, str] = field(default_factory=dict)
    sections: dict[str, str] = field(default_factory=dict)
    file: str = ""  # within the zip or folder


@dataclass(slots=True)
class RecordRow:
    """Facts about a record whose notes come from elsewhere. With `names_patient`, the id is a patient's."""

    line: int
    file: str
    document_id: str
    label: bool | None = None
    codes: tuple[str, ...] = ()
    index_date: datetime.date | None = None
    metadata: dict[str, str] = field(default_factory=dict)
    names_patient: bool = field(default=False)


@dataclass(frozen=True, slots=True)
class Problem:
    """A row that was skipped, or a warning on one that was kept. It never holds note text."""

    line: int  # 0 where it concerns the whole file
    message: str
    skipped: bool
    file: str = ""


Item = NoteRow | RecordRow | Problem
