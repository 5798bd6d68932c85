"""How each kind of question trains and measures a version. Each module has `arguments` and `learn`."""

from collections.abc import Callable
from typing import NamedTuple

from annotator.models import TrainedModel

Measure = Callable[[TrainedModel], None]
"""Fills in a version's `quality`, `outcomes` and `setbacks`."""


class Learned(NamedTuple):
    """An unsaved version, and how to measure it if training has not done that already."""

    trained: TrainedModel
    measure: Measure | None = None
