"""A synthetic study on a form, with some of everything that a form can store."""

import base64
import json

from tests.formats.documents import pdf
from tests.support.cohort import CODE_LIST, as_csv
from tests.support.install import wait_for

POSITIVES, RECORDS = 6, 50
HEART_FAILURE = "Former smoker with heart failure. LVEF is estimated at 25%. Takes furosemide."
WELL = "Never smoked. Doing well."
DATE = "2019-07-11"


def _choices(*labels):
    return {"choices": [{"code": str(code), "label": label} for code, label in enumerate(labels, 1)]}


IF_HEART_FAILURE = {"condition": "[hf] = '1'"}
QUESTIONS = [
    {"variable": "hf", "text": "Heart failure?", "keywords": '"heart failure"'},
    {"variable": "adult", "text": "Adult?", "section": "Eligibility", "exclusions": {"0": "Under 18"}},
    {
        "variable": "smoking",
        "text": "Smoking",
        "kind": "choice",
        "options": _choices("Current", "Former", "Never"),
    },
    {"variable": "ef", "text": "LVEF", "kind": "number", "options": {"unit": "%"}} | IF_HEART_FAILURE,
    {"variable": "ef_date", "text": "Its date", "kind": "date", "condition": "[ef] <> ''"},
    {"variable": "drugs", "text": "Drugs", "kind": "choices", "options": _choices("Furosemide", "Carvedilol")}
    | IF_HEART_FAILURE,
    {"variable": "findings", "text": "Findings", "kind": "codes", "own_codes": CODE_LIST},
    {"variable": "remarks", "text": "Remarks", "kind": "text", "options": {"long": True}, "required": False},
]
NEGATIVE = {"adult": True, "smoking": "3", "hf": False, "remarks": "Scripted, µ😀", "findings": []}
POSITIVE = NEGATIVE | {
    "smoking": "2",
    "hf": True,
    "ef": 25,
    "ef_date": DATE,
    "drugs": ["1"],
    "findings": ["J90"],
}


def text_of(number):
    return f"{HEART_FAILURE if number < POSITIVES else WELL} Visit {number}."


def work(admin, project):
    """It ends with the form locked."""

    def run(job):
        assert (ended := admin.wait(job))["state"] == "done", ended["message"]

    rows = [{"patient_id": f"P{n}", "note_id": "a", "date": DATE, "text": text_of(n)} for n in range(RECORDS)]
    run(admin.import_file(project, as_csv(rows)))
    letter = _resource("letter", "application/pdf", pdf("A letter about heart failure."))
    mistake = _resource("mistake", "text/plain", b"Filed under the wrong patient.")
    run(admin.import_file(project, "\n".join(map(json.dumps, [letter, mistake])).encode()))
    admin.post(
        f"projects/{project}/term-lists/", name="Diuretics", colour="green", query="furosemide OR lasix"
    )

    path = f"forms/{admin.post(f'projects/{project}/forms/', title='Heart failure')['id']}/"
    questions = {each["variable"]: admin.post(f"{path}questions/", **each)["id"] for each in QUESTIONS}
    outside = {
        "record": "P0",
        "variable": "ef",
        "value": 25,
        "quote": "LVEF is estimated at 25%",
        "confidence": 0.9,
    }
    run(admin.post(f"projects/{project}/sources/", name="Another model", suggestions=[outside]))

    first, second, judge = (admin.invite(project, role) for role in ("reviewer", "reviewer", "adjudicator"))
    admin.post(path, "PATCH", review_twice=100)
    for person, fraction in [(first, 25), (second, 35)]:
        admin.post(f"{path}send/", records=["P0"])
        _read(person, path, POSITIVE | {"ef": fraction})
    reading = judge.post(f"{path}next/", task="adjudicate")["reading"]
    judge.post(f"readings/{reading['id']}/answers/", answers={"ef": {"value": 25}})
    admin.post(path, "PATCH", review_twice=0)
    run(admin.import_file(project, json.dumps(mistake | {"status": "entered-in-error"}).encode()))

    admin.post(f"{path}send/", records=[f"P{number}" for number in range(1, POSITIVES)])
    for _ in range(1, POSITIVES):
        _read(first, path, POSITIVE)
    wait_for(lambda: any(each["answered"] for each in admin.get(f"{path}suggester/")["versions"]), 900, 1)

    run(admin.post(f"questions/{questions['hf']}/rules/", terms='"heart failure"'))
    offers = admin.get(f"{path}offers/?error=20")
    [offer] = (each for each in offers if each["variable"] == "hf" and each["source"] != "model")
    admin.post(f"{path}delegations/", sources={"hf": offer["source"]}, error=20, seed=0)
    while admin.get(f"{path}delegations/")[0]["unread_in_audit"]:
        _read(first, path, NEGATIVE)
    wait_for(lambda: admin.get(f"{path}delegations/")[0]["state"] == "certified")
    admin.post(f"{path}lock/")


def _resource(key, content_type, content):
    attachment = {"contentType": content_type, "data": base64.b64encode(content).decode()}
    return {
        "resourceType": "DocumentReference",
        "id": key,
        "status": "current",
        "subject": {"reference": "Patient/P0"},
        "content": [{"attachment": attachment}],
    }


def _read(person, path, values):
    """Answer the next record, and quote the start of each note for the question on heart failure."""
    reading = person.post(f"{path}next/", task="review")["reading"]
    [line] = (line for line in reading["lines"] if line["question"]["variable"] == "hf")
    quotes = [
        {"note": note["id"], "start": 0, "end": 12, "quote": note["text"][:12]}
        for note in reading["chart"]["notes"]
    ]
    person.post(f"assignments/{line['assignment']}/underlinings/", add=quotes)
    answers = {variable: {"value": value} for variable, value in values.items()}
    assert not person.post(f"readings/{reading['id']}/answers/", answers=answers)["unanswered"]
