"""The records on which highlights are scored, put together from texts in which people marked the evidence.

Sentences are found here by a plain rule, and not by the product's, so that a change to the product cannot
move the reference. Every draw is seeded, and its result depends on the order of a corpus's lines.
"""

import math
import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from operator import mul
from random import Random
from typing import NamedTuple

from benchmarks.corpora import Row
from modeling.text.words import Span

UNDERLINED = 45
WRONG_LABELS = 0.05
MOST_SCORED = 100
SENTENCE_GAP = re.compile(r"[.!?]\s+|\n+")
SENTENCE_END = re.compile(r"[.!?](?!\S)|\n|\Z")


@dataclass(frozen=True)
class Record:
    """`evidence` is None where nobody is taken to have underlined the record."""

    text: str
    label: bool
    evidence: Sequence[Span] | None


class Split(NamedTuple):
    """Every record to score is positive, and has all of its evidence."""

    to_learn: list[Record]
    to_score: list[Record]


@dataclass(frozen=True)
class TopicTask:
    """Records of about ten posts. The evidence is the posts on one topic, a quarter of a positive's."""

    corpus: str
    topic: str
    other_topics: str
    is_all_underlined: bool = False

    def split(self, rows: Sequence[Row]) -> Split:
        rng = Random(0)
        to_learn = self._records(rows, "train", [number % 2 == 0 for number in range(1000)], rng)
        to_score = self._records(rows, "test", [True] * MOST_SCORED, rng)
        return Split(to_learn if self.is_all_underlined else _partly_underlined(to_learn), to_score)

    def _records(self, rows: Sequence[Row], split: str, labels: Sequence[bool], rng: Random) -> list[Record]:
        posts = [(row["labels"][0], row["text"]) for row in rows if row["split"] == split]
        on_topic = [_marked(text, [(0, len(text))]) for topic, text in posts if topic == self.topic]
        others = [_marked(text, []) for topic, text in posts if topic.startswith(self.other_topics)]
        records: list[Record] = []
        while len(records) < len(labels):
            is_positive, count = labels[len(records)], _poisson(10, rng) or 1
            pools = (on_topic if is_positive and rng.random() < 0.25 else others for _ in range(count))
            record = _joined(map(rng.choice, pools))
            if record.label == is_positive:
                records.append(record)
        return records


@dataclass(frozen=True)
class SentenceTask:
    """The evidence is the sentences with a marked mention. A text to score is hidden among `negatives`."""

    corpus: str
    labels: str
    negatives: int

    def split(self, rows: Sequence[Row]) -> Split:
        rng = Random(0)
        learned = [self._text(row) for row in rows if not is_held_out(row)]
        held_out = [self._text(row) for row in rows if is_held_out(row)]
        rng.shuffle(learned)
        pairs = [_joined(learned[first : first + 2]) for first in range(0, len(learned), 2)]
        positives = [text for text in held_out if text.label][:MOST_SCORED]
        negatives = [text for text in held_out if not text.label]
        to_score = []
        for positive in positives:
            around, place = rng.sample(negatives, self.negatives), rng.randrange(self.negatives + 1)
            to_score.append(_joined([*around[:place], positive, *around[place:]]))
        return Split([_perhaps_mislabelled(record, rng) for record in _partly_underlined(pairs)], to_score)

    def _text(self, row: Row) -> Record:
        mentions = _spans(row, self.labels)
        return _marked(row["text"], [_sentences_around(mention, row["text"]) for mention in mentions])


@dataclass(frozen=True)
class PhraseTask:
    """Each text is a record, and the evidence is as people marked it. The test split has none."""

    corpus: str
    label: str

    def split(self, rows: Sequence[Row]) -> Split:
        to_learn = [self._record(row) for row in rows if row["split"] == "train"]
        to_score = [self._record(row) for row in rows if row["split"] == "dev"]
        Random(0).shuffle(to_learn)
        return Split(_partly_underlined(to_learn), [record for record in to_score if record.evidence])

    def _record(self, row: Row) -> Record:
        return Record(row["text"], self.label in row["labels"], _union(_spans(row, f"^{self.label}$")))


_NEWSGROUPS = TopicTask("newsgroups", "soc.religion.christian", "talk.")
TASKS: dict[str, TopicTask | SentenceTask | PhraseTask] = {
    "newsgroups": _NEWSGROUPS,
    "ductal": SentenceTask("cantemist", "^8500", negatives=5),
    "kidney": SentenceTask("codiesp", "^N[12]", negatives=8),
    "invasion": SentenceTask("hallmarks", "invasion", negatives=10),
    "movies": PhraseTask("movies", "neg"),
}
PAPERS_TASK = {"newsgroups-all": replace(_NEWSGROUPS, is_all_underlined=True)}


def is_held_out(row: Row) -> bool:
    """Three in ten of the medical texts, by their ids."""
    return zlib.crc32(row["id"].encode()) % 10 < 3


def _spans(row: Row, labels: str) -> list[Span]:
    return [(span["start"], span["end"]) for span in row["spans"] if re.search(labels, span["label"])]


def _sentences_around(mention: Span, text: str) -> Span:
    start = max((gap.end() for gap in SENTENCE_GAP.finditer(text, 0, mention[0])), default=0)
    return start, next(SENTENCE_END.finditer(text, mention[1] - 1)).end()


def _union(spans: Iterable[Span]) -> list[Span]:
    union: list[Span] = []
    for start, end in sorted(spans):
        first, last = union.pop() if union and start <= union[-1][1] else (start, end)
        union.append((first, max(last, end)))
    return union


def _marked(text: str, evidence: Sequence[Span]) -> Record:
    return Record(text, bool(evidence), _union(evidence))


def _joined(parts: Iterable[Record]) -> Record:
    text, evidence = "", list[Span]()
    for part in parts:
        evidence += ((len(text) + start, len(text) + end) for start, end in part.evidence or ())
        text += f"{part.text}\n\n"
    return Record(text, bool(evidence), evidence)


def _partly_underlined(records: Sequence[Record]) -> list[Record]:
    """Only the first positives keep their evidence."""
    kept = [number for number, record in enumerate(records) if record.label][:UNDERLINED]
    return [each if number in kept else replace(each, evidence=None) for number, each in enumerate(records)]


def _perhaps_mislabelled(record: Record, rng: Random) -> Record:
    """A record that nobody underlined has only a weak label, which is sometimes wrong."""
    is_wrong = record.evidence is None and rng.random() < WRONG_LABELS
    return replace(record, label=record.label != is_wrong)


def _poisson(mean: float, rng: Random) -> int:
    """Knuth's method. Python keeps `random()` the same between releases, where NumPy's draws may change."""
    products = accumulate(iter(rng.random, None), mul)
    return next(count for count, product in enumerate(products) if product <= math.exp(-mean))
