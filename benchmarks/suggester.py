"""The suggester's speed: twenty questions beside one, and a long chart beside a short one.

    python -m benchmarks.suggester [FOLDER]

FOLDER holds mtsamples-cohort.csv.gz. Its notes are dealt into charts of about 3,000 words. The answers are
synthetic: they are the wording's own suggestions.
"""

import csv
import gzip
import resource
import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from benchmarks.report import Figure, in_turns, report, seconds
from modeling.forms.answer_types import Choice, OneChoice, YesNo
from modeling.suggesting import Note, QuestionSpec, Record, dumps, train

CONDITIONS = """heart failure, diabetes, hypertension, asthma, a stroke, atrial fibrillation, pneumonia,
    depression, chest pain, kidney disease, cancer, anemia, a pulmonary embolism, COPD, nausea, fever"""
CHOICES = {
    "Smoking status": "Current smoker, Former smoker, Never smoked",
    "Sex": "Female, Male",
    "Marital status": "Married, Divorced, Widowed",
    "Site of the pain": "Head, Neck, Chest, Abdomen, Back, Hip, Knee, Foot",
}
ANSWERED, WORDS = 200, 3000


def questions() -> list[QuestionSpec]:
    asked = [QuestionSpec(each, f"Does the patient have {each}?", YesNo()) for each in CONDITIONS.split(",")]
    for wording, labels in CHOICES.items():
        choices = tuple(Choice(str(code), label) for code, label in enumerate(labels.split(", ")))
        asked.append(QuestionSpec(wording, wording, OneChoice(choices)))
    return asked


def charts(notes: list[Note], words: int) -> Iterator[Record]:
    chart, count = [], 0
    for note in cycle(notes):
        chart.append(note)
        if (count := count + len(note.text.split())) >= words:
            yield Record(chart)
            chart, count = [], 0


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parents[2] / "shared" / "data"
    if not (path := folder / "mtsamples-cohort.csv.gz").exists():
        sys.exit(f"This needs {path.name}, which is not in {folder}.")
    with gzip.open(path, "rt", encoding="utf-8") as file:
        notes = [Note(row["transcription"]) for row in csv.DictReader(file)]
    asked, records = questions(), list(islice(charts(notes, WORDS), 2 * ANSWERED))
    answered = [
        replace(record, answers={variable: each.value for variable, each in sheet.items()})
        for record, sheet in zip(records, train(asked, []).suggest(records[:ANSWERED]), strict=False)
    ]
    cohort, unseen = answered + records[ANSWERED:], records[ANSWERED:]
    one, twenty = train(asked[:1], cohort), train(asked, cohort)
    training = seconds(lambda: train(asked, cohort), 1)
    single, many = in_turns(lambda: one.suggest(unseen), lambda: twenty.suggest(unseen), rounds=3)
    short, long = (next(charts(notes, words)) for words in (37_500, 150_000))
    quarter, whole = in_turns(lambda: twenty.suggest([short]), lambda: twenty.suggest([long]), rounds=3)
    first = seconds(lambda: train(asked, []).suggest(unseen[:1]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    report(
        [
            Figure(
                "training_seconds", training, "< 60", f"20 questions, {ANSWERED} of {len(cohort)} answered"
            ),
            Figure("twenty_over_one", many / single, "< 2.5", f"{1000 * many / len(unseen):.1f} ms a chart"),
            Figure("four_times_longer", whole / quarter, "< 4.5", f"{whole:.2f} s for 150,000 words"),
            Figure("untrained_ms", 1000 * first, "< 100", "from the wording to one chart's suggestions"),
            Figure(
                "model_megabytes", len(dumps(twenty)) / 1e6, "< 5", f"the process peaked at {peak:.0f} MB"
            ),
        ]
    )


if __name__ == "__main__":
    main()
