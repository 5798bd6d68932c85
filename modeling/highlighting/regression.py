"""The paper's two baselines: L2 logistic regression on TF-IDF vectors of records, or of their sentences."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from modeling.highlighting.corpus import FREE, UNDERLINED, Corpus, encode, prevalence, within_budget
from modeling.highlighting.interface import (
    MOST_CHARACTERS,
    Example,
    Highlighting,
    Model,
    Parameters,
    Progress,
)
from modeling.highlighting.layout import Layout
from modeling.highlighting.passages import ranked, uncertainty
from modeling.text.vocabulary import UNKNOWN, Vocabulary

_USUAL_WORDS = 60
_WORDS_SHOWN = 40


class RegressionHighlighter:
    """`records` and `sentences` have two rows: each word's inverse frequency, and its coefficient."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        records: np.ndarray,
        sentences: np.ndarray,
        intercept: float,
        usual_words: float,
    ) -> None:
        self.vocabulary, self.records, self.sentences = vocabulary, records, sentences
        self.intercept, self.usual_words = intercept, usual_words

    def parameters(self) -> Parameters:
        return Parameters(
            {"words": self.vocabulary.words, "intercept": self.intercept, "usual_words": self.usual_words},
            {"records": self.records, "sentences": self.sentences},
        )

    def highlight(self, layout: Layout, words: int | None) -> Highlighting:
        rows = self.vocabulary.encode(layout.text)
        lengths = layout.sentence_lengths
        weights = _products(rows, lengths, self.sentences)
        order = np.argsort(-weights, kind="stable")
        before = np.empty_like(lengths)
        before[order] = np.cumsum(lengths[order]) - lengths[order]
        if words is None:
            highlighted = np.repeat((before < self.usual_words) & (weights > 0), lengths)
        else:
            places = np.arange(len(rows)) + np.repeat(before - layout.sentence_firsts, lengths)
            highlighted = places < min(words, len(rows))
        passages, reserve = ranked(layout, highlighted, expit(weights), self.sentences.prod(axis=0)[rows])
        score = float(expit(self.intercept + _products(rows, np.array([len(rows)]), self.records)[0]))
        return Highlighting(score, passages, reserve=reserve, doubt=uncertainty(score))


def train(
    examples: Sequence[Example],
    *,
    seed: int,
    settings: Mapping[str, float],
    terms: Sequence[str],
    progress: Progress,
) -> Model:
    drawn = within_budget(examples, MOST_CHARACTERS, np.random.default_rng(seed))
    corpus = encode(drawn, progress)
    progress("Fitting", 0, 2)
    records, intercept = _fit(_counts(corpus.words, corpus.lengths, len(corpus.vocabulary)), corpus.positive)
    # The corpus may be a draw with more than its share of positives.
    intercept += logit(prevalence(examples)) - logit(corpus.positive.mean())
    progress("Fitting", 1, 2)
    counts, underlined = _judged_sentences(drawn, corpus)
    sentences = _fit(counts, underlined)[0] if 0 < underlined.sum() < len(underlined) else records

    marked = np.add.reduceat(corpus.marks == UNDERLINED, corpus.starts[:-1], dtype=int)
    usual_words = float(np.median(marked[marked > 0])) if marked.any() else _USUAL_WORDS
    weightiest = np.argsort(-sentences[1, 1:], kind="stable")[:_WORDS_SHOWN]
    summary = {
        "words": [[corpus.vocabulary.words[w], round(float(sentences[1, w + 1]), 3)] for w in weightiest],
        "records": len(drawn),
    }
    highlighter = RegressionHighlighter(corpus.vocabulary, records, sentences, float(intercept), usual_words)
    return Model("regression", seed, {}, summary, highlighter)


def restore(parameters: Parameters) -> RegressionHighlighter:
    values = parameters.values
    vocabulary = Vocabulary(values["words"])
    records, sentences = (np.asarray(parameters.arrays[name], float) for name in ("records", "sentences"))
    intercept, usual_words = float(values["intercept"]), float(values["usual_words"])
    finite = all(np.isfinite(part).all() for part in (records, sentences, intercept))
    if not (finite and records.shape == sentences.shape == (2, len(vocabulary))):
        raise ValueError("parameters of the wrong shape or range")
    return RegressionHighlighter(vocabulary, records, sentences, intercept, usual_words)


def _judged_sentences(examples: Sequence[Example], corpus: Corpus) -> tuple[csr_array, np.ndarray]:
    """Word counts of the sentences that a person ruled on, and whether each is mostly underlined."""
    firsts = [np.array([len(corpus.words)])]
    for example, start in zip(examples, corpus.starts[:-1], strict=True):
        worked_on = example.finished or example.spans or example.rejected
        firsts.append(start + (Layout(example.text).sentence_firsts if worked_on else np.zeros(1, int)))
    edges = np.sort(np.concatenate(firsts))
    lengths = np.diff(edges)
    marked = np.add.reduceat(corpus.marks == UNDERLINED, edges[:-1], dtype=int)
    judged = np.logical_or.reduceat(corpus.marks != FREE, edges[:-1])
    counts = _counts(corpus.words[np.repeat(judged, lengths)], lengths[judged], len(corpus.vocabulary))
    # Where people underline only phrases, no sentence is mostly underlined.
    mostly = 2 * marked >= lengths
    return counts, (mostly if 2 * mostly.sum() >= np.count_nonzero(marked) else marked > 0)[judged]


def _fit(counts: csr_array, labels: np.ndarray) -> tuple[np.ndarray, float]:
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.linear_model import LogisticRegression

    weighting = TfidfTransformer().fit(counts)
    fitted = LogisticRegression(max_iter=1000).fit(weighting.transform(counts), labels)
    inverse_frequencies = np.where(counts.sum(axis=0) > 0, weighting.idf_, 0)
    return np.array([inverse_frequencies, fitted.coef_[0]]), float(fitted.intercept_[0])


def _counts(words: np.ndarray, lengths: np.ndarray, size: int) -> csr_array:
    """A row for each run of words."""
    edges = np.append(0, np.cumsum(lengths))
    counts = csr_array(((words != UNKNOWN).astype(float), words.copy(), edges), shape=(len(lengths), size))
    counts.sum_duplicates()
    counts.eliminate_zeros()
    return counts


def _products(words: np.ndarray, lengths: np.ndarray, regression: np.ndarray) -> np.ndarray:
    """The dot product of each run's TF-IDF vector with the coefficients."""
    inverse_frequencies, coefficients = regression
    vectors = _counts(words, lengths, len(coefficients))
    vectors.data *= inverse_frequencies[vectors.indices]
    return (vectors @ coefficients) / np.maximum(np.sqrt(vectors.power(2).sum(axis=1)), 1e-9)
