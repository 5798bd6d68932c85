"""Synthetic radiology reports, most of them with codes."""

from collections.abc import Iterator
from datetime import date, timedelta
from random import Random

from annotator.demo.phrasing import bank, expand, lift_evidence
from annotator.formats.notes import NoteRow

REPORTS = 240
UNCODED = 60
UNDERLINED = 40


def radiology_rows() -> Iterator[NoteRow]:
    random = Random(0)
    for number in range(REPORTS):
        exam = random.choice(list(bank("exams").values()))
        symptoms = random.sample(sorted(exam["symptoms"]), random.choice([1, 1, 2]))
        diagnoses = random.sample(sorted(exam["diagnoses"]), random.choice([0, 0, 0, 1, 1, 2]))
        complaints = [
            exam["symptoms"][code] if diagnoses else f"[[{exam['symptoms'][code]}]]" for code in symptoms
        ]
        impression = " ".join(exam["diagnoses"][code] for code in diagnoses) or random.choice(exam["normal"])
        history = "<2..16>-year-old {boy|girl} with " + " and ".join(complaints) + "{| for <2..9> days}."
        text, spans = lift_evidence(
            expand(f"CLINICAL HISTORY: {history}\n\nIMPRESSION: {impression}", {}, random)
        )
        codes = diagnoses or symptoms
        evidence = tuple((*span, code) for span, code in zip(spans, codes, strict=True))
        key = f"R{number + 1:04}"
        yield NoteRow(
            line=0,
            document_id=key,
            patient_key=key,
            note_id=key,
            text=text,
            date=str(date(2024, 1, 1) + timedelta(random.randrange(365))),
            note_type=exam["title"],
            codes=tuple(codes) if number < REPORTS - UNCODED else (),
            passes={"": evidence} if number < UNDERLINED else {},
        )
