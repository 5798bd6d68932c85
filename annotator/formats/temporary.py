"""Temporary folders, which may hold notes, and which a killed process leaves behind."""

import shutil
import tempfile
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

_PREFIX = "chartlight-job-"


def temporary_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix=_PREFIX)


def discard_temporary_folders(older_than: timedelta) -> None:
    # A full disk has no temporary folder, and another worker may remove the same one meanwhile.
    with suppress(FileNotFoundError):
        for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
            if time.time() - folder.stat().st_mtime > older_than.total_seconds():
                shutil.rmtree(folder, ignore_errors=True)
