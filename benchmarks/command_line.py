"""Training and predicting through the `chartlight` commands, so that a figure is what a user would get."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.corpora import Row


def predictions(
    train: Sequence[str], predict: Sequence[str], examples: Iterable[Row], inputs: Sequence[Row]
) -> list[Row]:
    """The printed line for each input, in their order. `train` and `predict` are the commands' words."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model")
        _chartlight(*train, _written(Path(folder, "examples.jsonl"), examples), "-o", model)
        printed = _chartlight(*predict, model, _written(Path(folder, "inputs.jsonl"), inputs))
    by_id = {row["id"]: row for row in map(json.loads, printed.splitlines())}
    return [by_id[row["id"]] for row in inputs]


def _written(path: Path, rows: Iterable[Row]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)
    return path


def _chartlight(*arguments: str | Path) -> bytes:
    done = subprocess.run([sys.executable, "-m", "annotator", *arguments], capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode(errors="replace"))
    return done.stdout
