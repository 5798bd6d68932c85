"""The counts in a record that may answer a question such as "How many samples were positive?"."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise

from modeling.forms.answer_types.number import Number
from modeling.suggesting.interface import QuestionSpec
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.values import lexicon
from modeling.suggesting.values.count_forms import CountedSnippet
from modeling.suggesting.values.mentions import (
    Anchor,
    Features,
    Mention,
    context_features,
    has_any,
    topic_features,
)
from modeling.suggesting.values.snippets import SnippetFinder
from modeling.suggesting.values.topic import Topic
from modeling.suggesting.values.wording import Wording
from modeling.text.quantities import Quantity

_VERBS = lexicon.LOOKED_AT | lexicon.WITH_FINDING
_NOT_A_NOUN = lexicon.FUNCTION_WORDS | _VERBS | lexicon.DENIALS
_SURE_FORMS = frozenset({"form=ratio", "form=before the noun", "form=field"})
_RATIO = re.compile(r"/(?<=[\divx]/)[\divx]")
_LARGEST_COUNT = 10_000


class CountExtractor:
    prior = {
        "bias": -6.0,
        "topic": 1.0,
        "essential words": 1.0,
        "topic above": 1.5,
        "keyword": 1.0,
        "keyword alone": 6.0,
        "cue": 1.0,
        "form=before the noun": 6.5,
        "form=after the noun": 4.0,
        "form=field": 6.5,
        "form=ratio": 2.0,
        "named ratio": 6.5,
        "nearby ratio in brackets": 6.0,
        "nearby ratio": 3.5,
        "ratio in brackets alone": 3.0,
        "form=zero": 4.5,
        "form=one": 2.0,
        "noun follows": -4.0,
        "noun precedes": -1.5,
        "identifier": -6.0,
        "range": -3.0,
        "beside a ratio": -5.0,
        "other finding": -8.0,
        "no finding": -3.2,
        "only looked at": -2.0,
        "with a verdict": 1.5,
        "none with the finding": 2.0,
        "article": 1.5,
        "count follows": -4.0,
        "doubted": -2.0,
        "hypothetical": -2.5,
        "family": -5.0,
    }

    def __init__(
        self, question: QuestionSpec, answer_type: Number, wording: Wording, cues: Collection[str]
    ) -> None:
        self._limit = _LARGEST_COUNT if answer_type.maximum is None else answer_type.maximum
        self._counted = wording.counted
        self._topic = Topic(question.wording, optional=_VERBS, head=wording.counted)
        self._finder = SnippetFinder(question, self._topic, cues)
        self._wants_part = wording.has(lexicon.WITH_FINDING | {"with"})

    def mentions(self, record: ParsedRecord, anchor: Anchor | None) -> list[Mention]:
        ratios = {
            number: [found.start() for found in _RATIO.finditer(note.structure.folded)]
            for number, note in enumerate(record.notes)
        }
        found: list[Mention] = []
        for snippet in self._finder.snippets(record, ratios, below=3):
            counted = CountedSnippet(snippet, self._counted)
            counts = [each for each in snippet.sentence.quantities if self._is_count(each)]
            written = self._ratios(counted, counts)
            written += self._plain_counts(counted, counts, written)
            found += [each for each in written if not (found and _merge_repeat(found[-1], each))]
            if counted.nouns and not any(each.ratio for each in written):
                found += self._unwritten(counted, written)
        for mention, following in pairwise(found):
            if "form=one" in mention.features and _is_soon_after(following, mention):
                mention.features["count follows"] = has_any(following.features, _SURE_FORMS)
        counts_in_prose = {each.value for each in found if "form=before the noun" in each.features} - {1}
        for mention in found:
            if "form=ratio" in mention.features and mention.ratio:
                # "Two positive samples" shows what a bare "2/9" is about.
                mention.features["ratio near it"] += not counts_in_prose.isdisjoint(mention.ratio)
                mention.features |= _ratio_grade(mention.features)
        return found

    def _is_count(self, quantity: Quantity) -> bool:
        is_plain = not quantity.unit and quantity.role in ("", "part", "whole", "low", "high")
        return is_plain and quantity.value % 1 == 0 and 0 <= quantity.value <= self._limit

    def _mention(self, counted: CountedSnippet, place: int, value: float, form: str) -> Mention:
        features = topic_features(self._topic, counted.snippet, place) | context_features(
            counted.snippet, place, form
        )
        # A denial can only be wrong about a record that has no count, so it may be believed more readily.
        features["none with the finding"] = self._wants_part and not value
        return Mention(int(value), counted.snippet, place, features)

    def _ratios(self, counted: CountedSnippet, counts: list[Quantity]) -> list[Mention]:
        snippet, found = counted.snippet, list[Mention]()
        for part, whole in pairwise(counts):
            if (part.role, whole.role) != ("part", "whole"):
                continue
            place, ratio = snippet.place_at(whole.start), (part.value, whole.value)
            same = next((each for each in found if each.ratio == ratio), None)
            if same and ("(" in snippet.before(place, 4) or snippet.before(place, 1) == [","]):
                same.features["ratio in brackets"] = 1
                continue
            # "No growth in 2 of 2 cultures".
            is_denied = (
                part.value == whole.value
                and counted.opens_noun_phrase(place)
                and "negated" in snippet.tags(place)
            )
            is_denied = is_denied and snippet.before(place, 1) != ["("]
            value = whole.value if not self._wants_part else 0 if is_denied else part.value
            mention = self._mention(counted, place, value, "ratio")
            mention.ratio = ratio
            mention.features |= _ratio_features(counted, place) | {"in words": part.in_words}
            found.append(mention)
        return found

    def _plain_counts(
        self, counted: CountedSnippet, counts: list[Quantity], ratios: list[Mention]
    ) -> list[Mention]:
        found = []
        for count in (each for each in counts if each.role not in ("part", "whole")):
            place = counted.snippet.place_at(count.start)
            form = counted.form(place)
            restated = [each for each in ratios if each.ratio and count.value in each.ratio]
            if restated and form == "before the noun":
                restated[0].features["ratio of it"] = 1
            elif form != "loose" or not (count.in_words and count.value < 2):
                mention = self._mention(counted, place, count.value, form)
                mention.features |= {
                    "in words": count.in_words,
                    "range": bool(count.role),
                    "beside a ratio": bool(ratios),
                    "identifier": counted.is_identifier(place),
                    "total word": has_any(counted.label(place), lexicon.TOTALS),
                    "doubted": has_any(counted.snippet.after(place, 3), lexicon.DOUBTS),
                }
                finding = self._field_finding if form == "field" else self._prose_finding
                mention.features |= finding(counted, place)
                found.append(mention)
        return found

    def _field_finding(self, counted: CountedSnippet, place: int) -> Features:
        """In "Number of swollen joints: 3", a word that the question lacks names a finding."""
        label = counted.label(place)
        label = label[max((at for at, word in enumerate(label) if word in lexicon.COUNT_WORDS), default=0) :]
        known = lexicon.COUNT_WORDS.union(lexicon.FUNCTION_WORDS, self._topic.weights)
        modifiers = label[: label.index(self._counted)] if self._counted in label else label
        is_qualified = any(word.isalpha() and word not in known for word in modifiers)
        has_finding = has_any(label, lexicon.WITH_FINDING | {"with"}) or (
            is_qualified and not has_any(label, lexicon.LOOKED_AT - lexicon.COUNT_WORDS)
        )
        return {"other finding": has_finding != self._wants_part or has_any(label, lexicon.DENIALS)}

    def _prose_finding(self, counted: CountedSnippet, place: int) -> Features:
        label, after = counted.label(place), counted.snippet.after(place, 10)
        has_finding = has_any(label + after, lexicon.WITH_FINDING)
        if not self._wants_part:
            return {"with a verdict": has_finding or has_any(label + after, lexicon.DENIALS)}
        is_denied = has_any(label + after, lexicon.DENIALS) and label[-1:] != ["no"]
        return {
            "other finding": is_denied and not has_any(after[:3], lexicon.WITH_FINDING),
            "no finding": not has_finding,
            "only looked at": not has_finding and has_any(after, lexicon.LOOKED_AT),
        }

    def _unwritten(self, counted: CountedSnippet, written: list[Mention]) -> Iterator[Mention]:
        """A denial gives 0, and a noun in the singular gives 1."""
        snippet, noun = counted.snippet, counted.nouns[0]
        has_count = any("form=before the noun" in each.features for each in written)
        is_denied = (
            counted.is_denied() if self._wants_part else "negated" in snippet.tags(noun) and not has_count
        )
        if is_denied:
            yield self._mention(counted, noun, 0, "zero")
        elif not has_count and snippet.note.structure.folded[snippet.tokens[noun].end - 1] != "s":
            one = self._mention(counted, noun, 1, "one")
            one.features["article"] = has_any(snippet.before(noun, 5), frozenset({"a", "an"}))
            one.features["no finding"] = self._wants_part and not has_any(snippet.stems, lexicon.WITH_FINDING)
            yield one


def _ratio_features(counted: CountedSnippet, place: int) -> Features:
    snippet = counted.snippet
    is_named = counted.opens_noun_phrase(place) or counted.follows_noun(place)
    previous, following = "".join(snippet.before(place, 1)), "".join(snippet.after(place, 1))
    return {
        "ratio of it": is_named,
        "ratio near it": counted.is_named_nearby,
        "ratio in brackets": (previous, following) == ("(", ")"),
        "noun precedes": not is_named and previous.isalpha() and previous not in _NOT_A_NOUN,
        "noun follows": not is_named and following.isalpha() and following not in _NOT_A_NOUN,
        "identifier": not counted.nouns and has_any(snippet.before(place, 3), lexicon.LABELS),
        "total word": has_any(snippet.before(place, 12), lexicon.TOTALS),
    }


def _ratio_grade(features: Features) -> Features:
    """One grade in place of three signs, whose sum would outweigh any sign that the ratio is a repeat."""
    is_near, is_in_brackets = features.pop("ratio near it"), features.pop("ratio in brackets")
    if features.pop("ratio of it"):
        return {"named ratio": 1}
    if is_near:
        return {"nearby ratio in brackets" if is_in_brackets else "nearby ratio": 1}
    return {"ratio in brackets alone": is_in_brackets}


def _is_soon_after(mention: Mention, last: Mention) -> bool:
    return mention.snippet.number == last.snippet.number and mention.snippet.index - last.snippet.index <= 2


def _merge_repeat(last: Mention, mention: Mention) -> bool:
    """Takes in a bare ratio that only repeats the sentence before, as where a line break parts them."""
    if not mention.ratio or mention.features["ratio of it"] or mention.snippet is last.snippet:
        return False
    if not (last.features["essential words"] or last.features["topic"] or last.features.get("ratio near it")):
        return False
    is_same = mention.value == last.value and last.ratio in (None, mention.ratio)
    is_open = has_any(last.features, _SURE_FORMS - {"form=field"}) and not last.features.get(
        "ratio in brackets"
    )
    if is_absorbed := is_same and is_open and _is_soon_after(mention, last):
        last.features["ratio in brackets"], last.ratio = 1, mention.ratio
    return is_absorbed
