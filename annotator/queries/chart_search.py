"""Keyword queries within one record: a reviewer's search, and the project's term lists."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from annotator.errors import Refusal
from annotator.models import Entry, Note
from annotator.queries.scope import notes_in_scope
from modeling.text import query

MOST_HITS = 2000

Json = dict[str, Any]

parsed = lru_cache(maxsize=1024)(query.parse)
"""A cached parser for stored queries, with which every record is searched."""


@dataclass(frozen=True)
class Findings:
    hits: list[Json] = field(default_factory=list)
    more: bool = False
    remark: str = ""


def search_record(entry: Entry, typed: str) -> Findings:
    """What cannot be read as a query, such as "head and neck", is sought as a phrase."""
    notes, problem = notes_in_scope(entry), ""
    try:
        keywords = query.parse(typed)
    except Refusal as refusal:
        problem = str(refusal)
        if not (phrase := query.as_phrase(typed)):
            return Findings(remark=problem)
        keywords = phrase
    match = keywords.search([note.text for note in notes])
    if match.matched and match.hits:
        return Findings(_places(notes, match.hits), len(match.hits) > MOST_HITS)
    return Findings(remark=problem or _why_none(match, typed))


def term_list_hits(entry: Entry, notes: list[Note]) -> list[Json]:
    texts, found = [note.text for note in notes], []
    for terms in () if entry.read_in_full else entry.form.project.term_lists.all():
        match = parsed(terms.query).search(texts)
        hits = _places(notes, match.hits) if match.matched else []
        found.append({"name": terms.name, "colour": terms.colour, "hits": hits})
    return found


def _places(notes: list[Note], hits: list[query.Hit]) -> list[Json]:
    return [{"note": notes[hit.note].pk, "start": hit.start, "end": hit.end} for hit in hits[:MOST_HITS]]


def _why_none(match: query.Match, typed: str) -> str:
    if match.hits:
        return "Some of the terms are here, but the record does not meet the whole query."
    if match.ignored:
        return "It is here, but only outside the limits in square brackets."
    return f"Only whole words are found. Try {typed}*" if typed.isalpha() else "Nothing in this record."
