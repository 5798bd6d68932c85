"""Write what a project holds into a folder: python -m tests.compatibility.contents PROJECT FOLDER

`make.py` keeps what it writes, and the tests compare with that once the project has been opened again.
It is one process for every export and route, since starting a process takes longer than they do.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import django

# An archive gives every row a new id.
IDS = {"id", "form_id", "sent_to", "learn_from", "score_on"}


def zip_contents(install, name, target):
    """The project's exports in every format, and what the API says of the rest."""
    command = [install.python, "-m", "tests.compatibility.contents", name, "contents"]
    done = subprocess.run(command, env=install.env, cwd=install.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    shutil.make_archive(target.with_suffix(""), "zip", install.folder / "contents")


def write_exports(name, folder):
    from django.core.management import call_command

    from annotator.formats.exports import FORMATS

    for format_name, file_format in FORMATS.items():
        call_command("export", name, format=format_name, output=folder / file_format.file_name)


def replies(name):
    """What the API says of the things that no export holds."""
    from rest_framework.test import APIClient

    from annotator.actions.projects import grant
    from annotator.models import Project, User

    project, admin = Project.objects.get(name=name), User.objects.create(username="onlooker")
    grant(project, admin, ["admin"])
    client = APIClient(SERVER_NAME="localhost")
    client.force_authenticate(admin)

    def get(path):
        response = client.get(f"/api/v1/{path}")
        assert response.status_code == 200, path
        return response.json()

    def originals(entry):
        files = (note["original"] for note in get(f"entries/{entry['id']}/")["chart"]["notes"])
        return [hashlib.sha256(client.get(file["download"]).getvalue()).hexdigest() for file in files if file]

    def of_form(form):
        path = f"forms/{form['id']}/"
        records = get(f"{path}records/")["results"]
        return form | {
            "records": records,
            "originals": [
                digest for entry in records if entry["note_withdrawn"] for digest in originals(entry)
            ],
            "models": [get(f"questions/{question['id']}/models/") for question in form["questions"]],
            "suggesters": get(f"{path}suggester/")["versions"],
            "sources": get(f"{path}sources/"),
            "delegations": get(f"{path}delegations/"),
            "locked_figures": form["locked_at"] and get(f"{path}study/"),
        }

    forms = [of_form(form) for form in get(f"projects/{project.pk}/forms/")]
    return without_ids({"term_lists": get(f"projects/{project.pk}/term-lists/"), "forms": forms})


def without_ids(value):
    if isinstance(value, dict):
        return {key: without_ids(each) for key, each in value.items() if key not in IDS}
    return [without_ids(each) for each in value] if isinstance(value, list) else value


def main(name, folder):
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    django.setup()
    folder.mkdir()
    write_exports(name, folder)
    (folder / "api.json").write_text(json.dumps(replies(name)))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
