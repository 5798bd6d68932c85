"""Getting the database ready, for the commands that need one."""

from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.urls import reverse

from annotator.actions.accounts import invite_first_admin
from annotator.errors import Refusal
from annotator.home import make_home


def migrate() -> None:
    _connect()
    if _is_behind():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def require_schema() -> None:
    """Refuse an outdated database. This is for workers, which start in numbers and so must not migrate."""
    _connect()
    if _is_behind():
        raise Refusal("The database is not ready for this version. Run `chartlight prepare` first.")


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _connect() -> None:
    make_home()
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise Refusal(f"The database cannot be opened: {str(error).strip().splitlines()[0]}") from error


def first_admin_notice(address: str) -> str | None:
    if secret := invite_first_admin():
        link = address + reverse("join", args=[secret])
        return f"Create the admin account with this one-time link:\n\n  {link}\n"
    return None
