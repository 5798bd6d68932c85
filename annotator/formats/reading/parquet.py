"""Parquet, as rows."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from annotator.errors import Refusal
from annotator.formats import limits
from annotator.formats.reading.files import File
from annotator.formats.reading.headers import unique_names
from annotator.formats.reading.options import Options
from annotator.formats.reading.rows import Format, Row, Rows

# Small, since one stored value can stand for a long note in every row.
_BATCH_ROWS = 64


def _read(file: File, options: Options) -> Rows:
    with file.seekable() as stream:
        table, sizes = _opened(stream)
        if max(sizes, default=0) > limits.ROW_GROUP_BYTES:
            raise Refusal(f"A row group is over the limit of {limits.ROW_GROUP_BYTES // 10**9} GB.")
        file.meter.unpacked(f"parquet {file.name}", sum(sizes))
        line = size = 0
        for names, rows, batch_size in _batches(table):
            file.meter.unpacked(f"parquet {file.name}", size := size + batch_size)
            for line, cells in enumerate(rows, line + 1):  # noqa: B020
                yield Row(line, names, cells)
            file.reach(min(1, line / max(table.metadata.num_rows, 1)))


def _opened(stream: IO[bytes]) -> tuple[Any, list[int]]:
    """Return the table, and what each row group unpacks to."""
    import pyarrow.parquet

    with _damage():
        table = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        return table, [group.total_byte_size for group in groups]


def _batches(table: Any) -> Iterator[tuple[tuple[str, ...], list[list[Any]], int]]:
    with _damage():
        names = unique_names(table.schema_arrow.names)
        for batch in table.iter_batches(_BATCH_ROWS, use_threads=False):
            batch.validate(full=True)
            rows = [list(cells) for cells in zip(*map(_values, batch.columns), strict=True)]
            yield names, rows, batch.nbytes + len(rows) * len(names)


def _values(column: Any) -> list[Any]:
    import pyarrow

    # Python's times lack nanoseconds, and a 32-bit 174.9 would gain digits.
    if pyarrow.types.is_timestamp(column.type) or pyarrow.types.is_float32(column.type):
        column = column.cast(pyarrow.string())
    return [_plain(value) for value in column.to_pylist()]


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, float):
        # pandas turns a column of whole numbers into floats as soon as one is missing.
        if abs(value) >= 2**53:
            return f"{value:E}"
        return None if math.isnan(value) else int(value) if value.is_integer() else value
    return value


@contextmanager
def _damage() -> Iterator[None]:
    import pyarrow

    try:
        yield
    except (pyarrow.ArrowException, OSError, ValueError, ArithmeticError, LookupError):
        raise Refusal("The Parquet file is damaged or cut short. Copy or write it again.") from None


PARQUET = Format("Parquet", _read)
