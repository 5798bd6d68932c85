"""Changing many cases at once."""

from collections.abc import Sequence

from annotator.models import Case

BATCH = 5000


def update_cases(ids: Sequence[int], **changes: object) -> None:
    for first in range(0, len(ids), BATCH):
        Case.objects.filter(pk__in=ids[first : first + BATCH]).update(**changes)
