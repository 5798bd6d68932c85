"""A small synthetic cohort whose evidence is plain to see."""

import csv
import io
import json
import random

EVIDENCE = "Core biopsy shows invasive ductal carcinoma of the left breast."
ROUTINE = [
    "Blood pressure is well controlled on lisinopril.",
    "She walks daily and sleeps well.",
    "Lungs are clear and the heart is regular.",
    "Influenza vaccine was given today.",
    "Knee pain has eased with therapy.",
    "She will return in six months with fasting labs.",
    "The abdomen is soft and not tender.",
    "Medicines were reviewed and renewed.",
]


def cohort(patients=24):
    """Three notes each. Every third patient is positive, and the one after has a family history."""
    rng, rows = random.Random(0), []
    for number in range(patients):
        for visit in range(3):
            sentences = rng.choices(ROUTINE, k=14)
            if visit == 1 and number % 3 < 2:
                sentences.insert(7, "Her mother had carcinoma." if number % 3 else EVIDENCE)
            rows.append(
                {
                    "patient_id": f"{number:03}",
                    "note_id": f"n{visit}",
                    "date": f"202{visit}-03-15",
                    "note_type": "Pathology" if visit == 1 else "Clinic",
                    "codes": "C50.912" if number % 3 == 0 else "I10",
                    "text": " ".join(sentences),
                }
            )
    return rows


def is_positive(record):
    return int(record) % 3 == 0


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


FINDINGS = {"J18.9": "lobar pneumonia", "J90": "pleural effusion", "J98.11": "basal atelectasis"}


def coded_reports(count=24, uncoded=3):
    """JSON Lines. Each report has one finding, and denies the next; the last ones come without codes."""
    lines, codes = [], list(FINDINGS)
    for number in range(count):
        code, denied = codes[number % 3], codes[(number + 1) % 3]
        text = f"HISTORY: Visit {number}.\nIMPRESSION: There is {FINDINGS[code]}. No {FINDINGS[denied]}."
        start = text.index(FINDINGS[code])
        coding = {"codes": [code], "spans": [[start, start + len(FINDINGS[code]), code]]}
        lines.append({"id": str(number), "text": text} | (coding if number < count - uncoded else {}))
    return "\n".join(map(json.dumps, lines)).encode()


# Training on all of ICD-10-CM takes seconds for each fold, which the demo's test pays once.
CODE_LIST = "J18.9 Pneumonia\nJ90 Pleural effusion\nJ98.11 Atelectasis\nR05.9 Cough\nR50.9 Fever"
