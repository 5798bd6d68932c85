"""What each earlier version stored still opens whole. `make.py` wrote the folders beside this file."""

import csv
import gzip
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest

from modeling import coding, highlighting, suggesting
from modeling.forms.answer_types import ANSWER_TYPES
from tests.compatibility.contents import zip_contents

VERSIONS = sorted(path.parent for path in Path(__file__).parent.glob("*/project.txt"))
DAY_OF_EXPORT = "nlp_date"
each_version = pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)


def narrowed(new, old):
    """Later versions may add keys."""
    if isinstance(old, dict):
        return {key: narrowed(new[key], value) for key, value in old.items()}
    return [narrowed(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def parsed(name, content):
    """A file as data in which a later version may add keys: columns, fields, sheets or members."""
    match Path(name).suffix:
        case ".zip":
            with zipfile.ZipFile(io.BytesIO(content)) as files:
                return {member: parsed(member, files.read(member)) for member in files.namelist()}
        case ".xlsx":
            sheets = {
                sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))
            }
            return {
                sheet: [dict(zip(rows[0], row, strict=True)) for row in rows]
                for sheet, rows in sheets.items()
            }
        case ".csv":
            rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
            return [{column: cell for column, cell in row.items() if column != DAY_OF_EXPORT} for row in rows]
        case ".jsonl":
            return lines(content.decode())
        case ".json":
            return json.loads(content)
    return content


def contents_of(folder):
    """By file name, the project's exports and `api.json`. Version 0.1 kept only its records."""
    if (path := folder / "contents.zip").exists():
        return parsed(path.name, path.read_bytes())
    return {"records.jsonl": lines((folder / "records.jsonl").read_text("utf-8"))}


def test_there_is_a_version():
    assert VERSIONS


@each_version
@pytest.mark.parametrize("source", ["database", "backup", "archive", "export"])
def test_a_study_opens(request, folder, source):
    install = request.getfixturevalue("install" if source in ("database", "backup") else "prepared")
    name, old = (folder / "project.txt").read_text(), contents_of(folder)
    if source == "database":
        install.env["DATABASE_URL"] = ""
        (install.folder / "home").mkdir()
        content = gzip.decompress((folder / "chartlight.sqlite3.gz").read_bytes())
        (install.folder / "home" / "chartlight.sqlite3").write_bytes(content)
    elif source == "backup":
        install.run("restore", folder / "backup.zip")
    elif source == "archive":
        install.run("import", name, folder / "archive.zip")
    else:
        (install.folder / "records.jsonl").write_text("\n".join(map(json.dumps, old["records.jsonl"])))
        install.run("import", name, "records.jsonl")
        old = {
            "records.jsonl": [
                {key: line[key] for key in ("id", "codes", "notes")} for line in old["records.jsonl"]
            ]
        }
    if len(old) > 1:
        zip_contents(install, name, install.folder / "contents.zip")
        new = contents_of(install.folder)
    else:
        new = {"records.jsonl": lines(install.run("export", name).stdout)}
    for file, content in old.items():
        assert narrowed(new[file], content) == content, file


@pytest.mark.parametrize("folder", VERSIONS[1:], ids=lambda folder: folder.name)
def test_a_study_since_forms_came_has_some_of_everything(folder):
    """Or the test of opening it would compare nothing with nothing."""
    contents = contents_of(folder)
    form = contents["api.json"]["forms"][-1]
    work = [each for record in contents["records.jsonl"] for each in record["questions"]]
    assert {each["type"] for each in work if each["status"] == "final" and each["value"]} == set(ANSWER_TYPES)
    assert any(question["condition"] for question in form["questions"])
    assert contents["api.json"]["term_lists"]
    for part in ("originals", "suggesters", "sources", "delegations", "locked_figures"):
        assert form[part], part
    for part in ("underlinings", "highlights", "suggested_codes", "automatic", "withdrawn_marks"):
        assert any(each.get(part) for each in work), part


@each_version
def test_each_model_gives_what_it_gave(folder):
    text = json.loads((folder / "input.jsonl").read_text())["text"]
    models = list(folder.glob("*.model"))
    assert models
    for path in models:
        gave = json.loads(path.with_suffix(".json").read_text())
        if path.name.startswith("coder"):
            [suggestions] = coding.loads(path.read_bytes()).suggest([coding.Report(text)])
            assert sorted(each.code for each in suggestions if each.chosen) == sorted(gave["codes"]), (
                path.name
            )
        elif path.name.startswith("suggester"):
            [answers] = suggesting.loads(path.read_bytes(), None).suggest(
                [suggesting.Record([suggesting.Note(text)])]
            )
            assert answers.keys() == gave["answers"].keys()
            for variable, answer in gave["answers"].items():
                assert answers[variable].value == answer["value"], variable
                assert answers[variable].probability == pytest.approx(answer["probability"], abs=1e-3), (
                    variable
                )
        else:
            result = highlighting.loads(path.read_bytes()).highlight(text)
            assert sorted([p.start, p.end] for p in result.passages) == sorted(gave["spans"]), path.name
            assert result.score == pytest.approx(gave["score"], abs=1e-3)
