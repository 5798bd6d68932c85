"""The evidence that a question's wording and keywords give, before anyone has answered."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from modeling.suggesting import statuses
from modeling.suggesting.asides import is_aside
from modeling.suggesting.evidence import NO_ANSWER, Evidence
from modeling.suggesting.index import NEGATED, Index
from modeling.suggesting.patterns import NO_HITS, Hits, least_in_note, union
from modeling.suggesting.phrases import any_literal
from modeling.suggesting.wording import Claim, Wording
from modeling.text import query

_KEYWORD = -25  # An admin's own keyword outranks any match of the wording.
_UNMATCHED_QUERY = 90
_PLAIN = 70
_NORMAL = any_literal("normal, unremarkable, clear, intact, benign, negative, no, free, uninvolved")
_CALLED_NORMAL, _ANOTHER_KIND, _MERELY_NAMED = 40, 70, 110
_MAY_HAVE_ENDED = 20


def find_evidence(wording: Wording, index: Index) -> Evidence:
    topic, keywords = wording.topic.find(index), _keyword_hits(wording.keywords, index)
    evidence = (_yes_no if wording.is_yes_no else _one_choice)(wording, topic, keywords, index)
    # A keyword's hit has a raw strength above 1, and is never set aside.
    evidence = evidence.where(
        ~is_aside(index, evidence.tokens, wording.asides) | (evidence.raw_strengths > 1)
    )
    return evidence.of_relatives() if wording.is_about_family else evidence


def _one_choice(wording: Wording, topic: Hits, keywords: Hits, index: Index) -> Evidence:
    topic = union([topic, keywords])
    rivals = {claim.status for claim in wording.claims}
    found = [Evidence.of(NO_ANSWER, topic)]
    for answer, claim in enumerate(wording.claims):
        hits = topic if claim.subject == wording.topic else _on_topic(claim, topic, index)
        hits = hits.where(_has_status(hits, claim.status, index, rivals))
        # A former smoker is also called a smoker, and does not smoke.
        costs = statuses.uncertainty_costs(hits, index, claim.status) + _MAY_HAVE_ENDED * (
            "past" in rivals and claim.status != "past"
        )
        own = _keyword_hits((claim.keywords,), index)
        # A negative choice may have "smok*" for its keyword, or "never smoked".
        own = own.where((own.tags & NEGATED == 0) | (claim.status == "negated"))
        found += [Evidence.of(answer, hits.plus(costs)), Evidence.of(answer, own)]
    return Evidence.joined(found)


def _yes_no(wording: Wording, topic: Hits, keywords: Hits, index: Index) -> Evidence:
    claim, opposite = wording.claims
    present, absent = (1, 0) if claim.status == "negated" else (0, 1)
    hits = claim.subject.find(index)
    is_yes = _has_status(hits, claim.status, index, {claim.status, opposite.status})
    yes, no = hits.where(is_yes), hits.where(~is_yes)
    yes, no = (
        yes.plus(statuses.uncertainty_costs(yes, index, claim.status)),
        no.plus(statuses.uncertainty_costs(no, index, opposite.status)),
    )

    # The topic without the finding is some evidence against it, and more so beside "normal".
    stated = index.sentence_of[
        np.concatenate([each.tokens[each.costs < _PLAIN] for each in (yes, no, keywords)])
    ]
    topic, others = (
        each.where(~np.isin(index.sentence_of[each.tokens], stated))
        for each in (topic, wording.others.find(index))
    )
    costs = np.minimum(_CALLED_NORMAL + 6 * statuses.steps_to(_NORMAL, topic, index), _MERELY_NAMED)
    is_denied = keywords.tags & NEGATED > 0
    return Evidence.joined(
        [
            Evidence.of(0, yes),
            Evidence.of(1, no),
            Evidence.of(absent, topic.plus(costs)),
            Evidence.of(absent, others.plus(np.where(others.tags, _MERELY_NAMED, _ANOTHER_KIND))),
            Evidence.of(present, keywords.where(~is_denied)),
            Evidence.of(absent, keywords.where(is_denied)),
        ]
    )


def _on_topic(claim: Claim, topic: Hits, index: Index) -> Hits:
    """A choice's words, at a cost for their distance from what the question is about."""
    hits = claim.subject.find(index)
    if not len(hits.tokens):
        return hits
    near = topic.nearest(index, hits.tokens, 1 + claim.elsewhere // 30).costs
    elsewhere = claim.elsewhere + least_in_note(index, topic, hits.tokens) // 2
    return hits.plus(np.minimum(np.minimum(near, elsewhere), claim.alone))


def _has_status(hits: Hits, status: str, index: Index, rivals: Collection[str]) -> np.ndarray:
    """`rivals` are the statuses of the question's answers. The past is told apart only if one needs that."""
    distinguishes_past = "past" in rivals or "current" in rivals
    is_past = statuses.is_past(hits, index) if distinguishes_past else np.zeros(len(hits.tokens), bool)
    if status == "past":
        return is_past
    is_negated = statuses.is_negated(hits, index, is_result="positive" in rivals)
    if status == "negated":
        return is_negated & ~is_past if "past" in rivals else is_negated | is_past
    return ~is_negated & ~is_past


def _keyword_hits(sources: tuple[str, ...], index: Index) -> Hits:
    found = []
    for source in filter(str.strip, sources):
        for record, first_note in zip(index.records, index.first_notes.tolist(), strict=False):
            match = _query(source).search([note.text for note in record.notes])
            cost = _KEYWORD if match.matched else _UNMATCHED_QUERY
            offsets = index.offsets[first_note:]
            found += [(offsets[note] + start, offsets[note] + end, cost) for note, start, end in match.hits]
    if not found or not len(index.starts):
        return NO_HITS
    starts, ends, costs = np.array(sorted(found)).T
    first = np.minimum(np.searchsorted(index.ends, starts, "right"), len(index.ends) - 1)
    last = np.maximum(np.searchsorted(index.starts, ends) - 1, first)
    return Hits(first, costs, (index.tags[first] & index.tags[last]).astype(int))


@lru_cache(1024)
def _query(source: str) -> query.Query:
    return query.parse(source)
