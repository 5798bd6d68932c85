"""Taking turns. On SQLite every transaction already has the whole database to itself."""

from django.db.models import Model


def lock(row: Model) -> None:
    """Hold the row until the transaction ends. Rows that refer to it can still be added."""
    list(type(row)._base_manager.select_for_update(no_key=True).filter(pk=row.pk).values_list("pk"))
