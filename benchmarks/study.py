"""Simulated studies: do the intervals and the audit hold, and how much reading and answering is saved?"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean, median

from benchmarks import study_automatic, study_words
from benchmarks.report import Figure, report, say
from benchmarks.study_reviewers import Check
from benchmarks.study_synthetic import TARGET, Outcome, Study
from benchmarks.study_tasks import TASKS

CORPORA = Path(__file__).resolve().parents[2] / "shared" / "data"
RUNS = 500
PREVALENCES = (0.01, 0.1)

Studies = dict[float, list[Outcome]]


def main() -> None:
    parts: dict[str, Callable[[Path], list[Figure]]] = {
        "statistics": statistics,
        "words": study_words.figures,
        "automatic": study_automatic.figures,
    }
    parser = argparse.ArgumentParser(prog="./run bench study", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=CORPORA, help="where the corpora are")
    parser.add_argument("--only", choices=parts, help="run one part alone")
    arguments = parser.parse_args()
    folder, chosen = arguments.folder, [arguments.only] if arguments.only else list(parts)
    missing = sorted({task.path(folder).name for task in TASKS if not task.path(folder).exists()})
    if missing and "words" in chosen:
        sys.exit(f"This needs {', '.join(missing)} in {folder}. See docs/corpora.md.")
    report([figure for name in chosen for figure in parts[name](folder)])


def statistics(_folder: Path) -> list[Figure]:
    studies = simulate()
    return [coverage(studies), *audits(studies)]


def simulate(runs: int = RUNS) -> Studies:
    say(f"Simulating {runs} studies at each prevalence…")
    return {each: [Study(each, seed).run() for seed in range(runs)] for each in PREVALENCES}


def coverage(studies: Studies) -> Figure:
    found = []
    for prevalence, outcomes in studies.items():
        checks: dict[str, list[Check]] = defaultdict(list)
        for check in (check for outcome in outcomes for check in outcome.checks):
            checks[check.name].append(check)
        print(f"\n{f'Simulation at {prevalence:.0%} prevalence':32} Given  Covers  Median width")
        for name, each in checks.items():
            given = [(check.interval, check.truth) for check in each if check.interval]
            # An interval from a census is a point, which rounding can miss.
            covers = fmean(i.low - 1e-9 <= truth <= i.high + 1e-9 for i, truth in given)
            width = median(i.high - i.low for i, _ in given)
            print(f"{name:32} {len(given) / len(each):5.0%}  {covers:6.1%}  {width:12.3f}")
            found.append((covers, f"{name}, at {prevalence:.0%}"))
    lowest, name = min(found)
    return Figure("coverage", lowest, ">= 0.93", f"the lowest of {len(found)}: {name}")


def audits(studies: Studies) -> Iterator[Figure]:
    columns = [audit_rates(outcomes) for outcomes in studies.values()]
    print(f"\n{'Simulated audits':58}" + "".join(f"{prevalence:8.0%}" for prevalence in studies))
    for name in columns[0]:
        print(f"{name:58}" + "".join(f"{column[name]:8.1%}" for column in columns))
    false = max(rate for column in columns for name, rate in column.items() if name.startswith("False"))
    yield Figure("false_stops", false, "<= 0.05", "the highest of the rates of false certificates")
    certified = min(column["First audit certifies, with 99% found or more"] for column in columns)
    yield Figure("complete_certified", certified, "", "by the first audit, with 99% found or more")


def audit_rates(outcomes: list[Outcome]) -> dict[str, float]:
    first = [outcome.audits[0] for outcome in outcomes if outcome.audits]
    hasty = [audit for outcome in outcomes for audit in outcome.hasty_audits]
    guides = [outcome.guide for outcome in outcomes]

    def certified(least: float) -> float:
        return fmean(audit.bound >= TARGET for audit in first if audit.recall_before >= least)

    return {
        "False bound in any audit of a study": fmean(
            any(audit.bound > audit.recall_after for audit in outcome.audits) for outcome in outcomes
        ),
        "False certificate, auditing one positive short": fmean(
            a.bound >= TARGET > a.recall_after for a in hasty
        ),
        "Stopping test passes too early": fmean(audit.recall_before < TARGET for audit in first),
        "First audit certifies, with all found": certified(1),
        "First audit certifies, with 99% found or more": certified(0.99),
        "First audit certifies, with 95% found or more": certified(TARGET),
        "Records read by the end, audits included (median)": median(
            outcome.share_read for outcome in outcomes
        ),
        "Guide to the unread is within 2 positives or a factor of 2": fmean(
            guess is not None and (abs(guess - truth) <= 2 or truth / 2 <= guess <= 2 * truth)
            for guess, truth in guides
        ),
    }


if __name__ == "__main__":
    main()
