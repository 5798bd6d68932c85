"""Bounds on how much text is held and worked on at once."""

import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import TypeVar

from modeling.suggesting.interface import Record

Item = TypeVar("Item")

_MOST_LABELLED, _LABELLED_CHARACTERS = 2000, 100_000_000
_MOST_UNANSWERED, _UNANSWERED_CHARACTERS = 2000, 10_000_000
_BATCH_RECORDS, _BATCH_CHARACTERS = 500, 1_500_000


def size(record: Record) -> int:
    return sum(len(note.text) for note in record.notes)


def batches(items: Iterable[Item], record_of: Callable[[Item], Record]) -> Iterator[list[Item]]:
    batch, characters = list[Item](), 0
    for item in items:
        batch.append(item)
        characters += size(record_of(item))
        if len(batch) == _BATCH_RECORDS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def is_labelled(record: Record) -> bool:
    return bool(record.answers) or any(record.rejections.values()) or any(record.quotes.values())


def for_training(records: Iterable[Record], seed: int) -> list[Record]:
    """Records that people have worked on, then others. Each part is a random draw, in a random order."""
    rng, labelled, others, seen = random.Random(seed), list[Record](), list[Record](), 0
    for record in records:
        if is_labelled(record):
            labelled.append(record)
            continue
        seen += 1
        if len(others) < _MOST_UNANSWERED:
            others.append(record)
        elif (place := rng.randrange(seen)) < _MOST_UNANSWERED:
            others[place] = record
    rng.shuffle(labelled)
    rng.shuffle(others)
    if len(labelled) > _MOST_LABELLED or sum(map(size, labelled)) > _LABELLED_CHARACTERS:
        labelled = _within(_LABELLED_CHARACTERS, _round_robin(labelled)[:_MOST_LABELLED])
    return labelled + _within(_UNANSWERED_CHARACTERS, others)


def _round_robin(records: list[Record]) -> list[Record]:
    """The records ordered so that questions take turns, and one with few answers keeps them all."""
    counts, turns = Counter[str](), []
    for record in records:
        counts.update(record.answers.keys())
        turns.append(min((counts[variable] for variable in record.answers), default=len(records)))
    return [records[at] for at in sorted(range(len(records)), key=turns.__getitem__)]


def _within(characters: int, records: list[Record]) -> list[Record]:
    """The first records, up to the one that passes the limit."""
    return records[: bisect_left(list(accumulate(map(size, records))), characters) + 1]
