"""A hospital's cohort from import to highlights, with a team filling in a form while a model is trained."""

import argparse
import math
import resource
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPException
from pathlib import Path
from statistics import quantiles
from threading import Event
from typing import Any

from benchmarks.deployment import Deployment
from benchmarks.person import Person, wait_for
from benchmarks.registry_form import RegistryForm, has_suggestions
from benchmarks.report import Figure, clean_up_when_terminated, report, say
from benchmarks.services import Postgres, Redis, sql
from benchmarks.synthetic import QUERY, Cohort

SMALL = 500
REVIEWERS = 25
SQLITE_REVIEWERS = 5
SECONDS_ON_A_FORM = 20
LEAST_SECONDS_OF_LOAD = 60
HIGHLIGHTING = "Highlighting records"
PATIENCE = 3600


@dataclass
class Load:
    """How long it took to hand in each form and get the next record, and what failed."""

    seconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    were_suggested: list[bool] = field(default_factory=list)

    @property
    def p95(self) -> float:
        return quantiles(self.seconds, n=20)[-1]

    def __str__(self) -> str:
        times = f"p95 {self.p95 * 1000:.0f} ms, longest {max(self.seconds):.1f} s"
        return f"{len(self.seconds):,} forms ({sum(self.were_suggested):,} with suggestions), {times}"


class Study:
    def __init__(self, site: Deployment, admin: Person, cohort: Cohort, records: int, words: int) -> None:
        self.admin, self.cohort, self.records = admin, cohort, records
        self.form = RegistryForm(admin, f"Study {uuid.uuid4().hex[:8]}")
        self.project, self.question = self.form.project, f"questions/{self.form.questions['cancer']}/"
        file = cohort.write(site.folder / "notes.csv", records, words)
        say(f"{records:,} records, {file.stat().st_size / 1e6:,.0f} MB")
        self.finish(admin.import_file(self.project, file))
        file.unlink()
        self.finish(admin.post(f"{self.question}weak-labels/", **QUERY))
        began = time.monotonic()
        wait_for(lambda: admin.get(f"{self.form.path}suggester/")["ready"], PATIENCE, every=2)
        say(f"  the suggester has learned ({time.monotonic() - began:.0f} s)")

    def train(self) -> Any:
        return self.admin.post(f"{self.question}models/")

    def finish(self, job: Any) -> None:
        began = time.monotonic()
        job = self.admin.wait(job, PATIENCE, every=1)
        if job["state"] != "done":
            sys.exit(job["message"])
        say(f"  {job['kind']}: {job['message']} ({time.monotonic() - began:.0f} s)")

    def review_while_training(self, reviewers: int) -> Load:
        """A small cohort is trained again and again, so that enough forms are timed."""
        load, ended = Load(), Event()
        team = [self.admin.invite(self.project, "reviewer") for _ in range(reviewers)]
        firsts = [self._next(person) for person in team]
        with ThreadPoolExecutor(reviewers) as pool:
            began, gap = time.monotonic(), SECONDS_ON_A_FORM / reviewers
            shifts = [
                pool.submit(self._review, person, first, began + gap * place, load, ended)
                for place, (person, first) in enumerate(zip(team, firsts, strict=True))
            ]
            try:
                while time.monotonic() - began < LEAST_SECONDS_OF_LOAD:
                    self.finish(self.train())
            finally:
                ended.set()
        for shift in shifts:
            shift.result()
        say(f"  {load}; errors: {load.errors}")
        return load

    def _next(self, person: Person) -> Any:
        return person.post(f"{self.form.path}next/", task="review")["reading"]

    def _review(self, person: Person, taken: Any, due: float, load: Load, ended: Event) -> None:
        """Timed from when each form was due, so that a stall counts against all that it delays."""
        while taken and not ended.wait(max(0, due - time.monotonic())):
            answers = self.form.answers(self.cohort.patient(taken["chart"]["record"]))
            try:
                receipt = person.post(f"readings/{taken['id']}/answers/", answers=answers)
                assert not receipt["unanswered"]
                load.were_suggested.append(has_suggestions(taken))
                taken = self._next(person)
                load.seconds.append(time.monotonic() - due)
            except (OSError, HTTPException) as error:
                load.errors.append(str(error))
            due += SECONDS_ON_A_FORM


def highlighting_rates(site: Deployment, study: Study) -> tuple[float, float]:
    """Records a second while the whole cohort is being highlighted: by one worker, and then by two.

    The job is then cancelled, since the training that follows highlights every record.
    """
    database = site.env["DATABASE_URL"]

    def count() -> int:
        return sql(database, f"SELECT count(*) FROM annotator_highlight WHERE model_id = {model}")[0][0]

    def reach(share: float) -> tuple[int, float]:
        wanted = share * study.records
        wait_for(lambda: count() >= wanted or not study.admin.is_running(job), PATIENCE, every=0.5)
        return count(), time.monotonic()

    def rate(first: float, last: float) -> float:
        (before, began), (after, ended) = reach(first), reach(last)
        # A small cohort may pass both marks at once.
        return (after - before) / (ended - began) or math.nan

    job, began = study.train(), time.monotonic()
    path = f"jobs/{job['id']}/"
    wait_for(
        lambda: study.admin.get(path)["stage"] == HIGHLIGHTING or not study.admin.is_running(job),
        PATIENCE,
        0.5,
    )
    say(f"  trained and measured in {time.monotonic() - began:.0f} s")
    [(model,)] = sql(database, "SELECT max(id) FROM annotator_trainedmodel")
    one = rate(0.02, 0.12)
    site.start_worker()
    two = rate(0.2, 0.42)
    say(f"  highlighted {one:.0f} records a second with one worker, {two:.0f} with two")
    study.admin.post(f"{path}cancel/")
    study.admin.wait(job)
    return one, two


def on_postgres(cohort: Cohort, records: int, words: int) -> tuple[Load, Load, float, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Postgres() as postgres,
        Redis() as redis,
        Deployment(Path(folder), postgres.url, redis.url) as site,
    ):
        site.prepare()
        site.start_worker()
        site.wait_until_healthy(site.start_web())
        admin = site.first_admin()
        large = Study(site, admin, cohort, records, words)
        one, two = highlighting_rates(site, large)
        load = large.review_while_training(REVIEWERS)
        # Or its suggestions would be worked out beside the small study, and slow the baseline.
        admin.post(large.form.path, "PATCH", suggests=False)
        small = Study(site, admin, cohort, SMALL, words)
        return load, small.review_while_training(REVIEWERS), one, two


def on_sqlite(cohort: Cohort, words: int) -> Load:
    with tempfile.TemporaryDirectory() as folder, Deployment(Path(folder)) as site:
        site.serve()
        study = Study(site, site.first_admin(), cohort, SMALL, words)
        return study.review_while_training(SQLITE_REVIEWERS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=50_000)
    parser.add_argument("--words", type=int, default=3000, help="in a record")
    clean_up_when_terminated()
    size, cohort = parser.parse_args(), Cohort()
    large, small, one, two = on_postgres(cohort, size.records, size.words)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    say(f"The largest process reached {peak:,.0f} MB. Now on SQLite.")
    sqlite = on_sqlite(cohort, size.words)
    cohort_size = f"{size.records:,} records of {size.words:,} words"
    report(
        [
            Figure("peak_mb", peak, "<= 4096", f"the largest process; {cohort_size}"),
            Figure("errors", len(large.errors + small.errors), "0", f"{REVIEWERS} reviewers, in training"),
            Figure("p95_vs_small", large.p95 / small.p95, "<= 2", f"{large}; {SMALL} records: {small}"),
            Figure("sqlite_errors", len(sqlite.errors), "0", f"{SQLITE_REVIEWERS} reviewers: {sqlite}"),
            Figure("two_workers", two / one, ">= 1.6", f"{two:.0f} records a second against {one:.0f}"),
        ]
    )


if __name__ == "__main__":
    main()
