"""Reports with codes and sections, and typed lists of codes."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.formats.code_lists import read_code_list, write_code_list
from modeling.errors import Refusal

REPORT = """<doc id="007" type="RADIOLOGY_REPORT"><codes>{}</codes>
<text type="CLINICAL_HISTORY">Cough &amp; 38° fever.</text><text type="IMPRESSION">Normal.</text></doc>"""


def challenge(**coders):
    codes = "".join(f'<code origin="{by}">{c}</code>' for by, given in coders.items() for c in given.split())
    return f"\n<?xml version='1.0'?>\n<docs>{REPORT.format(codes)}</docs>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_challenges_reference_is_the_majority(notes, encoding):
    [report] = notes(challenge(A="786.2 780.6", B="786.2 486", C="780.6 786.2").encode(encoding))
    assert (report.document_id, report.codes) == ("007", ("780.6", "786.2"))
    assert report.text == "CLINICAL HISTORY: Cough & 38° fever.\n\nIMPRESSION: Normal."
    assert report.sections["IMPRESSION"] == "Normal."
    assert json.loads(report.metadata["coded by B"]) == ["786.2", "486"]


def test_a_stated_majority_is_used(notes):
    assert notes(challenge(CMC_MAJORITY="593.70", A="591"))[0].codes == ("593.70",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (challenge(A="1")[:-4], "broken or cut short"),
        ("<docs>" + "<a>" * 60, "nested"),
        ('<?xml version="1.0"?><!DOCTYPE d [<!ENTITY e SYSTEM "other">]><docs>&e;</docs>', "broken"),
        ("<?xml version='1.0'?><other/>", "no rows"),
    ],
)
def test_bad_xml_is_refused(notes, text, cause):
    with pytest.raises(Refusal, match=cause):
        notes(text)


def test_sections_alone_make_a_text_and_named_codes_stay_whole(notes):
    line = {"id": 1, "sections": {"impression": "Fluid."}, "codes": ["Pleural Effusion", "486 591"]}
    [report] = notes(json.dumps(line))
    assert (report.text, report.codes) == ("IMPRESSION: Fluid.", ("Pleural Effusion", "486", "591"))


@pytest.mark.parametrize(
    "text",
    [
        "486\tPneumonia, unspecified\nWide Heart\tLarge",
        '\ufeffCode,Description\r\n486,"Pneumonia, unspecified"\r\n,\r\n"Wide Heart",Large\r\n',
        "Our codes\n\nICD-10 code;Description\n486 Pneumonia, unspecified\nWide Heart  Large",
        "ICD10,Description\n486,Pneumonia, unspecified\nWide Heart - Large",
        "  486 - Pneumonia,  unspecified\n\nWide Heart: Large\n486; Pneumonia, unspecified",
    ],
)
def test_a_list_reads_the_same_however_it_is_typed(text):
    assert read_code_list(text) == {"486": "Pneumonia, unspecified", "Wide Heart": "Large"}


def test_a_code_cannot_have_two_descriptions():
    with pytest.raises(Refusal, match="Line 2"):
        read_code_list("J90 Effusion\nj90 Asthma")


words = st.text("ab1.,;:|- ", max_size=8).map(lambda text: " ".join(f"x{text}y".split()))


@settings(derandomize=True, database=None)
@given(st.dictionaries(words, words | st.just("")))
def test_a_list_survives_being_edited(codes):
    assert read_code_list(write_code_list(codes)) == codes
