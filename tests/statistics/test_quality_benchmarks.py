"""The measures and splits behind the manual's figures of quality."""

import pytest

from benchmarks.highlight_tasks import UNDERLINED, SentenceTask
from benchmarks.quality_codes import splits
from benchmarks.quality_forms import Outcome, coverage, judged
from benchmarks.quality_highlights import word_f1


def test_word_f1_counts_words_and_not_characters():
    text = "No mass. Invasive ductal carcinoma."
    assert word_f1(text, [(9, 35)], [(3, 17)]) == pytest.approx(2 * 1 / (3 + 2))
    assert word_f1(text, [(9, 35)], []) == 0


def test_a_right_value_without_a_passage_is_wrong():
    suggestion = {"value": "left", "probability": 0.9, "spans": [[0, 11]]}
    assert judged(suggestion, "left", "Left breast.") == (0.9, True, 2)
    assert not judged(suggestion, "right", "Left breast.").is_right
    assert not judged(suggestion | {"spans": []}, "left", "Left breast.").is_right


def test_coverage_takes_equal_confidences_together():
    right, wrong = Outcome(0.5, True, 1), Outcome(0.5, False, 1)
    assert coverage([right, right, wrong, Outcome(0.9, True, 1)]) == 0.25


def test_each_report_is_scored_once_by_a_coder_that_never_saw_it():
    scored = []
    for learned, held_out in splits([{"id": number} for number in range(10)], folds=3):
        assert sorted(row["id"] for row in learned + held_out) == list(range(10))
        scored += (row["id"] for row in held_out)
    assert sorted(scored) == list(range(10))


def test_highlights_are_scored_on_whole_sentences_of_unseen_texts():
    mention = {"start": 15, "end": 19, "label": "gout"}
    rows = [
        {"id": str(n), "text": f"Text {n:03}. Has gout. Well.", "spans": [] if n % 3 else [mention]}
        for n in range(400)
    ]
    to_learn, to_score = SentenceTask("synthetic", "gout", negatives=2).split(rows)
    learned, scored = (
        {text for record in records for text in record.text.split("\n\n") if text}
        for records in (to_learn, to_score)
    )
    assert not learned & scored
    assert {each.text[start:end] for each in to_score for start, end in each.evidence} == {"Has gout."}
    assert sum(record.evidence is not None for record in to_learn) == UNDERLINED
