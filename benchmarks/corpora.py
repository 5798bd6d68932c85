"""Reading the public corpora. docs/corpora.md says where each is published, and gives their layout."""

import argparse
import gzip
import json
import sys
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read_corpus(folder: Path, name: str) -> list[Row]:
    path = folder / f"{name}.jsonl.gz"
    if not path.exists():
        sys.exit(f"This needs {path.name}, which is not in {folder}. See docs/corpora.md.")
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def corpus_parser(benchmark: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"./run bench {benchmark}", description=description)
    parser.add_argument("folder", type=Path, help="where the corpora are")
    return parser
