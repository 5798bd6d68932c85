"""The delegated answers that count now."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import F, Q

from annotator.models import DelegatedAnswer, Delegation
from modeling.forms.answer_types import Value


class Automatic(NamedTuple):
    delegation: int
    value: Value | None


def automatic_answers(entry_ids: Sequence[int]) -> dict[int, dict[int, Automatic]]:
    """The automatic answers, by entry and then by question.

    A record in a sample or an audit has none, so that it is read blind.
    """
    certified = DelegatedAnswer.objects.filter(
        case__entry__in=entry_ids,
        delegation__state=Delegation.State.CERTIFIED,
        is_reclaimed=False,
        note_count=F("case__document__note_count"),
        case__document__notes_withdrawn=0,
    ).filter(Q(case__entry__read_in_full=False) | Q(case__entry__trial_share__isnull=False))
    found: dict[int, dict[int, Automatic]] = defaultdict(dict)
    for entry, question, then, now, delegation, value in certified.order_by("pk").values_list(
        "case__entry", "case__question", "index_date", "case__document__index_date", "delegation", "value"
    ):
        if then == now:
            found[entry][question] = Automatic(delegation, value)
    return found
