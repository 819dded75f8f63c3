"""CSV and Parquet files. CSV is UTF-8 with a byte-order mark, which Excel needs to see it as that."""

import codecs
import csv
import io
import json
from collections.abc import Iterable, Sequence
from typing import IO, TYPE_CHECKING, Any

from lpami.core.spreadsheets import GUARD, IS_NUMBER, NEEDS_GUARD, guarded

if TYPE_CHECKING:
    import pyarrow as pa


def write_rows(file: IO[str], header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """Lists and maps become JSON."""

    def cell(value: Any) -> Any:
        if isinstance(value, list | tuple | dict | bool):
            return json.dumps(value, ensure_ascii=False, default=str)
        return guarded(value) if isinstance(value, str) else value

    csv.writer(file).writerows(map(cell, row) for part in ([header], rows) for row in part)


def save_rows(file: IO[bytes], header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    text = io.TextIOWrapper(file, "utf-8-sig", "backslashreplace", newline="")
    write_rows(text, header, rows)
    text.detach()


def save_timed(file: IO[bytes], parts: Iterable["pa.Table"], *, as_parquet: bool) -> int:
    """Tables of one schema, with instants in `at` and `end` and their offsets in `at.offset` and `end.offset`.

    CSV has each instant and its offset as one local time. Returns the number of rows.
    """
    import pyarrow.csv
    import pyarrow.parquet

    writer, rows = None, 0
    if not as_parquet:
        file.write(codecs.BOM_UTF8)
    for part in parts:
        table = part if as_parquet else _as_text(part)
        writer = writer or (pyarrow.parquet.ParquetWriter if as_parquet else pyarrow.csv.CSVWriter)(file, table.schema)
        writer.write_table(table)
        rows += len(table)
    if writer:
        writer.close()
    return rows


def _as_text(table: "pa.Table") -> "pa.Table":
    import pyarrow as pa
    import pyarrow.compute as pc

    from lpami.core.iso_times import iso_text

    columns = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if name in ("at", "end"):
            columns[name] = pc.replace_substring(iso_text(column, table[f"{name}.offset"]), ".000000", "")
        elif pa.types.is_string(column.type):
            needs = pc.and_not(
                pc.match_substring_regex(column, NEEDS_GUARD), pc.match_substring_regex(column, IS_NUMBER)
            )
            columns[name] = pc.if_else(needs, pc.binary_join_element_wise(GUARD, column, ""), column)
        elif name not in ("at.offset", "end.offset"):
            columns[name] = column
    return pa.table(columns)
