import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from annotator.formats import examples
from annotator.formats.examples import read_examples
from modeling.highlighting import Example, loads

EVIDENCE = "Biopsy shows ductal carcinoma."
ROUTINE = "The knee is sore. She walks daily and sleeps well. "
ROWS = [
    {"id": n, "text": ROUTINE + EVIDENCE * (n % 2), "label": bool(n % 2)}
    | ({"spans": [[len(ROUTINE), len(ROUTINE + EVIDENCE)]]} if n == 1 else {})
    for n in range(20)
]


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def saved(folder, content, name="records.jsonl"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    assert run("train", saved(folder, lines(ROWS)), "-o", folder / "model") == ""
    assert {path.name for path in folder.iterdir()} == {"records.jsonl", "model"}
    return folder / "model"


def test_highlights_each_line_in_order(model, tmp_path):
    text = f"😀 {ROUTINE}{EVIDENCE} {ROUTINE}"
    rows = [{"id": "007", "text": text}, {"id": 2, "text": text, "words": 4}, {"id": "é", "text": ""}]
    own, fixed, empty = map(json.loads, run("highlight", model, saved(tmp_path, lines(rows))).splitlines())
    span = [text.index(EVIDENCE), text.index(EVIDENCE) + len(EVIDENCE)]
    assert own == {"id": "007", "score": fixed["score"], "spans": [span]}
    assert (fixed["id"], fixed["spans"]) == (2, [span])
    assert empty == {"id": "é", "score": 0, "spans": []}


def test_options_reach_the_model(tmp_path):
    options = ["--method", "wlr", "--seed", "7", "--set", "labels=3", "--set", "burn-in=2"]
    run("train", saved(tmp_path, lines(ROWS)), "-o", tmp_path / "m.bin", *options)
    model = loads((tmp_path / "m.bin").read_bytes())
    assert (model.method, model.seed, model.settings["labels"], model.settings["burn_in"]) == ("wlr", 7, 3, 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\n \n"])
def test_reads_files_as_people_save_them(tmp_path, encoding, ending):
    rows = [
        {"text": "é\u2028b", "label": True, "spans": [[0, 1.0]]},
        {"Text": "a", "Label": "No", "spans": []},
        {"text": "a", "label": 1, "spans": None},
        {"text": "a", "label": None},
    ]
    assert list(read_examples(saved(tmp_path, lines(rows).replace("\n", ending).encode(encoding)))) == [
        Example("é\u2028b", True, [(0, 1)], finished=True),
        Example("a", False, [], finished=True),
        Example("a", True, []),
        Example("a", None, []),
    ]


@pytest.mark.parametrize(
    ("command", "line", "message"),
    [
        ("train", b'{"text": "secret', "not valid JSON"),
        ("train", b'["secret"]', "expected one object"),
        ("train", b'{"text": "secret \xe9", "label": true}', "not UTF-8"),
        ("train", b"[" * 5000, "nested too deeply"),
        ("train", b'{"text": "secret' + b"x" * 10_000, "at most 9,000 characters"),
        ("train", b'{"label": true}', '"text" must be given'),
        ("train", b'{"id": "1", "notes": [{"text": "secret"}]}', "a project's export"),
        ("train", b'{"text": "secret"}', '"label" is missing'),
        ("train", b'{"text": "a", "label": "secret"}', '"label" must be'),
        ("train", b'{"text": "secret", "label": true, "spans": [0, 3]}', "pairs"),
        ("train", b'{"text": "secret", "label": true, "spans": [[0, 3], [2, 7]]}', "span 2 must"),
        ("train", b'{"text": "secret", "label": true, "spans": [[-1, 3]]}', "span 1 must"),
        ("highlight", b'{"text": "secret"}', '"id" must be given'),
        ("highlight", b'{"id": 1, "text": "secret", "words": -1}', '"words" must be'),
        ("highlight", b'{"id": 1, "text": "secret", "words": true}', '"words" must be'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_refused_by_number(model, tmp_path, monkeypatch, command, line, message):
    monkeypatch.setattr(examples, "LONGEST_LINE", 9000)
    file, earlier = saved(tmp_path, lines(ROWS[:1]).encode() + b"\n" + line), saved(tmp_path, "kept", "model")
    with pytest.raises(CommandError, match=f"line 3: .*{message}") as refusal:
        run(command, *([file, "-o", earlier] if command == "train" else [model, file]))
    assert "secret" not in str(refusal.value)
    assert earlier.read_text() == "kept"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o records.jsonl", "would overwrite"),
        ("-o missing/model", "folder that exists"),
        ("-o m --method oracle", "no method 'oracle'"),
        ("-o m --set labels", "NAME=VALUE"),
        ("-o m --seed -1", "seed must be"),
    ],
)
def test_bad_options_are_refused(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CommandError, match=message):
        run("train", saved(tmp_path, lines(ROWS)), *options.split())


def test_a_refusal_is_one_line_and_no_database_is_made(tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTLIGHT_HOME", str(tmp_path / "home"))
    file = saved(tmp_path, lines(ROWS))
    command = [sys.executable, Path(__file__).parents[2] / "manage.py", "highlight", file, file]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "not a Chartlight highlighting model" in result.stderr
    assert not list(tmp_path.rglob("*.sqlite3"))
