"""Learning which passages answer a question. numba and scikit-learn load only when a model needs them."""

from modeling.highlighting.interface import (
    MOST_CHARACTERS,
    Example,
    Highlighting,
    Model,
    Passage,
    Progress,
    layout_of,
)
from modeling.highlighting.methods import DEFAULT_METHOD, METHODS, Method, check_enough, check_settings, train
from modeling.highlighting.model_file import dumps, loads
from modeling.methods import Setting

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "MOST_CHARACTERS",
    "Example",
    "Highlighting",
    "Method",
    "Model",
    "Passage",
    "Progress",
    "Setting",
    "check_enough",
    "check_settings",
    "dumps",
    "layout_of",
    "loads",
    "train",
]
