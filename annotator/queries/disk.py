"""Whether a disk is full. Nothing here needs the database, which may be unusable for that very reason."""

import errno
import shutil
import sqlite3
from pathlib import Path

from django.db import OperationalError, connection

DATABASE_DISK_FULL = "The disk that holds the database is full."
OTHER_DISK_FULL = "The disk that holds the server's temporary files is full."

LEAST_FREE_BYTES = 2**20
_POSTGRESQL_DISK_FULL = "53100"


def free_bytes() -> int | None:
    """The free space on SQLite's disk. PostgreSQL's cannot be seen from here."""
    if connection.vendor != "sqlite":
        return None
    return shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free


def is_disk_full() -> bool:
    free = free_bytes()
    return free is not None and free < LEAST_FREE_BYTES


def full_disk_behind(error: BaseException | None) -> str:
    """A sentence that names the disk, or nothing if the error has another cause."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return OTHER_DISK_FULL
    if not isinstance(error, OperationalError):
        return ""
    says_so = (
        getattr(error.__cause__, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error.__cause__, "pgcode", None) == _POSTGRESQL_DISK_FULL
    )
    # Where it cannot grow the index of its log, SQLite reports only an I/O error.
    return DATABASE_DISK_FULL if says_so or is_disk_full() else ""
