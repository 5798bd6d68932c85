"""The training records as arrays: their features, their labels and what people marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from modeling.errors import Refusal
from modeling.highlighting.blend.keys import PAIR, common_keys, word_keys
from modeling.highlighting.blend.sentences import Sentences
from modeling.highlighting.features import ABSENT, Features
from modeling.highlighting.interface import Example, Progress
from modeling.highlighting.layout import Layout
from modeling.text.folding import fold
from modeling.text.terms import Term
from modeling.text.vocabulary import touched_by
from modeling.text.words import Span

HIDDEN_SHARE = 1 / 3
"""Of the weakly labelled records, in which the query's terms are hidden."""


@dataclass(frozen=True)
class TrainingData:
    features: Features
    sentences: Sentences
    # For each word:
    numbers: np.ndarray
    contexts: np.ndarray
    underlined: np.ndarray
    # For each sentence:
    presence: csr_array
    shares: np.ndarray
    """How much of it is underlined, or NaN where nobody has said."""
    verdicts: np.ndarray
    """1 if it is evidence, 0 if not, NaN if unknown. A first copy speaks for the others."""
    # For each record:
    positive: np.ndarray
    trusted: np.ndarray
    """Whether a person gave the label."""
    finished: np.ndarray


class _Record(NamedTuple):
    """All that training needs of one record's text. `in_term` flags the words of the query's terms."""

    keys: np.ndarray
    contexts: np.ndarray
    underlined: np.ndarray
    in_term: np.ndarray
    sentences: Sentences
    marks: np.ndarray


def read(
    examples: Sequence[Example], terms: Sequence[str], rng: np.random.Generator, progress: Progress
) -> TrainingData:
    searches = [Term(term) for term in terms]
    trusted = np.array([example.final or example.finished or bool(example.spans) for example in examples])
    hides = ~trusted & (rng.random(len(examples)) < HIDDEN_SHARE) & bool(terms)
    records, keys = [], []
    for done, example in enumerate(examples):
        if done % 20 == 0:
            progress("Reading words", done, len(examples))
        if (name := (_Record, *terms)) not in example.cache:
            example.cache[name] = _record(example, searches)
        records.append(example.cache[name])
        keys.append(_without_terms(records[-1]) if hides[done] else records[-1].keys)

    features = Features(common_keys(keys))
    if not len(features.keys):
        raise Refusal("No word occurs in more than one record, so there is nothing to learn. Add records.")
    numbers = np.concatenate([features.number(each) for each in keys])
    sentences = Sentences.joined([record.sentences for record in records])
    shares, verdicts = np.concatenate([record.marks for record in records], axis=1)
    return TrainingData(
        features=features,
        sentences=sentences,
        numbers=numbers,
        contexts=np.concatenate([record.contexts for record in records]),
        underlined=np.concatenate([record.underlined for record in records]),
        presence=features.presence(numbers, sentences.lengths),
        shares=shares,
        verdicts=verdicts,
        positive=np.array([example.label for example in examples], bool),
        trusted=trusted,
        finished=np.array([example.finished for example in examples]),
    )


def _record(example: Example, terms: Iterable[Term]) -> _Record:
    layout, folded = Layout(example.text), fold(example.text)
    keys, mentions = word_keys(layout), (span for term in terms for span in term.find(folded))
    sentences = Sentences.of(layout, keys)
    return _Record(
        keys=keys,
        contexts=layout.contexts,
        underlined=touched_by(example.spans, layout.starts, layout.ends),
        in_term=touched_by(mentions, layout.starts, layout.ends),
        sentences=sentences,
        marks=_marks(example, layout, sentences),
    )


def _without_terms(record: _Record) -> np.ndarray:
    """A label made by a keyword teaches only the keyword, unless the model must sometimes do without it."""
    if not record.in_term.any():
        return record.keys
    keys = record.keys.copy()
    keys[record.in_term] = ABSENT
    keys[1:, PAIR][record.in_term[:-1]] = ABSENT
    return keys


def _marks(example: Example, layout: Layout, sentences: Sentences) -> np.ndarray:
    """Two rows: the sentences' shares and their verdicts."""
    count = len(sentences.lengths)
    if not (example.spans or example.rejected):
        return np.full((2, count), 0 if example.finished else np.nan)
    shares, underlined = _covered(example.spans, layout)
    judged = underlined | _covered(example.rejected, layout)[1] | example.finished
    verdicts = np.full(count, np.nan)
    np.fmax.at(verdicts, np.arange(count) - sentences.copy_of, np.where(judged, underlined, np.nan))
    return np.array([np.where(judged, shares, np.nan), verdicts])


def _covered(spans: Sequence[Span], layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's share of marked words, and whether it was meant: a mark may spill into the next."""
    touched = touched_by(spans, layout.starts, layout.ends)
    shares = np.add.reduceat(touched, layout.sentence_firsts, dtype=int) / layout.sentence_lengths
    meant = shares >= 0.5
    sentence_of = np.repeat(np.arange(len(shares)), layout.sentence_lengths)
    for start, end in spans:
        first, last = np.searchsorted(layout.ends, start, "right"), np.searchsorted(layout.starts, end) - 1
        if start < end and first <= last:
            meant[sentence_of[(first + last) // 2]] = True
    return shares, meant
