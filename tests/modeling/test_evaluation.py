import random
import re

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from modeling.highlighting import Example, Highlighting, Passage
from modeling.highlighting.evaluation import comparison, holdout
from modeling.highlighting.evaluation.comparison import setbacks
from modeling.highlighting.evaluation.figures import ranking_figures
from modeling.highlighting.evaluation.holdout import Outcome, Trial
from modeling.highlighting.evaluation.overlap import Overlap, marked_words


class Fixed:
    """A model that always highlights the same spans, and scores 1 for a text that it was trained on."""

    def __init__(self, spans=(), seen=()):
        self.passages, self.seen = [Passage(*span, 1.0) for span in spans], seen

    def highlight(self, text, words=None):
        return Highlighting(float(text in self.seen), self.passages[:words])


def labelled(labels, final=False):
    return [Trial(Example("", bool(label), final=final)) for label in labels]


def test_marked_words_are_those_that_begin_inside_a_span():
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices("ab é_.\n😀", k=30))
        spans = [sorted(rng.sample(range(31), 2)) for _ in range(2)]
        starts = [word.start() for word in re.finditer(r"\w+", text)]
        assert marked_words(text, spans) == {s for s in starts if any(a <= s < b for a, b in spans)}


def test_f1_of_the_papers_first_shared_record():
    assert Overlap(216, 7, 42).f1 == pytest.approx(432 / 481)


def test_a_record_is_judged_at_both_lengths_and_by_its_top_three():
    trial = Trial(Example("a b c d e", True), reference=[(6, 9)])
    assert holdout.judge(Fixed([(0, 1), (2, 3), (4, 5), (6, 7)]), trial) == Outcome(0, 1 / 3, 0, False)
    assert holdout.judge(Fixed([(6, 7), (2, 3), (4, 5)]), trial) == Outcome(0, 2 / 5, 1 / 2, True)


def test_no_record_is_judged_by_a_model_that_saw_its_patient():
    trials = [Trial(Example(f"patient {n // 3}", n % 4 == 0), patient=str(n // 3)) for n in range(60)]
    sizes = []

    def train(examples, progress):
        sizes.append(len(examples))
        return Fixed(seen={example.text for example in examples})

    outcomes = holdout.cross_validate(trials, train, range(60), 0, lambda done: None)
    assert [outcome.score for outcome in outcomes.values()] == [0] * 60
    assert sizes == [45] * 4


def test_a_sampled_class_is_weighted_back_to_the_whole_cohort():
    rng = np.random.default_rng(0)
    labels = rng.random(30_000) < 0.02
    scores = 1 / (1 + np.exp(2 - 2.5 * labels - rng.normal(size=len(labels))))
    trials = labelled(labels)
    weights = holdout.choose_scored(trials, 0)
    figures = ranking_figures(trials, {index: Outcome(scores[index]) for index in weights}, weights)
    assert len(weights) == labels.sum() + holdout.MOST_OF_A_CLASS
    assert (figures["records"], figures["prevalence"]) == (30_000, pytest.approx(labels.mean()))
    assert figures["average_precision"] == pytest.approx(average_precision_score(labels, scores), abs=0.1)


def test_placements_average_to_the_auc_with_ties():
    rng = np.random.default_rng(0)
    labels, scores = rng.random(200) < 0.3, rng.integers(0, 5, 200)
    for terms in comparison._placements(scores, labels):
        assert terms.mean() == pytest.approx(roc_auc_score(labels, scores))


@pytest.mark.parametrize(("loss", "fewest", "most"), [(0, 0, 24), (0.7, 180, 200), (-0.7, 0, 0)])
def test_only_a_real_loss_is_called_a_setback(loss, fewest, most):
    rng, labels = np.random.default_rng(0), np.arange(100) < 40

    def outcomes(skill):
        scores = 2 * skill * labels + rng.normal(size=100)
        f1 = np.clip(0.2 + 0.4 * skill + rng.normal(0, 0.2, 100), 0, 1)
        return {i: Outcome(scores[i], f1[i] if i < 20 else None) for i in range(100)}

    called = sum(bool(setbacks(labelled(labels), outcomes(1 - loss), outcomes(1))) for _ in range(200))
    assert fewest <= called <= most
