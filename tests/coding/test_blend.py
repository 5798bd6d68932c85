import itertools

import numpy as np
import pytest
from scipy import sparse

from modeling.coding import CodedReport, Report, train
from modeling.coding.blend import network, phrases, tagger
from modeling.coding.blend.words import read, stem_key
from modeling.coding.systems import descriptions
from tests.coding.reports import chosen, synthetic


def underlined(text, code, *passages):
    spans = [(text.index(passage), text.index(passage) + len(passage), code) for passage in passages]
    return CodedReport(text, [code], spans=spans)


def test_descriptions_alone_are_enough():
    coder = train([], descriptions=descriptions("icd-10-cm"))
    text = "Cough. Small pleural effusion. No pneumothorax. Mother has asthma. Possible pneumonia."
    assert chosen(coder, text) == {"R05.9": ["Cough"], "J90": ["pleural effusion"]}
    assert "J18.9" in [one.code for one in coder.suggest([Report(text)])[0]]


def test_a_code_without_examples_comes_from_its_description():
    coder = train(synthetic(40), descriptions={"737.30": "Scoliosis, unspecified", "Hiatal hernia": ""})
    found = chosen(coder, "Mild scoliosis. A hernia, hiatal.")
    assert found == {"737.30": ["scoliosis"], "Hiatal hernia": ["hernia, hiatal"]}


def test_the_more_specific_description_wins():
    coder = train([], descriptions={"pain": "Pain", "chest": "Chest pain", "knee": "Pain in knee"})
    assert list(chosen(coder, "She has chest pains.")) == ["chest"]


@pytest.mark.parametrize("count", [8, 80])
@pytest.mark.parametrize("denials", [False, True])
def test_what_is_denied_or_a_relatives_is_not_coded(count, denials):
    coder = train(synthetic(count, underlined=True, denials=denials))
    assert list(chosen(coder, "Cough and lobar pneumonia.")) in (["486", "786.2"], ["786.2", "486"])
    for text in ("No lobar pneumonia.", "Lobar pneumonia is not seen.", "Her mother had lobar pneumonia."):
        assert chosen(coder, f"Cough. {text}") == {"786.2": ["Cough"]}


def test_one_underlining_teaches_a_phrase():
    lessons = [
        underlined("Presenta cólico nefrítico.", "N23", "cólico nefrítico"),
        underlined("Pain, mostly in the knee.", "M25", "Pain", "knee"),
        underlined("There is no acute disease.", "normal", "no acute disease"),
    ]
    coder = train(lessons)
    assert chosen(coder, "Dos COLICOS NEFRITICOS.") == {"N23": ["COLICOS NEFRITICOS"]}
    assert chosen(coder, "Knee pain.") == {"M25": ["Knee pain"]}
    assert chosen(coder, "Back pain.") == chosen(coder, "Acute disease.") == {}
    assert list(chosen(coder, "No acute disease.")) == ["normal"]


def test_the_threshold_can_be_set():
    lenient = train([], descriptions={"486": "Pneumonia"}, settings={"threshold": 0.1})
    assert list(chosen(lenient, "Possible pneumonia.")) == ["486"]


def test_matching_agrees_with_brute_force():
    generator, vocabulary = np.random.default_rng(0), [f"w{number}" for number in range(25)]
    texts = [". ".join(f"X {' '.join(generator.choice(vocabulary, 18))}" for _ in range(3)) for _ in range(4)]
    words = read(list(map(Report, texts)))
    wordings = [generator.choice(vocabulary, generator.integers(1, 6), replace=False) for _ in range(30)]
    known = phrases.collect([phrases.Phrase(tuple(map(stem_key, one)), 0, False) for one in wordings], words)
    expected = {}
    for phrase, anchor in itertools.product(range(30), range(len(words.stem))):
        slots = slice(*known.first[phrase : phrase + 2])
        distance = abs(np.arange(len(words.stem)) - anchor)
        found = np.isin(
            known.stems[slots],
            words.stem[(words.sentence == words.sentence[anchor]) & (distance <= phrases.REACH)],
        )
        coverage = known.weights[slots][found].sum() / known.weights[slots].sum()
        if coverage >= phrases.LEAST_COVERAGE and known.stems[slots][found][0] == words.stem[anchor]:
            expected[phrase, anchor] = coverage
    matches = known.find(words)
    assert len(matches.phrase) == len(expected) > 100
    assert dict(zip(zip(matches.phrase, matches.anchor, strict=True), matches.coverage, strict=True)) == (
        pytest.approx(expected)
    )


def test_tags_agree_with_summing_over_every_path():
    words = read([Report("one two three four five")])
    templates, rows = tagger.features_of(words)
    weights = np.random.default_rng(0).normal(0, 0.4, (tagger.BUCKETS, 3)).astype(np.float32)
    tags = tagger.Tagger(templates, sparse.csr_array(weights.T)).tag(words, rows, np.ones(1, bool))
    odds = {}
    for path in itertools.product(range(3), repeat=5):
        steps = list(itertools.pairwise((tagger.OUTSIDE, *path)))
        if (tagger.OUTSIDE, tagger.INSIDE) not in steps:
            score = sum(weights[step] + weights[rows[at], step[1]].sum() for at, step in enumerate(steps))
            odds["".join("OBI"[state] for state in path) + "O"] = np.exp(score)
    for first, last in itertools.combinations_with_replacement(range(5), 2):
        whole = "B" + "I" * (last - first)
        fits = [path for path in odds if path[first : last + 1] == whole and path[last + 1] != "I"]
        share = sum(odds[path] for path in fits) / sum(odds.values())
        assert np.exp(tags.exactly(np.array([first]), np.array([last]))) == pytest.approx(share, abs=1e-5)


def test_the_tagger_learns_a_denial_in_another_language():
    texts = [f"Paciente {cue} {sign}." for cue in ("con", "sin") for sign in ("tos", "fiebre", "dolor")] * 20
    words = read(list(map(Report, [". ".join(texts), "Paciente con edema. Paciente sin edema."])))
    spans = np.array([(0, 0, at + 1, at + 2) for at in np.flatnonzero(words.stem == stem_key("con"))[:-1]])
    features = tagger.features_of(words)
    tags = tagger.fit(words, features, spans, 0, lambda: None).tag(
        words, features.rows, np.array([False, True])
    )
    affirmed, denied = tags.state[words.stem == stem_key("edema"), tagger.BEGIN]
    assert denied < 0.2 < 0.5 < affirmed


def test_a_judge_starts_from_its_prior_and_learns_what_no_line_separates():
    x, y = np.random.default_rng(0).normal(size=(2, 2000))
    signals, prior = {"x": x, "y": y}, {"bias": 1, "y": 2}
    untaught = network.fit({"x": x[:0], "y": y[:0]}, x[:0] > 0, prior, 0, lambda: None)
    assert untaught.log_odds(signals) == pytest.approx(1 + 2 * y, abs=1e-5)
    taught = network.fit(signals, x * y > 0, prior, 0, lambda: None)
    assert np.mean((taught.log_odds(signals) > 0) == (x * y > 0)) > 0.95
