"""Telling a database or a disk that has failed, which trying again may cure, from a fault in the code."""

import errno

from django.db import DatabaseError, InterfaceError, OperationalError

_DISK_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS}
_POSTGRESQL_INTERNAL_ERROR = "XX000"


def outage_behind(error: BaseException | None) -> BaseException | None:
    """The failure that it began with. Rolling back or cleaning up after one can raise anything."""
    outage = None
    while error is not None:
        if _is_database_outage(error) or (isinstance(error, OSError) and error.errno in _DISK_ERRORS):
            outage = error
        error = error.__context__
    return outage


def _is_database_outage(error: BaseException) -> bool:
    if isinstance(error, (OperationalError, InterfaceError)):
        return True
    if not isinstance(error, DatabaseError) or error.__cause__ is None:
        return False
    code = getattr(error.__cause__, "pgcode", None)
    # The driver gives no subclass and no code if the connection ends in the middle of a statement.
    is_cut_off = type(error) is DatabaseError and code is None
    # PostgreSQL has no code of its own for some failed writes, such as one past a limit on file size.
    return is_cut_off or code == _POSTGRESQL_INTERNAL_ERROR
