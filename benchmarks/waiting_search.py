"""A search of the whole cohort through the index against reading every note, and what the index costs."""

import json
import subprocess
from pathlib import Path
from typing import Any

from benchmarks.deployment import Deployment
from benchmarks.report import Figure, say
from benchmarks.services import Postgres
from benchmarks.synthetic import Cohort

POSTGRESQL_SHARE = 0.1
"""Of the records, which keeps the run short."""


def measure(folder: Path, records: int, words: int) -> list[Figure]:
    cohort, figures = Cohort(), []
    with Postgres() as server:
        for database, share in (("", 1), (server.url, POSTGRESQL_SHARE)):
            own = folder / ("search-postgresql" if database else "search-sqlite")
            own.mkdir(parents=True)
            file = cohort.write(own / "notes.csv", round(records * share), words)
            with Deployment(own, database) as site:
                figures += measure_import(site, file) + measure_searches(site)
            file.unlink()
    return figures


def measure_import(site: Deployment, file: Path) -> list[Figure]:
    cost, suffix = _run(site, "import", str(file)), _suffix(site)
    rest, index = cost["seconds"] - cost["index_seconds"], cost["index_seconds"]
    size, others = cost["index_bytes"] / 1e6, (cost["bytes"] - cost["index_bytes"]) / 1e6
    return [
        Figure(f"index_vs_import{suffix}", index / rest, "", f"{index:.0f} s on top of {rest:.0f} s"),
        Figure(f"index_vs_database{suffix}", size / others, "", f"{size:,.0f} MB on top of {others:,.0f} MB"),
    ]


def measure_searches(site: Deployment) -> list[Figure]:
    """On the first question of any install that holds a synthetic cohort."""
    searches, suffix = _run(site, "search"), _suffix(site)
    for each in searches:
        say(
            f"  {each['query']}: {each['matches']:,} of {each['records']:,} records; "
            f"scan {each['scan']:.1f} s, search {each['search']:.2f} s, preview {each['preview']:.2f} s"
        )
    least = min(searches, key=lambda each: each["scan"] / each["search"])
    detail = f"{least['records']:,} records; the least of {len(searches)} queries, {least['query']}"
    return [
        Figure(f"search_vs_scan{suffix}", least["scan"] / least["search"], "≥ 50", detail),
        *(
            Figure(
                f"{kind}_seconds{suffix}", max(each[kind] for each in searches), "< 1", "the slowest query"
            )
            for kind in ("search", "preview")
        ),
    ]


def _run(site: Deployment, *arguments: str) -> Any:
    command = [site.python, "-m", "benchmarks.waiting_search_timing", *arguments]
    done = subprocess.run(command, env=site.env, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def _suffix(site: Deployment) -> str:
    return "_postgresql" if site.env["DATABASE_URL"] else ""
