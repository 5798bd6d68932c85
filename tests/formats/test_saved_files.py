"""A file as people save it gives the same notes as a clean one, or a message that names the cause."""

import csv
import gzip
import io
import json
from dataclasses import replace

import pytest

from annotator.formats import limits
from annotator.formats.notes import NoteRow, Options, read_notes
from annotator.formats.reading.files import BLOCK_BYTES
from modeling.errors import Refusal

HEADER = ["patient_id", "note_id", "date", "text", "label", "site"]
ROWS = [
    ["007", "n1", "2016-03-02", '  Gave 50 µg; "fine", she said.\r\nCafé | au\tlait\n', "1", "North"],
    ["012", "n2", "2019-11-25", "No mass.", "0", "South"],
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in OBJECTS)
EXPECTED = [
    NoteRow(0, "007", "007", "n1", ROWS[0][3], "2016-03-02", "", True, (), None, {}, {"site": "North"}),
    NoteRow(0, "012", "012", "n2", "No mass.", "2019-11-25", "", False, (), None, {}, {"site": "South"}),
]


def table(rows=(HEADER, *ROWS), **dialect):
    file = io.StringIO(newline="")
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
FORMS = {
    **{f"separator {mark!r}": table(delimiter=mark) for mark in ",;\t|"},
    **{f"line end {end!r}": table(lineterminator=end) for end in ("\n", "\r")},
    **{f"csv in {encoding}": table().encode(encoding) for encoding in ENCODINGS},
    **{f"jsonl in {encoding}": LINES.encode(encoding) for encoding in ENCODINGS},
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "sep line": "sep=;\r\n" + table(delimiter=";"),
    "header spelling": table([["Patient ID", " NOTE-ID ", "Note Date", "NoteText", "LABEL", "site"], *ROWS]),
    "title": "Notes\nExtract of March 2, 2020; page 1\n\n" + table(),
    "padded title": table([["Report", "", "", "", "", ""], HEADER, *ROWS], delimiter=";"),
    "empty rows": table([[], HEADER, [""] * 6, ROWS[0], [], [" "], ROWS[1], [""] * 9]),
    "empty columns": table([["", *row, "", ""] for row in (HEADER, *ROWS)]),
    "trailing separator in the header": table([[*HEADER, ""], *ROWS]),
    "joined files": table([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "gzipped csv": gzip.compress(table().encode("cp1252")),
    "gzipped jsonl": gzip.compress(LINES.encode()),
    "jsonl with blank lines": "\n" + LINES.replace("\n", "\r\n\r\n"),
    "jsonl with a comment": "# notes\n" + LINES,
    "jsonl in a fence": f"```json\n{LINES}```\n",
    "jsonl with a key in another case": LINES.replace('"text"', '"Text"', 1),
    "array": json.dumps(OBJECTS),
    "array in a fence": f"// notes\n```json\n{json.dumps(OBJECTS)}\n```\n",
    "indented array": json.dumps(OBJECTS, indent=2),
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in OBJECTS),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_notes(notes, form):
    assert [replace(note, line=0) for note in notes(FORMS[form])] == EXPECTED


@pytest.mark.parametrize(
    ("form", "lines"), [("title", [5, 8]), ("jsonl with blank lines", [2, 4]), ("indented array", [2, 10])]
)
def test_lines_are_those_of_an_editor(notes, form, lines):
    assert [note.line for note in notes(FORMS[form])] == lines


def test_a_space_after_every_separator_is_no_part_of_a_cell(notes):
    assert [note.text for note in notes('id, text\n1, "Mass, left"\n2, None seen\n')] == [
        "Mass, left",
        "None seen",
    ]


def test_a_file_of_text_alone(notes):
    assert [note.text for note in notes('text\n"Mass, left; firm"\nNo mass\n')] == [
        "Mass, left; firm",
        "No mass",
    ]


def test_unquoted_tabs_keep_a_quotation(notes):
    assert notes('id\ttext\n1\t"Fine" she said\n')[0].text == '"Fine" she said'


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("text", ["µg", "ÿ", "ÉÈ ÉÈ ½", "® – ± °C •••• “ok” ×", "\xa0 é ²"])
def test_symbols_do_not_mislead_the_choice_of_encoding(notes, encoding, text):
    assert notes(f"id,text\n1,{text}\n".encode(encoding))[0].text == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("offset", range(-3, 2))
def test_the_first_non_ascii_byte_may_come_late_and_on_a_block_edge(notes, encoding, offset):
    start = "id,text\r\n1,"
    text = "x" * (3 * BLOCK_BYTES - len(start) + offset) + "–µg"
    assert [note.text for note in notes(f"{start}{text}\r\n2,b\r\n".encode(encoding))] == [text, "b"]


def test_crlf_across_a_block_edge_is_one_line_end(notes):
    first = "id,text\r\n1,".ljust(BLOCK_BYTES - 1, "x")
    assert [note.line for note in notes(first + "\r\n2,b\r\n")] == [2, 3]


@pytest.mark.parametrize("gap", [1, BLOCK_BYTES])
@pytest.mark.parametrize(("first", "second"), [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_mixed_encodings_are_refused(read, first, second, gap):
    with pytest.raises(Refusal, match=r"Line [24]: the file mixes encodings"):
        read(f"id,text\n1,5 µg\n2,{'x' * gap}\n".encode(first) + "3,5 µg\n".encode(second))


@pytest.mark.parametrize(
    "write",
    [lambda text: table([["text"], [text], ["b"]]), lambda text: json.dumps([{"text": text}, {"text": "b"}])],
)
def test_a_long_note_is_whole(notes, write):
    text = "A line, of text.\r\n" * 60_000
    assert [note.text for note in notes(write(text))] == [text, "b"]


@pytest.mark.parametrize("rest", ["3,plain\n", '3,"quoted"\n4,plain\n'])
def test_an_unclosed_quote_does_not_swallow_rows(read, rest):
    with pytest.raises(Refusal, match="Line 3: a quote is not closed"):
        read('id,text\n1,fine\n2,"never closed\n' + rest)


def test_rows_of_another_width_are_named(read):
    found, problems = read("id,text,label\n1,Mass, left,1\n2,Cut short\n3,Fine,0\n")
    assert [note.document_id for note in found] == ["2", "3"]
    assert [(problem.line, problem.skipped) for problem in problems] == [(2, True), (3, False)]


REFUSED = {
    "zip or gzip": b"PK\x03\x04\x14\x00",
    "Parquet": b"PAR1\x15\x04",
    "PDF": b"%PDF-1.7\n",
    "not (a )?text": bytes(range(256)) * 4,
    "empty": b" \n\n",
    "no rows": b"id,text\n",
    "gzip file is damaged": gzip.compress(LINES.encode())[:-12],
    "broken or cut short": json.dumps(OBJECTS)[:-9],
    "Line 1: the JSON from here on": json.dumps(OBJECTS)[:-1],
    "nested over the limit": '{"text": "a", "x": ' + "[" * 60 + "]" * 60 + "}",
    "limit of 50 levels": '{"x": ' + "[" * 100_000,
    "columns, over the limit": "text" + ",x" * limits.COLUMNS + "\na",
    "cell is over the limit": "id,text\n1," + "x" * (limits.NOTE_CHARACTERS + 1),
    "note is over the limit": json.dumps({"text": "x" * (limits.NOTE_CHARACTERS + 1)}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_unusable_file_is_refused_with_its_cause(read, cause):
    with pytest.raises(Refusal, match=cause):
        read(REFUSED[cause])


@pytest.mark.parametrize(
    ("start", "piece"), [("id,text\n1,", "xxxx,"), ("id,text\n1,", '"x\n",'), ('[{"text": "', "xxxxx")]
)
def test_an_endless_row_is_refused(read, monkeypatch, start, piece):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 300_000)
    with pytest.raises(Refusal, match="row is over the limit"):
        read(start + piece * 200_000)


def test_a_gzip_bomb_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "PACKING_RATIO_FROM_BYTES", 10**6)
    with pytest.raises(Refusal, match="unpacks to over"):
        read(gzip.compress(b"id,text\n1," + b"x" * 10**7))


def test_notes_stream_and_progress_reaches_the_end(saved):
    path = saved("id,text\n" + f"1,{'x' * 200}\n" * 20_000)
    size, calls = path.stat().st_size, []
    rows = read_notes(path, Options(), lambda done, total: calls.append((done, total)))
    next(rows)
    assert calls[-1][0] < size / 4
    assert sum(1 for _ in rows) == 19_999
    assert calls == sorted(calls)
    assert calls[-1] == (size, size)
