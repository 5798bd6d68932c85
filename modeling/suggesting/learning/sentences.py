"""Learning which sentences bear on a question, apart from which answer they support."""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from modeling.suggesting.learning.cohort import Cohort, is_widespread, stacked
from modeling.suggesting.learning.examples import Examples, Verdict
from modeling.suggesting.learning.triggers import LEAST_WEIGHT, MOST_TRIGGERS, trigger_weights
from modeling.suggesting.tables import Table, top_weights

# The log-odds that a sentence is quoted, with nothing of the wording and with a plain statement of it.
_QUOTED_ANYWAY, _QUOTED_IF_PLAIN = -2.5, 1.5
_PRIOR_BOOST = 1.5
_MOST_RELATED = 300
_PSEUDO_COUNT = 3


class LabelledSentences(NamedTuple):
    """Sentences that people judged, as parallel arrays and a row of features for each."""

    rows: csr_array
    patients: np.ndarray
    folds: np.ndarray
    verdicts: np.ndarray
    outcomes: np.ndarray
    strengths: np.ndarray

    @classmethod
    def of(cls, examples: Examples, cohort: Cohort, patients: np.ndarray, folds: np.ndarray) -> Self:
        records, *others = np.reshape(examples.sentences, (-1, 4)).T
        records = records.astype(int)
        return cls(stacked(examples.sentence_rows, cohort.names), patients[records], folds[records], *others)

    def where(self, chosen: np.ndarray) -> Self:
        return type(self)(*(column[np.flatnonzero(chosen)] for column in self))

    def often(self, verdict: Verdict) -> np.ndarray:
        """For each feature, whether sentences with it got the verdict in several patients' records."""
        given = self.where(self.verdicts == verdict)
        return is_widespread(given.rows, given.patients)


def bearing(labelled: LabelledSentences, cohort: Cohort, seed: int, *, only_demotes: bool) -> Table | None:
    """The log-odds that features add to a sentence's being quoted, rather than rejected or passed over."""
    if not len(labelled.verdicts) or not len(cohort.names):
        return None
    offsets = _QUOTED_ANYWAY + (_QUOTED_IF_PLAIN - _QUOTED_ANYWAY) * labelled.strengths.clip(0, 1)
    # A rejected sentence was suggested, whatever found it. One that was passed over may be good too.
    offsets[labelled.verdicts == Verdict.REJECTED] = _QUOTED_IF_PLAIN
    offsets[labelled.verdicts == Verdict.NOT_QUOTED] = _QUOTED_ANYWAY
    labels, prior_boost = labelled.verdicts == Verdict.QUOTED, np.full(len(cohort.names), _PRIOR_BOOST)
    weights = trigger_weights(labelled.rows, labels, offsets, prior_boost, np.random.default_rng(seed))
    if only_demotes:
        weights = weights.clip(max=0) * labelled.often(Verdict.REJECTED)
    else:
        weights *= (weights < 0) | labelled.often(Verdict.QUOTED)
    return top_weights(cohort.names, weights[:, None], MOST_TRIGGERS, LEAST_WEIGHT)


def related(examples: Examples, cohort: Cohort) -> Table | None:
    """The log of how much commoner features are in the wording's evidence than in other sentences."""
    found = stacked(examples.in_evidence, cohort.names).sum(0)
    expected = cohort.sentence_shares * examples.evidence_count
    lifts = np.log((found + _PSEUDO_COUNT) / (expected + _PSEUDO_COUNT))
    return top_weights(cohort.names, lifts.clip(0)[:, None], _MOST_RELATED, np.log(2))
