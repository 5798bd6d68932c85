"""A newcomer's first `chartlight serve --demo`, beside an empty database's migration."""

import sqlite3
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.deployment import Deployment
from benchmarks.person import UNFINISHED, wait_for
from benchmarks.report import Figure, say, seconds

ROUNDS = 3


def measure(folder: Path) -> list[Figure]:
    """Medians of rounds that take turns. Only the last start is kept running until its models are active."""
    migrations, starts = [], []
    for number in range(1, ROUNDS + 1):
        with _fresh_install(folder / f"empty-{number}") as site:
            migrations.append(seconds(partial(site.run, "prepare"), repeats=1))
        with _fresh_install(folder / f"demo-{number}") as site:
            began = time.perf_counter()
            _open_a_record(site)
            starts.append(time.perf_counter() - began)
            say(f"Migrated in {migrations[-1]:.1f} s; the demo was usable in {starts[-1]:.1f} s")
            if number == ROUNDS:
                wait_for(partial(_is_trained, site), seconds=900, every=0.5)
                trained = time.perf_counter() - began
    usable, migration = median(starts), median(migrations)
    against = f"{usable:.1f} s to a demo record, against {migration:.1f} s for `chartlight prepare`"
    return [
        Figure("first_page_vs_migrate", usable / migration, "<= 5", against),
        Figure("demo_models_seconds", trained, "", "from that launch until both demo models are active"),
    ]


def _fresh_install(folder: Path) -> Deployment:
    """It has no database, and no compiled kernels."""
    folder.mkdir(parents=True)
    site = Deployment(folder)
    site.env["NUMBA_CACHE_DIR"] = str(folder / "kernels")
    return site


def _open_a_record(site: Deployment) -> None:
    """Start the demo, join as its first admin, and go by the project's page to a record of its form."""
    site.serve("--demo")
    admin = site.first_admin()
    project = admin.get("projects/")[0]["id"]
    admin.open(f"/projects/{project}/").read()
    form = admin.get(f"projects/{project}/forms/")[-1]["id"]
    admin.open(f"/forms/{form}/review/").read()
    assert admin.post(f"forms/{form}/next/", task="review")["reading"]["chart"]["notes"]


def _is_trained(site: Deployment) -> bool:
    """By the jobs, since a version may be active before its job has highlighted every record."""
    with closing(sqlite3.connect(site.folder / "home" / "chartlight.sqlite3")) as database:
        jobs = database.execute("SELECT state, message FROM annotator_job WHERE kind = 'train'").fetchall()
    assert jobs and all(state in (*UNFINISHED, "done") for state, _ in jobs), jobs
    return all(state == "done" for state, _ in jobs)
