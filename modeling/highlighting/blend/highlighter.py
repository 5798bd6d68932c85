"""From a trained blend to a record's score and passages."""

from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from modeling.highlighting.blend.decoding import Belief, of_length, own_choice
from modeling.highlighting.blend.keys import plain_keys, word_keys
from modeling.highlighting.blend.scorers import SCORERS, TOPIC, score_words
from modeling.highlighting.blend.sentences import Sentences
from modeling.highlighting.blend.signals import (
    SENTENCE_SIGNALS,
    WORD_SIGNALS,
    record_signals,
    sentence_signals,
    word_signals,
)
from modeling.highlighting.blend.weighing import Calibration
from modeling.highlighting.blend.weights import Weights, in_order
from modeling.highlighting.features import Features
from modeling.highlighting.interface import Highlighting, Parameters
from modeling.highlighting.layout import Layout
from modeling.highlighting.passages import ranked, uncertainty


@dataclass(frozen=True)
class Blend:
    """The weights of the signals. `usual_topic` is the topic score of an average word in a negative.

    `sentence_cut` is the cost, in needless words, of a passage's end at a sentence. Files without it had 2.
    """

    usual_topic: float
    of_sentences: Weights
    of_words: Weights
    wholeness: float
    sentence_cut: float = 2.0


class Signals(NamedTuple):
    """What the scorers make of one record. `evidence` is each word's, and `words` leaves out copies."""

    sentences: Sentences
    of_sentences: np.ndarray
    evidence: np.ndarray
    of_record: np.ndarray
    words: np.ndarray


class BlendHighlighter:
    def __init__(
        self, features: Features, weights: np.ndarray, blend: Blend, calibration: Calibration
    ) -> None:
        self.features, self.weights, self.blend, self.calibration = features, weights, blend, calibration

    def parameters(self) -> Parameters:
        values = {"blend": asdict(self.blend), "calibration": asdict(self.calibration), "scorers": SCORERS}
        return Parameters(values, {"keys": self.features.keys, "weights": self.weights})

    def highlight(self, layout: Layout, words: int | None) -> Highlighting:
        signals = self.signals(layout)
        highlighted, shortfall = self.choose(layout, signals, words)
        chances = expit(self._logits(signals))
        score = float(expit(self.calibration.log_odds(signals.of_record, signals.words)[0]))
        passages, reserve = ranked(
            layout, highlighted, chances, self._evidence_if_plain(layout, signals.evidence)
        )
        doubt = uncertainty(score) + score * uncertainty(np.sort(chances[signals.sentences.is_new])[-3:])
        # Only a positive has anything to underline.
        return Highlighting(score, passages, shortfall, reserve, score * doubt)

    def signals(self, layout: Layout) -> Signals:
        keys = word_keys(layout)
        sentences = Sentences.of(layout, keys)
        scores, evidence = score_words(self.weights, self.features.number(keys), sentences.lengths)
        scores[:, TOPIC] -= self.blend.usual_topic * sentences.lengths
        of_sentences = sentence_signals(sentences, scores, evidence, layout.contexts)
        return Signals(sentences, of_sentences, evidence, *record_signals(sentences, scores))

    def choose(self, layout: Layout, signals: Signals, words: int | None) -> tuple[np.ndarray, float]:
        """Whether each word is highlighted, and the search's shortfall."""
        if words is None and not self.calibration.has_evidence(signals.of_record)[0]:
            return np.zeros(len(layout.starts), bool), 0.0
        of_words = word_signals(layout.sentence_lengths, self._logits(signals), signals.evidence)
        belief = Belief(of_words @ in_order(WORD_SIGNALS, self.blend.of_words), self.blend.wholeness)
        if words is None:
            return own_choice(layout, belief, self.blend.sentence_cut), 0.0
        return of_length(layout, belief, words)

    def _logits(self, signals: Signals) -> np.ndarray:
        return signals.of_sentences @ in_order(SENTENCE_SIGNALS, self.blend.of_sentences)

    def _evidence_if_plain(self, layout: Layout, evidence: np.ndarray) -> np.ndarray:
        """A tag should fall on the word that would be evidence were it said plainly."""
        in_scope, raised = np.flatnonzero(layout.contexts), evidence.copy()
        plain = self.features.number(plain_keys(layout, in_scope))
        _, if_plain = score_words(self.weights, plain, np.array([len(plain)]))
        raised[in_scope] = np.maximum(evidence[in_scope], if_plain)
        return raised
