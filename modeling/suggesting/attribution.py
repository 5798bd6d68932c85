"""Which answer a sentence is listed for, where it was found for several, or is not about the patient."""

import numpy as np

from modeling.suggesting.evidence import NO_ANSWER, Evidence
from modeling.suggesting.index import FAMILY, HYPOTHETICAL, Index
from modeling.suggesting.wording import Wording

_YES, _NO = 0, 1
# Just above the raw strength of `_MERELY_NAMED` in matching.py: the topic, neither stated nor denied.
_MERE_MENTION = 0.34


def attribute_sentences(evidence: Evidence, index: Index, wording: Wording, chosen: np.ndarray) -> Evidence:
    """`chosen` is each record's suggested answer, which keeps at least one passage."""
    if not wording.has_states:
        return evidence  # "Left and right" supports both.
    evidence = evidence.where(evidence.answers != NO_ANSWER)
    sentences = index.sentence_of[evidence.tokens]
    suggested = chosen[index.record_of[sentences]]
    is_chosen = evidence.answers == suggested
    is_of_a_relative = evidence.tags & FAMILY > 0
    own = np.flatnonzero(is_chosen)
    is_needed = np.zeros(len(sentences), bool)
    is_needed[own[index.best_in_records(sentences[own], (evidence.strengths - is_of_a_relative)[own], 1)]] = (
        True
    )

    is_kept = np.ones(len(sentences), bool)
    if wording.is_yes_no and wording.claims[_YES].status != "negated":
        is_doubted = (evidence.answers == _YES) & (evidence.tags & (FAMILY | HYPOTHETICAL) > 0)
        evidence = evidence._replace(answers=np.where(is_doubted & ~is_chosen, _NO, evidence.answers))
        is_kept = is_needed | ~(is_doubted & is_chosen & is_of_a_relative)
        # Beside "gout, treated", a bare "has gout" does not speak against treatment.
        is_silent = (
            (evidence.answers == _NO) & (evidence.raw_strengths < _MERE_MENTION) & (evidence.tags == 0)
        )
        is_kept &= ~(is_silent & (suggested == _YES))

    order = np.lexsort((~is_chosen, -evidence.strengths, ~is_needed, sentences))
    order = order[is_kept[order]]
    return evidence.where(order[np.diff(sentences[order], prepend=-1) > 0])
