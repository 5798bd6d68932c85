"""Suggestions that were imported from elsewhere, as a reviewer gets them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import F, QuerySet

from annotator.errors import Refusal
from annotator.models import AnswerSource, Note, ProposedAnswer
from annotator.queries.answer_sheets import QuestionLine
from annotator.queries.charts import Json
from modeling.forms.answer_types import AnswerType, Value

NOT_FOUND, NO_QUOTE = "not_found", "no_quote"
MOST_PASSAGES = 5


def current_outside_answers() -> QuerySet[ProposedAnswer]:
    """The imported suggestions whose record has gained no note since they were imported."""
    return ProposedAnswer.objects.filter(
        answer_source__kind=AnswerSource.Kind.OUTSIDE,
        answer_source__complete=True,
        note_count=F("case__document__note_count"),
    )


def fits(kind: AnswerType, value: Value | None) -> bool:
    """The question may have changed since."""
    try:
        return value is None or kind.check(value) == value
    except Refusal:
        return False


def outside_candidates(lines: Sequence[QuestionLine], notes: Sequence[Note]) -> dict[str, list[Json]]:
    """The imported suggestions by variable, without the confidence, which would bias a reviewer."""
    questions = {line.case.pk: line.question for line in lines if not line.question.retired_at}
    answers = current_outside_answers().filter(case__in=questions).select_related("answer_source")
    note_ids, found = {note.key: note.pk for note in notes}, defaultdict[str, list[Json]](list)
    for answer in answers.order_by("answer_source"):
        question = questions[answer.case_id]
        if fits(question.answer_type, answer.value):
            found[question.variable].extend(_candidates(question.answer_type, answer, note_ids))
    return dict(found)


def _candidates(kind: AnswerType, answer: ProposedAnswer, note_ids: dict[str, int]) -> Iterator[Json]:
    """An answer's candidate, or one for each code of a list.

    A quote's note may have been withdrawn, or have left the scope.
    """
    is_finding = answer.value is not None and kind.is_positive(answer.value)
    codes = answer.value if kind.is_list and answer.value else [""]
    for code in codes:
        quotes = [places for own, places in answer.quotes if own == code]
        places = dict.fromkeys(
            (note_ids[key], start, end) for each in quotes for key, start, end in each if key in note_ids
        )
        are_found = all(each and all(key in note_ids for key, *_ in each) for each in quotes)
        yield {
            "source": answer.answer_source.name,
            "value": code or answer.value,
            "unsupported": NOT_FOUND if not are_found else NO_QUOTE if is_finding and not quotes else None,
            "passages": [
                {"note": note, "start": start, "end": end, "tags": []}
                for note, start, end in list(places)[:MOST_PASSAGES]
            ],
        }
