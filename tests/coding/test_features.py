from math import log

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import norm
from sklearn.naive_bayes import BernoulliNB

from modeling.coding import Report, check_settings
from modeling.coding.interface import silent
from modeling.coding.paper import naive_bayes
from modeling.coding.paper.features import Tokeniser, choose
from modeling.coding.paper.suggester import Problem
from modeling.coding.settings import STEPS


def vector(text, terms=None, **settings):
    checked = check_settings("c45", {step.name: "off" for step in STEPS} | settings)
    tokens = [Tokeniser(checked, terms)(Report(text))]
    features = choose(tokens, checked)
    return dict(zip(features.names, features.matrix(tokens).toarray()[0], strict=True))


@pytest.mark.parametrize(
    ("text", "settings", "names"),
    [
        ("The cough, Coughs.", {}, {"The", "cough,", "Coughs."}),
        ("The U.S. child's X-ray.", {"tokeniser": 1}, {"u.s.", "child's", "x", "ray"}),
        ("Coughs, coughing, kidneys", {"tokeniser": 1, "stems": 1}, {"cough", "kidnei"}),
        ("A1 b\nPlan: b", {"sections": 1}, {"A1", "b", "Plan:", "plan: b"}),
    ],
)
def test_each_step_changes_the_features(text, settings, names):
    assert vector(text, **settings).keys() == names


@pytest.mark.parametrize(
    ("weighting", "twice", "once"),
    [
        ("frequency", 2 / 3, 1 / 3),
        ("log", 10 * (1 + log(2)) / (1 + log(3)), 10 / (1 + log(3))),
        ("binary", 1, 1),
    ],
)
def test_weightings(weighting, twice, once):
    assert vector("a b a", weighting=weighting) == pytest.approx({"a": twice, "b": once})


@pytest.mark.parametrize(("terms", "doubled"), [(None, "Pneumonia"), (["Seen today"], "today")])
def test_medical_terms_count_twice(terms, doubled):
    values = vector("Pneumonia today", terms, medical_terms=1, weighting="frequency")
    assert values[doubled] == pytest.approx(2 / 3)


@pytest.mark.parametrize(("repeats", "bigrams"), [(7, set()), (9, {"lymph node"})])
def test_bigrams_must_pass_the_t_test_and_never_bridge_a_stop_word(repeats, bigrams):
    # t = 0.875 √repeats, since one word in eight is "lymph".
    text = " ".join(f"lymph nodes of chest w{n} x{n} y{n} z{n}" for n in range(repeats))
    assert {name for name in vector(text, tokeniser=1, stems=1, bigrams=1) if " " in name} == bigrams


def bayes(values, labels):
    matrix = sparse.csr_array(values)
    return naive_bayes.fit(Problem(matrix, {"code": np.flatnonzero(labels)}, {}, 0, silent)).probabilities(
        matrix
    )


def test_naive_bayes_on_binary_features_is_bernoulli():
    present = (np.random.default_rng(0).random((60, 8)) < 0.3).astype(float)
    labels = present[:, :2].any(1)
    peer = BernoulliNB(class_prior=(np.bincount(labels) + 1) / 62).fit(present, labels)
    assert bayes(present, labels)[:, 0] == pytest.approx(peer.predict_proba(present)[:, 1])


def test_naive_bayes_takes_weights_as_normal():
    values, labels = np.array([1.0, 2, 5, 8]), np.array([False, False, True, True])
    spread = np.sqrt(values.var() + 4**2 / 4)
    without, having = (norm.pdf(values, (total + 4) / 3, spread) for total in (3, 13))
    assert bayes(values[:, None], labels)[:, 0] == pytest.approx(having / (having + without))
