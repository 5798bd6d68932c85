import json
import sys
from argparse import ArgumentParser
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from annotator.errors import Refusal
from annotator.formats.coded_examples import read_coded, read_reports
from annotator.management.training import TrainingCommand, add_training_options, check_output, given_settings
from modeling import coding
from modeling.coding import systems

_REPORTS_AT_ONCE = 200


class Command(TrainingCommand):
    help = "Train a coder of diagnoses, predict codes, read a tree as rules, or run the paper's experiment."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        train = actions.add_parser(
            "train", help='learn from JSON Lines of {"text", "codes", "sections", "spans"}'
        )
        predict = actions.add_parser(
            "predict", help='print {"id", "codes", "evidence"} for each {"id", "text"}'
        )
        rules = actions.add_parser("rules", help="print a code's C4.5 tree as rules")
        experiment = actions.add_parser("experiment", help="compare features, classifiers and pruning")
        for action in (predict, rules):
            action.add_argument("model", type=Path, metavar="MODEL", help="a file saved by `codes train`")
        for action in (train, predict, experiment):
            action.add_argument("file", type=Path, metavar="FILE")
        for action in (train, experiment):
            action.add_argument("--seed", type=int, default=0, help="the same seed gives the same result")
            action.add_argument("--system", help=f"use the descriptions of {' or '.join(systems.SYSTEMS)}")
            action.add_argument("--terms", type=Path, metavar="FILE", help="your own list of medical terms")
        rules.add_argument("code", metavar="CODE")
        add_training_options(train, coding.METHODS, coding.DEFAULT_METHOD)

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"_{action}")(**options)

    def _train(self, *, file: Path, output: Path, method: str, seed: int, **options: Any) -> None:
        settings = coding.check_settings(method, given_settings(options["set"]))
        check_output(output, file, options["terms"])
        descriptions = _descriptions(options["system"])
        coder = coding.train(
            read_coded(file, descriptions),
            method=method,
            seed=seed,
            settings=settings,
            descriptions=descriptions,
            terms=_terms(options["terms"]),
            progress=self.show,
        )
        output.write_bytes(coding.dumps(coder))
        self.say(f"Saved the model as {output}.")

    def _predict(self, *, model: Path, file: Path, **options: Any) -> None:
        coder, lines = _load(model), read_reports(file)
        while batch := list(islice(lines, _REPORTS_AT_ONCE)):
            ids, reports = zip(*batch, strict=True)
            for id, suggestions in zip(ids, coder.suggest(reports), strict=True):
                evidence = {one.code: one.evidence for one in suggestions if one.chosen}
                self.stdout.write(json.dumps({"id": id, "codes": list(evidence), "evidence": evidence}))

    def _rules(self, *, model: Path, code: str, **options: Any) -> None:
        coder = _load(model)
        if coder.method != "c45":
            raise Refusal(f"{model} has no trees. Train with --method c45 to read rules.")
        rules = coder.rules(systems.normal_code(code, dict.fromkeys(coder.codes, "")) or code)
        if rules is None:
            raise Refusal(f"{model} has no tree for {code[:40]!r}: no training report had that code.")
        # The rules quote the reports' words, which the terminal may be unable to show.
        encoding = sys.stdout.encoding
        self.stdout.write("\n".join(rules).encode(encoding, "backslashreplace").decode(encoding))

    def _experiment(
        self, *, file: Path, seed: int, system: str | None, terms: Path | None, **options: Any
    ) -> None:
        descriptions = _descriptions(system)
        reports = read_coded(file, descriptions)
        tables = coding.run_experiment(
            reports, seed=seed, descriptions=descriptions, terms=_terms(terms), progress=self.show
        )
        self.stdout.write("\n".join(map(_markdown, tables)))


def _load(model: Path) -> coding.Coder:
    try:
        return coding.loads(model.read_bytes())
    except Refusal as refusal:
        raise Refusal(f"{model}: {refusal}") from None


def _descriptions(system: str | None) -> Mapping[str, str]:
    return systems.descriptions(system.lower()) if system else {}


def _terms(path: Path | None) -> list[str] | None:
    if path is None:
        return None
    content = path.read_bytes()
    try:
        return content.decode(json.detect_encoding(content)).splitlines()
    except UnicodeError:
        raise Refusal(f"{path} is not UTF-8 text. Save the file as UTF-8.") from None


def _markdown(table: coding.Table) -> str:
    cells = [[f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in table.rows]
    widths = [max(map(len, column)) for column in zip(table.columns, *cells, strict=True)]
    rows = [table.columns, ["-" * width for width in widths], *cells]
    lines = "".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in rows)
    return f"### {table.title}\n\n{lines}\n{table.note}\n"
