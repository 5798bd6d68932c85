"""The files that a record's notes were extracted from."""

import re
from typing import Any

from django.urls import reverse

from annotator.models import Entry, OriginalFile

ANY_TYPE = "application/octet-stream"
SUFFIXES = {
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "image/png": ".png",
    "image/jpeg": ".jpg",
    "image/tiff": ".tif",
}


def originals_of(entry: Entry) -> dict[int | None, dict[str, Any]]:
    """For each note, where its file is shown and downloaded, and where the file's pages start in its text."""
    originals = OriginalFile.objects.filter(note__document=entry.document_id)
    return {
        note: {
            "url": reverse("original:page", args=[entry.pk, note]),
            "download": reverse("api:original", args=[entry.pk, note]),
            "pages": pages,
        }
        for note, pages in originals.values_list("note", "pages")
    }


def served_type(original: OriginalFile) -> str:
    """An archive could claim any type, such as that of a script."""
    return original.content_type if original.content_type in SUFFIXES else ANY_TYPE


def file_name(entry: Entry, original: OriginalFile) -> str:
    """The download's name. It begins with the record's id, since many patients may have a "letter"."""
    ids = dict.fromkeys([entry.document.key, original.note.key if original.note else ""])
    return re.sub(r"[^\w.-]+", " ", " ".join(ids)).strip(" .")[:200] + SUFFIXES.get(original.content_type, "")
