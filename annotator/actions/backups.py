"""The whole server as one file, which either kind of database can restore."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from annotator.actions.audit import audit
from annotator.actions.tables import all_or_nothing, insert, rows_of, snapshot, visible_rows
from annotator.errors import Refusal
from annotator.formats.archive import Json, is_archive, open_archive, write_archive
from annotator.models import Project, User

APP = "annotator"
# What is only passing through.
LEFT_OUT = {"job", "worker", "upload", "uploadchunk", "export", "exportchunk", "signinattempt"}
# What can be worked out again.
LEFT_OUT |= {"cachedsuggestions", "relearning", "sentencevectors", "indexedrecord"}


def back_up(file: IO[bytes]) -> None:
    audit(None, None, "server.backup")
    [(_, migration)] = MigrationLoader(connection).graph.leaf_nodes(APP)
    with snapshot():
        tables = ((name, _rows(model)) for name, model in _tables(migration).items())
        write_archive(
            file, {"kind": "backup", "migration": migration, "last_ids": _last_ids(migration)}, tables
        )


def restore(path: Path) -> None:
    """The tables are filled as they were when the backup was made, and then migrated like any others."""
    if not is_archive(path):
        raise Refusal(f"{path} is not a Chartlight backup.")
    if User.objects.exists() or Project.objects.exists():
        raise Refusal("The database is in use. Restore into a new one, so that nothing is overwritten.")
    with open_archive(path) as archive:
        migration = archive.header.get("migration")
        if archive.header.get("kind") != "backup":
            raise Refusal("This is one project's archive. Use `chartlight import`.")
        if (APP, str(migration)) not in MigrationLoader(connection).graph.nodes:
            raise Refusal("This backup was made by a newer Chartlight. Upgrade first.")
        tables = _tables(str(migration))
        call_command("migrate", APP, migration, verbosity=0, skip_checks=True)
        with all_or_nothing():
            # A first start leaves an invitation, and perhaps failed sign-ins.
            for name in ("invitation", "auditevent"):
                tables[name]._base_manager.all().delete()
            for name, model in tables.items():
                deque(insert(model, archive.rows(name)), maxlen=0)
            # The audit log names rows that are gone, so their ids must not be given out again.
            for name, model in tables.items():
                _set_last_id(model._meta.db_table, int(archive.header["last_ids"][name]))
    call_command("migrate", verbosity=0, skip_checks=True)
    audit(None, None, "server.restore")


def _tables(migration: str) -> dict[str, Any]:
    models = MigrationLoader(connection).project_state((APP, migration)).apps.get_app_config(APP).get_models()
    return {name: model for model in models if (name := model.__name__.lower()) not in LEFT_OUT}


def _rows(model: Any) -> Iterator[Json]:
    for row in rows_of(visible_rows(model)):
        row.pop("job_id", None)
        yield row


def _last_ids(migration: str) -> dict[str, int]:
    query = (
        "SELECT max(seq) FROM sqlite_sequence WHERE name = %s"
        if connection.vendor == "sqlite"
        else "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))"
    )
    with connection.cursor() as cursor:
        last = {}
        for name, model in _tables(migration).items():
            cursor.execute(query, [model._meta.db_table])
            last[name] = cursor.fetchone()[0] or 0
        return last


def _set_last_id(table: str, last: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s, false)", [table, last + 1])
