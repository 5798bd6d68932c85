import json
import subprocess
import sys

import pytest
from django.core.management import CommandError

from annotator.formats.coded_examples import read_coded
from modeling.coding import CodedReport, loads
from modeling.coding.systems import descriptions
from tests.coding.reports import synthetic
from tests.commands.test_train_highlight import lines, run, saved

ROWS = [
    {"id": number, "text": one.text, "codes": one.codes, "spans": one.spans}
    for number, one in enumerate(synthetic(24, underlined=True, denials=False))
]


def trained(folder, *options, rows=ROWS):
    assert run("codes", "train", saved(folder, lines(rows)), "-o", folder / "model", *options) == ""
    return folder / "model"


def predicted(model, rows):
    return list(
        map(json.loads, run("codes", "predict", model, saved(model.parent, lines(rows))).splitlines())
    )


def test_predicts_each_line_in_order(tmp_path):
    rows = [
        {"id": "007", "text": "😀 Cough. No hydronephrosis."},
        *({"id": n, "text": ""} for n in range(250)),
    ]
    assert predicted(trained(tmp_path), rows) == [
        {"id": "007", "codes": ["786.2"], "evidence": {"786.2": [[2, 7]]}},
        *({"id": n, "codes": [], "evidence": {}} for n in range(250)),
    ]


def test_a_system_brings_descriptions(tmp_path):
    model = trained(tmp_path, "--system", "ICD-9-CM", rows=[])
    assert predicted(model, [{"id": 1, "text": "Hiccough."}])[0]["codes"] == ["786.8"]


def test_options_reach_the_model_whose_rules_can_be_read(tmp_path):
    terms = saved(tmp_path, "\ufeffcough\r\n", "terms.txt")
    model = trained(tmp_path, "--method", "c45", "--seed", 7, "--set", "sections=off", "--terms", terms)
    coder = loads(model.read_bytes())
    assert (coder.seed, coder.settings["sections"], coder.suggester.terms) == (7, 0, ["cough"])
    assert run("codes", "rules", model, "7862").startswith('If "cough" is present: assign (6 of 6')
    with pytest.raises(CommandError, match="no tree for 'J18'"):
        run("codes", "rules", model, "J18")


def test_the_experiment_prints_three_tables(tmp_path):
    output = run("codes", "experiment", saved(tmp_path, lines(ROWS[:6])))
    assert [line for line in output.splitlines() if "#" in line] == [
        "### Features",
        "### Classifiers",
        "### Pruning",
    ]


def test_reads_codes_as_people_write_them(tmp_path):
    rows = [
        {"Text": "a", "Codes": [" v1302", 486, "", "486"], "spans": [["0", 1.0, "V13.02"]]},
        {"text": "b", "codes": ["Own", "Own"], "sections": {"history": "b", "impression": None}},
        {"text": "c", "codings": [["own", "591"], ["OWN"], ["486"]]},
        {"text": "not yet coded", "codes": None},
    ]
    assert read_coded(saved(tmp_path, lines(rows)), descriptions("icd-9-cm")) == [
        CodedReport("a", ["486", "V13.02"], {}, [(0, 1, "V13.02")]),
        CodedReport("b", ["Own"], {"history": "b"}, []),
        CodedReport("c", ["Own"], {}, []),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({}, '"codes" is missing'),
        ({"codes": "486, 591"}, "must be a list"),
        ({"codes": [593.70]}, "must be in quotes"),
        ({"codes": [["486"]]}, "a code must be text"),
        ({"codes": ["x" * 201]}, "at most 200"),
        ({"codings": ["486"]}, "for each coder"),
        ({"codes": [], "spans": [[0, 1]]}, r"\[start, end, code\]"),
        ({"codes": [], "spans": [[0, 99, "486"]]}, "span 1"),
        ({"codes": [], "sections": ["a"]}, '"sections" must'),
        ({"codes": [], "sections": dict.fromkeys(map(str, range(201)), "a")}, "at most 200 sections"),
    ],
)
def test_a_bad_line_is_named(tmp_path, row, message):
    with pytest.raises(CommandError, match=f"line 2: .*{message}"):
        trained(tmp_path, rows=[ROWS[0], {"text": "Private"} | row])
    assert not (tmp_path / "model").exists()


def test_other_refusals(tmp_path):
    model, file = trained(tmp_path, "--method", "naive-bayes"), tmp_path / "records.jsonl"
    for arguments, message in [
        (("train", file, "-o", file), "would overwrite"),
        (("train", file, "-o", tmp_path / "no" / "model"), "a folder that exists"),
        (("train", file, "-o", model, "--seed", "-1"), "0 or more"),
        (("train", file, "-o", model, "--system", "snomed"), "no code system"),
        (("predict", file, file), "not a Chartlight coding model"),
        (("rules", model, "486"), "--method c45"),
    ]:
        with pytest.raises(CommandError, match=message):
            run("codes", *arguments)


def test_a_refusal_is_one_line_and_needs_no_database(tmp_path, monkeypatch):
    monkeypatch.setenv("CHARTLIGHT_HOME", str(tmp_path / "home"))
    command = [sys.executable, "-m", "annotator", "codes", "train", saved(tmp_path, ""), "-o", tmp_path / "m"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "at least 3 reports" in result.stderr
    assert not list(tmp_path.glob("home/*.sqlite*"))
