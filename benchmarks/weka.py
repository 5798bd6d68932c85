"""Debian's Weka, run as a black box: the peer of our C4.5 in the benchmark, and its oracle in the tests."""

import csv
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

JAR = Path("/usr/share/java/weka.jar")
ABSENT = None if JAR.exists() and shutil.which("java") else "Weka is not installed: apt-get install weka"

_J48 = "weka.classifiers.trees.J48"


def j48_tree(matrix: sparse.csr_array, labels: np.ndarray, options: Sequence[str] = ()) -> list[str]:
    """The lines of the tree as J48 prints it. The features are named f0, f1 and so on."""
    with tempfile.TemporaryDirectory() as folder:
        [path] = _saved(matrix, [labels], Path(folder))
        output = _run(_J48, "-t", path, "-no-cv", *options)
    return re.findall(r"^[| ]*f\d+ .*", output, re.MULTILINE)


def j48_seconds(matrix: sparse.csr_array, labelings: Iterable[np.ndarray], rounds: int) -> list[float]:
    """The CPU time to build a tree for each labeling, by Weka's own count, in each of several rounds.

    Its experimenter runs them all in one Java process, which warms up in the first round. The count leaves
    out starting Java and reading files.
    """
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "results.csv")
        paths = _saved(matrix, labelings, Path(folder))
        _run(
            *("weka.experiment.Experiment", "-r", "-L", "1", "-U", str(rounds)),
            *(part for path in paths for part in ("-T", path)),
            *("-D", f"weka.experiment.CSVResultListener -O {results}"),
            *("-P", "weka.experiment.RandomSplitResultProducer", "--", "-P", "99.9"),
            *("-W", "weka.experiment.ClassifierSplitEvaluator", "--", "-W", _J48),
        )
        rows = list(csv.DictReader(results.read_text().splitlines(), quotechar="'", escapechar="\\"))
    assert len(rows) == rounds * len(paths)
    totals = [0.0] * rounds
    for row in rows:
        totals[int(row["Key_Run"]) - 1] += float(row["UserCPU_Time_training"])
    return totals


def _run(*arguments: str) -> str:
    command = ["java", "-cp", str(JAR), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=900).stdout


def _saved(matrix: sparse.csr_array, labelings: Iterable[np.ndarray], folder: Path) -> list[str]:
    """An ARFF file for each labeling. The rows are dense, on which J48 is quickest."""
    kind = "{0,1}" if np.all(matrix.data == 1) else "numeric"
    header = ["@relation reports", *(f"@attribute f{column} {kind}" for column in range(matrix.shape[1]))]
    header += ["@attribute code {no,yes}", "@data"]
    rows = [",".join(f"{value:.17g}" for value in row) for row in matrix.toarray().tolist()]
    paths = []
    for number, labels in enumerate(labelings):
        paths.append(folder / f"{number}.arff")
        data = [f"{row},{'yes' if label else 'no'}" for row, label in zip(rows, labels, strict=True)]
        paths[-1].write_text("\n".join(header + data))
    return list(map(str, paths))
