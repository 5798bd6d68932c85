"""The forms that are filled in for real corpora. Their wording is part of each figure: do not tune it."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path

Field = dict[str, str]
"""A row of a REDCap data dictionary."""

VARIABLE, CONDITION = "field_name", "branching_logic"

# By the corpus's label: a variable and a wording.
OPENI_QUESTIONS = {
    "Cardiomegaly": ("cardiomegaly", "Is the heart enlarged?"),
    "Pleural Effusion": ("effusion", "Is there a pleural effusion?"),
    "Catheters, Indwelling": ("catheter", "Does the patient have a catheter?"),
    "Fractures, Bone": ("fracture", "Is a bone broken?"),
    "Scoliosis": ("scoliosis", "Is there scoliosis?"),
    "Nodule": ("nodule", "Is there a lung nodule?"),
}
HALLMARKS_QUESTIONS = {
    "Inducing angiogenesis": ("angiogenesis", "Does it concern the growth of new blood vessels?"),
    "Cellular energetics": ("energetics", "Does it concern energy metabolism?"),
    "Tumor promoting inflammation": ("inflammation", "Does it concern inflammation?"),
}
ORGANS = {
    "adrenal": "Adrenal gland",
    "bladder": "Bladder",
    "breast": "Breast",
    "cervix": "Cervix",
    "colorectal": "Colon or rectum",
    "esophagus": "Esophagus",
    "eye": "Eye",
    "head_neck": "Mouth, throat or larynx",
    "kidney": "Kidney",
    "liver": "Liver or bile duct",
    "lung": "Lung",
    "pancreas": "Pancreas",
    "pleura": "Pleura",
    "prostate": "Prostate",
    "skin": "Skin",
    "stomach": "Stomach",
    "testis": "Testis",
    "thyroid": "Thyroid",
}
MOST_NODES = 200


def yes_no_form(name: str, questions: Mapping[str, tuple[str, str]]) -> list[Field]:
    return _form(name, [_field(variable, "yesno", wording) for variable, wording in questions.values()])


def pathology_form() -> list[Field]:
    return _form(
        "pathology",
        [
            _choice("organ", "Where did the tumor arise?", ORGANS),
            _choice("side", "On which side is the tumor?", {"left": "Left", "right": "Right"}),
            _field("squamous", "yesno", "Is it a squamous cell carcinoma?"),
            _choice("t_stage", "Pathologic T stage", {f"T{stage}": f"pT{stage}" for stage in range(1, 5)}),
            _field("node_positive", "yesno", "Is there metastasis in a lymph node?"),
            _node_count("nodes_examined", "Number of lymph nodes examined"),
            _node_count("nodes_positive", "Number of positive lymph nodes"),
        ],
    )


def write_table(path: Path, rows: Sequence[Mapping[str, str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def _form(name: str, fields: Sequence[Field]) -> list[Field]:
    return [field | {"form_name": name} for field in (_field("record_id", "text", "Record ID"), *fields)]


def _field(variable: str, kind: str, wording: str) -> Field:
    return {VARIABLE: variable, "form_name": "", "field_type": kind, "field_label": wording}


def _choice(variable: str, wording: str, labels: Mapping[str, str]) -> Field:
    choices = " | ".join(f"{code}, {label}" for code, label in labels.items())
    return _field(variable, "radio", wording) | {"select_choices_or_calculations": choices}


def _node_count(variable: str, wording: str) -> Field:
    return _field(variable, "text", wording) | {
        "text_validation_type_or_show_slider_number": "integer",
        "text_validation_min": "0",
        "text_validation_max": str(MOST_NODES),
    }
