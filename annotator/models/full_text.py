"""The database's own full-text index over tokens of ours: FTS5 in SQLite, and GIN in PostgreSQL.

There is a table for each shard, a run of records by id. Both engines keep a deleted row's words among their
keys, so no row is ever deleted: its shard is dropped, and the other records are indexed again.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import add
from typing import Any

import numpy as np
from django.db import connection, transaction
from numpy.typing import NDArray

from modeling.text.index_lookups import AnyPhrase
from modeling.text.index_tokens import LONGEST_PHRASE

SHARD_RECORDS = 2048
TABLE_PREFIX = "annotator_words_"

Ids = NDArray[np.int64]
Row = tuple[int, str]


def shard_of(document: int) -> int:
    return document // SHARD_RECORDS


class Engine:
    """A row's key is its note's id and its record's place in the shard, so a search needs no join."""

    def create(self, shard: int) -> None:
        self.drop(shard)
        for statement in self._definition(_table(shard)):
            _execute(statement)

    def drop(self, shard: int) -> None:
        _execute(f"DROP TABLE IF EXISTS {_table(shard)}")

    def rows(self, note: int, document: int, tokens: str) -> list[Row]:
        key = note * SHARD_RECORDS + document % SHARD_RECORDS
        return [(key, value) for value in self._values(tokens)]

    def find(self, shards: Sequence[int], phrases: AnyPhrase) -> tuple[Ids, Ids]:
        """The notes that have any of the phrases, and the record of each."""
        notes, documents = [np.zeros(0, np.int64)], [np.zeros(0, np.int64)]
        for shard, listed in self._keys(shards, phrases) if shards and phrases else ():
            keys = np.fromstring(listed or "", dtype=np.int64, sep=",")
            notes.append(keys // SHARD_RECORDS)
            documents.append(shard * SHARD_RECORDS + keys % SHARD_RECORDS)
        return np.concatenate(notes), np.concatenate(documents)

    def insert(self, shard: int, rows: Sequence[Row]) -> None:
        raise NotImplementedError

    def lock(self) -> None:
        """Be the index's only writer until the transaction ends."""

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Within this, the index is not seen to change."""
        raise NotImplementedError

    def _definition(self, table: str) -> list[str]:
        raise NotImplementedError

    def _values(self, tokens: str) -> list[str]:
        raise NotImplementedError

    def _keys(self, shards: Sequence[int], phrases: AnyPhrase) -> list[tuple[int, str | None]]:
        """Each shard's, separated by commas, which is many times quicker to fetch than a row for each."""
        raise NotImplementedError


class _SQLite(Engine):
    def insert(self, shard: int, rows: Sequence[Row]) -> None:
        with connection.cursor() as cursor:
            cursor.executemany(f"INSERT INTO {_table(shard)} (rowid, tokens) VALUES (%s, %s)", rows)

    @contextmanager
    def reading(self) -> Iterator[None]:
        # Django's transactions take the write lock, whereas a savepoint begins as a reader.
        _execute("SAVEPOINT reading")
        try:
            yield
        finally:
            _execute("RELEASE reading")

    def _definition(self, table: str) -> list[str]:
        # This tokenizer takes every character beyond ASCII as a letter, and so splits at our spaces alone.
        options = """content='', columnsize=0, tokenize="ascii tokenchars '_'" """
        return [f"CREATE VIRTUAL TABLE {table} USING fts5(tokens, {options})"]

    def _values(self, tokens: str) -> list[str]:
        return [tokens]

    def _keys(self, shards: Sequence[int], phrases: AnyPhrase) -> list[tuple[int, str | None]]:
        query = " OR ".join(
            " + ".join(f'"{text}"' + "*" * is_prefix for text, is_prefix in phrase) for phrase in phrases
        )
        select = "SELECT {}, group_concat(rowid) FROM {} WHERE tokens MATCH %s"
        return [_execute(select.format(shard, _table(shard)), query)[0] for shard in shards]


class _PostgreSQL(Engine):
    # A tsvector silently drops a token's positions beyond 255, and any beyond 16,383; it fails above 1 MB.
    MOST_REPEATS = 255
    ROW_TOKENS = 1000
    POSITIONS = [f"':{position} " for position in range(1, ROW_TOKENS + 1)]
    LOCK = 1_500_015

    def insert(self, shard: int, rows: Sequence[Row]) -> None:
        values = ", ".join(["(%s, %s)"] * len(rows))
        _execute(f"INSERT INTO {_table(shard)} VALUES {values}", *(cell for row in rows for cell in row))
        # Until then, every search would read through the new entries one by one.
        _execute("SELECT gin_clean_pending_list(%s::regclass)", f"{_table(shard)}_gin")

    def lock(self) -> None:
        _execute("SELECT pg_advisory_xact_lock(%s)", self.LOCK)

    @contextmanager
    def reading(self) -> Iterator[None]:
        with transaction.atomic():
            _execute("SELECT pg_advisory_xact_lock_shared(%s)", self.LOCK)
            yield

    def _definition(self, table: str) -> list[str]:
        return [
            # A phrase is checked against the row, which is quickest if that is whole and uncompressed.
            f"CREATE TABLE {table} (key bigint, tokens tsvector) WITH (toast_tuple_target = 8160)",
            f"CREATE INDEX {table}_gin ON {table} USING gin (tokens)",
        ]

    def _values(self, tokens: str) -> list[str]:
        return [
            "'" + "'".join(map(add, part, self.POSITIONS)) for part in self._parts(tokens.split()) if part
        ]

    def _parts(self, tokens: list[str]) -> list[list[str]]:
        """Overlapping runs of the tokens, each of which a tsvector holds in full."""
        if len(tokens) <= self.ROW_TOKENS and max(Counter(tokens).values(), default=0) <= self.MOST_REPEATS:
            return [tokens]
        middle = len(tokens) // 2
        return self._parts(tokens[: middle + LONGEST_PHRASE]) + self._parts(tokens[middle:])

    def _keys(self, shards: Sequence[int], phrases: AnyPhrase) -> list[tuple[int, str | None]]:
        query = " | ".join(
            " <-> ".join(f"'{text}'" + ":*" * is_prefix for text, is_prefix in phrase) for phrase in phrases
        )
        select = "SELECT {}, string_agg(key::text, ',') FROM {} WHERE tokens @@ %s::tsquery"
        # One statement, so that the server can share the shards among its cores.
        statement = " UNION ALL ".join(select.format(shard, _table(shard)) for shard in shards)
        return _execute(statement, *[query] * len(shards))


def engine() -> Engine:
    return _SQLite() if connection.vendor == "sqlite" else _PostgreSQL()


def _table(shard: int) -> str:
    return f"{TABLE_PREFIX}{shard:d}"


def _execute(statement: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, list(values))
        return cursor.fetchall() if cursor.description else []
