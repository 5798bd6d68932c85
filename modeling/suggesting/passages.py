"""Evidence as the short passages that a reviewer reads."""

from typing import NamedTuple

import numpy as np

from modeling.suggesting.ages import ages
from modeling.suggesting.evidence import WHOLE, Evidence
from modeling.suggesting.index import NEGATED, Index
from modeling.suggesting.interface import Passage
from modeling.suggesting.wording import Wording
from modeling.text.context import TAGS

MOST_PASSAGES = 8
# Tokens kept of a long sentence. A cue such as "denies" mostly comes before what it governs.
_BEFORE, _AFTER = 24, 12
_TAG_NAMES = [tuple(tag for bit, tag in enumerate(TAGS) if bits >> bit & 1) for bits in range(WHOLE)]


class AnswerPassages(NamedTuple):
    """An answer's passages, best first, and the most strength that the wording or learning gives one."""

    strength: float
    passages: list[Passage]


def passages_by_answer(
    index: Index, evidence: Evidence, stated: Evidence, wording: Wording
) -> list[dict[int, AnswerPassages]]:
    """The passages by record and answer. `stated` is what the wording found, before learning reordered it."""
    evidence = evidence.where(evidence.answers >= 0)
    groups = index.record_of[index.sentence_of[evidence.tokens]] << 16 | evidence.answers
    order = np.lexsort((evidence.tokens, -evidence.strengths, groups))
    ranks = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    evidence = evidence.where(order[ranks < MOST_PASSAGES])
    sentences = index.sentence_of[evidence.tokens]
    records, notes = index.record_of[sentences], index.note_of[sentences]
    keys = (index.sentence_of[stated.tokens] << 16 | stated.answers).tolist()
    plain = dict(zip(keys, stated.strengths.tolist(), strict=True))
    as_stated = [plain.get(key, 0) for key in (sentences << 16 | evidence.answers).tolist()]
    spans = _clipped(index, evidence, sentences)
    evidence = evidence._replace(
        strengths=np.maximum(evidence.strengths, as_stated), tags=_shown_tags(index, evidence, spans, wording)
    )
    starts, ends = (edges - index.offsets[notes] for edges in spans)
    columns = records, notes - index.first_notes[records], starts, ends, *evidence[1:]
    found: list[dict[int, AnswerPassages]] = [{} for _ in index.records]
    for record, note, start, end, answer, strength, tags in zip(*(c.tolist() for c in columns), strict=True):
        best, passages = found[record].get(answer, (0, []))
        passage = Passage(note, start, end, _TAG_NAMES[tags])
        found[record][answer] = AnswerPassages(max(best, strength), [*passages, passage])
    return found


def _shown_tags(
    index: Index, evidence: Evidence, spans: tuple[np.ndarray, np.ndarray], wording: Wording
) -> np.ndarray:
    """The tags that are true of the passage's own words. A match may have got one from the next sentence."""
    first, after = np.searchsorted(index.starts, spans)
    counts = index.cached(_tags_before)
    tags = evidence.tags & (1 << np.arange(len(TAGS))) @ (counts[:, after] > counts[:, first])
    # An age outside the question's limits only counts as negated.
    is_age = np.isin(evidence.tokens, index.cached(ages)[0]) & (index.tags[evidence.tokens] & NEGATED == 0)
    # Beside "Never smoked" the tag would read as a double negative. Beside a bare no, it gives the reason.
    is_negative = np.array([claim.status == "negated" for claim in wording.claims])
    is_negative[1:] &= not wording.is_yes_no
    return np.where(is_age | is_negative[evidence.answers], tags & ~NEGATED, tags)


def _tags_before(index: Index) -> np.ndarray:
    """Tags × tokens, and one more: how many earlier tokens have the tag."""
    bits = np.append(np.int8(0), index.tags) >> np.arange(len(TAGS), dtype=np.int8)[:, None] & 1
    return bits.cumsum(1, dtype=np.int32)


def _clipped(index: Index, evidence: Evidence, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    first, last = index.first_tokens[sentences], index.first_tokens[sentences + 1] - 1
    length = np.where(evidence.tags & WHOLE, last - first, _BEFORE + _AFTER)
    start = np.maximum(np.minimum(evidence.tokens - _BEFORE, last - length), first)
    end = np.minimum(start + length, last)
    starts, ends = index.spans[sentences].T
    return np.where(start > first, index.starts[start], starts), np.where(end < last, index.ends[end], ends)
