"""What a person is shown of a record for each question: highlights, hits, marks and others' answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from django.db.models import Prefetch, prefetch_related_objects

from annotator.models import (
    WAITING,
    Assignment,
    Case,
    Highlight,
    Question,
    Rejection,
    Review,
    Status,
    Task,
    Underlining,
    User,
)
from annotator.queries.answer_sheets import QuestionLine
from annotator.queries.blinding import unfinished_reviews
from annotator.queries.charts import Chart, Json
from annotator.queries.codes import code_list
from annotator.queries.current_reviews import current_among
from annotator.queries.dismissals import without_dismissed
from annotator.queries.highlights import highlights_to_show
from annotator.queries.keyword_hits import has_keywords, keyword_hits
from annotator.queries.outside_suggestions import outside_candidates
from annotator.queries.suggester_questions import SuggestedQuestions, dismissed_keys
from annotator.queries.suggestions import Shown, as_shown, suggestions_for


@dataclass(frozen=True)
class Marks:
    underlinings: list[Underlining]
    rejections: list[Rejection]


@dataclass(frozen=True)
class Evidence(Marks):
    passages: list[Json]
    reserve: list[Json]
    hits: list[Json]
    ignored_hits: list[Json]
    has_keywords: bool
    answers: list[Review]
    verdicts: list[Json]
    suggestion: Json | None = None
    outside_suggestions: list[Json] = field(default_factory=list)
    codes: list[Json] = field(default_factory=list)


def evidence_for_reader(chart: Chart, lines: Sequence[QuestionLine], suggestions: Shown) -> list[Evidence]:
    """The evidence for each line. Only an adjudicator sees other people's answers."""
    hits = _hits(chart, lines)
    own = [line.assignment for line in lines if line.assignment]
    prefetch_related_objects(own, "highlight")
    others = [_others_answers(line) for line in lines]
    _load_marks([*own, *(answer.assignment for answers in others for answer in answers)])
    found = []
    for line, answers in zip(lines, others, strict=True):
        mine = [line.assignment] if line.assignment else []
        is_pass = any(each.task == Task.UNDERLINE for each in mine)
        is_hidden = not mine or (is_pass and not line.question.annotators_see_highlights)
        shown = None if is_hidden else mine[0].highlight
        answered_in = [answer.assignment for answer in answers]
        evidence = _evidence(chart, line.question, shown, hits[line.question.pk], mine, answers, answered_in)
        if line.question.code_system:
            evidence.codes.extend(
                _codes(line.case, evidence, shown, _own_codes(line), with_reference=is_pass)
            )
        found.append(evidence)
    return _with_suggestions(chart, lines, found, suggestions)


def evidence_for_admin(chart: Chart, lines: Sequence[QuestionLine], user: User) -> list[Evidence]:
    """The evidence for each line.

    Until its reviews are in, an admin sees no more of a record than its next reviewer may.
    """
    hits = _hits(chart, lines)
    everyone = Assignment.objects.filter(case__entry=chart.entry)
    hidden = unfinished_reviews(user).filter(case__entry=chart.entry)
    assignments = list(everyone.exclude(pk__in=hidden).select_related("user").order_by("pk"))
    _load_marks(assignments)
    highlights = highlights_to_show(chart.entry)
    found = []
    for line in lines:
        case = line.case
        visible = {each.pk: each for each in assignments if each.case_id == case.pk}
        own = {pk: each for pk, each in visible.items() if each.user == user}
        if case.status in WAITING and any(a.task == Task.REVIEW and not a.finished_at for a in own.values()):
            visible = own
        answers = current_among(review for review in line.reviews if review.assignment_id in visible)
        for answer in answers:
            answer.assignment = visible[answer.assignment_id]
        is_blind = case.status in WAITING and chart.entry.read_in_full
        shown = None if is_blind else highlights.get(case.pk)
        authors = list(visible.values())
        evidence = _evidence(chart, line.question, shown, hits[line.question.pk], authors, answers, authors)
        if line.question.code_system:
            probabilities = {each["code"]: each["probability"] for each in shown.codes} if shown else {}
            codes = _codes(case, evidence, shown, [], with_reference=True)
            evidence.codes.extend(each | {"probability": probabilities.get(each["code"])} for each in codes)
        found.append(evidence)
    shown_for = {
        line.question.variable
        for line in lines
        if line.case.status not in WAITING
        or (line.question.shows_suggestions and not chart.entry.read_in_full)
    }
    suggestions = suggestions_for(SuggestedQuestions(chart.entry.form), chart.entry, chart.notes, shown_for)
    ours = {name: suggestions[name] for name in shown_for & suggestions.keys()}
    open_to = [line for line in lines if chart.entry.form.suggests and line.question.variable in shown_for]
    return _with_suggestions(chart, lines, found, Shown(ours, outside_candidates(open_to, chart.notes)))


def marks_of(assignment: Assignment) -> Marks:
    _load_marks([assignment])
    return Marks(list(assignment.underlinings.all()), list(assignment.rejections.all()))


def _with_suggestions(
    chart: Chart, lines: Sequence[QuestionLine], found: Sequence[Evidence], suggestions: Shown
) -> list[Evidence]:
    """The evidence with suggestions added, and without the sentences that were rejected for all records."""
    dismissed, result = dismissed_keys([line.question for line in lines]), []
    for question, evidence in zip((line.question for line in lines), found, strict=True):
        stored = suggestions.own.get(question.variable)
        outside = suggestions.outside.get(question.variable, [])
        suggestion = as_shown(stored, chart.notes) if stored else None
        shown = {"passages": evidence.passages, "reserve": evidence.reserve, "hits": evidence.hits}
        fields = without_dismissed(
            chart, dismissed[question.pk], **shown, suggestion=suggestion, outside=outside
        )
        codes = _with_outside_codes(question, evidence.codes, outside) if question.code_system else []
        result.append(replace(evidence, **fields, codes=codes))
    return result


def _with_outside_codes(question: Question, codes: list[Json], outside: list[Json]) -> list[Json]:
    found = {each["code"]: each for each in codes}
    for code in filter(None, (each["value"] for each in outside)):
        listed = {"code": code, "description": code_list(question).describe(code), "source": "suggested"}
        found.setdefault(code, listed)
    return list(found.values())


def _load_marks(assignments: list[Assignment]) -> None:
    """Prefetch the assignments' `underlinings` and `rejections`, without those that were removed."""
    prefetch_related_objects(
        assignments,
        Prefetch("underlinings", Underlining.objects.filter(removed_at=None).defer("quote")),
        Prefetch("rejections", Rejection.objects.filter(removed_at=None).defer("quote")),
    )


def _hits(chart: Chart, lines: Sequence[QuestionLine]) -> dict[int, list[Json]]:
    return keyword_hits([line.question for line in lines], [] if chart.entry.read_in_full else chart.notes)


def _others_answers(line: QuestionLine) -> list[Review]:
    if line.reading is None or line.reading.task != Task.ADJUDICATE:
        return []
    return [answer for answer in current_among(line.reviews) if answer.assignment != line.assignment]


def _evidence(
    chart: Chart,
    question: Question,
    highlight: Highlight | None,
    hits: list[Json],
    marked_in: Sequence[Assignment],
    answers: list[Review],
    verdicts_from: Sequence[Assignment],
) -> Evidence:
    shown = {note.pk for note in chart.notes}
    return Evidence(
        underlinings=[m for each in marked_in for m in each.underlinings.all() if m.note_id in shown],
        rejections=[m for each in marked_in for m in each.rejections.all() if m.note_id in shown],
        passages=[p for p in highlight.passages if p["note"] in shown] if highlight else [],
        reserve=[p for p in highlight.reserve if p["note"] in shown] if highlight else [],
        hits=[hit for hit in hits if not hit["ignored"]],
        ignored_hits=[hit for hit in hits if hit["ignored"]],
        has_keywords=has_keywords(question),
        answers=answers,
        verdicts=[verdict for verdict in _verdicts(verdicts_from) if verdict["note"] in shown],
    )


def _verdicts(assignments: Iterable[Assignment]) -> Iterator[Json]:
    """Each mark that was made in these assignments, with its author."""
    for assignment in assignments:
        made = {"underlined": assignment.underlinings.all(), "rejected": assignment.rejections.all()}
        for verdict, marks in made.items():
            for mark in marks:
                place = {"note": mark.note_id, "start": mark.start, "end": mark.end, "code": mark.code}
                yield place | {"author": assignment.user.name, "verdict": verdict}


def _own_codes(line: QuestionLine) -> list[str]:
    """The codes that the person has accepted or rejected, in any answer or in their draft."""
    draft = (line.assignment and line.assignment.draft) or {"value": None, "rejected_codes": []}
    own = [review for review in line.reviews if review.assignment == line.assignment]
    answered = [code for review in own for code in review.codes + review.rejected_codes]
    return [*(draft["value"] or []), *draft["rejected_codes"], *answered]


def _codes(
    case: Case, evidence: Evidence, highlight: Highlight | None, own: list[str], *, with_reference: bool
) -> list[Json]:
    """Every code that the screen names, and why it is listed."""
    listed = code_list(case.question)
    suggested = [each for each in highlight.codes if listed.spelling(each["code"])] if highlight else []
    reference = case.codes if case.status == Status.FINAL else listed.among(case.document.codes)
    sources = [
        ("coded", reference if with_reference else []),
        ("suggested", [each["code"] for each in suggested if each["chosen"]]),
        ("possible", [each["code"] for each in suggested]),
        ("added", [code for answer in evidence.answers for code in answer.codes]),
        ("added", [*own, *(mark.code for mark in (*evidence.underlinings, *evidence.rejections))]),
    ]
    found: dict[str, Json] = {}
    for source, codes in sources:
        for code in codes:
            found.setdefault(code, {"code": code, "description": listed.describe(code), "source": source})
    return list(found.values())
