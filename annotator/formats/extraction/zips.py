"""Counting a zip's files in a child process, since zipfile holds them all in memory to do so."""

import subprocess
import sys
import zipfile
from contextlib import suppress
from typing import IO

from annotator.formats import limits
from annotator.formats.extraction import child


def count_files(archive: IO[bytes]) -> int | None:
    """The number of files in a zip: None if there are too many to count, and 0 if the zip is damaged.

    It must be a file on disk.
    """
    try:
        counting = subprocess.run(
            child.command(_count), stdin=archive, capture_output=True, timeout=limits.EXTRACTION_SECONDS
        )
    except subprocess.TimeoutExpired:
        return None
    return None if counting.returncode else int(counting.stdout or 0)


def _count(memory: int) -> None:
    child.limit_memory(memory)
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
        print(len(zipfile.ZipFile(sys.stdin.buffer).infolist()))
