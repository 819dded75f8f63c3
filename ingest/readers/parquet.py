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
    columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    return TextTable(columns, _blocks(file, columns))


def _blocks(file: pq.ParquetFile, columns: list[str]) -> Iterator[pa.RecordBatch]:
    first = 1
    for block in file.iter_batches(BLOCK_ROWS, columns=columns):
        nothing = pa.nulls(len(block), pa.string())
        cells = [_as_text(column) for column in block.columns]
        numbers = np.arange(first, first + len(block))
        yield pa.record_batch([numbers, nothing, nothing, *cells], schema=text_schema(len(columns)))
        first += len(block)


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type) or pa.types.is_binary(column.type) or pa.types.is_floating(column.type):
        return pa.array([_cell_text(value) for value in column.to_pylist()], pa.string())
    return column.cast(pa.string())


def _cell_text(value: object) -> str | None:
    """Whole floats lose their `.0`: pandas turns a column of ids with one gap into floats."""
    match value:
        case None:
            return None
        case float():
            return None if value != value else repr(value).removesuffix(".0")
        case bytes():
            return value.decode(errors="backslashreplace")
        case _:
            return json.dumps(value, default=str, ensure_ascii=False)
