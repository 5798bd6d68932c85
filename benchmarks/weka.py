"""Debian's Weka, run as a black box: the peer of our C4.5 in the benchmark, and its oracle in the tests."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

JAR = Path("/usr/share/java/weka.jar")
ABSENT = None if JAR.exists() and shutil.which("java") else "Weka is not installed: apt-get install weka"


def j48(matrix: sparse.csr_array, labels: np.ndarray, options: Sequence[str] = ()) -> tuple[list[str], float]:
    """The lines of J48's tree, whose features are f0, f1 and so on, and the seconds it says it took to build."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reports.arff")
        path.write_text(arff(matrix, labels))
        command = ["java", "-cp", str(JAR), "weka.classifiers.trees.J48", "-t", str(path), "-no-cv", *options]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    tree = re.findall(r"^(?:[| ]*f\d+ |: ).*", output, re.MULTILINE)
    return tree, float(re.findall(r"Time taken to build model: ([\d.]+)", output)[0])


def arff(matrix: sparse.csr_array, labels: np.ndarray) -> str:
    width = matrix.shape[1]
    lines = ["@relation reports", *(f"@attribute f{column} numeric" for column in range(width))]
    lines += ["@attribute code {no,yes}", "@data"]
    for row, label in zip(matrix.toarray().tolist(), labels, strict=True):
        lines.append(",".join([*map(repr, row), "yes" if label else "no"]))
    return "\n".join(lines)
