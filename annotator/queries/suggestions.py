"""A record's suggestions as they are stored, and as a reviewer gets them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from annotator.models import CachedSuggestions, Entry, Note
from annotator.queries.suggester_examples import record_of
from annotator.queries.suggester_questions import SuggestedQuestions, digest
from modeling import suggesting
from modeling.forms.answer_types import Value
from modeling.suggesting import Suggestion

Json = dict[str, Any]

MOST_CANDIDATES = 8
MOST_PASSAGES = 5
# A longer chart waits for the worker, rather than keep its reviewer waiting.
MOST_CHARACTERS_AT_ONCE = 300_000


@dataclass(frozen=True)
class Shown:
    """The suggestions to show, by variable: the suggester's `own` as stored, and `outside` sources'."""

    own: Mapping[str, Json] = field(default_factory=dict)
    outside: Mapping[str, list[Json]] = field(default_factory=dict)


class Basis:
    """What a suggestion was made from. Its passages name notes by their order, so any change voids it."""

    def __init__(self, questions: SuggestedQuestions, notes: Sequence[Note]) -> None:
        read = digest([(note.key, note.date, len(note.text)) for note in notes])
        self._digests = {variable: f"{asked} {read}" for variable, asked in questions.digests.items()}

    def holds(self, variable: str, stored: Json | None) -> bool:
        return stored is not None and stored["basis"] == self._digests.get(variable)

    def stored(self, variable: str, suggestion: Suggestion, version: int | None) -> Json:
        """`version` is None where the wording and keywords alone gave it."""
        return {
            "basis": self._digests[variable],
            "version": version,
            "value": suggestion.value,
            "proposal": _proposal(suggestion),
            "conflict": suggestion.conflict,
            "candidates": [
                {"value": each.value, "passages": each.passages[:MOST_PASSAGES]}
                for each in suggestion.candidates[:MOST_CANDIDATES]
            ],
        }


def _proposal(suggestion: Suggestion) -> tuple[Value | None, float | None]:
    """The answer that could be left to the model, and its confidence. A record that is silent is a no."""
    if suggestion.score is not None:
        return suggestion.score > 0.5, round(max(suggestion.score, 1 - suggestion.score), 5)
    return suggestion.value, round(suggestion.probability, 5) or None


def suggestions_for(
    questions: SuggestedQuestions, entry: Entry, notes: Sequence[Note], needed: Collection[str]
) -> dict[str, Json]:
    """The worker's suggestions, by variable. If a `needed` one is not ready, the wording gives it now."""
    if not questions.asked:
        return {}
    basis = Basis(questions, notes)
    cached = CachedSuggestions.objects.filter(entry=entry).values_list("by_variable", flat=True).first() or {}
    found = {variable: stored for variable, stored in cached.items() if basis.holds(variable, stored)}
    lacking = questions.digests.keys() - found.keys()
    if lacking & set(needed) and sum(len(note.text) for note in notes) <= MOST_CHARACTERS_AT_ONCE:
        [fresh] = suggesting.train(questions.asked, []).suggest([record_of(entry, notes)])
        found |= {variable: basis.stored(variable, fresh[variable], None) for variable in lacking}
    return found


def as_shown(stored: Mapping[str, Any], notes: Sequence[Note]) -> Json:
    """A stored suggestion as a reviewer gets it: without the probability, which would bias them."""
    candidates = [
        {
            "value": each["value"],
            "passages": [
                {"note": notes[index].pk, "start": start, "end": end, "tags": tags}
                for index, start, end, tags in each["passages"]
            ],
        }
        for each in stored["candidates"]
    ]
    return {"version": stored["version"], "conflict": stored["conflict"], "candidates": candidates}
