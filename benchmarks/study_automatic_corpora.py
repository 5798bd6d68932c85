"""Real corpora with their forms, as the files that a researcher would import."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpora import read_corpus
from benchmarks.corpus_forms import (
    CONDITION,
    OPENI_QUESTIONS,
    VARIABLE,
    Field,
    pathology_form,
    write_table,
    yes_no_form,
)
from modeling.forms.answer_types import Value


@dataclass(frozen=True)
class Corpus:
    """`dictionary` has a REDCap dictionary's rows. `texts` and `answers` are by record."""

    dictionary: list[Field]
    texts: dict[str, str]
    answers: dict[str, dict[str, Value]]

    def write(self, folder: Path) -> list[Path]:
        """A question is asked only where the corpus has its answer, by a condition on an imported column."""
        variables = [row[VARIABLE] for row in self.dictionary[1:]]
        partial = [name for name in variables if any(name not in own for own in self.answers.values())]
        notes = [
            {"record_id": record, "text": text}
            | {f"has_{name}": str(int(name in self.answers[record])) for name in partial}
            for record, text in self.texts.items()
        ]
        dictionary = [
            row | {CONDITION: f"[has_{row[VARIABLE]}] = '1'" if row[VARIABLE] in partial else ""}
            for row in self.dictionary
        ]
        return [write_table(folder / "notes.csv", notes), write_table(folder / "dictionary.csv", dictionary)]


def openi(folder: Path) -> Corpus:
    records = read_corpus(folder, "openi")
    return Corpus(
        yes_no_form("x_ray", OPENI_QUESTIONS),
        {each["id"]: each["text"] for each in records},
        {
            each["id"]: {name: label in each["labels"] for label, (name, _) in OPENI_QUESTIONS.items()}
            for each in records
        },
    )


def pathology(folder: Path) -> Corpus:
    records = read_corpus(folder, "pathology")
    return Corpus(
        pathology_form(),
        {each["id"]: each["text"] for each in records},
        {each["id"]: each["answers"] for each in records},
    )
