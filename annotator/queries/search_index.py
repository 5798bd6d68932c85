"""Which records a keyword query matches, as far as the search index can tell without reading them."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

import numpy as np
from django.db.models import F, Q, QuerySet
from numpy.typing import NDArray

from annotator.models import Case, Document, Form, Question
from annotator.models.full_text import SHARD_RECORDS, Ids, engine
from annotator.queries.scope import notes_out_of_scope, with_notes
from modeling.text.index_lookups import AnyPhrase, lookup_for
from modeling.text.query import Bounds, Query
from modeling.text.terms import Term

UNINDEXED = Q(indexed=None) | ~Q(indexed__note_count=F("note_count"))
"""The records that have notes which the index lacks."""

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Candidates:
    """Cases in the order of their ids. Only its notes can decide one that is possible but not certain."""

    cases: Ids
    certain: Mask
    possible: Mask

    @property
    def undecided(self) -> Mask:
        return self.possible & ~self.certain


def candidates_for(
    question: Question, cases: QuerySet[Case], keywords: Query, seconds: float, **ignored: bool
) -> Candidates:
    """Terms that have not been looked up within so many seconds decide nothing."""
    with engine().reading():
        rows = cases.order_by().values_list("pk", "document")
        pairs = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 2)
        ids, documents = pairs[np.argsort(pairs[:, 0])].T
        index = _Index(question.form, documents, time.monotonic() + seconds)
        certain, possible = keywords.bounds(index.bounds, **ignored)
    return Candidates(ids, certain, possible)


def matching_cases(
    question: Question,
    cases: QuerySet[Case],
    keywords: Query,
    progress: Callable[[int, int], None],
    **ignored: bool,
) -> dict[int, bool]:
    """Whether each case matches, however long it takes to read those that the index leaves undecided."""
    found = candidates_for(question, cases, keywords, math.inf, **ignored)
    matches = dict(zip(found.cases.tolist(), found.certain.tolist(), strict=True))
    ids, done = found.cases[found.undecided].tolist(), 0
    for batch in with_notes(question, ids):
        progress(done, len(ids))
        done += len(batch)
        for case, notes in batch:
            matches[case.pk] = keywords.search([note.text for note in notes], **ignored).matched
    return matches


class _Index:
    """Its masks have a place for each of the documents."""

    def __init__(self, form: Form, documents: Ids, deadline: float) -> None:
        self._documents, self._deadline = documents, deadline
        unindexed = Document.objects.filter(UNINDEXED, project=form.project_id).values_list("pk", flat=True)
        self._unindexed = np.isin(documents, list(unindexed))
        self._shards = np.unique(documents[~self._unindexed] // SHARD_RECORDS).tolist()
        self._out_of_scope = np.array(notes_out_of_scope(form), np.int64)

    def bounds(self, term: Term) -> Bounds:
        certain, possible = np.zeros_like(self._unindexed), self._unindexed.copy()
        for lookup in map(lookup_for, term.spellings):
            found = np.ones_like(possible)
            for phrases in lookup.required:
                if time.monotonic() >= self._deadline:
                    return Bounds(certain, np.ones_like(possible))
                found &= self._with_any(phrases)
            certain |= found & lookup.is_exact
            possible |= found | self._with_any(lookup.doubtful)
        return Bounds(certain, possible)

    def _with_any(self, phrases: AnyPhrase) -> Mask:
        notes, documents = engine().find(self._shards, phrases)
        return np.isin(self._documents, documents[~np.isin(notes, self._out_of_scope)])
