"""What each candidate would add to a query, counted by running the query with and without it."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from modeling import terminology
from modeling.errors import Refusal
from modeling.related_terms.candidates import Candidate, Relation, candidates_for
from modeling.related_terms.corpus import Corpus
from modeling.related_terms.variants import Variants
from modeling.terminology.thesaurus import key
from modeling.text import query
from modeling.text.query_editing import with_alternative

MOST_TERMS = 10
MOST_OFFERS = 25
MOST_ABSENT = 5
_MOST_TRIED = 60


@dataclass
class Offer:
    term: str
    relation: Relation
    related_to: str
    keywords: str
    """The query with the term added."""
    meanings: list[str]
    """What it stands for, if it is an abbreviation with several meanings."""
    added: int = 0
    example: tuple[int, query.Hit] | None = None
    """A record and a place in it: a record that the term would add, if there is one."""


@dataclass(frozen=True)
class Offers:
    best_first: list[Offer]
    skipped: int
    """How many terms were not looked up. They are the first, since the last are being written."""
    counted: int
    """How many of the corpus's records the counts cover, from the first on."""


@dataclass(frozen=True)
class _Trial:
    offer: Offer
    records: set[int]
    alone: query.Query
    widened: query.Query


def offers_for(
    terms: Sequence[str], keywords: str, corpus: Corpus, *, ignored: Mapping[str, bool], seconds: float
) -> Offers:
    """`terms` are as in `Query.terms`, and `ignored` holds the switches of `Query.search`.

    Looking up and counting each stop after about so many seconds.
    """
    terminology.load()
    written, variants = query.parse(keywords), Variants(corpus)
    found, skipped, deadline = dict[str, _Trial](), len(terms), time.monotonic() + seconds
    for term in reversed(terms[-MOST_TERMS:]):
        for trial in _trials(term, _candidates(term, written, corpus, variants), keywords, corpus):
            found.setdefault(key(trial.offer.term), trial)
        skipped -= 1
        if time.monotonic() >= deadline:
            break
    present = sorted((each for each in found.values() if each.records), key=lambda each: -len(each.records))
    counted = _count(present[:_MOST_TRIED], written, corpus, ignored, time.monotonic() + seconds)
    ranked = sorted((trial.offer for trial in present if trial.offer.example), key=_rank)
    absent = [trial.offer for trial in found.values() if not trial.records]
    return Offers(ranked[:MOST_OFFERS] + absent[:MOST_ABSENT], skipped, counted)


def _candidates(term: str, written: query.Query, corpus: Corpus, variants: Variants) -> list[Candidate]:
    # Beside "pulmonary embolism", PE is not a physical examination.
    meanings = terminology.meanings(term)
    if len(meanings) > 1 and any(map(written.mentions_any, meanings)):
        return []
    candidates = [
        each for each in candidates_for(term, corpus, variants) if not written.mentions_any(each.term)
    ]
    # "Ischemic stroke" finds nothing that "stroke" does not.
    names = [f" {key(each.term)} " for each in candidates]
    return [
        each
        for each, own in zip(candidates, names, strict=True)
        if each.relation != Relation.NARROWER or not any(name != own and name in own for name in names)
    ]


def _trials(term: str, candidates: list[Candidate], keywords: str, corpus: Corpus) -> Iterator[_Trial]:
    for name, relation in candidates:
        widened, meanings = with_alternative(keywords, term, name), terminology.meanings(name)
        try:
            queries = query.parse(f'"{name}"'), query.parse(widened)
        except Refusal:  # The query is as long as it may be.
            continue
        offer = Offer(name, relation, term, widened, meanings if len(meanings) > 1 else [])
        yield _Trial(offer, corpus.records_with(name), *queries)


def _count(
    trials: list[_Trial], written: query.Query, corpus: Corpus, ignored: Mapping[str, bool], deadline: float
) -> int:
    """Fill in each offer's count and example, and say how many records that covers."""
    for record, notes in enumerate(corpus.records):
        here = [trial for trial in trials if record in trial.records]
        is_matched = bool(here) and written.search(notes, **ignored).matched
        matches = []
        for trial in here:
            if record and time.monotonic() >= deadline:
                return record
            matches.append(None if is_matched else trial.widened.search(notes, **ignored))
        for trial, match in zip(here, matches, strict=True):
            offer, counting = trial.offer, match.hits if match and match.matched else None
            if not offer.example or (counting and not offer.added):
                own = trial.alone.search(notes).hits
                offer.example = record, next((hit for hit in own if hit in (counting or ())), own[0])
            offer.added += counting is not None
    return len(corpus.records)


def _rank(offer: Offer) -> tuple[bool, bool, int]:
    """The sort key: offers that add records come first, and among them those that surely mean the same."""
    return not offer.added, offer.relation == Relation.NARROWER or bool(offer.meanings), -offer.added
