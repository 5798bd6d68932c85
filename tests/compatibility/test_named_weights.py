"""A stored blend gives the same results after signals are added or reordered."""

import json
from pathlib import Path

import numpy as np
import pytest

from modeling import coding, highlighting
from modeling.coding.blend import candidates, mentions, tagger
from modeling.errors import Refusal
from modeling.highlighting.blend import highlighter, signals, training, weighing

FIRST = Path(__file__).parent / "0.1"
TEXT = json.loads((FIRST / "input.jsonl").read_text())["text"]
HIGHLIGHTER, CODER = ((FIRST / f"{kind}-blend.model").read_bytes() for kind in ("highlighter", "coder"))
REPORTS = [
    coding.Report(TEXT),
    coding.Report("No pneumonia. Possible small effusion, with basal atelectasis."),
]


@pytest.fixture(params=["as 0.1 stored it", "stored again"])
def stored(request):
    if request.param == "stored again":
        return highlighting.dumps(highlighting.loads(HIGHLIGHTER)), coding.dumps(coding.loads(CODER))
    return HIGHLIGHTER, CODER


def assert_highlights_as_ever(file):
    result = highlighting.loads(file).highlight(TEXT)
    passages = [*result.passages, *result.reserve[:2]]
    assert [(passage.start, passage.end) for passage in passages] == [(265, 328), (617, 643), (329, 377)]
    assert [result.score, *(passage.weight for passage in passages)] == pytest.approx(
        [0.996839, 0.996345, 0.125447, 0.103089], abs=1e-5
    )


def assert_codes_as_ever(file):
    found = {each.code: each.probability for report in coding.loads(file).suggest(REPORTS) for each in report}
    assert found == pytest.approx({"J90": 0.993322, "J98.11": 0.941431}, abs=1e-5)


def test_the_first_blends_give_the_probabilities_that_they_gave(stored):
    assert_highlights_as_ever(stored[0])
    assert_codes_as_ever(stored[1])


@pytest.mark.parametrize("kind", ["sentence", "word", "record"])
def test_a_new_signal_leaves_a_stored_highlighter_as_it_was(stored, monkeypatch, kind):
    table, compute = f"{kind.upper()}_SIGNALS", getattr(signals, f"{kind}_signals")

    def with_new_column(*arguments):
        result = compute(*arguments)
        if kind == "record":
            return np.insert(result[0], 0, 9, axis=1), result[1]
        return np.insert(result, 0, 9, axis=1)

    monkeypatch.setattr(highlighter, f"{kind}_signals", with_new_column)
    for module in (highlighter, weighing, training):
        monkeypatch.setattr(module, table, {"new": 1, **getattr(signals, table)}, raising=False)
    assert_highlights_as_ever(stored[0])


@pytest.mark.parametrize(
    ("module", "name"),
    [(mentions, "signals"), (candidates, "_co_occurrence_signals"), (tagger, "_keys_by_template")],
)
def test_a_new_signal_leaves_a_stored_coder_as_it_was(stored, monkeypatch, module, name):
    compute = getattr(module, name)

    def with_new_signal(*arguments):
        old = compute(*arguments)
        return {"new": np.full_like(next(iter(old.values())), 9), **dict(reversed(old.items()))}

    monkeypatch.setattr(module, name, with_new_signal)
    assert_codes_as_ever(stored[1])


def test_a_highlighter_that_weighs_an_unknown_signal_is_called_newer():
    model = highlighting.loads(HIGHLIGHTER)
    model.highlighter.blend.of_sentences["unknown"] = 1.0
    with pytest.raises(Refusal, match="newer Chartlight"):
        highlighting.loads(highlighting.dumps(model))


def test_a_coder_that_weighs_an_unknown_signal_is_called_newer():
    coder = coding.loads(CODER)
    coder.suggester.code_judge.signals[0] = "unknown"
    with pytest.raises(Refusal, match="newer Chartlight"):
        coding.loads(coding.dumps(coder)).suggest(REPORTS)
