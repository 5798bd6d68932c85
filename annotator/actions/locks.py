"""Row locks. On SQLite every transaction already has the whole database to itself."""

from django.db.models import Model

from annotator.errors import Refusal
from annotator.models import Form


def lock(row: Model) -> None:
    """Hold the row until the transaction ends. Rows that refer to it can still be added."""
    list(row._meta.base_manager.select_for_update(no_key=True).filter(pk=row.pk).values_list("pk"))


def lock_for_change(form: Form) -> None:
    """Hold the form's row, and refuse if an admin has locked the form for good."""
    lock(form)
    if Form.objects.filter(pk=form.pk, locked_at__isnull=False).exists():
        raise Refusal("The form is locked, so its answers and settings no longer change.")
