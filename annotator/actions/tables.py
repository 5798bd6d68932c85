"""Copying whole tables out of the database and into it, for archives and backups."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import itemgetter

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import BinaryField, Field, JSONField, Model, QuerySet, TextField
from django.db.models.functions import Coalesce, Length

from annotator.formats.archive import Json, damaged
from annotator.queries.batches import batched, characters_in

BATCH_ROWS = 500


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads within this see one moment, and keep no writer waiting."""
    if connection.in_atomic_block:
        yield
        return
    is_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def stored_fields(model: type[Model]) -> list[Field]:
    return [field for field in model._meta.fields if not field.generated]


def visible_rows(model: type[Model]) -> QuerySet:
    """A table's rows, without those of an import that is under way or was cut off."""
    rows = model._base_manager.all()
    if model._meta.model_name in ("import", "answersource"):
        return rows.filter(complete=True)
    if model._meta.model_name == "proposedanswer":
        return rows.filter(answer_source__complete=True)
    if model._meta.model_name == "originalchunk":
        return rows.filter(original__source__complete=True)
    return rows.filter(source__complete=True) if hasattr(model, "source_id") else rows


def rows_of(rows: QuerySet) -> Iterator[Json]:
    fields = stored_fields(rows.model)
    size = characters_in(*(field.attname for field in fields if isinstance(field, (TextField, JSONField))))
    for field in fields:
        if isinstance(field, BinaryField):
            size += Coalesce(Length(field.attname), 0)
    for batch in batched(list(rows.order_by("pk").values_list("pk", size)), itemgetter(1), BATCH_ROWS):
        chosen = rows.model._base_manager.filter(pk__in=[pk for pk, _ in batch])
        yield from chosen.order_by("pk").values(*(field.attname for field in fields))


def insert(model: type[Model], rows: Iterable[Json]) -> Iterator[int]:
    """Yields the rows' ids, which are new where a row has none."""
    fields = {field.attname: field for field in stored_fields(model)}
    for batch in batched(rows, lambda row: len(str(row)), BATCH_ROWS):
        objects = [
            model(**{name: fields[name].to_python(value) for name, value in row.items()}) for row in batch
        ]
        yield from (each.pk for each in model._base_manager.bulk_create(objects))


@contextmanager
def all_or_nothing() -> Iterator[None]:
    with bad_rows_as_damage(), transaction.atomic():
        yield


@contextmanager
def bad_rows_as_damage() -> Iterator[None]:
    """Rows that do not fit the tables mean a damaged file."""
    try:
        yield
    except (
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        OverflowError,
        ValidationError,
        DataError,
        IntegrityError,
    ) as error:
        raise damaged() from error
