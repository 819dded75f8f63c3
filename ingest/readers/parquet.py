"""Parquet files."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lpami.ingest.readers.table import BLOCK_ROWS, TextTable, text_schema


def read_parquet(path: Path) -> TextTable:
    file = pq.ParquetFile(path)
    fields = [field for field in file.schema_arrow if not _is_row_index(field)]
    names = ["timestamp" if field.name.startswith("__index_level_") else field.name for field in fields]
    return TextTable(names, _blocks(file, [field.name for field in fields]))


def _is_row_index(field: pa.Field) -> bool:
    """pandas stores an index that has no name. It matters only if it holds the times."""
    return bool(field.name.startswith("__index_level_") and not pa.types.is_timestamp(field.type))


def _blocks(file: pq.ParquetFile, columns: list[str]) -> Iterator[pa.RecordBatch]:
    first = 1
    for block in file.iter_batches(BLOCK_ROWS, columns=columns):
        nothing = pa.nulls(len(block), pa.string())
        cells = [_as_text(column) for column in block.columns]
        numbers = np.arange(first, first + len(block))
        yield pa.record_batch([numbers, nothing, nothing, *cells], schema=text_schema(len(columns)))
        first += len(block)


def _as_text(column: pa.Array) -> pa.Array:
    casts_cleanly = (pa.types.is_string, pa.types.is_large_string, pa.types.is_integer, pa.types.is_temporal)
    if any(test(column.type) for test in casts_cleanly):
        return column.cast(pa.string())
    return pa.array([_cell_text(value) for value in column.to_pylist()], pa.string())


def _cell_text(value: object) -> str | None:
    """Whole floats lose their `.0`: pandas turns a column of ids with one gap into floats."""
    match value:
        case None:
            return None
        case float():
            return None if value != value else repr(value).removesuffix(".0")
        case bytes():
            return value.decode(errors="backslashreplace")
        case list() | dict() | bool():
            return json.dumps(value, default=str, ensure_ascii=False)
        case _:
            return str(value)
