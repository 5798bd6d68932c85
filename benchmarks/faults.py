"""Kills, doubled messages and full disks, while scripted reviewers fill in a form on PostgreSQL and Redis."""

import argparse
import re
import signal
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, cycle, islice, takewhile
from pathlib import Path
from random import Random
from typing import Any

from celery import Celery

from benchmarks.deployment import Deployment
from benchmarks.person import wait_for
from benchmarks.registry_form import RegistryForm
from benchmarks.report import Figure, clean_up_when_terminated, report, say
from benchmarks.scripted import NO_REPLY, Script
from benchmarks.services import Postgres, Redis, cursor_on, full_disk, kill, sql
from benchmarks.synthetic import QUERY, Cohort

RECORDS = 200
COPIES = [f"cancer_{number}" for number in range(2, 9)]
"""A killed worker's job keeps its question busy for half a minute, so the next fault trains another."""
REVIEWERS = 4
ONE_PROCESS = "--workers=1"
"""So that the web server restarts quickly."""
HIGHLIGHTING = "Highlighting records"
UNFINISHED = "SELECT id FROM annotator_job WHERE state IN ('queued', 'running')"
LOG_ENTRY = re.compile(r"^\[?\d{4}-\d\d-\d\d [\d:,]+ ", re.MULTILINE)
FAULT_IN_LOG = re.compile(r"Internal Server Error|Error handling request|(Job|form) \d+ failed|task failed")


class Site:
    """A server at work, and the things that can happen to it. Each fault says whether it struck."""

    def __init__(self, deployment: Deployment, postgres: Postgres, redis: Redis) -> None:
        self.deployment, self.postgres, self.redis = deployment, postgres, redis
        self.sql, self.random, self.cohort = partial(sql, postgres.url), Random(0), Cohort(RECORDS)
        self.records = self.ran_twice = self.restarts = 0
        deployment.prepare()
        deployment.log_through_a_pipe()
        self.worker, self.web = deployment.start_worker(), deployment.start_web(ONE_PROCESS)
        deployment.wait_until_healthy(self.web)
        self.admin = deployment.first_admin()
        self.form = RegistryForm(self.admin, "Faults", COPIES, review_twice=100)
        self.project = self.form.project
        self.admin.import_file(self.project, self._more_notes(RECORDS))
        self.settle()
        self.questions = [self.form.questions[variable] for variable in ["cancer", *COPIES]]
        for question in self.questions:
            self.admin.post(f"questions/{question}/weak-labels/", **QUERY)
        self.settle()
        # The first training may have to compile the kernels.
        self._train()
        self.settle()
        wait_for(lambda: self.admin.get(f"{self.form.path}suggester/")["ready"], every=0.5)

    def kill_web(self) -> bool:
        kill(self.web)
        self.web = self.deployment.start_web(ONE_PROCESS)
        return True

    def kill_worker(self, *, highlighting: bool) -> bool:
        job = self._train()

        def state() -> str:
            cursor.execute(f"SELECT state, stage FROM annotator_job WHERE id = {job}")
            [(state, stage)] = cursor.fetchall()
            if state == "running":
                return "due" if stage and (stage == HIGHLIGHTING) == highlighting else ""
            return "" if state == "queued" else "over"

        with cursor_on(self.postgres.url) as cursor:
            self._wait_for(state, 0.03)
            time.sleep(self.random.uniform(0, 0.1 if highlighting else 0.3))
            self.worker.send_signal(signal.SIGSTOP)
            if state() != "due":
                self.worker.send_signal(signal.SIGCONT)
                return False
        kill(self.worker)
        self.worker = self.deployment.start_worker()
        return True

    def kill_redis(self) -> bool:
        kill(self.redis.process)
        self._keep_busy()
        self.redis.start()
        return True

    def kill_postgres(self) -> bool:
        self._keep_busy()
        time.sleep(self.random.random())
        kill(self.postgres.process)
        time.sleep(0.5)
        self.postgres.start()
        return True

    def deliver_twice(self) -> bool:
        job = self._train()
        with Celery(broker=self.redis.url) as app:
            app.send_task("chartlight.run_job", [job], queue="jobs.postgres")
        self._wait_for(lambda: (job,) not in self.sql(UNFINISHED), 0.5)
        self.ran_twice += self.sql(f"SELECT attempt FROM annotator_job WHERE id = {job}") != [(1,)]
        return True

    def fill_database_disk(self) -> bool:
        self._keep_busy()
        with full_disk(self.postgres.process):
            time.sleep(1.5)
        # PostgreSQL stops when it cannot write its log.
        wait_for(lambda: self.postgres.process.poll() is not None or self.postgres.answers())
        if self.postgres.process.poll() is not None:
            self.postgres.start()
        return True

    def fill_server_disk(self) -> bool:
        """An import meets it, since the worker reads an upload from a temporary file."""
        busy = self.sql(f"{UNFINISHED} AND kind = 'import'")
        upload = None if busy else self.admin.upload(self.project, self._more_notes(5))
        with full_disk(self.web), full_disk(self.worker):
            if upload:
                self.admin.post(f"uploads/{upload}/import/")
            time.sleep(1.5)
        return True

    def settle(self) -> None:
        with suppress(AssertionError):  # What is left counts as stuck.
            self._wait_for(lambda: not self.sql(UNFINISHED), 0.5)

    def _wait_for(self, condition: Callable[[], Any], every: float) -> Any:
        """A worker that starts while the database is down exits. Like Compose, this starts it again."""

        def watched() -> Any:
            if self.worker.poll() is not None:
                self.worker, self.restarts = self.deployment.start_worker(), self.restarts + 1
            return condition()

        return wait_for(watched, 240, every)

    def _keep_busy(self) -> None:
        if len(self.sql(UNFINISHED)) < 2:
            self._train()

    def _train(self) -> int:
        def idle() -> list[int]:
            busy = {row[0] for row in self.sql(UNFINISHED.replace("id", "question_id"))}
            return [question for question in self.questions if question not in busy]

        question = self.random.choice(self._wait_for(idle, 0.5))
        return self.admin.post(f"questions/{question}/models/")["id"]

    def _more_notes(self, records: int) -> Path:
        self.records += records
        return self.cohort.write(self.deployment.folder / "notes.csv", records, 500, self.records - records)


# Each with its number in a hundred. A killed worker takes longest to get over.
FAULTS: dict[str, tuple[Callable[[Site], bool], int]] = {
    "worker killed in training": (partial(Site.kill_worker, highlighting=False), 5),
    "worker killed in highlighting": (partial(Site.kill_worker, highlighting=True), 5),
    "web killed": (Site.kill_web, 20),
    "task delivered twice": (Site.deliver_twice, 10),
    "server's disk full": (Site.fill_server_disk, 15),
    "database's disk full": (Site.fill_database_disk, 15),
    "PostgreSQL killed": (Site.kill_postgres, 15),
    "Redis killed": (Site.kill_redis, 15),
}


def strike(site: Site, script: Script, shifts: list[Future[None]], faults: int, minutes: float) -> int:
    """At random, but the last round in order: no restart may hide a worker that never reconnects."""
    deck = [name for name, (_, share) in FAULTS.items() for _ in range(share - 1)]
    site.random.shuffle(deck)
    names = islice(cycle(deck), max(0, faults - len(FAULTS)))
    deadline = time.monotonic() + 60 * minutes
    in_time = takewhile(lambda _: time.monotonic() < deadline, names)
    for number, name in enumerate(chain(in_time, FAULTS), 1):
        began = time.monotonic()
        wait_for(partial(FAULTS[name][0], site))
        site.deployment.wait_until_healthy(site.web)
        for shift in filter(Future.done, shifts):
            shift.result()  # A reviewer who gave up must not go unnoticed.
        before = len(script.acknowledged)
        wait_for(lambda: len(script.acknowledged) > before + 1)  # noqa: B023
        say(f"{number}: {name} ({time.monotonic() - began:.0f} s)")
    return number


def tracebacks(log: str) -> Counter[str]:
    """Of requests answered with 500, and of work that failed for no foreseen reason."""
    entries = (entry for entry in LOG_ENTRY.split(log) if FAULT_IN_LOG.search(entry.partition("\n")[0]))
    return Counter(re.sub(r"/\d+/", "/ID/", entry) for entry in entries)


def figures(site: Site, script: Script, faults: int) -> list[Figure]:
    jobs: list[Any] = site.sql("SELECT state, attempt, message FROM annotator_job")
    failed = Counter(message for state, _, message in jobs if state == "failed")
    say(f"Failed jobs: {dict(failed)}\nRequests that were sent again: {dict(Counter(script.failures))}")
    say(f"Workers that exited and were started again: {site.restarts}")
    unclear = sum(count for text, count in failed.items() if not text or "Something went wrong" in text)
    crashes = tracebacks(site.deployment.log.read_text())
    for traceback, count in crashes.items():
        say(f"\n{count} times: {traceback}")
    replies = Counter(script.failures)
    outages = f"{replies.pop('503', 0)} were 503s, and {replies.pop(NO_REPLY, 0)} requests got no reply"
    kinds = Counter(kind for kind, *_ in script.acknowledged)
    work = (
        f"of {kinds['underlining']:,} underlinings, {kinds['pass']:,} passes, {kinds['answer']:,} answers "
        f"on {kinds['form']:,} forms, {sum(script.were_suggested):,} of them with suggestions"
    )
    ends = f"of {len(jobs)} jobs; {sum(job[1] > 1 for job in jobs)} taken up again, {failed.total()} failed"
    return [
        Figure("faults", faults, ">= 100", f"of {len(FAULTS)} kinds"),
        Figure("lost", script.lost_or_doubled(site.postgres.url), "0", f"lost or doubled, {work}"),
        Figure("stuck", len(site.sql(UNFINISHED)) + unclear, "0", ends),
        Figure("ran_twice", site.ran_twice, "0", "of the tasks delivered twice"),
        Figure("wrong_replies", replies.total(), "0", f"errors other than 503, such as 500; {outages}"),
        Figure("crashes", crashes.total(), "0", "tracebacks of unforeseen errors, in requests or the worker"),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=60, help="after which the last round begins")
    size = parser.parse_args()
    clean_up_when_terminated()
    with (
        tempfile.TemporaryDirectory() as folder,
        Postgres() as postgres,
        Redis() as redis,
        Deployment(Path(folder), postgres.url, redis.url) as deployment,
        ThreadPoolExecutor(REVIEWERS) as pool,
    ):
        site = Site(deployment, postgres, redis)
        script = Script(site.form, site.cohort, site.questions)
        team = [site.admin.invite(site.project, "reviewer", "annotator") for _ in range(REVIEWERS)]
        shifts = [pool.submit(script.work, person, seed) for seed, person in enumerate(team)]
        try:
            faults = strike(site, script, shifts, size.faults, size.minutes)
        except BaseException:
            say(deployment.log.read_text()[-5000:])
            raise
        finally:
            script.ended.set()
        for shift in shifts:
            shift.result()
        site.settle()
        report(figures(site, script, faults))


if __name__ == "__main__":
    main()
