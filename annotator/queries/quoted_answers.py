"""Records' answers to one question, with the quotes that people gave for them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models.functions import Left, Length

from annotator.models import UNANSWERED, Case, Question, Review, Status, Underlining
from annotator.queries.current_reviews import current_reviews

MOST_QUOTES = 5
MOST_CHARACTERS = 400


@dataclass(frozen=True)
class Quote:
    text: str
    date: str
    note_type: str
    code: str


@dataclass(frozen=True)
class QuotedAnswer:
    """`author` is empty for the final answer, which may be several people's."""

    words: str
    author: str
    quotes: list[Quote]
    more_quotes: int


@dataclass(frozen=True)
class QuotedCase:
    """A final answer, or each person's while it is unsure or disputed. While reviews are due, none."""

    case: Case
    answers: list[QuotedAnswer]


def quoted_cases(question: Question, case_ids: Sequence[int]) -> list[QuotedCase]:
    cases = question.cases.select_related("document").in_bulk(case_ids)
    # A question that may yet be asked may yet need a blind review.
    in_view = [pk for pk, case in cases.items() if case.asked and case.status not in UNANSWERED]
    reviews = defaultdict(list)
    for review in current_reviews().filter(assignment__case__in=in_view).select_related("assignment__user"):
        reviews[review.assignment.case_id].append(review)
    quotes = _quotes(in_view)
    return [
        QuotedCase(cases[pk], _answers(cases[pk], reviews[pk], quotes) if pk in in_view else [])
        for pk in case_ids
        if pk in cases
    ]


def _quotes(case_ids: Sequence[int]) -> dict[int, list[Quote]]:
    """The cases' quotes, by assignment. A withdrawn note is not quoted."""
    marks = Underlining.objects.filter(
        assignment__case__in=case_ids, removed_at=None, note__withdrawn_at=None
    ).order_by("note__date", "note", "start")
    quotes = defaultdict(list)
    for assignment, text, length, *source in marks.values_list(
        "assignment", Left("quote", MOST_CHARACTERS), Length("quote"), "note__date", "note__note_type", "code"
    ):
        quotes[assignment].append(Quote(text.strip() + "…" * (length > MOST_CHARACTERS), *source))
    return quotes


def _answers(case: Case, reviews: Sequence[Review], quotes: dict[int, list[Quote]]) -> list[QuotedAnswer]:
    describe = case.question.describe
    if case.status != Status.FINAL:
        return [
            _answer(describe(each.value, each.missing), each.assignment.user.name, quotes[each.assignment_id])
            for each in reviews
        ]
    supporting = [
        quote for each in reviews for quote in quotes[each.assignment_id] if _supports(case, each, quote)
    ]
    return [_answer(describe(case.value, case.missing), "", supporting)]


def _supports(case: Case, review: Review, quote: Quote) -> bool:
    """A quote for an answer that was overruled is no evidence for the final one."""
    kind = case.question.answer_type
    if review.missing or case.missing:
        return review.missing == case.missing
    if quote.code:
        final = kind.raw(case.value)
        return quote.code in final if kind.is_list else quote.code == final
    return not kind.is_compared or kind.agree(review.value, case.value)


def _answer(words: str, author: str, quotes: Sequence[Quote]) -> QuotedAnswer:
    distinct = list(dict.fromkeys(quotes))
    return QuotedAnswer(words, author, distinct[:MOST_QUOTES], len(distinct[MOST_QUOTES:]))
