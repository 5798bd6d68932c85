"""`chartlight import` on both databases, beside Python's CSV reader and the bare driver, then documents."""

import argparse
import csv
import os
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import psycopg2
from psycopg2.extras import execute_values

from benchmarks import documents
from benchmarks.deployment import Deployment
from benchmarks.report import Figure, clean_up_when_terminated, report, say, seconds
from benchmarks.services import Postgres
from benchmarks.synthetic import WORDS_IN_A_NOTE, Cohort

DATABASES = ("SQLite", "PostgreSQL")
NOTES_IN_A_RECORD = 10


@contextmanager
def empty(database: str) -> Iterator[tuple[Deployment, Any]]:
    """A new install, and the driver's connection to its database."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(Postgres()).url if database == "PostgreSQL" else ""
        site = stack.enter_context(Deployment(folder, url))
        site.prepare()
        connection = psycopg2.connect(url) if url else sqlite3.connect(folder / "home/chartlight.sqlite3")
        yield site, stack.enter_context(closing(connection))


def insert_with_driver(connection: Any, path: Path) -> None:
    """In one transaction, into a table with no index."""
    cursor = connection.cursor()
    cursor.execute("CREATE TABLE bare (patient text, note text, day text, kind text, body text)")
    with path.open(newline="", encoding="utf-8") as file:
        if isinstance(connection, sqlite3.Connection):
            cursor.executemany("INSERT INTO bare VALUES (?, ?, ?, ?, ?)", csv.reader(file))
        else:
            execute_values(cursor, "INSERT INTO bare VALUES %s", csv.reader(file), page_size=1000)
    connection.commit()


def time_driver(database: str, path: Path) -> float:
    with empty(database) as (_, connection):
        return seconds(lambda: insert_with_driver(connection, path), repeats=1)


class Cost(NamedTuple):
    """Seconds from the job's start until its notes can be read, and until they are also indexed."""

    readable: float
    indexed: float
    peak_mb: float


def time_import(database: str, path: Path, notes: int) -> Cost:
    with empty(database) as (site, connection):
        process = site.start([*site.program, "import", "Study", str(path)])
        _, status, usage = os.wait4(process.pid, 0)
        if status or f"Added {notes:,} notes" not in site.log.read_text():
            sys.exit(site.log.read_text())
        cursor = connection.cursor()
        cursor.execute(
            "SELECT job.created_at, event.at, job.finished_at"
            " FROM annotator_job job, annotator_auditevent event WHERE event.action = 'notes.import'"
        )
        began, stored, ended = (datetime.fromisoformat(str(moment)) for moment in cursor.fetchone())
        return Cost((stored - began).total_seconds(), (ended - began).total_seconds(), usage.ru_maxrss / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=100_000, help="in the smaller file")
    records, cohort = parser.parse_args().notes // NOTES_IN_A_RECORD, Cohort()
    notes, words = records * NOTES_IN_A_RECORD, NOTES_IN_A_RECORD * WORDS_IN_A_NOTE
    clean_up_when_terminated()
    document_figures = documents.figures()
    ratios, indexed, costs, peaks = {}, {}, {}, {}
    with tempfile.TemporaryDirectory() as folder:
        small = cohort.write(Path(folder) / "small.csv", records, words)
        large = cohort.write(Path(folder) / "large.csv", 10 * records, words)
        for database in DATABASES:
            driver, once = time_driver(database, small), time_import(database, small, notes)
            say(f"{database}: {notes:,} notes take the driver {driver:.1f} s; {once}")
            tenfold = time_import(database, large, 10 * notes)
            say(f"{database}: {10 * notes:,} notes; {tenfold}")
            ratios[database], indexed[database] = once.readable / driver, once.indexed / driver
            costs[database], peaks[database] = tenfold.indexed / once.indexed, tenfold.peak_mb

    def worst(key: str, values: dict[str, float], aim: str, size: int) -> Figure:
        each = ", ".join(f"{database} {value:.3g}" for database, value in values.items())
        return Figure(key, max(values.values()), aim, f"{size:,} notes: {each}")

    report(
        [
            worst("import_vs_driver", ratios, "<= 5", notes),
            worst("indexed_vs_driver", indexed, "", notes),
            worst("tenfold_cost", costs, "<= 12", 10 * notes),
            worst("peak_mb", peaks, "< 500", 10 * notes),
            *document_figures,
        ]
    )


if __name__ == "__main__":
    main()
