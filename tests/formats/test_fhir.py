import json

import pytest

from annotator.formats import limits
from annotator.formats.notes import Options, preview
from modeling.errors import Refusal
from tests.formats.making import attachment, document_reference, lines

PDF = attachment(b"%PDF-secret", "application/pdf")


@pytest.mark.parametrize(
    "attachments",
    [
        [attachment("5 µg".encode("latin-1"), 'TEXT/PLAIN; charset="ISO-8859-1"')],
        [attachment("5 µg".encode("utf-16"), "text/plain;charset=utf-16")],
        [attachment(b"<p>5 &micro;g</p>", "text/html")],
        [PDF, attachment(rb"{\rtf1 5 \'b5g}", "text/rtf")],
        [attachment(b"<p>Other</p>", "text/html"), attachment("5 µg".encode())],
    ],
)
def test_attachments(notes, attachments):
    assert [note.text for note in notes(lines(document_reference(*attachments)))] == ["5 µg"]


@pytest.mark.parametrize(
    ("resource", "cause"),
    [
        (document_reference(PDF), "PDFs"),
        (document_reference({"url": "Binary/1"}), "never fetched"),
        (document_reference({"data": "secret!"}), "base64"),
        (document_reference(attachment(b"\xff")), "charset"),
        (document_reference(attachment(b"a", "text/plain; charset=none")), "charset"),
        (document_reference(status="entered-in-error"), "entered-in-error"),
        (document_reference(docStatus="entered-in-error"), "entered-in-error"),
        (document_reference(subject={"reference": "Group/1"}), "no patient"),
        (
            document_reference(
                resourceType="Condition", verificationStatus={"coding": [{"code": "refuted"}]}
            ),
            "refuted",
        ),
    ],
)
def test_what_is_skipped_is_named(items, resource, cause):
    [], [], [problem] = items(lines(resource))
    assert problem.skipped
    assert cause in problem.message
    assert " n1 " in problem.message


@pytest.mark.parametrize(
    ("fields", "date"),
    [
        ({"context": {"period": {"start": "2016-03"}}, "date": "2020-01-01T00:00:00Z"}, "2016-03"),
        ({"date": "2020-01-01T23:00:00-05:00", "status": "superseded"}, "2020-01-01"),
        (
            {"resourceType": "DiagnosticReport", "effectivePeriod": {"start": "2016"}, "issued": "2020"},
            "2016",
        ),
        ({"resourceType": "DiagnosticReport", "issued": "2020-01-01T00:00:00Z"}, "2020-01-01"),
    ],
)
def test_dates(notes, fields, date):
    assert notes(lines(document_reference(**fields)))[0].date == date


def bundle(notes):
    subject = {"reference": "urn:uuid:abc"}
    condition = {"resourceType": "Condition", "subject": subject, "code": {"coding": [{"code": "C50.9"}]}}
    entries = [{"resource": document_reference(id=str(n), subject=subject)} for n in range(notes)]
    patient = {"fullUrl": "urn:uuid:abc", "resource": {"resourceType": "Patient", "id": "007"}}
    others = [{"resource": condition}, {"resource": {"resourceType": "Observation"}}, patient]
    return {"resourceType": "Bundle", "total": 12, "entry": entries + others, "type": "collection"}


@pytest.mark.parametrize("layout", [{}, {"indent": 2}, {"sort_keys": True}])
def test_a_bundle_is_read_an_entry_at_a_time(items, monkeypatch, layout):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 10_000)
    notes, [condition, _], [] = items(json.dumps(bundle(3_000), **layout))
    assert (len(notes), {note.document_id for note in notes}) == (3_000, {"007"})
    assert (condition.document_id, condition.codes) == ("007", ("C50.9",))


def test_a_bundle_cut_short_is_refused(items):
    with pytest.raises(Refusal, match="cut short"):
        items(json.dumps(bundle(2)).partition('], "type"')[0])


def test_the_preview_shows_notes(saved):
    shown = preview(saved(lines(bundle(1), bundle(1))), Options({"text": "ignored"}))
    assert (shown.format, shown.columns, shown.rows) == ("FHIR", {}, [["007", "0", "", "", "Mass"]] * 2)
