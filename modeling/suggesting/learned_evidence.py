"""What learning adds to the evidence that the wording finds."""

from collections.abc import Collection

import numpy as np

from modeling.suggesting.asides import has_aside
from modeling.suggesting.evidence import FAINTEST_SHOWN, NO_ANSWER, Evidence
from modeling.suggesting.index import Index
from modeling.suggesting.tables import Table, Tables
from modeling.suggesting.wording import Wording

# The log-odds that a sentence's triggers must add, for it to be evidence where the wording finds none.
_TRIGGERED, _TRIGGERED_AGAINST = 0.7, 1.2
_LIKE_A_QUOTE = 2.5
_RELATED = 2.0
_LAST_RESORT = 1e-3
_MOST_FALLBACKS = 3  # The best sentence may have been dismissed.


def with_learned(
    evidence: Evidence, index: Index, wording: Wording, tables: Tables, dismissed: Collection[int]
) -> Evidence:
    """Triggers, quotes and rejections add sentences and change their order. They hide none."""
    bearing = _scores(tables.bearing, index, 1)[:, 0]
    support = _scores(tables.triggers, index, len(wording.claims) + 1)
    if wording.is_yes_no:
        support[:, 1] = -support[:, 0]
    quotable = np.flatnonzero(bearing >= _LIKE_A_QUOTE)
    bears = np.zeros(len(bearing), bool)
    bears[quotable] = bears[index.sentence_of[evidence.tokens]] = True
    # A word that merely goes with "no", such as another illness, is no evidence for it.
    needed = np.where(bears[:, None] | ~_is_negative(wording), _TRIGGERED, _TRIGGERED_AGAINST)
    places, answers = np.nonzero(support[:, :-1] + np.minimum(bearing, 0)[:, None] >= needed)
    places, answers = np.append(places, quotable), np.append(answers, np.full(len(quotable), NO_ANSWER))
    added = Evidence.of_sentences(index, places, answers, np.full(len(places), FAINTEST_SHOWN))
    added = added.where(~has_aside(index, wording.asides)[places])
    evidence = Evidence.joined([evidence, added]).usable(index, dismissed)

    sentences = index.sentence_of[evidence.tokens]
    gains = support[sentences, evidence.answers] + bearing[sentences]
    # The raw strength stays under 1, so that a keyword's hit stays first.
    raised = 1 - (1 / evidence.raw_strengths - 1) * np.expm1(-gains.clip(0) / 4)
    factors = np.where(gains < 0, np.exp(gains.clip(max=0) / 2), raised)
    factors = np.where(evidence.raw_strengths > 1, 1 + np.tanh(gains / 4) / 10, factors)
    return evidence._replace(strengths=evidence.strengths * factors)


def nearest(
    wanted: np.ndarray,
    evidence: Evidence,
    index: Index,
    wording: Wording,
    tables: Tables,
    dismissed: Collection[int],
) -> Evidence:
    """For each record's `wanted` answer, which has no evidence, the sentence that comes nearest, if any does.

    That is one on the question's topic, one that is worded like the evidence in other records, or else one
    with a weak trigger.
    """
    answers = wanted[index.record_of]
    # A like sentence says no only where it names another kind of the same thing.
    can_be_alike = ~_is_negative(wording) | wording.asks_the_kind
    is_open = (answers != NO_ANSWER) & can_be_alike[answers] & (index.sentence_tags == 0)
    is_open &= ~has_aside(index, wording.asides)
    scores = np.zeros(len(answers))
    if tables.related and is_open.any():
        related = tables.related.of_sentences(index)[:, 0] / np.sqrt(
            np.diff(index.first_tokens).clip(10) / 10
        )
        leaning = _scores(tables.context, index, len(wording.claims) + 1)[np.arange(len(answers)), answers]
        scores = is_open * (related >= _RELATED) * np.tanh((related + 4 * leaning) / 20).clip(0)
    if tables.triggers and is_open.any():
        # Words that all explain the same answers share their weight, and may each fall short.
        support = tables.triggers.of_sentences(index)[np.arange(len(answers)), answers]
        scores = np.maximum(scores, is_open * (support >= _TRIGGERED / 2) * support * _LAST_RESORT)
    places = np.flatnonzero(scores)
    places = places[index.best_in_records(places, scores[places], _MOST_FALLBACKS)]

    sentences = index.sentence_of[evidence.tokens]
    # A risk named in a consent bears on the question, and leaves the answer at no.
    is_doubted = wording.is_yes_no & (answers[sentences] == 1)
    on_topic = evidence._replace(
        answers=answers[sentences], strengths=evidence.strengths / 2 + scores[sentences]
    )
    on_topic = on_topic.where(
        (answers[sentences] != NO_ANSWER) & ((evidence.answers == NO_ANSWER) | is_doubted)
    )
    alike = Evidence.of_sentences(index, places, answers[places], scores[places])
    found = Evidence.joined([on_topic, alike]).usable(index, dismissed)
    found = found.where(index.best_in_records(index.sentence_of[found.tokens], found.strengths, 1))
    return found._replace(strengths=np.full(len(found.tokens), FAINTEST_SHOWN))


def _scores(table: Table | None, index: Index, width: int) -> np.ndarray:
    return table.of_sentences(index) if table else np.zeros((len(index.spans), width), np.float32)


def _is_negative(wording: Wording) -> np.ndarray:
    return np.array([claim.status == "negated" for claim in wording.claims])
