"""The whole loop through the API: python loop.py NOTES_FILE WORD > labels.csv

Set CHARTLIGHT_URL, and CHARTLIGHT_TOKEN to a site admin's token. A search for WORD stands in for the
doctor and the reviewer, so the labels only show the mechanics.
"""

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import requests

notes, word = Path(sys.argv[1]), sys.argv[2]


def call(method: str, path: str, **options: Any) -> requests.Response:
    headers = {"Authorization": f"Bearer {os.environ['CHARTLIGHT_TOKEN']}"}
    address = f"{os.environ['CHARTLIGHT_URL']}/api/v1/{path}"
    response = requests.request(method, address, headers=headers, timeout=60, **options)
    if not response.ok:
        sys.exit(response.json()["detail"])
    return response


def post(path: str, **body: Any) -> Any:
    response = call("POST", path, json=body)
    return response.json() if response.content else None


def run_job(path: str, **body: Any) -> int:
    job = post(path, **body)
    while job["state"] in ("queued", "running"):
        time.sleep(0.3)
        job = call("GET", f"jobs/{job['id']}/").json()
    if job["state"] != "done":
        sys.exit(job["message"])
    return job["id"]


def places_of_word(assignment: Any) -> Iterator[dict[str, Any]]:
    for note in assignment["chart"]["notes"]:
        if (start := note["text"].find(word)) >= 0:
            yield {"note": note["id"], "start": start, "end": start + len(word), "quote": word}


project = f"projects/{post('projects/', name=f'Example of {time.ctime()}')['id']}/"
question = f"questions/{post(f'{project}questions/', text=f'Is there {word}?')['id']}/"
upload = call("POST", f"{project}uploads/", files={"file": (notes.name, notes.read_bytes())}).json()
run_job(f"uploads/{upload['id']}/import/")
run_job(f"{question}weak-labels/", source="query", pattern=word)

assignment = post(f"{question}next/", task="underline")["assignment"]
post(f"assignments/{assignment['id']}/underlinings/", add=list(places_of_word(assignment)))
post(f"assignments/{assignment['id']}/finish/")
run_job(f"{question}models/")

while assignment := post(f"{question}next/", task="review")["assignment"]:
    post(f"assignments/{assignment['id']}/answer/", answer="yes" if any(places_of_word(assignment)) else "no")

export = run_job(f"{project}export/", format="csv")
print(call("GET", f"jobs/{export}/file/").content.decode("utf-8-sig"), end="")
