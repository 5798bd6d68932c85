"""The errors that the app shows to its users.

They extend the `Refusal` of `modeling`, so that one handler serves a refusal from either.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from modeling.errors import Refusal

__all__ = ["Conflict", "FieldRefusal", "Refusal", "concerning"]


class Conflict(Refusal):
    """What the person was looking at is out of date."""


class FieldRefusal(Refusal):
    """A refusal whose cause is one field of the request, so that a page can show it beside that field."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def concerning(field: str) -> Iterator[None]:
    """Refusals from within name this field as their cause, unless they name one already."""
    try:
        yield
    except (Conflict, FieldRefusal):
        raise
    except Refusal as refusal:
        raise FieldRefusal(str(refusal), field) from refusal
