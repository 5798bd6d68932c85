"""Finding records by id, or by a keyword query over their notes."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from django.db.models import Q, QuerySet

from annotator.models import WAITING, Case, Question
from annotator.queries.scope import BATCH, with_notes
from annotator.queries.search_index import candidates_for
from annotator.queries.weak_labels import INDEX_SECONDS, MOST_SECONDS, Excerpt, excerpt_of
from modeling.text import query

MOST_FOUND = 50


@dataclass(frozen=True, kw_only=True)
class Found(Excerpt):
    """An excerpt, with the record's place on the form."""

    entry: int
    awaits_review: bool


@dataclass
class Findings:
    records: int
    searched: int
    found: list[Found]
    at_least: int
    at_most: int
    """The two bound the matches from where this part began to the end of the list."""


def search_ids(cases: QuerySet[Case], text: str, start: int) -> Findings:
    cases = cases.filter(Q(document__key__icontains=text) | Q(document__patient_key__icontains=text))
    found = [
        Excerpt(case.pk, case.document.key, case.document.patient_key, before="patient ")
        for case in cases.select_related("document").order_by("document__key")[start : start + MOST_FOUND]
    ]
    records = cases.count()
    left = max(records - start, 0)
    return Findings(records, start + len(found), _on_the_form(found), left, left)


def search_notes(question: Question, cases: QuerySet[Case], text: str, start: int) -> Findings:
    """The next matches in the order of the cases' ids, which training does not change between parts."""
    keywords, deadline = query.parse(text), time.monotonic() + MOST_SECONDS
    candidates = candidates_for(question, cases, keywords, INDEX_SECONDS)
    ids, certain, possible = candidates.cases, candidates.certain, candidates.possible
    possible[:start] = certain[:start] = False

    def read(places: list[int]) -> Iterator[tuple[int, Excerpt | None]]:
        """Decides each record, until the time is up."""
        for case, notes in chain.from_iterable(with_notes(question, ids[places].tolist())):
            place = int(ids.searchsorted(case.pk))
            match = keywords.search([note.text for note in notes])
            certain[place] = possible[place] = match.matched
            yield place, excerpt_of(case, notes, match.hits) if match.matched else None
            if time.monotonic() >= deadline:
                return

    found, searched = [], 0
    # No record is needed beyond the one that is sure to fill the page.
    for place, excerpt in read(np.flatnonzero(possible & (certain.cumsum() - certain < MOST_FOUND)).tolist()):
        found += [excerpt] if excerpt else []
        searched = place + 1
        if len(found) == MOST_FOUND:
            break
    if not possible[searched:].any():
        searched = len(ids)
    if start == 0 and time.monotonic() < deadline:
        undecided = np.flatnonzero(candidates.undecided).tolist()
        _finish_if_in_time(read(undecided), len(undecided), deadline)
    return Findings(len(ids), searched, _on_the_form(found), int(certain.sum()), int(possible.sum()))


def _finish_if_in_time(steps: Iterator[object], count: int, deadline: float) -> None:
    """Give up as soon as the pace shows that the end is out of reach, so that nobody waits for nothing."""
    began = time.monotonic()
    for done, _ in enumerate(steps, 1):
        if done >= BATCH and began + (time.monotonic() - began) * count / done > deadline:
            return


def _on_the_form(excerpts: list[Excerpt]) -> list[Found]:
    cases = Case.objects.filter(pk__in=[excerpt.case for excerpt in excerpts])
    entries = {pk: (entry, status) for pk, entry, status in cases.values_list("pk", "entry", "entry__status")}
    return [
        Found(**vars(each), entry=entries[each.case][0], awaits_review=entries[each.case][1] in WAITING)
        for each in excerpts
        if each.case in entries
    ]
