"""Suggesting diagnosis codes, with the evidence. numba and scikit-learn load only when a coder needs them."""

from modeling.coding.evaluation import cross_validate
from modeling.coding.experiment import run_experiment
from modeling.coding.interface import CodedReport, Coder, Progress, Report, Suggestion, Table, majority
from modeling.coding.methods import DEFAULT_METHOD, METHODS, Method, check_enough, check_settings, train
from modeling.coding.model_file import dumps, loads
from modeling.coding.settings import Choice, Setting

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "Choice",
    "CodedReport",
    "Coder",
    "Method",
    "Progress",
    "Report",
    "Setting",
    "Suggestion",
    "Table",
    "check_enough",
    "check_settings",
    "cross_validate",
    "dumps",
    "loads",
    "majority",
    "run_experiment",
    "train",
]
