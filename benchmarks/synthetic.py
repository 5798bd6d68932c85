"""Large files of synthetic notes, put together from the demo's. They support no claim about quality."""

import csv
from pathlib import Path
from random import Random

from annotator.demo.cohort import Patient, generate

QUERY = {"source": "query", "pattern": '"ductal carcinoma" OR DCIS OR lumpectomy', "ignore_context": True}
PATIENTS = 1000
WORDS_IN_A_NOTE = 400


class Cohort:
    def __init__(self, patients: int = PATIENTS) -> None:
        self._patients = generate(0, patients)
        self._filler = [note.text for each in self._patients if not each.has_cancer for note in each.notes]
        self._words = {note.text: len(note.text.split()) for each in self._patients for note in each.notes}

    def patient(self, record: str) -> Patient:
        """The one whose story the record with this id tells."""
        return self._patients[int(record[1:]) % len(self._patients)]

    def write(self, path: Path, records: int, words: int, first: int = 0) -> Path:
        """A CSV in which each record is one patient's story, filled up with notes of those without cancer."""
        random, notes = Random(first), max(1, round(words / WORDS_IN_A_NOTE))
        with path.open("w", newline="", encoding="utf-8") as file:
            rows = csv.writer(file)
            rows.writerow(["patient_id", "note_id", "date", "note_type", "text"])
            for number in range(first, first + records):
                own = self._patients[number % len(self._patients)].notes
                parts = self._fill([note.text for note in own if note.evidence], words, random)
                for note in range(min(notes, len(parts))):
                    day = f"{2010 + note % 10}-{random.randint(1, 12):02}-{random.randint(1, 28):02}"
                    text = "\n\n".join(parts[note::notes])
                    rows.writerow([f"P{number:06}", f"N{number}-{note}", day, "Progress note", text])
        return path

    def _fill(self, evidence: list[str], words: int, random: Random) -> list[str]:
        parts: list[str] = []
        while words > 0:
            parts.append(evidence.pop() if evidence else random.choice(self._filler))
            words -= self._words[parts[-1]]
        random.shuffle(parts)
        return parts
