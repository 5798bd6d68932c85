"""What the reading screen shows of a one-note record, for a yes-or-no question.

It follows evidence.js, suggestion.js and folding.js in frontend/reader, and a test holds it equal to them.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from modeling.highlighting import Passage
from modeling.suggesting import Candidate
from modeling.text.sentences import sentence_spans
from modeling.text.words import Span

PASSAGES_FOR_EACH = 3
AFFIRMED_HITS = 3
SHORT = 50
INITIAL_LENGTH, INITIAL_SHARE = 500, 0.05
CONTEXT = 100
SMALLEST_FOLD = 60


@dataclass(frozen=True)
class Finding:
    """`answer` is the one that it was suggested for, and `copies` are its later appearances."""

    span: Span
    tags: tuple[str, ...]
    answer: bool | None = None
    is_hit: bool = False
    copies: tuple[Span, ...] = ()

    @classmethod
    def of(cls, place: Passage, *, is_hit: bool = False) -> Self:
        return cls((place.start, place.end), place.tags, is_hit=is_hit)


class Screen:
    """`listed` is the evidence as the record opens, and `further_hits` what the H key adds."""

    def __init__(
        self,
        text: str,
        highlights: Sequence[Passage] = (),
        candidates: Sequence[Candidate] = (),
        hits: Sequence[Passage] = (),
    ) -> None:
        self._text = text
        self._starts = [start for start, _ in sentence_spans(text)]
        own, every_hit = list(map(Finding.of, highlights)), [Finding.of(hit, is_hit=True) for hit in hits]
        suggested = _interleaved(candidates)
        passages = self._distinct(_merged(own, suggested))
        highlighted = _spans([*own, *passages])
        missed = self._distinct(hit for hit in every_hit if not overlaps(hit.span, highlighted))
        affirmed = [hit for hit in missed if not hit.tags][:AFFIRMED_HITS]
        self.listed = passages + affirmed if passages else missed
        if suggested:
            self.listed = self._initial_findings(self.listed, best=_spans(suggested[: len(candidates)]))
        self.listed = _affirmed_first(self.listed)
        self.further_hits = self._beyond_listed(every_hit)

    def unfolded(self, findings: Sequence[Finding]) -> list[Span]:
        """The spans of text that are shown with these listed. With none, that is all of it."""
        shown: list[list[int]] = []
        for start, end in sorted(self._with_context(each.span) for each in findings):
            if shown and start <= shown[-1][1] + SMALLEST_FOLD:
                shown[-1][1] = max(shown[-1][1], end)
            else:
                shown.append([start, end])
        shown = shown or [[0, len(self._text)]]
        if shown[0][0] <= SMALLEST_FOLD:
            shown[0][0] = 0
        if len(self._text) - shown[-1][1] <= SMALLEST_FOLD:
            shown[-1][1] = len(self._text)
        return [(start, end) for start, end in shown]

    def sentences(self, span: Span, before: int = 0, after: int = 0) -> Span:
        first = bisect_right(self._starts, span[0]) - 1
        following = max(bisect_left(self._starts, span[1]), first + 1) + after
        start = self._starts[first - before] if first >= before else 0
        end = self._starts[following] if following < len(self._starts) else len(self._text)
        part = self._text[start:end]
        return end - len(part.lstrip()), start + len(part.rstrip())

    def _initial_findings(self, findings: Sequence[Finding], best: Sequence[Span]) -> list[Finding]:
        initial = [
            each
            for each in findings
            if each.answer is not None and any(overlaps(span, best) for span in _spans([each]))
        ]
        room = max(INITIAL_LENGTH, INITIAL_SHARE * len(self._text))
        room -= sum(_length(self.sentences(each.span)) for each in initial)
        for each in findings:
            if each not in initial and (length := _length(self.sentences(each.span))) <= room:
                initial.append(each)
                room -= length
        return [each for each in findings if each in initial]

    def _beyond_listed(self, hits: Sequence[Finding]) -> list[Finding]:
        listed_hits = [each for each in self.listed if each.is_hit]
        passages = _spans(each for each in self.listed if not each.is_hit)
        places, keys = (
            [*_spans(listed_hits), *map(self.sentences, passages)],
            set(map(self._key, listed_hits)),
        )
        others = self._distinct(hit for hit in hits if not overlaps(hit.span, places))
        return [hit for hit in others if self._key(hit) not in keys]

    def _distinct(self, findings: Iterable[Finding]) -> list[Finding]:
        groups: dict[object, list[Finding]] = {}
        for each in findings:
            groups.setdefault(self._key(each), []).append(each)
        ordered = (sorted(group, key=lambda each: each.span) for group in groups.values())
        return [replace(first, copies=tuple(_spans(later))) for first, *later in ordered]

    def _key(self, finding: Finding) -> object:
        start, end = self._with_heading(finding.span)
        return finding.answer, finding.tags, re.sub(r"\s+", " ", self._text[start:end])

    def _with_heading(self, span: Span) -> Span:
        """A short sentence may mean something else after another."""
        own = self.sentences(span)
        return self.sentences(span, before=1) if _length(own) < SHORT else own

    def _with_context(self, span: Span) -> Span:
        least = self._with_heading(span)
        starts = [self.sentences(span, before=count)[0] for count in (2, 1)]
        ends = [self.sentences(span, after=count)[1] for count in (2, 1)]
        return (
            next((start for start in starts if span[0] - start <= CONTEXT), least[0]),
            next((end for end in ends if end - span[1] <= CONTEXT), least[1]),
        )


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def _interleaved(candidates: Sequence[Candidate]) -> list[Finding]:
    return [
        Finding((passage.start, passage.end), passage.tags, bool(candidate.value))
        for turn in range(PASSAGES_FOR_EACH)
        for candidate in candidates
        for passage in candidate.passages[turn : turn + 1]
    ]


def _merged(highlights: list[Finding], suggested: list[Finding]) -> list[Finding]:
    """The highlighter's plain statements, then the evidence for each answer, then its others."""
    if not suggested:
        return highlights
    plain = []
    for each in highlights:
        same = next((other for other in suggested if overlaps(other.span, [each.span])), each)
        if same.answer is not False and not each.tags and _length(each.span) <= INITIAL_LENGTH:
            plain.append(replace(same, span=each.span))
    return [
        *plain,
        *(each for each in suggested if not each.answer or not overlaps(each.span, _spans(plain))),
        *(
            each
            for each in highlights
            if _length(each.span) > INITIAL_LENGTH or not overlaps(each.span, _spans([*plain, *suggested]))
        ),
    ]


def _affirmed_first(findings: list[Finding]) -> list[Finding]:
    if not findings or findings[0].answer is not None:
        return findings
    plain = [each for each in findings if not each.tags and (each.answer or each.is_hit)][:1]
    return plain + [each for each in findings if each not in plain]


def _spans(findings: Iterable[Finding]) -> list[Span]:
    return [span for each in findings for span in (each.span, *each.copies)]


def _length(span: Span) -> int:
    return span[1] - span[0]
