"""Keep what this version stores, for later ones to open: python -m tests.compatibility.make VERSION

Run it once for each release that changes a stored format. Never remake an earlier version's folder.
"""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from modeling import coding, highlighting
from tests.support.cohort import EVIDENCE, as_csv, coded_reports, cohort
from tests.support.install import Install

NOTES = cohort(12)


def work(admin):
    """A project with both kinds of question, and some of every kind of work."""
    project, question = admin.new_study(as_csv(NOTES), review_twice=100)
    path = f"questions/{question}/"
    admin.wait(admin.post(f"{path}weak-labels/", source="query", pattern="ductal"))
    taken = admin.post(f"{path}next/", task="underline")["assignment"]
    note = taken["chart"]["notes"][1]
    start = note["text"].index(EVIDENCE)
    place = {"note": note["id"], "start": start, "end": start + len(EVIDENCE), "quote": EVIDENCE}
    admin.post(f"assignments/{taken['id']}/underlinings/", add=[place])
    admin.post(f"assignments/{taken['id']}/finish/")
    admin.wait(admin.post(f"{path}models/"))
    admin.post(f"{path}samples/", kind="audit", size=2)
    people = [admin.invite(project, role) for role in ("reviewer", "reviewer", "adjudicator")]
    for person, task, answers in zip(
        people, ["review", "review", "adjudicate"], ["yes yes yes", "no yes", "no"], strict=True
    ):
        for answer in answers.split():
            taken = person.post(f"{path}next/", task=task)["assignment"]
            person.post(f"assignments/{taken['id']}/answer/", answer=answer, comment="Scripted, µ😀")
    asked = admin.post(f"projects/{project}/questions/", text="Codes?", code_system="own")["id"]
    admin.wait(admin.post(f"questions/{asked}/models/"))
    taken = admin.post(f"questions/{asked}/next/", task="review")["assignment"]
    admin.post(f"assignments/{taken['id']}/answer/", answer="yes", codes=["I10"])
    admin.post(f"projects/{project}/erasures/", patient="011")
    return admin.get(f"projects/{project}/")["name"]


def keep_models(install, folder):
    lines = (
        {"id": n, "text": row["text"], "label": EVIDENCE in row["text"]} for n, row in enumerate(cohort(30))
    )
    (install.folder / "texts").write_text("\n".join(map(json.dumps, lines)))
    (install.folder / "reports").write_bytes(coded_reports(24, 0))
    (folder / "input.jsonl").write_text(
        json.dumps({"id": 1, "text": f"{NOTES[1]['text']} There is pleural effusion."})
    )
    for kind, methods, train, apply in [
        ("highlighter", highlighting.METHODS, ["train", "texts"], ["highlight"]),
        ("coder", coding.METHODS, ["codes", "train", "reports"], ["codes", "predict"]),
    ]:
        for method in methods:
            model = folder / f"{kind}-{method}.model"
            install.run(*train, "-o", model, "--method", method)
            model.with_suffix(".json").write_text(install.run(*apply, model, folder / "input.jsonl").stdout)


def main(version):
    folder = Path(__file__).resolve().with_name(version)
    folder.mkdir()
    os.environ.update(DATABASE_URL="", REDIS_URL="")
    with tempfile.TemporaryDirectory() as home, Install(Path(home)) as install:
        install.serve()
        admin = install.first_admin()
        name = work(admin)
        (folder / "project.txt").write_text(name)
        (folder / "records.jsonl").write_text(install.run("export", name).stdout, "utf-8")
        install.run("backup", folder / "backup.zip")
        with (folder / "archive.zip").open("wb") as archive:
            subprocess.run(
                [*install.program, "export", name, "--format", "archive"],
                env=install.env,
                stdout=archive,
                check=True,
            )
        with closing(sqlite3.connect(f"{home}/home/chartlight.sqlite3")) as database:
            for table in ("django_session", "annotator_worker"):
                database.execute(f"DELETE FROM {table}")
            database.commit()
            database.execute("VACUUM INTO ?", [f"{home}/copy"])
        (folder / "chartlight.sqlite3.gz").write_bytes(gzip.compress(Path(home, "copy").read_bytes()))
        keep_models(install, folder)


if __name__ == "__main__":
    main(sys.argv[1])
