"""Simulated studies that leave answers to the model: how many are spared, and do the certificates hold?"""

import argparse
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import django
from django.core.management import call_command

from benchmarks import study_certificates, study_projection
from benchmarks.report import Figure, report, say
from benchmarks.study_automatic_corpora import openi, pathology

if TYPE_CHECKING:
    from benchmarks.study_automatic_review import Result

# By name: the corpus, the percentage of error to certify, its keys' ending, and their aims.
CORPORA = {"openi": (openi, 2, "", (">= 0.7", ">= 0.9")), "pathology": (pathology, 5, "_pathology", ("", ""))}
PARTS = (*CORPORA, "certificates", "projection")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench study_automatic", description=__doc__)
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    parser.add_argument("folder", nargs="?", type=Path, default=default, help="where the corpora are")
    parser.add_argument("--only", choices=PARTS, help="run one part alone")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0], help="of the audits, one for each study")
    given = parser.parse_args()
    report(figures(given.folder, [given.only] if given.only else PARTS, given.seeds))


def figures(corpora_folder: Path, parts: Sequence[str] = PARTS, seeds: Sequence[int] = (0,)) -> list[Figure]:
    """It sets Django up on a temporary database, so it can run once in a process."""
    names = [name for name in parts if name in CORPORA]
    return [
        *(_reviews(corpora_folder, names, seeds) if names else ()),
        *(study_certificates.figures() if "certificates" in parts else ()),
        *(study_projection.figures() if "projection" in parts else ()),
    ]


def _reviews(folder: Path, names: Sequence[str], seeds: Sequence[int]) -> Iterator[Figure]:
    corpora = {name: CORPORA[name][0](folder) for name in names}
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {
            "CHARTLIGHT_HOME": home,
            "DATABASE_URL": "",
            "DJANGO_SETTINGS_MODULE": "annotator.settings",
        }
        django.setup()
        call_command("migrate", verbosity=0)
        from benchmarks.study_automatic_review import Review

        for name in names:
            _, error, ending, aims = CORPORA[name]
            studies = []
            for seed in seeds:
                say(f"Reviewing {name} with seed {seed}…")
                studies.append(Review(name, corpora[name], error, seed).run())
                _print(f"{name} at {error}%", studies[-1])
            spared = fmean(sum(r.left for r in each) / sum(r.answers for r in each) for each in studies)
            recall = fmean(1 - r.missed / r.positives for each in studies for r in each if r.positives)
            yield Figure(
                f"answers_spared{ending}", spared, aims[0], f"a simulation on {name} at {error}% error"
            )
            yield Figure(f"spared_recall{ending}", recall, aims[1], "the mean over its yes/no questions")


def _print(title: str, results: Sequence["Result"]) -> None:
    headings = ("Answers", "Audited", "Tries", "Failed", "Spared", "True error", "Recall", "Its bound")
    print(f"\n{title:20}" + "".join(f"{heading:>11}" for heading in headings))
    for each in results:
        counts = (each.answers, each.audited, each.tries, each.failures)
        shares = (
            each.left / each.answers,
            each.wrong / each.left if each.left else None,
            1 - each.missed / each.positives if each.positives else None,
            each.least_recall,
        )
        cells = [*map(str, counts), *("" if share is None else f"{share:.2%}" for share in shares)]
        print(f"{each.variable:20}" + "".join(f"{cell:>11}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
