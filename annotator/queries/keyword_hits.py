"""Where the keywords of a form's questions stand in a record."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from annotator.models import Note, Question
from annotator.queries.chart_search import parsed
from annotator.queries.weak_labels import reads_text
from modeling.text import context, query
from modeling.text.structure import Structure


def keyword_hits(questions: Sequence[Question], notes: Sequence[Note]) -> dict[int, list[dict[str, Any]]]:
    """Each question's hits, in reading order. A hit of a choice's keywords has that choice's code.

    One that the rule for weak labels passes over, as negated for instance, is marked `ignored`.
    """
    texts = [note.text for note in notes]
    places: dict[int, dict[query.Hit, str]] = {question.pk: {} for question in questions}
    passed_over: dict[int, set[query.Hit]] = defaultdict(set)
    for question in questions:
        for choice, keywords, ignored in _searches(question):
            match = parsed(keywords).search(texts, **ignored)
            others = set(match.ignored) - places[question.pk].keys() if any(ignored.values()) else set()
            passed_over[question.pk] |= others
            places[question.pk] = dict.fromkeys([*match.hits, *others], choice) | places[question.pk]
        places[question.pk] = _without_doubles(places[question.pk])
    spans = defaultdict(set)
    for hit in (hit for hits in places.values() for hit in hits):
        spans[hit.note].add((hit.start, hit.end))
    scopes = {index: context.scopes(Structure(texts[index]), around=sorted(spans[index])) for index in spans}

    def described(hit: query.Hit, choice: str) -> dict[str, Any]:
        place = {"note": notes[hit.note].pk, "start": hit.start, "end": hit.end}
        tags = context.tags_at(scopes[hit.note], hit.start, hit.end)
        if choice:
            # "Never smoker" holds its own cue, and is not negated as a sign of never having smoked.
            at_start = context.tags_at(scopes[hit.note], hit.start, hit.start + 1)
            tags = tuple(tag for tag in tags if tag in at_start)
        return place | {"tags": tags} | ({"choice": choice} if choice else {})

    return {
        pk: [
            described(hit, choice) | {"ignored": hit in passed_over[pk]}
            for hit, choice in sorted(hits.items())
        ]
        for pk, hits in places.items()
    }


def has_keywords(question: Question) -> bool:
    return any(_searches(question))


def _without_doubles(places: dict[query.Hit, str]) -> dict[query.Hit, str]:
    """Within a choice's "former smoker", the question's own "smoker" says nothing more."""
    kept: dict[query.Hit, str] = {}
    reach = (-1, 0)
    for hit in sorted(places, key=lambda hit: (hit.note, hit.start, -hit.end)):
        if places[hit] or (hit.note, hit.end) > reach:
            kept[hit] = places[hit]
        reach = max(reach, (hit.note, hit.end))
    return kept


def _searches(question: Question) -> Iterator[tuple[str, str, dict[str, bool]]]:
    """A choice's code, a query, and which mentions it ignores. The first has a place."""
    for choice in question.answer_type.categories:
        if choice.keywords and not choice.retired:
            yield choice.code, choice.keywords, {}
    if question.keywords:
        yield "", question.keywords, {}
    if (rule := question.label_rule) and reads_text(rule):
        yield "", rule.pattern, rule.ignored
