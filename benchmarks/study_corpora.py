"""Ways to find a real corpus's positives, and the reading that each takes to find the same number."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil

import numpy as np

from benchmarks.study_queue import likelihood, queue
from benchmarks.study_reading import Reading, read_in_full, read_on_screen
from benchmarks.study_screen import Screen
from benchmarks.study_tasks import Record, Task
from modeling import highlighting, suggesting
from modeling.forms.answer_types import YesNo
from modeling.highlighting import Example, Passage
from modeling.text import context, query
from modeling.text.structure import Structure

RECALL = 0.95
FIRST_BATCH = 25


@dataclass(frozen=True)
class Effort:
    words: int
    words_to_evidence: int


def effort(readings: Iterable[Reading], wanted: int) -> Effort:
    """Of stopping as soon as that many positives are found. Every way of reading is told when that is."""
    done, found = [], 0
    for reading in readings:
        done.append(reading)
        found += reading.found
        if found == wanted:
            return Effort(sum(each.words for each in done), sum(each.words_to_evidence for each in done))
    raise ValueError(f"The readings find {found} positives, not {wanted}.")


def opening_the_missed(readings: Iterable[Reading]) -> Iterator[Reading]:
    """As if the reviewer knew when the screen had left out a positive's evidence, and read it in full."""
    found = set()
    for reading in readings:
        if reading.record not in found:
            yield reading
            if reading.record.evidence and not reading.found:
                yield read_in_full(reading.record)
                found.add(reading.record)


class Search:
    """One task. Each way of reading gives its readings in order, and finds at least what the query flags."""

    def __init__(self, task: Task, records: Sequence[Record]) -> None:
        self._task, self._query, self.records = task, query.parse(task.query), records
        matches = [self._query.search([record.text]) for record in records]
        self._weak = np.array([match.matched for match in matches])
        self._hits = [
            _tagged_hits(record.text, match) for record, match in zip(records, matches, strict=True)
        ]
        self._draws = np.random.default_rng(0).permutation(len(records))
        # Someone with only a search would start with the records that have the most hits.
        self._flagged = queue(np.array([len(hits) for hits in self._hits], float), self._draws, self._weak)
        self.positives = sum(bool(record.evidence) for record in records)
        self.flagged_positives = sum(bool(records[number].evidence) for number in self._flagged)
        self.wanted = min(ceil(RECALL * self.positives), self.flagged_positives)

    def everything(self) -> list[Reading]:
        return [read_in_full(self.records[number]) for number in np.argsort(self._draws)]

    def flagged_in_full(self) -> list[Reading]:
        return [read_in_full(self.records[number]) for number in self._flagged]

    def around_hits(self) -> list[Reading]:
        return self._then_in_full(
            read_on_screen(self.records[n], Screen(self.records[n].text, hits=self._hits[n]))
            for n in self._flagged
        )

    def with_models(self, *, trains_highlighter: bool) -> list[Reading]:
        return self._then_in_full(islice(self._review(trains_highlighter), len(self._flagged)))

    def ideal(self) -> list[Reading]:
        """Every positive comes first, and opens on one marked span."""

        def readings(record: Record) -> Iterator[Reading]:
            for span in record.evidence:
                yield read_on_screen(record, Screen(record.text, [Passage(*span, 1)]))

        return [
            min(readings(record), key=lambda reading: reading.words)
            for record in self.records
            if record.evidence
        ]

    def _then_in_full(self, first_pass: Iterable[Reading]) -> list[Reading]:
        """What the screen missed is made up for by reading in full the flagged records not answered yes."""
        readings = list(first_pass)
        found = {reading.record for reading in readings if reading.found}
        return readings + [each for each in self.flagged_in_full() if each.record not in found]

    def _review(self, trains_highlighter: bool) -> Iterator[Reading]:
        """Read the queue, and learn again whenever the answers have doubled, from the mistaken ones too."""
        asked = suggesting.QuestionSpec("answer", self._task.wording, YesNo(), keywords=[self._task.query])
        texts, unread = [record.text for record in self.records], np.ones(len(self.records), bool)
        cohort = [suggesting.Record([suggesting.Note(text)]) for text in texts]
        examples = [Example(text, weak) for text, weak in zip(texts, self._weak.tolist(), strict=True)]
        while numbers := np.flatnonzero(unread).tolist():
            sheets = suggesting.train([asked], cohort).suggest(cohort[n] for n in numbers)
            suggestions = {n: sheet[asked.variable] for n, sheet in zip(numbers, sheets, strict=True)}
            scores, highlights = np.zeros(len(texts)), dict[int, list[Passage]]()
            if trains_highlighter:
                model = highlighting.train(examples, terms=self._query.terms)
                for n in numbers:
                    marked = model.highlight(texts[n])
                    scores[n], highlights[n] = marked.score, marked.passages
            else:
                scores[unread] = [each.score for each in suggestions.values()]
                scores = likelihood(scores, self._weak)
            for n in queue(scores, self._draws, unread)[: max(FIRST_BATCH, (~unread).sum())]:
                screen = Screen(texts[n], highlights.get(n, ()), suggestions[n].candidates, self._hits[n])
                reading = read_on_screen(self.records[n], screen)
                quotes = [suggesting.Quote(0, *span) for span in reading.confirmed]
                cohort[n] = replace(
                    cohort[n], answers={asked.variable: reading.found}, quotes={asked.variable: quotes}
                )
                examples[n] = Example(texts[n], reading.found, reading.confirmed, final=True)
                unread[n] = False
                yield reading


def _tagged_hits(text: str, match: query.Match) -> list[Passage]:
    spans = [(hit.start, hit.end) for hit in match.hits]
    scopes = context.scopes(Structure(text), around=spans) if spans else []
    return [Passage(*span, 0, tuple(context.tags_at(scopes, *span))) for span in spans]
