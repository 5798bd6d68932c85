"""The try that an automatic answer comes from."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from annotator.formats.writing.study import Try
from annotator.models import Case, Delegation, Status


def certified_tries(question_ids: Iterable[int]) -> dict[int, dict[int, Try]]:
    """The certified delegations, by question and then by id.

    A try's number counts all of its question's tries.
    """
    found: dict[int, dict[int, Try]] = {pk: {} for pk in question_ids}
    numbers = Counter[int]()
    for each in Delegation.objects.filter(question__in=list(found)):
        numbers[each.question_id] += 1
        if each.state == Delegation.State.CERTIFIED:
            number = numbers[each.question_id]
            found[each.question_id][each.pk] = Try(number, each.source_kind, each.source_name, each.error)
    return found


def automatic_answer(case: Case, tries: dict[int, Try]) -> dict[str, Any] | None:
    """A case's automatic answer as the API and JSON Lines give it.

    `tries` are those of the case's question.
    """
    left_to = tries.get(case.delegation_id or 0) if case.status == Status.AUTOMATIC else None
    return (
        {"value": case.automatic_value, "source": left_to.source, "try": left_to.number} if left_to else None
    )
