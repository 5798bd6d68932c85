"""A value as one passage gives it, and the features that all kinds of value have."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from modeling.errors import Refusal
from modeling.forms.answer_types import AnswerType, Value
from modeling.suggesting.interface import Passage
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.values import lexicon
from modeling.suggesting.values.snippets import Snippet
from modeling.suggesting.values.topic import ESSENTIAL, Hit, Topic
from modeling.text.words import Span

Features = dict[str, float]
"""Feature values by name.

A name with "=" in it holds a word of the note, unless the prior gives it a weight.
"""

_WINDOW = 6


@dataclass(eq=False)
class Mention:
    """`stands_alone` is false where the answer comes of combining it with others, by a sum or an order."""

    value: float | str
    snippet: Snippet
    place: int
    features: Features
    stands_alone: bool = True
    ratio: tuple[float, float] | None = None  # the part and the whole, of which a count is one

    def score(self, weights: Mapping[str, float]) -> float:
        return sum(weights[name] * amount for name, amount in self.features.items() if name in weights)

    @property
    def span(self) -> Span:
        return self.snippet.tokens[self.place][:2]

    @property
    def passage(self) -> Passage:
        return self.snippet.passage(self.place)


class Anchor(NamedTuple):
    """The answer to the question that this one follows, and its evidence."""

    value: Value
    passages: Sequence[Passage]


class Extractor(Protocol):
    """Finds one kind of value. `prior` weighs its features until there are answers."""

    prior: dict[str, float]

    def mentions(self, record: ParsedRecord, anchor: Anchor | None) -> list[Mention]: ...


def is_allowed(answer_type: AnswerType, value: object) -> bool:
    try:
        answer_type.check(value)
    except Refusal:
        return False
    return True


def has_any(words: Collection[str], wanted: frozenset[str]) -> bool:
    return not wanted.isdisjoint(words)


def topic_features(
    topic: Topic, snippet: Snippet, place: int, *, either_side: bool = True, implied: Features | None = None
) -> Features:
    """`implied` is how far the value itself stands for a word of the question, as "kg" does for weight."""

    def nearest(hits: list[Hit]) -> float:
        return max((snippet.closeness(hit, place, either_side=either_side) for hit in hits), default=0)

    near = dict.fromkeys(topic.weights, 0.0) | (implied or {})
    for hit in snippet.hits:
        near |= {word: max(near[word], nearest([hit])) for word in hit.words}
    total = sum(topic.weights.values()) or 1
    above = {word for each in snippet.above for word in each.named} - snippet.named
    essential = min((near[word] for word, weight in topic.weights.items() if weight == ESSENTIAL), default=0)
    keyword = nearest(snippet.keywords)
    return {
        "bias": 1,
        "topic": sum(near[word] * weight for word, weight in topic.weights.items()) / total,
        "essential words": essential,
        "topic above": sum(weight for word, weight in topic.weights.items() if word in above) / total,
        "keyword": keyword,
        # Otherwise a keyword or a cue that repeats the wording would count twice.
        "keyword alone": max(0, keyword - essential),
        "cue": max(0, nearest(snippet.cues) - max(essential, keyword)),
    }


def context_features(snippet: Snippet, place: int, form: str) -> Features:
    """A value's tags and the words around it, which have no weight until people's answers give them one."""
    before, after = snippet.before(place, _WINDOW), snippet.after(place, _WINDOW)
    section = snippet.section[1]
    names = [*snippet.tags(place), f"form={form}", f"section={section}", f"{form} in section={section}"]
    names += [f"previous={''.join(before[-1:])}", f"next={''.join(after[:1])}"]
    return (
        dict.fromkeys(names, 1.0)
        | {f"before={word}": 0.7 for word in before}
        | {f"after={word}": 0.7 for word in after}
        | {
            f"sentence={word}": 0.4
            for word in snippet.stems
            if word.isalnum() and word not in lexicon.FUNCTION_WORDS
        }
    )
