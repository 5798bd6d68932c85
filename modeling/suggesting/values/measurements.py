"""The measurements and scores in a record that may answer a question, each with its features."""

import math
import re
from collections.abc import Collection, Iterator

from modeling.forms.answer_types.number import Number
from modeling.suggesting.interface import QuestionSpec
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.values import lexicon
from modeling.suggesting.values.mentions import (
    Anchor,
    Features,
    Mention,
    context_features,
    has_any,
    is_allowed,
    topic_features,
)
from modeling.suggesting.values.shorthand import DIMENSIONS
from modeling.suggesting.values.snippets import Snippet, SnippetFinder
from modeling.suggesting.values.tokens import NUMBER, Sentence, stem, stems
from modeling.suggesting.values.topic import Topic
from modeling.suggesting.values.wording import Wording
from modeling.text.quantities import Quantity
from modeling.text.units import converted, dimension

_AGE_WORDS = stems("age old")
_IS_AN_AGE = re.compile(r"[\s-]*(?:old|of age)\b|(?<=y/o)|(?<=yo)|(?<=y\.o)")
_MAY_END_AN_AGE = re.compile(r"y[/.]?o\b(?<![a-z]yo)")
_HALVES = {stem("systolic"): "upper", stem("diastolic"): "lower"}
_PAIRED = stems("pressure bp systolic diastolic")
_COMPONENTS = stems("primary secondary tertiary")
_AWAY = stems("from away below above beneath")
_SIGNS = ("topic", "essential words", "topic above", "keyword", "cue")
_REPEATED = 0.85
_WARMEST_CELSIUS = 50
_FURTHEST_UNITS = 20_000  # Nobody gives a weight in kilograms as milligrams.


class MeasurementExtractor:
    prior = {
        "bias": -6.5,
        "topic": 4.5,
        "essential words": 5.0,
        "topic above": 1.0,
        "keyword": 1.5,
        "keyword alone": 8.0,
        "cue": 7.5,
        "unit": 1.5,
        "no unit": -0.3,
        "unit missing": -4.0,
        "unasked unit": -0.5,
        "time": -5.0,
        "in the wording": -4.0,
        "in words": -0.7,
        "one in words": -2.5,
        "unasked pair": -1.5,
        "comparator": -1.5,
        "goal": -6.0,
        "change": -6.0,
        "field": 0.8,
        "a distance": -5.0,
        "a component": -2.0,
        "called a total": 1.0,
        "form=sum": 1.0,
        "longer name": -1.5,
        "another's name": -2.0,
        "negated": -1.5,
        "hypothetical": -5.5,
        "family": -6.0,
        "other half": -6.0,
        "other end": -0.3,
        "form=side": -3.5,
        "form=term": -4.0,
        "form=label": -1.5,
    }

    def __init__(
        self, question: QuestionSpec, answer_type: Number, wording: Wording, cues: Collection[str]
    ) -> None:
        self._type, self._wording = answer_type, wording
        self._topic = Topic(question.wording, ignored=wording.unit_words)
        self._finder = SnippetFinder(question, self._topic, cues)
        self._measures = {word: DIMENSIONS[word] for word in self._topic.weights if word in DIMENSIONS}
        self._is_age = has_any(list(self._measures)[:1], _AGE_WORDS) and dimension(wording.unit) in (
            "",
            "time",
        )
        self._unit = wording.unit or "year" * self._is_age
        self._dimension = dimension(self._unit) or (
            "" if self._unit else next(iter(self._measures.values()), "")
        )
        # "A 3 cm mass": a size needs its unit, and stands on either side of the thing.
        self._is_size = self._dimension == "length" and has_any(self._measures, lexicon.GENERAL_WORDS)
        self._is_unit_enough = self._dimension in ("exposure", "mass index") or not self._topic.weights

    def mentions(self, record: ParsedRecord, anchor: Anchor | None) -> list[Mention]:
        snippets = self._finder.snippets(
            record, self._unit_offsets(record), below=1, has_value=self._has_value
        )
        return [mention for snippet in snippets for mention in self._within(snippet)]

    def _has_value(self, sentence: Sentence) -> bool:
        return any(self._allowed_value(quantity) is not None for quantity in sentence.quantities)

    def _allowed_value(self, quantity: Quantity) -> float | None:
        value = self._value(quantity)
        return value if value is not None and is_allowed(self._type, value) else None

    def _unit_offsets(self, record: ParsedRecord) -> dict[int, list[int]]:
        """Where a unit may give the answer without any word of the question."""
        if not self._is_age and not (self._is_unit_enough and self._unit):
            return {}
        pattern = _MAY_END_AN_AGE if self._is_age else re.compile(re.escape(self._unit.split("-")[0]))
        return {
            number: [found.start() for found in pattern.finditer(note.structure.folded)]
            for number, note in enumerate(record.notes)
        }

    def _within(self, snippet: Snippet) -> Iterator[Mention]:
        last: tuple[int, str, Features] | None = None
        for quantity in snippet.sentence.quantities:
            if (value := self._allowed_value(quantity)) is None:
                continue
            place, implied = snippet.place_at(quantity.start), self._implied(snippet, quantity)
            features = topic_features(self._topic, snippet, place, either_side=self._is_size, implied=implied)
            if self._is_unit_enough and self._has_unit(quantity):
                features |= {"topic": 1, "essential words": 0.8}
            if last and last[1] == quantity.unit and _shares_name(snippet, last[0], place):
                features |= {name: max(features[name], _REPEATED * last[2][name]) for name in _SIGNS}
            last = place, quantity.unit, features
            if any(features[name] for name in _SIGNS):
                features |= context_features(snippet, place, quantity.role)
                features |= self._quantity_features(quantity) | self._wording_features(
                    snippet, place, quantity
                )
                yield Mention(value, snippet, place, features)

    def _value(self, quantity: Quantity) -> float | None:
        """A quantity's value in the question's unit, or None if it measures something else."""
        value, unit = quantity.value, quantity.unit
        if self._dimension == "temperature" and not unit:
            unit = "°f" if value > _WARMEST_CELSIUS else "°c"
        if unit and self._dimension and dimension(unit) != self._dimension:
            return None
        if unit and unit != self._unit and (exact := converted(value, unit, self._unit)) is not None:
            if value and not 1 / _FURTHEST_UNITS < abs(exact / value) < _FURTHEST_UNITS:
                return None
            value = round(exact, 1 if abs(exact) >= 10 else 3)
            if self._type.whole and not self._is_age:
                return round(value)
        return math.floor(value) if self._is_age and self._type.whole else value

    def _has_unit(self, quantity: Quantity) -> bool:
        return bool(quantity.unit) and (quantity.unit == self._unit or bool(self._dimension))

    def _implied(self, snippet: Snippet, quantity: Quantity) -> Features:
        implied = {word: 1.0 for word, role in _HALVES.items() if role == quantity.role}
        if self._is_age and quantity.unit and _IS_AN_AGE.match(snippet.note.structure.folded, quantity.end):
            implied |= dict.fromkeys(_AGE_WORDS, 1.0)
        elif not self._is_age and self._has_unit(quantity):
            implied |= dict.fromkeys(self._measures, 0.8 if self._is_size else 0.5)
        return {word: amount for word, amount in implied.items() if word in self._topic.weights}

    def _quantity_features(self, quantity: Quantity) -> Features:
        has_unit, role = self._has_unit(quantity), quantity.role
        needs_unit = self._is_size or self._is_unit_enough or (self._dimension == "time" and not self._is_age)
        wants_second = self._wording.has(stems("diastolic denominator"))
        is_other_end = role == ("low" if self._wording.wanted == "highest" else "high")
        return {
            "unit": has_unit,
            f"unit={quantity.unit}": 1,
            "unit missing" if needs_unit else "no unit": bool(self._unit or self._dimension)
            and not quantity.unit,
            "unasked unit": bool(quantity.unit) and not has_unit,
            "time": dimension(quantity.unit) in ("time", "clock") and not has_unit,
            "in the wording": quantity.value in self._wording.numbers,
            "in words": quantity.in_words,
            "one in words": quantity.in_words and quantity.value == 1 and not quantity.unit,
            "unasked pair": role in ("upper", "lower") and not self._wording.has(_PAIRED),
            "comparator": bool(quantity.comparator),
            "other half": role in (("part", "upper") if wants_second else ("whole", "lower"))
            or (is_other_end and self._wording.wanted == "total"),
            "other end": is_other_end,
            f"digits={len(str(int(abs(quantity.value))))}": 1,
        }

    def _wording_features(self, snippet: Snippet, place: int, quantity: Quantity) -> Features:
        named = {
            at for hit in snippet.hits + snippet.keywords + snippet.cues for at in range(hit.first, hit.last)
        }
        own = self._topic.weights.keys()
        before = snippet.before(place, 4)
        is_limit = quantity.role in ("low", "high") or bool(quantity.comparator)
        is_reference = is_limit and (before[-2:] == [NUMBER, "("] or {"normal", "("} <= set(before))
        is_distance = self._is_size and (has_any(snippet.after(place, 1), _AWAY) or before[-1:] == ["within"])
        last_name = max((at for at in named if at < place), default=place)
        between = snippet.stems[last_name + 1 : place]
        nouns = [at for at in range(last_name + 1, place) if _may_be_a_name(snippet, at)]
        return {
            "goal": has_any(snippet.before(place, 6), lexicon.GOALS.difference(own)) or is_reference,
            "change": has_any(before[-3:] + snippet.after(place, 2), lexicon.CHANGES.difference(own))
            or before[-1:] in (["by"], ["up"], ["down"]),
            "field": last_name < place
            and set(between) <= lexicon.FILLERS | {":", "=", ")"}
            and ":" in between,
            "a distance": is_distance and stem("distance") not in own,
            "a component": has_any(snippet.before(place, 6), _COMPONENTS.difference(own))
            and not self._is_size,
            "called a total": has_any(snippet.before(place, 6), lexicon.TOTALS),
            "earlier": has_any(before, lexicon.EARLIER) or before[-1:] == ["from"],
            # "Weight limit 10 lb" is no weight, and in "sodium 140, chloride 99" only the first is a sodium.
            "longer name": nouns[:1] == [last_name + 1] and not self._is_size,
            "another's name": bool(nouns) and NUMBER in between[: nouns[-1] - last_name],
        }


def _shares_name(snippet: Snippet, last: int, place: int) -> bool:
    """Whether a number shares the name of the last one, as in "was 55% in May and 25% in June"."""
    around = [*range(last + 1, place), *range(place + 1, min(place + 2, len(snippet.tokens)))]
    is_joined = has_any(snippet.stems[last + 1 : place], frozenset({"and", "to", "then"}))
    return is_joined and not any(_may_be_a_name(snippet, at) for at in around)


def _may_be_a_name(snippet: Snippet, place: int) -> bool:
    start, end, word = snippet.tokens[place]
    is_verb_or_adverb = snippet.note.structure.folded.endswith(("ed", "ly", "ing"), start, end)
    return word.isalnum() and word not in lexicon.FUNCTION_WORDS | lexicon.FILLERS and not is_verb_or_adverb
