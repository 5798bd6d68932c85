"""Logs that cannot hold note text."""

import logging
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Gives an exception's type and place but not its message, which may quote a row or a note."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, ei: Any) -> str:
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + kind.__qualname__
