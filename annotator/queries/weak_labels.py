"""What a label rule says of a record, and of the cohort before it is saved."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from annotator.errors import Refusal
from annotator.formats.cells import LABELS
from annotator.models import Case, LabelRule, Note, Question
from annotator.queries.covariates import column_names
from annotator.queries.scope import ids_of, with_notes
from annotator.queries.search_index import Candidates, candidates_for
from modeling.text import code_patterns, query

PREVIEW_RECORDS = 5000
CODES_RECORDS = 1000
MOST_SECONDS = 5
"""For a search or a preview. What a character costs depends on the query."""
INDEX_SECONDS = 3
"""Of those, for looking terms up, so that some are left for reading."""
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
    """`sampled`, `positives` and `unlabelled` are of a random sample, which may be the whole cohort."""

    records: int
    sampled: int = 0
    positives: int = 0
    unlabelled: int = 0
    expected_positives: int = 0
    at_least: int = 0
    at_most: int = 0
    examples: list[Excerpt] = field(default_factory=list)
    ignored: list[Excerpt] = field(default_factory=list)
    common_codes: list[str] = field(default_factory=list)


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
    """Count what the index can decide, and try the rule on the rest in random order while there is time."""
    judge, deadline = judge_for(rule), time.monotonic() + MOST_SECONDS
    candidates = _candidates(rule)
    # The same order each time, so that counts do not waver while the admin writes.
    order = np.random.default_rng(0).permutation(len(candidates.cases))
    ids, positive, unread = candidates.cases[order], candidates.certain[order], candidates.undecided[order]
    result, certain, undecided = Estimate(records=len(ids)), int(positive.sum()), int(unread.sum())
    places = np.concatenate([np.flatnonzero(positive)[:PREVIEW_EXAMPLES], np.flatnonzero(unread)])
    places = places if reads_text(rule) else places[:PREVIEW_RECORDS]
    place_of = dict(zip(ids[places].tolist(), places.tolist(), strict=True))
    for case, notes in chain.from_iterable(with_notes(rule.question, list(place_of), text=reads_text(rule))):
        place, verdict = place_of[case.pk], judge(case, notes)
        was_unread, unread[place], positive[place] = unread[place], False, verdict.label is True
        result.unlabelled += verdict.label is None
        _keep_excerpts(result, case, notes, verdict)
        if was_unread and time.monotonic() >= deadline:
            break
    # Only up to the first unread record are the decided ones a fair sample.
    result.sampled = int(unread.argmax()) if unread.any() else len(ids)
    result.positives = int(positive[: result.sampled].sum())
    result.at_least, result.at_most = int(positive.sum()), int((positive | unread).sum())
    read = undecided - int(unread.sum())
    result.expected_positives = certain + round(undecided * (result.at_least - certain) / max(read, 1))
    result.common_codes = _common_codes(ids[: min(result.sampled, CODES_RECORDS)].tolist())
    return result


def _candidates(rule: LabelRule) -> Candidates:
    cases = rule.question.cases.all()
    if reads_text(rule):
        return candidates_for(rule.question, cases, query.parse(rule.pattern), INDEX_SECONDS, **rule.ignored)
    ids = np.array(ids_of(cases), np.int64)
    return Candidates(ids, certain=np.zeros(len(ids), bool), possible=np.ones(len(ids), bool))


def _keep_excerpts(result: Estimate, case: Case, notes: list[Note], verdict: Verdict) -> None:
    if verdict.label and len(result.examples) < PREVIEW_EXAMPLES:
        plain = Excerpt(case.pk, case.document.key, verdict.reason)
        result.examples.append(plain if verdict.reason else excerpt_of(case, notes, verdict.hits))
    if verdict.ignored and len(result.ignored) < PREVIEW_EXAMPLES // 2:
        result.ignored.append(excerpt_of(case, notes, verdict.ignored))


def _common_codes(case_ids: list[int]) -> list[str]:
    codes = Case.objects.filter(pk__in=case_ids).order_by("pk").values_list("document__codes", flat=True)
    return [code for code, _ in Counter(chain.from_iterable(codes)).most_common(PREVIEW_EXAMPLES)]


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
