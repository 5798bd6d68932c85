"""Some records' tokens and sentences as flat arrays, in which every question of a form looks things up."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from modeling.suggesting import lexicon
from modeling.suggesting.interface import Quote
from modeling.suggesting.parsed import ParsedRecord
from modeling.suggesting.terms import FUNCTION_WORDS, heads, pieces, stem
from modeling.text.context import TAGS
from modeling.text.vocabulary import code_points, word_offsets
from modeling.text.words import WORD

Result = TypeVar("Result")

NEGATED, HYPOTHETICAL, FAMILY = (1 << bit for bit in range(len(TAGS)))

# How much further on a token is than the one before it.
WORD_STEP, _FUNCTION_WORD_STEP, _PAUSE_STEP, SENTENCE_STEP, _NOTE_STEP = 2, 1, 4, 30, 10_000
_SCRAMBLE = 0x2545F4914F6CDD1D
_PAUSES = [ord(mark) for mark in ",;"]


class Index:
    """A token is a piece of a word. Offsets count through all the notes, joined by line breaks.

    By token: `starts`, `ends`, `word_types` (its place in `spellings`), `tags` (bits), `sentence_of`, and
    `positions`, whose differences say how far apart two tokens are. By sentence: `spans`, `note_of` and
    `record_of`. By note: `offsets`. By record: `first_notes` and `first_sentences`, with one more at the end.
    """

    def __init__(self, records: Sequence[ParsedRecord]) -> None:
        self.records = records
        notes = [note for record in records for note in record.notes]
        self.text = "\n".join(note.text for note in notes)
        self.offsets = np.cumsum([0, *(len(note.text) + 1 for note in notes)])
        self.first_notes = np.cumsum([0, *(len(record.notes) for record in records)])

        sentences = [note.structure.sentences for note in notes]
        self.note_of = np.repeat(np.arange(len(notes)), [len(each) for each in sentences])
        bounds = np.fromiter(chain.from_iterable(chain.from_iterable(sentences)), np.int64)
        self.spans = bounds.reshape(-1, 2) + self.offsets[self.note_of, None]
        self.first_sentences = np.searchsorted(self.note_of, self.first_notes)
        self.record_of = np.repeat(np.arange(len(records)), np.diff(self.first_sentences))

        self._tokenize()
        self.sentence_of = np.maximum(np.searchsorted(self.spans[:, 0], self.starts, "right") - 1, 0)
        self.tags = np.zeros(len(self.starts), np.int8)
        for bit, tag in enumerate(TAGS):
            scopes = [
                (offset + scope.start, offset + scope.end)
                for note, offset in zip(notes, self.offsets.tolist(), strict=False)
                for scope in note.scopes
                if scope.tag == tag
            ]
            self.tags[np.searchsorted(np.ravel(scopes), self.starts, "right") % 2 == 1] |= 1 << bit
        self._found: dict[str, np.ndarray] = {}
        self._results: dict[Callable, Any] = {}
        self._negate_by_affixes()

    def find(self, key: str) -> np.ndarray:
        """The tokens with a key.

        That is a stem, a meaning ("=heart"), an implied one (">heart"), the stem that ends a compound
        ("~scoli"), or a spelling in capitals ("^PE").
        """
        if key not in self._found:
            order, edges, word_types = self._postings
            runs = [order[edges[word_type] : edges[word_type + 1]] for word_type in word_types.get(key, ())]
            self._found[key] = np.sort(np.concatenate([order[:0], *runs]))
        return self._found[key]

    def cached(self, work: Callable[["Index"], Result]) -> Result:
        """What `work` finds in the index, kept for the form's other questions."""
        if work not in self._results:
            self._results[work] = work(self)
        return self._results[work]

    def has(self, key: str) -> bool:
        return key in self._postings[2]

    def sentence(self, number: int) -> str:
        start, end = self.spans[number].tolist()
        return self.text[start:end]

    def best_in_records(self, sentences: np.ndarray, scores: np.ndarray, most: int) -> np.ndarray:
        """Which of the sentences are among the best of their records, as positions in `sentences`."""
        order = np.lexsort((-scores, self.record_of[sentences]))
        records = self.record_of[sentences[order]]
        return order[np.arange(len(order)) - np.searchsorted(records, records) < most]

    def sentences_within(self, record: int, quote: Quote) -> range:
        """The numbers of the sentences that the quote touches."""
        note = self.first_notes[record] + quote.note
        if not self.first_notes[record] <= note < self.first_notes[record + 1]:
            return range(0)
        start, end = np.clip(self.offsets[note] + [quote.start, quote.end], *self.offsets[note : note + 2])
        return range(
            np.searchsorted(self.spans[:, 1], start, "right"), np.searchsorted(self.spans[:, 0], end)
        )

    @cached_property
    def first_tokens(self) -> np.ndarray:
        """Each sentence's first token, with one more at the end."""
        return np.searchsorted(self.sentence_of, np.arange(len(self.spans) + 1))

    @cached_property
    def is_copy(self) -> np.ndarray:
        """Whether each sentence stands earlier in its record, with the same words and tags."""
        marks = np.array([hash(spelling.casefold()) for spelling in self.spellings], np.int64)
        ranks = np.arange(len(self.word_types)) - self.first_tokens[self.sentence_of]
        is_plus = self.next_marks == ord("+")
        mixed = (marks[self.word_types] + self.tags + 8 * is_plus + 16 * ranks) * _SCRAMBLE
        sums = np.append(0, np.cumsum(mixed ^ mixed >> 29))
        digests = np.diff(sums[self.first_tokens]) + self.record_of
        copies = np.ones(len(digests), bool)
        copies[np.unique(digests, return_index=True)[1]] = False
        return copies

    @cached_property
    def sentence_tags(self) -> np.ndarray:
        """For each sentence, the tags that at least a third of its tokens have."""
        sizes = np.diff(self.first_tokens)
        shares = [np.bincount(self.sentence_of, self.tags >> bit & 1, len(sizes)) for bit in range(len(TAGS))]
        return (1 << np.arange(len(TAGS))) @ (3 * np.array(shares) >= sizes)

    @cached_property
    def positions(self) -> np.ndarray:
        is_function_word = np.array([each.lower() in FUNCTION_WORDS for each in self.spellings], bool)
        steps = np.where(is_function_word[self.word_types], _FUNCTION_WORD_STEP, WORD_STEP)
        steps[1:] += _PAUSE_STEP * np.isin(self.next_marks[:-1], _PAUSES)
        steps[1:] += SENTENCE_STEP * (np.diff(self.sentence_of) > 0)
        steps[1:] += _NOTE_STEP * (np.diff(self.note_of[self.sentence_of]) > 0)
        return np.cumsum(steps)

    @cached_property
    def clause_of(self) -> np.ndarray:
        """Each token's clause. A clause ends with a comma, a semicolon or its sentence."""
        return np.cumsum(np.diff(self.positions, prepend=0) > WORD_STEP)

    @cached_property
    def next_marks(self) -> np.ndarray:
        """The code point that follows each token, or 0 within a word."""
        return code_points(self.text + "\n")[self.ends] * (np.diff(self.starts, append=-1) != 0)

    def _tokenize(self) -> None:
        words = WORD.findall(self.text)
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        split = [pieces(word) for word in numbers]
        word_types = {
            piece: word_type for word_type, piece in enumerate(dict.fromkeys(chain.from_iterable(split)))
        }
        flat = np.fromiter(map(word_types.__getitem__, chain.from_iterable(split)), np.int32)
        sizes = np.fromiter(map(len, split), np.int64, len(split))
        sequence = np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))
        counts = sizes[sequence]
        shifts = np.cumsum(sizes)[sequence] - np.cumsum(counts)
        self.spellings = list(word_types)
        self.word_types = flat[np.repeat(shifts, counts) + np.arange(counts.sum())]
        self.starts, self.ends = (np.repeat(edges, counts) for edges in word_offsets(self.text))

    def _negate_by_affixes(self) -> None:
        """Tag as negated the words in forms such as "nonsmoker" and "pain-free"."""
        last = len(self.word_types) - 1
        before, after = self.find("non"), self.find("free")
        before, after = before[before < last], after[after > 0] - 1
        self.tags[before[self.sentence_of[before] == self.sentence_of[before + 1]] + 1] |= NEGATED
        self.tags[after[self.next_marks[after] == ord("-")]] |= NEGATED

    @cached_property
    def _postings(self) -> tuple[np.ndarray, list[int], dict[str, list[int]]]:
        word_types = defaultdict(list)
        for word_type, spelling in enumerate(self.spellings):
            for key in _keys(spelling):
                word_types[key].append(word_type)
        edges = np.append(0, np.cumsum(np.bincount(self.word_types, minlength=len(self.spellings))))
        return np.argsort(self.word_types), edges.tolist(), word_types


@lru_cache(2**17)
def _keys(spelling: str) -> tuple[str, ...]:
    keys = {stem(spelling), *(f"={each}" for each in lexicon.meanings(spelling))}
    keys.update(f">{each}" for each in lexicon.implied(spelling))
    # The gallbladder is no bladder.
    keys.update([lexicon.SITE] if lexicon.is_site(spelling) else (f"~{each}" for each in heads(spelling)))
    if spelling.isupper() and len(spelling) < 7:
        keys.add(f"^{spelling}")
    return tuple(keys)
