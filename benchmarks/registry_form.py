"""The demo's form, which has every answer type, on a synthetic cohort."""

import tomllib
from collections.abc import Sequence
from typing import Any

from annotator.demo.cohort import Patient
from annotator.demo.scripted import findings_of
from benchmarks.deployment import ROOT
from benchmarks.person import Person

QUESTIONS = tomllib.loads((ROOT / "annotator/demo/form.toml").read_text("utf-8"))["questions"]


class RegistryForm:
    """In a new project, with suggestions on. Each of the `copies` is the variable of one more `cancer`."""

    def __init__(self, admin: Person, name: str, copies: Sequence[str] = (), **design: Any) -> None:
        self.copies = copies
        self.project = admin.post("projects/", name=name)["id"]
        form = admin.post(f"projects/{self.project}/forms/", title="Registry", suggests=True, **design)
        self.path = f"forms/{form['id']}/"
        [cancer] = (question for question in QUESTIONS if question["variable"] == "cancer")
        self.questions: dict[str, int] = {
            question["variable"]: admin.post(f"{self.path}questions/", **question)["id"]
            for question in [*QUESTIONS, *(cancer | {"variable": copy} for copy in copies)]
        }

    def answers(self, patient: Patient) -> dict[str, dict[str, Any]]:
        """By variable, for the questions that the form's conditions ask about this patient."""
        values = {name: finding.value for name, finding in findings_of(patient, is_hasty=False).items()}
        asked = ["woman"]
        if patient.is_female:
            asked += ["smoking", "conditions", "cancer", "remarks", *self.copies]
            values |= dict.fromkeys(self.copies, patient.has_cancer) | {"remarks": "Scripted."}
        if patient.is_female and patient.has_cancer:
            asked += ["diagnosed", "histology", "treatments"]
            had_surgery = isinstance(values["treatments"], list) and "1" in values["treatments"]
            asked += ["tumor_size"] if had_surgery else []
        return {
            name: {"missing": "not_documented"} if values[name] is None else {"value": values[name]}
            for name in asked
        }


def has_suggestions(reading: Any) -> bool:
    return any(line["evidence"]["suggestion"] for line in reading["lines"])
