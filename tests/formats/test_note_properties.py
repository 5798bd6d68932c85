"""Any bytes give rows, problems or a refusal, and any text comes back as it was written."""

import csv
import io
import json
from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotator.formats.notes import Options, preview
from modeling.errors import Refusal

# Each example overwrites the fixture's one file.
quick = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

STARTS = [
    b"",
    b"id,date,text,spans\n",
    b"text\tcodes\n",
    b'{"text":"a","date":',
    b'[{"notes":[',
    b"\xff\xfe",
    b"\x1f\x8b",
]
PIECES = [
    *(bytes([byte]) for byte in b',;\t"\r\n\0[]{}:1 \xb5'),
    *[b'"text":', b'"\\ud800"', b"null", b"1e9999999999999999999", b"01/02/03", b"Mar", b"[[0,1]]"],
]
files = st.builds(
    lambda start, pieces: start + b"".join(pieces),
    st.sampled_from(STARTS),
    st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=40),
)


@quick
@given(content=files)
def test_any_bytes_give_storable_rows_or_a_refusal(read, saved, content):
    with suppress(Refusal):
        preview(saved(content), Options())
    try:
        found, problems = read(content)
    except Refusal as refusal:
        texts = [str(refusal)]
    else:
        assert found or problems
        texts = [problem.message for problem in problems]
        for note in found:
            texts += [note.document_id, note.text, *note.codes, *note.metadata, *note.metadata.values()]
    assert b"\0" not in "".join(texts).encode()


@quick
@given(
    texts=st.lists(
        st.text(st.characters(codec="utf-8", min_codepoint=1)).map("x{}".format), min_size=1, max_size=4
    ),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_comes_back_unchanged(notes, texts, separator, encoding):
    table = io.StringIO(newline="")
    csv.writer(table, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    lines = "\n".join(json.dumps({"text": text}, ensure_ascii=False) for text in texts)
    for content in (table.getvalue(), lines):
        assert [note.text for note in notes(content.encode(encoding))] == texts
