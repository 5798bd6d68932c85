"""FHIR R4: DocumentReference and DiagnosticReport as notes, Condition and Patient as facts about records."""

import base64
import re
from collections.abc import Callable, Iterator
from email.message import Message
from functools import cache

from annotator.formats.cells import BadRow
from annotator.formats.reading.files import File, Unreadable
from annotator.formats.reading.items import Problem
from annotator.formats.reading.json_values import Json, at, look_ahead, objects, read_objects, text_at
from annotator.formats.reading.markup import html_text, rtf_text
from annotator.formats.reading.options import Options
from annotator.formats.reading.rows import Format, Row, Rows, row_of

# Where a note comes in several forms, the earlier one is used.
_READERS: dict[str, Callable[[str], str]] = {
    "text/plain": str,
    "text/markdown": str,
    "text/html": html_text,
    "application/xhtml+xml": html_text,
    "text/rtf": rtf_text,
    "application/rtf": rtf_text,
}
_DATES = {
    "DocumentReference": ["context.period.start", "date"],
    "DiagnosticReport": ["effectiveDateTime", "effectivePeriod.start", "issued"],
}
_USED = (*_DATES, "Condition", "Patient")
_PATIENT = re.compile(r"(?:^|/)Patient/([^/]+)(?:/_history/[^/]+)?$")


def is_resource(value: Json) -> bool:
    return isinstance(value.get("resourceType"), str)


def _read(file: File, options: Options) -> Rows:
    patients = cache(lambda: _patients_by_address(file))
    used = False
    for found in read_objects(file):
        if isinstance(found, Problem):
            yield found
            continue
        line, value = found
        for address, resource in _resources(value):
            if resource.get("resourceType") not in _USED:
                continue
            used = True
            try:
                yield _row(line, address, resource, patients)
            except BadRow as error:
                yield Problem(line, f"{resource['resourceType']} {_named(resource)}{error}", True)
    if not used:
        raise Unreadable("The file holds no DocumentReference, DiagnosticReport, Condition or Patient.")


def _resources(value: Json, address: str = "") -> Iterator[tuple[str, Json]]:
    if value.get("resourceType") != "Bundle":
        yield address, value
        return
    for entry in objects(value.get("entry")):
        for resource in objects(entry.get("resource")):
            yield from _resources(resource, text_at(entry, "fullUrl"))


def _patients_by_address(file: File) -> dict[str, str]:
    return {
        address: _id(resource, address)
        for value in look_ahead(file)
        for address, resource in _resources(value)
        if resource.get("resourceType") == "Patient"
    }


def _id(resource: Json, address: str) -> str:
    return text_at(resource, "id") or address.removeprefix("urn:uuid:")


def _named(resource: Json) -> str:
    """A Bundle may be one long line, so a problem names its resource."""
    key = text_at(resource, "id")
    return f"{key} " if re.fullmatch(r"[A-Za-z0-9.-]{1,64}", key) else ""


def _row(line: int, address: str, resource: Json, patients: Callable[[], dict[str, str]]) -> Row:
    kind = resource["resourceType"]
    if kind == "Patient":
        return row_of(
            line, {"patient": _id(resource, address), "gender": text_at(resource, "gender")}, is_note=False
        )
    states = [text_at(resource, "status"), text_at(resource, "docStatus")]
    states += _codes(resource.get("verificationStatus"))
    if withdrawn := {"entered-in-error", "refuted"}.intersection(states):
        raise BadRow(f"is marked {min(withdrawn)}.")
    patient = _patient(resource, patients)
    if kind == "Condition":
        if not (codes := _codes(resource.get("code"))):
            raise BadRow("has no code.")
        return row_of(line, {"patient": patient, "codes": codes}, is_note=False)
    text, remark = _text(resource)
    concept = resource.get("type" if kind == "DocumentReference" else "code")
    cells = {
        "patient": patient,
        "note_id": _id(resource, address),
        "date": next(filter(None, (text_at(resource, *path.split(".")) for path in _DATES[kind])), ""),
        "note_type": text_at(concept, "text")
        or text_at(concept, "coding", "display")
        or text_at(concept, "coding", "code"),
        "text": text,
        "status": states[0],
    }
    return row_of(line, cells, remark=remark)


def _codes(concept: object) -> list[str]:
    return [code for coding in objects(at(concept, "coding")) if (code := text_at(coding, "code"))]


def _patient(resource: Json, patients: Callable[[], dict[str, str]]) -> str:
    reference = text_at(resource, "subject", "reference")
    if reference.startswith("urn:"):
        return patients().get(reference) or reference.removeprefix("urn:uuid:")
    if match := _PATIENT.search(reference):
        return match[1]
    if reference.startswith("Patient?identifier="):
        return re.split(r"[=|]", reference)[-1]
    if identifier := text_at(resource, "subject", "identifier", "value"):
        return identifier
    raise BadRow("names no patient.")


def _text(resource: Json) -> tuple[str, str]:
    """Return the note's text, and a remark on it."""
    attachments = objects(resource.get("presentedForm"))
    attachments += [
        a for content in objects(resource.get("content")) for a in objects(content.get("attachment"))
    ]
    inline = [(_content_type(a), text_at(a, "data")) for a in attachments if text_at(a, "data")]
    for kind, to_text in _READERS.items():
        sources = [_decoded(data, stated) for stated, data in inline if stated.get_content_type() == kind]
        try:
            if texts := [text for text in dict.fromkeys(map(to_text, sources)) if text.strip()]:
                return "\n\n".join(texts), ""
        except BadRow:
            raise BadRow("has an attachment of damaged HTML or RTF.") from None
    if conclusion := text_at(resource, "conclusion"):
        return conclusion, "The report has no text attached, so its conclusion is the note."
    if inline:
        raise BadRow("has no attachment with plain text, HTML or RTF. PDFs and images are not read.")
    if any(attachment.get("url") for attachment in attachments):
        raise BadRow("only links to its text. Links are never fetched.")
    raise BadRow("has no text attached.")


def _content_type(attachment: Json) -> Message:
    header = Message()
    header["Content-Type"] = re.sub(r"[^ -~]|\*", " ", text_at(attachment, "contentType")[:200])
    return header


def _decoded(data: str, stated: Message) -> str:
    digits = "".join(data.split()).rstrip("=")
    try:
        content = base64.b64decode(digits + "=" * (-len(digits) % 4), validate=True)
    except ValueError:
        raise BadRow("has an attachment that is not base64.") from None
    try:
        return content.decode(stated.get_content_charset() or "utf-8").removeprefix("\ufeff")
    except (ValueError, LookupError):
        raise BadRow(
            "has an attachment that is not in its stated charset, or UTF-8 if it states none."
        ) from None


FHIR = Format("FHIR", _read, tabular=False)
