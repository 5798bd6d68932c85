"""The dates in a record that may answer a question, each with its features."""

import re
from collections.abc import Collection, Iterator

from modeling.forms.answer_types.date import Date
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
from modeling.suggesting.values.snippets import Snippet, SnippetFinder
from modeling.suggesting.values.tokens import stems, tokenized
from modeling.suggesting.values.topic import Hit, Topic
from modeling.suggesting.values.wording import Wording
from modeling.text.dates import DateMention, Order

_LINES_ABOVE = 3
_NOTE_DATE_WORDS = stems(
    "date of the : study exam examination test procedure service report visit collection"
)
_DATE_LABEL = re.compile(r"date\b")
_OF_THE_PAST = stems("ago previous previously prior")


class DateExtractor:
    prior = {
        "bias": -5.0,
        "topic": 4.0,
        "essential words": 4.5,
        "topic above": 1.5,
        "keyword": 1.5,
        "keyword alone": 7.0,
        "cue": 6.5,
        "anchor": 9.0,
        "anchor's note": 2.0,
        "anchor's heading": 6.5,
        "above the anchor": 4.8,
        "not the anchor": -3.0,
        "form=note": -3.3,
        "form=relative": -0.7,
        "form=no year": -0.3,
        "date label": 1.0,
        "nearer date": -2.0,
        "dated otherwise": -6.5,
        "dated in the note": -2.5,
        "earlier": -2.5,
        "planned": -3.0,
        "after the note": -2.0,
        "either order": -0.7,
        "day first": -0.4,
        "negated": -3.5,
        "hypothetical": -3.0,
        "family": -6.0,
    }

    def __init__(
        self, question: QuestionSpec, answer_type: Date, wording: Wording, cues: Collection[str]
    ) -> None:
        self._type, self._wording = answer_type, wording
        self._topic = Topic(question.wording)
        self._finder = SnippetFinder(question, self._topic, cues)

    def mentions(self, record: ParsedRecord, anchor: Anchor | None) -> list[Mention]:
        snippets = list(self._finder.snippets(record, _offsets_around(record, anchor), below=1))
        anchored = _anchored(snippets, anchor) if anchor else {}
        # "The date of that result" is of the one passage, but "the date of the stroke" may be of any.
        is_bound = bool(anchored) and anchor is not None and self._wording.is_bound_to(anchor.value)
        is_ambiguous = any(len(each.values) > 1 for snippet in snippets for each in snippet.sentence.dates)
        orders = {order for note in record.notes if is_ambiguous for order in tokenized(note).date_orders}
        found = [
            each for snippet in snippets for each in self._within(snippet, orders, anchored.get(snippet))
        ]
        for snippet, hit in anchored.items():
            for mention in found:
                mention.features |= _anchor_features(mention, snippet, hit, is_bound=is_bound)
        return [each for each in self._one_date_a_note(found) if is_allowed(self._type, each.value)]

    def _within(self, snippet: Snippet, orders: set[Order], anchor: Hit | None) -> Iterator[Mention]:
        hits = [anchor] if anchor else snippet.keywords + snippet.hits + snippet.cues
        places = [snippet.place_at(each.start) for each in snippet.sentence.dates]
        closeness = [max((snippet.closeness(hit, place) for hit in hits), default=0) for place in places]
        for written, place, own in zip(snippet.sentence.dates, places, closeness, strict=True):
            features = self._features(snippet, place, written.kind)
            features |= {
                "nearer date": own < max(closeness),
                "date label": "date" in snippet.before(place, 6),
            }
            for value, reading in _readings(written, orders, snippet.note.date):
                yield Mention(value, snippet, place, features | reading)
        if snippet.note.date and hits:
            place = max(hits, key=lambda hit: sum(self._topic.weights[word] for word in hit.words)).first
            is_earlier = has_any(snippet.before(place, 8), lexicon.EARLIER) or has_any(
                snippet.stems, _OF_THE_PAST
            )
            features = self._features(snippet, place, "note") | {
                "dated otherwise": max(closeness, default=0) ** 0.5,
                "earlier": is_earlier or snippet.section[1].endswith("history"),
                "planned": has_any(snippet.stems, lexicon.PLANNED),
            }
            yield Mention(snippet.note.date, snippet, place, features)

    def _features(self, snippet: Snippet, place: int, form: str) -> Features:
        return topic_features(self._topic, snippet, place) | context_features(snippet, place, form)

    def _one_date_a_note(self, mentions: list[Mention]) -> list[Mention]:
        """A note's own date counts once, by its best sentence, and less if the note writes a likely date."""
        written = [each for each in mentions if "form=note" not in each.features]
        dated = {each.snippet.number for each in written if each.score(self.prior) > 0}
        best: dict[int, Mention] = {}
        for mention in sorted(mentions, key=lambda each: -each.score(self.prior)):
            if "form=note" in mention.features:
                mention.features["dated in the note"] = mention.snippet.number in dated
                best.setdefault(mention.snippet.number, mention)
        return written + [best[number] for number in sorted(best)]


def _anchor_features(mention: Mention, snippet: Snippet, hit: Hit, *, is_bound: bool) -> Features:
    is_written = "form=note" not in mention.features
    if mention.snippet is snippet:
        closeness = snippet.closeness(hit, mention.place)
        if is_bound:
            # The question's words say no more than the anchor does.
            return {
                "topic": 0,
                "essential words": 0,
                "anchor": closeness**0.25,
                "anchor's note": not is_written,
            }
        return {"anchor": max(0, closeness - mention.features["essential words"])}
    if not is_bound:
        return {}
    features: Features = dict.fromkeys(
        ["topic", "essential words", "topic above", "keyword", "keyword alone"], 0
    )
    if is_written and mention.snippet.number == snippet.number and not snippet.sentence.dates:
        lines, label = snippet.index - mention.snippet.index, mention.snippet.before(mention.place, 5)
        if "date" in label and _NOTE_DATE_WORDS.issuperset(label):
            return features | {"anchor's heading": 1}
        if 0 < lines <= _LINES_ABOVE:
            return features | {"above the anchor": 1.1 - 0.1 * lines}
    return features | {"not the anchor": 1}


def _offsets_around(record: ParsedRecord, anchor: Anchor | None) -> dict[int, list[int]]:
    """Offsets in the anchor's first passage, in the sentences above it, and at date labels."""
    if not anchor or not anchor.passages:
        return {}
    passage = anchor.passages[0]
    note = record.notes[passage.note]
    last = max(tokenized(note).sentences_at([passage.end - 1]), default=0)
    above = note.structure.sentences[max(0, last - _LINES_ABOVE) : last + 1]
    labels = _DATE_LABEL.finditer(note.structure.folded)
    return {passage.note: [*(start for start, _ in above), *(label.start() for label in labels)]}


def _anchored(snippets: list[Snippet], anchor: Anchor) -> dict[Snippet, Hit]:
    """Where the anchor's value stands: in its first passage, or else in the first snippet that has it."""
    for snippet in snippets:
        numbers = [each.start for each in snippet.sentence.quantities if each.value == anchor.value]
        if anchor.passages:
            note, start, end, _ = anchor.passages[0]
            if snippet.number != note or not snippet.sentence.start < end <= snippet.sentence.end + 1:
                continue
            named = [snippet.tokens[hit.first].start for hit in snippet.hits]
            numbers = (
                [each for each in numbers if start <= each < end] or named or [max(start, snippet.start)]
            )
        if numbers:
            place = snippet.place_at(numbers[0])
            return {snippet: Hit(place, place + 1)}
    return {}


def _readings(written: DateMention, orders: set[Order], note_date: str) -> Iterator[tuple[str, Features]]:
    """Both orders of day and month, unless the record's other dates show which it uses."""
    values = written.values
    if len(values) > 1 and len(orders) == 1:
        values = values[:1] if "month first" in orders else values[1:]
    for index, value in enumerate(values):
        is_later = bool(note_date) and value[: len(note_date)] > note_date
        yield value, {"either order": len(values) > 1, "day first": index, "after the note": is_later}
