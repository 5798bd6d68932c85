"""How often each outside source gave people's final answers, beside Chartlight's own suggestions."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, F, Q

from annotator.models import AnswerSource, Form, Missing, Question, Review, Status
from annotator.queries.delegating.offers import is_right
from annotator.queries.outside_suggestions import current_outside_answers, fits
from modeling.forms.answer_types import Value
from modeling.statistics.interval import exact_share


@dataclass(frozen=True)
class Share:
    count: int
    total: int

    @property
    def interval(self) -> dict[str, float] | None:
        return asdict(exact_share(self.count, self.total)) if self.total else None


@dataclass(frozen=True)
class Score:
    """One source on one question. `paired` and `ours` are of the answers for which both had a suggestion."""

    question: Question
    suggestions: int
    unsupported: Share
    right: Share
    in_view: int
    paired: Share
    ours: Share


@dataclass(frozen=True)
class ScoredSource:
    source: AnswerSource
    scores: list[Score]

    @property
    def answers(self) -> int:
        return sum(score.right.total for score in self.scores)

    @property
    def in_view(self) -> int:
        return sum(score.in_view for score in self.scores)


class _History(NamedTuple):
    """By case: what Chartlight suggested before anyone answered, and whether anyone saw suggestions."""

    ours: dict[int, Value | None]
    in_view: set[int]


def scored_sources(form: Form) -> list[ScoredSource]:
    """All of the project's sources, so that one which counts for no record can still be removed."""
    sources = list(form.project.answer_sources.filter(kind=AnswerSource.Kind.OUTSIDE, complete=True))
    scores = defaultdict(list)
    for question in form.questions.filter(retired_at=None) if sources else ():
        for source, score in _scores(form, question):
            scores[source].append(score)
    return [ScoredSource(source, scores[source.pk]) for source in sources]


def _scores(form: Form, question: Question) -> Iterator[tuple[int, Score]]:
    kind, current = question.answer_type, current_outside_answers().filter(case__question=question)
    totals = current.values_list("answer_source").annotate(
        every=Count("pk"), not_found=Count("pk", filter=Q(quotes_found=False)), quoted=Count("quotes_found")
    )
    # People and the source must have had the same notes.
    answered = current.filter(case__status=Status.FINAL, case__notes_read=F("note_count"))
    rows = answered.exclude(case__missing=Missing.BLANK).values_list(
        "answer_source", "case", "value", "case__value"
    )
    pairs = defaultdict(list)
    for source, case, proposed, answer in rows if kind.is_compared else ():
        if fits(kind, proposed):
            pairs[source].append((case, is_right(kind, proposed, answer), answer))
    ours, in_view = _history(form, question) if pairs else _History({}, set())
    for source, every, not_found, quoted in totals:
        own = pairs[source]
        both = [(right, is_right(kind, ours[case], answer)) for case, right, answer in own if case in ours]
        score = Score(
            question,
            suggestions=every,
            unsupported=Share(not_found, quoted),
            right=Share(sum(right for _, right, _ in own), len(own)),
            in_view=sum(case in in_view for case, *_ in own),
            paired=Share(sum(theirs for theirs, _ in both), len(both)),
            ours=Share(sum(right for _, right in both), len(both)),
        )
        yield source, score


def _history(form: Form, question: Question) -> _History:
    reviews = Review.objects.filter(
        assignment__case__question=question, assignment__case__status=Status.FINAL
    )
    in_view = set(reviews.filter(saw_suggestion=True).values_list("assignment__case", flat=True))
    learned_at = dict(form.suggesters.values_list("version", "created_at"))
    latest_first = reviews.order_by("-pk").values(
        "suggested",
        "created_at",
        case=F("assignment__case"),
        stored=F("assignment__suggestion"),
        codes=F("assignment__highlight__codes"),
        trained_at=F("assignment__highlight__model__created_at"),
    )
    # Each case ends up with what stood at its first answer, which no model can have learned.
    earliest = {row["case"]: _suggested_before(question, row, learned_at) for row in latest_first.iterator()}
    ours = {case: each[0] for case, each in earliest.items() if each and fits(question.answer_type, each[0])}
    return _History(ours, in_view)


def _suggested_before(question: Question, review: Mapping, learned_at: Mapping[int, datetime]) -> list[Value]:
    """The value suggested before an answer, as a list of one or none.

    An assignment that is opened again may be given a later version's suggestion.
    """
    answered_at, stored = review["created_at"], review["stored"]
    if question.code_system:
        is_earlier = review["trained_at"] and review["trained_at"] < answered_at
        return [sorted(each["code"] for each in review["codes"] if each["chosen"])] if is_earlier else []
    if stored and (stored["version"] is None or learned_at.get(stored["version"], answered_at) < answered_at):
        return stored["proposal"][:1]
    return [] if review["suggested"] is None else [review["suggested"]]
