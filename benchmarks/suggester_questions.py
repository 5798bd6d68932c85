"""How well the suggester ranks records for many yes-or-no questions, and what each of its parts adds.

    python -m benchmarks.suggester_questions [FOLDER]

FOLDER holds openi, hallmarks and aci-bench as gzipped JSON Lines. The labels are the corpora's own. The
questions are model-written. CHARTLIGHT_ENCODER switches the encoder on.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from random import Random
from statistics import mean
from typing import Any
from unittest.mock import patch

from sklearn.metrics import average_precision_score

from benchmarks.newsgroups import corpus_folder
from benchmarks.report import say
from modeling import encoder
from modeling.forms.answer_types import YesNo
from modeling.suggesting import Note, QuestionSpec, Record, train
from modeling.suggesting.learning import classifiers

USUAL_WORDS = {
    "openi": {
        "Pulmonary Atelectasis": "Is there atelectasis?",
        "Calcified Granuloma": "Is there a calcified granuloma?",
        "Cicatrix": "Is there scarring?",
        "Atherosclerosis": "Does the patient have atherosclerosis?",
        "Hernia, Hiatal": "Is there a hiatal hernia?",
        "Pulmonary Edema": "Is there fluid in the lungs?",
        "Pneumothorax": "Has a lung collapsed?",
        "Emphysema": "Does the patient have emphysema?",
        "Implanted Medical Device": "Does the patient have an implanted device?",
        "Pneumonia": "Does the patient have pneumonia?",
        "Aorta": "Is the aorta abnormal?",
        "Pulmonary Congestion": "Are the lungs congested?",
        "Opacity": "Is there an opacity in the lung?",
        "Osteophyte": "Are there bone spurs?",
        "normal": "Is the study normal?",
    },
    "hallmarks": {
        "Resisting cell death": "Does it concern cell death?",
        "Genomic instability and mutation": "Does it concern DNA damage or mutation?",
        "Activating invasion and metastasis": "Does it concern the spread of cancer?",
        "Enabling replicative immortality": "Does it concern the ageing or immortality of cells?",
        "Avoiding immune destruction": "Does it concern the immune response?",
        "Sustaining proliferative signaling": "Does it concern growth signals?",
    },
    "aci-bench": {
        "hypertension": "Does the patient have high blood pressure?",
        "depression": "Is the patient depressed?",
        "back pain": "Does the patient have back pain?",
        "congestive heart failure": "History of heart failure",
        "reflux": "Does the patient have acid reflux?",
        "right knee pain": "Does the right knee hurt?",
    },
}
# In words that the notes do not use.
ROUNDABOUT = {
    "openi": {
        "Scoliosis": "Is the backbone crooked?",
        "Cardiomegaly": "Is the heart oversized?",
        "Surgical Instruments": "Were clips left from an operation?",
        "Emphysema": "Is there smoking-related lung destruction?",
        "Atherosclerosis": "Is there plaque in the arteries?",
        "Pneumothorax": "Is there air in the pleural space?",
        "Spondylosis": "Is there wear and tear of the spine?",
        "Pneumonia": "Is there a chest infection?",
    },
    "hallmarks": {
        "Enabling replicative immortality": "Do cells divide without limit?",
        "Resisting cell death": "Do cells commit suicide?",
        "Evading growth suppressors": "Does it concern brakes on the cell cycle?",
    },
}
# How many records are answered, and which of the cohort, the ridge regression and the triggers count.
TRIALS = {
    "0 answered, wording alone": (0, (0, 0, 0)),
    "0 answered": (0, (1, 1, 1)),
    "50 answered, no triggers": (50, (1, 1, 0)),
    "50 answered": (50, (1, 1, 1)),
    "200 answered, no triggers": (200, (1, 1, 0)),
    "200 answered": (200, (1, 1, 1)),
}


def precisions(rows: list[dict[str, Any]], corpus: str) -> Iterator[tuple[str, str, float]]:
    """Each trial's average precision for each question, on the records that no trial answers."""
    groups = {corpus: USUAL_WORDS[corpus], "roundabout": ROUNDABOUT.get(corpus, {})}
    labels = {wording: label for group in groups.values() for label, wording in group.items()}
    questions, kept_back = (
        [QuestionSpec(wording, wording, YesNo()) for wording in labels],
        min(200, len(rows) // 4),
    )
    bare = [Record([Note(row["text"])]) for row in rows]
    answered = [
        Record(record.notes, {wording: label in row["labels"] for wording, label in labels.items()})
        for record, row in zip(bare[:kept_back], rows, strict=False)
    ]
    for trial, (count, parts) in TRIALS.items():
        if count > kept_back:
            continue
        say(f"{corpus}: {trial}")
        priors = {
            name: [value * counts for value, counts in zip(getattr(classifiers, name), parts, strict=True)]
            for name in ("PRIOR_MEANS", "PRIOR_DEVIATIONS")
        }
        with patch.multiple(classifiers, **priors):  # type: ignore[call-overload]
            suggester = train(questions, answered[:count] + bare[count:], encoder=encoder.from_environment())
        sheets = suggester.suggest(bare[kept_back:])
        for group, wordings in groups.items():
            for label, wording in wordings.items():
                truth = [label in row["labels"] for row in rows[kept_back:]]
                yield trial, group, average_precision_score(truth, [sheet[wording].score for sheet in sheets])


def main() -> None:
    folder = corpus_folder(*USUAL_WORDS)
    found = defaultdict(list)
    for corpus in USUAL_WORDS:
        with gzip.open(folder / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as file:
            rows = [json.loads(line) for line in file]
        Random(0).shuffle(rows)
        for trial, group, precision in precisions(rows, corpus):
            found[trial, group].append(precision)
    groups = [*USUAL_WORDS, "roundabout"]
    print(f"{'Mean average precision':26}", *(f"{group:>10}" for group in groups))
    for trial in TRIALS:
        cells = (f"{mean(found[trial, group]):.3f}" if found[trial, group] else "" for group in groups)
        print(f"{trial:26}", *(f"{cell:>10}" for cell in cells))


if __name__ == "__main__":
    main()
