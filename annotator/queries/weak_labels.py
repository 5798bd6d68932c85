"""What a label rule says of a record, and of a sample before it is saved."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain

from annotator.errors import Refusal
from annotator.formats.cells import LABELS
from annotator.models import Case, LabelRule, Note, Question
from annotator.queries.covariates import column_names
from annotator.queries.scope import with_notes
from modeling.text import code_patterns, query

PREVIEW_RECORDS = 5000
PREVIEW_CHARACTERS = 20_000_000
MOST_SECONDS = 5
"""For reading notes within a request. What a character costs depends on the query."""
PREVIEW_EXAMPLES = 6
CONTEXT_CHARACTERS = 90


@dataclass(frozen=True)
class Verdict:
    label: bool | None
    reason: str = ""
    hits: list[query.Hit] = field(default_factory=list)
    ignored: list[query.Hit] = field(default_factory=list)


@dataclass(frozen=True)
class Excerpt:
    case: int
    record: str
    match: str
    before: str = ""
    after: str = ""


@dataclass
class Estimate:
    records: int
    sampled: int = 0
    positives: int = 0
    unlabelled: int = 0
    examples: list[Excerpt] = field(default_factory=list)
    ignored: list[Excerpt] = field(default_factory=list)
    codes: Counter[str] = field(default_factory=Counter)

    @property
    def common_codes(self) -> list[str]:
        return [code for code, _ in self.codes.most_common(PREVIEW_EXAMPLES)]

    @property
    def expected_positives(self) -> int:
        return round(self.records * self.positives / max(self.sampled, 1))


def judge_for(rule: LabelRule) -> Callable[[Case, list[Note]], Verdict]:
    """Raises Refusal if the rule's pattern cannot be read."""
    if not rule.question.answer_type.is_screening:
        raise Refusal(
            "Only a yes-or-no question has a rule. "
            "A coding question learns from the codes that records arrive with."
        )
    if rule.source == LabelRule.Source.QUERY:
        keywords = query.parse(rule.pattern)

        def by_keywords(case: Case, notes: list[Note]) -> Verdict:
            match = keywords.search([note.text for note in notes], **rule.ignored)
            return Verdict(match.matched, hits=match.hits, ignored=match.ignored)

        return by_keywords

    if rule.source == LabelRule.Source.CODES:
        patterns = code_patterns.parse(rule.pattern)

        def by_codes(case: Case, notes: list[Note]) -> Verdict:
            codes = patterns.matching(case.document.codes)
            return Verdict(bool(codes), ", ".join(codes))

        return by_codes

    columns = _columns_called(rule)

    def by_column(case: Case, notes: list[Note]) -> Verdict:
        if not rule.pattern:
            return Verdict(case.imported_label, "imported as positive")
        # A table about the whole record overrides what came with its notes.
        own = [case.document.metadata] if case.document.metadata.keys() & columns else []
        rows = own or [note.metadata for note in notes]
        cells = {row.get(name, "").strip().lower() for row in rows for name in columns}
        labels = [LABELS[cell] for cell in cells if cell in LABELS]
        return Verdict(any(labels) if labels else None, f"{rule.pattern} is positive")

    return by_column


def reads_text(rule: LabelRule) -> bool:
    return rule.source == LabelRule.Source.QUERY


def query_terms(question: Question) -> tuple[str, ...]:
    rule = question.label_rule
    return query.parse(rule.pattern).terms if rule and reads_text(rule) else ()


def estimate(rule: LabelRule) -> Estimate:
    """Try the rule on a random sample, small enough to answer within a request."""
    judge, cases = judge_for(rule), rule.question.cases
    result, characters = Estimate(records=cases.count()), 0
    deadline = time.monotonic() + MOST_SECONDS
    sample = list(cases.order_by("entry__draw").values_list("pk", flat=True)[:PREVIEW_RECORDS])
    for case, notes in chain.from_iterable(with_notes(rule.question, sample, text=reads_text(rule))):
        verdict = judge(case, notes)
        result.sampled += 1
        result.codes.update(case.document.codes)
        result.positives += verdict.label is True
        result.unlabelled += verdict.label is None
        if verdict.label and len(result.examples) < PREVIEW_EXAMPLES:
            plain = Excerpt(case.pk, case.document.key, verdict.reason)
            result.examples.append(plain if verdict.reason else excerpt_of(case, notes, verdict.hits))
        if verdict.ignored and len(result.ignored) < PREVIEW_EXAMPLES // 2:
            result.ignored.append(excerpt_of(case, notes, verdict.ignored))
        characters += sum(len(note.text) for note in notes) if reads_text(rule) else 0
        if characters > PREVIEW_CHARACTERS or time.monotonic() >= deadline:
            break
    return result


def _columns_called(rule: LabelRule) -> list[str]:
    known = column_names(rule.question.project)
    same = [name for name in known if name.casefold() == rule.pattern.casefold()]
    if rule.pattern and not same:
        raise Refusal(
            f"No file has brought a column “{rule.pattern}”. Columns: {', '.join(known) or 'none'}."
        )
    return same


def excerpt_of(case: Case, notes: list[Note], hits: list[query.Hit]) -> Excerpt:
    if not hits:
        return Excerpt(case.pk, case.document.key, "has none of the excluded terms")
    hit = hits[0]
    text = notes[hit.note].text
    before = text[max(0, hit.start - CONTEXT_CHARACTERS) : hit.start]
    after = text[hit.end : hit.end + CONTEXT_CHARACTERS]
    before, after = "…" * (hit.start > len(before)) + before, after + "…" * (hit.end + len(after) < len(text))
    return Excerpt(case.pk, case.document.key, text[hit.start : hit.end], before, after)
