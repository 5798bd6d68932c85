"""The terms that may mean what a keyword means, and how each is related to it."""

from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from modeling import terminology
from modeling.related_terms import abbreviations
from modeling.related_terms.corpus import Corpus
from modeling.related_terms.variants import Variants, reordered
from modeling.terminology.thesaurus import key, singular_and_plural


class Relation(StrEnum):
    SYNONYM = "synonym"
    ABBREVIATION = "abbreviation"
    DEFINITION = "definition"
    INITIALS = "initials"
    INFLECTION = "inflection"
    SPELLING = "spelling"
    NARROWER = "narrower"


class Candidate(NamedTuple):
    term: str
    relation: Relation


def candidates_for(keyword: str, corpus: Corpus, variants: Variants) -> list[Candidate]:
    """The related terms that the notes have, and the terminology's synonyms whether or not they do."""
    phrase, found = _plain_form(keyword, corpus), dict[str, Candidate]()
    synonyms = terminology.synonyms(phrase)
    for relation, terms in _proposals(phrase, synonyms, corpus, variants):
        for term in terms:
            is_present = corpus.mentions(term) and (
                term.islower() or abbreviations.is_searchable(corpus, term)
            )
            if is_present or term in synonyms:
                found.setdefault(key(term), Candidate(_as_written(term, corpus), relation))
    return list(found.values())


def _proposals(
    phrase: str, synonyms: list[str], corpus: Corpus, variants: Variants
) -> Iterator[tuple[Relation, list[str]]]:
    """A term that is proposed twice keeps its first relation."""
    short = [name for name in synonyms if not name.islower()]
    names = [name for name in synonyms if name.islower()]
    longer = abbreviations.common_extensions(corpus, phrase)
    yield Relation.ABBREVIATION, short
    yield Relation.SYNONYM, names
    yield (
        Relation.DEFINITION,
        [each for name in (phrase, *names) for each in abbreviations.defined(corpus, name)],
    )
    for name in (phrase, *longer):
        listed = _used_alike(
            [*terminology.abbreviations(name), *terminology.meanings(name)], [phrase, *names], corpus
        )
        yield Relation.ABBREVIATION, [each for each in listed if not each.islower()]
        yield Relation.SYNONYM, listed
        yield Relation.INITIALS, list(abbreviations.initialisms(corpus, name))
    yield (
        Relation.INFLECTION,
        [*variants.inflections(phrase), *(f"{name}s" for name in short if len(name) > 2)],
    )
    yield Relation.SPELLING, list(variants.spellings(phrase))
    yield Relation.SYNONYM, [each for name in names for each in singular_and_plural(name)]
    yield Relation.SYNONYM, [each for name in (phrase, *names) for each in reordered(name)]
    yield (
        Relation.NARROWER,
        [each for name in terminology.narrower(phrase) for each in singular_and_plural(name)],
    )


def _used_alike(terms: list[str], names: list[str], corpus: Corpus) -> list[str]:
    """The terms that stand among the same words as the names, or all of them if no name occurs."""
    own = [mention for name in names for mention in corpus.mentions(name)]
    return [
        term
        for term in terms
        if not own or corpus.similarity(own, corpus.mentions(term)) >= abbreviations.SIMILAR
    ]


def _as_written(term: str, corpus: Corpus) -> str:
    """A brand name has a capital even within a sentence."""
    inside = [mention.written for mention in corpus.mentions(term) if mention.before.rstrip()[-1:].islower()]
    return term.capitalize() if 2 * inside.count(term.capitalize()) > len(inside) else term


def _plain_form(keyword: str, corpus: Corpus) -> str:
    """A keyword with wildcards is looked up as the commonest thing that it matches."""
    if "*" not in keyword and "?" not in keyword:
        return key(keyword)
    written = Counter(key(mention.written) for mention in corpus.mentions(keyword))
    return max(written, key=written.__getitem__, default=key(keyword.replace("*", "").replace("?", "")))
