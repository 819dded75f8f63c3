"""Events and visits as CSV and Parquet. CSV is UTF-8 with a byte-order mark, which Excel needs to see it as that."""

import codecs
from collections.abc import Iterable
from typing import IO, TYPE_CHECKING

from lpami.model.spreadsheets import GUARD, IS_NUMBER, NEEDS_GUARD

if TYPE_CHECKING:
    import pyarrow as pa


def save_timed(file: IO[bytes], parts: Iterable["pa.Table"], *, as_parquet: bool) -> int:
    """Writes tables of one schema as Parquet or CSV, and returns the number of rows.

    The tables have instants in `at` and `end`, and their offsets in `at.offset` and `end.offset`. CSV has each instant
    and its offset as one local time.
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
    """A table as CSV has it: with local times, and with text that a spreadsheet will not take for a formula."""
    import pyarrow as pa
    import pyarrow.compute as pc

    from lpami.model.time.iso_times import iso_text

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
