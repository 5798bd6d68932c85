"""Keep what this version stores, for later ones to open: python -m tests.compatibility.make VERSION [FOLDER]

Run it once for each release that changes a stored format. Never remake an earlier version's folder.
FOLDER is for a trial: the version's folder is made there, and not beside this file.
"""

import gzip
import json
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from modeling import coding, highlighting
from tests.compatibility import form_study
from tests.compatibility.contents import zip_contents
from tests.support.cohort import EVIDENCE, as_csv, coded_reports, cohort
from tests.support.dictionaries import dictionary, field
from tests.support.install import Install

NOTES = cohort(12)
COMPILING_SECONDS = 900


def work(admin):
    """A project with a yes-or-no question, a coding question and a form, and every kind of work."""
    project, question = admin.new_study(as_csv(NOTES), review_twice=100)
    path = f"questions/{question}/"
    admin.wait(admin.post(f"{path}weak-labels/", source="query", pattern="ductal"))
    taken = admin.post(f"{path}next/", task="underline")["assignment"]
    note = taken["chart"]["notes"][1]
    start = note["text"].index(EVIDENCE)
    place = {"note": note["id"], "start": start, "end": start + len(EVIDENCE), "quote": EVIDENCE}
    admin.post(f"assignments/{taken['id']}/underlinings/", add=[place])
    admin.post(f"assignments/{taken['id']}/finish/")
    admin.wait(admin.post(f"{path}models/"), COMPILING_SECONDS)
    admin.post(f"{path}samples/", kind="audit", size=2)
    people = [admin.invite(project, role) for role in ("reviewer", "reviewer", "adjudicator")]
    for person, task, answers in zip(
        people, ["review", "review", "adjudicate"], ["yes yes yes", "no yes", "no"], strict=True
    ):
        for answer in answers.split():
            taken = person.post(f"{path}next/", task=task)["assignment"]
            person.post(f"assignments/{taken['id']}/answer/", answer=answer, comment="Scripted, µ😀")
    asked = admin.post(f"projects/{project}/questions/", text="Codes?", code_system="own")["id"]
    admin.wait(admin.post(f"questions/{asked}/models/"), COMPILING_SECONDS)
    taken = admin.post(f"questions/{asked}/next/", task="review")["assignment"]
    admin.post(f"assignments/{taken['id']}/answer/", answer="yes", codes=["I10"])
    admin.post(f"projects/{project}/erasures/", patient="011")
    form_study.work(admin, project)
    return admin.get(f"projects/{project}/")["name"]


def keep_models(install, folder):
    lines = (
        {"id": n, "text": row["text"], "label": EVIDENCE in row["text"]} for n, row in enumerate(cohort(30))
    )
    (install.folder / "texts").write_text("\n".join(map(json.dumps, lines)))
    (install.folder / "reports").write_bytes(coded_reports(24, 0))
    (folder / "input.jsonl").write_text(
        json.dumps(
            {"id": 1, "text": f"{NOTES[1]['text']} There is pleural effusion. {form_study.HEART_FAILURE}"}
        )
    )
    for kind, methods, train, apply in [
        ("highlighter", highlighting.METHODS, ["train", "texts"], ["highlight"]),
        ("coder", coding.METHODS, ["codes", "train", "reports"], ["codes", "predict"]),
    ]:
        for method in methods:
            model = folder / f"{kind}-{method}.model"
            install.run(*train, "-o", model, "--method", method)
            model.with_suffix(".json").write_text(install.run(*apply, model, folder / "input.jsonl").stdout)


def keep_suggester(install, folder):
    fields = [
        field("hf", "yesno", label="Heart failure?"),
        field("smoking", "radio", label="Smoking status", choices="1, Current | 2, Former | 3, Never"),
        field("ef", label="Ejection fraction", validation="number"),
    ]
    (install.folder / "dictionary.csv").write_bytes(dictionary(*fields))
    with (install.folder / "answered").open("w") as file:
        for number in range(2 * form_study.POSITIVES):
            values = form_study.POSITIVE if number < form_study.POSITIVES else form_study.NEGATIVE
            answers = {variable: values.get(variable) for variable in ("hf", "smoking", "ef")}
            print(
                json.dumps({"id": number, "text": form_study.text_of(number), "answers": answers}), file=file
            )
    model = folder / "suggester.model"
    install.run("form", "train", "dictionary.csv", "answered", "-o", model)
    model.with_suffix(".json").write_text(
        install.run("form", "predict", model, folder / "input.jsonl").stdout
    )


def keep_database(install, folder):
    copy = install.folder / "copy"
    with closing(sqlite3.connect(install.folder / "home" / "chartlight.sqlite3")) as database:
        for table in ("django_session", "annotator_worker"):
            database.execute(f"DELETE FROM {table}")
        database.commit()
        database.execute("VACUUM INTO ?", [str(copy)])
    (folder / "chartlight.sqlite3.gz").write_bytes(gzip.compress(copy.read_bytes()))


def main(version, parent=Path(__file__).parent):
    target = Path(parent, version)
    if target.exists():
        sys.exit(f"{target} exists already.")
    os.environ.update(DATABASE_URL="", REDIS_URL="", CHARTLIGHT_ENCODER="")
    with tempfile.TemporaryDirectory() as home, Install(Path(home)) as install:
        (folder := install.folder / version).mkdir()
        server = install.serve()
        name = work(install.first_admin())
        # The worker would go on learning suggesters between one file and the next.
        server.terminate()
        server.wait()
        (folder / "project.txt").write_text(name)
        install.run("backup", folder / "backup.zip")
        install.run("export", name, "--format", "archive", "-o", folder / "archive.zip")
        keep_database(install, folder)
        zip_contents(install, name, folder / "contents.zip")
        keep_models(install, folder)
        keep_suggester(install, folder)
        shutil.copytree(folder, target, copy_function=shutil.copyfile)


if __name__ == "__main__":
    main(*sys.argv[1:])
