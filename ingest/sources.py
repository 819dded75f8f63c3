"""Opens a source file, decodes it to text columns on disk, and plans how to read those."""

import csv
import hashlib
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from lpami.ingest.finding import Source
from lpami.ingest.formats.bundles import files_of
from lpami.ingest.formats.parquet import partition_values
from lpami.ingest.formats.raw_lines import storable_text
from lpami.ingest.formats.table_formats import read_table
from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.table import cell_name
from lpami.ingest.text.columns import find_columns
from lpami.ingest.text.decoded import Decoded, as_meant
from lpami.ingest.text.own_exports import is_own_export, plan_for_export, unguarded
from lpami.ingest.text.plan import ReadPlan, make_plan
from lpami.ingest.text.position_zones import with_those_of_the_day, zones_at
from lpami.ingest.text.recognising import recognised, text_column
from lpami.model.errors import InputError, NotALogError
from lpami.runtime.progress import Progress


def content_hash(path: Path, sheet: str | None = None) -> str:
    """A Parquet file's content includes the columns in its folders' names, and each chosen sheet is a source apart."""
    if path.is_dir():
        return hashlib.sha256(" ".join(map(content_hash, files_of(path))).encode()).hexdigest()
    if path.exists() and not path.is_file():
        raise InputError("it is not a file. Save its content as one, and import that.")
    try:
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256")
    except FileNotFoundError as error:
        raise InputError(f"There is no file {path}. Check its name and folder.") from error
    except PermissionError as error:
        raise InputError(f"{path} cannot be read: permission denied.") from error
    if part := partition_values(path) or sheet:
        content.update(ascii(part).encode())
    return content.hexdigest()


def decode(
    source: Source,
    decoded: Decoded,
    options: ImportOptions,
    home_zone: str,
    on_log: Callable[[], object],
    progress: Progress,
) -> ReadPlan:
    """Write the source's text columns to `decoded`. `on_log` is called as soon as it is seen to be a log."""
    with readable():
        table = read_table(source.path, options)
        first = [*islice(table.blocks, 1)]  # records name their columns as they are read
        table.blocks = chain(first, table.blocks)
        text = text_column(table.columns, options) if first else None
        if text is not None:
            if not source.is_named:  # logs of programs have messages too, and a chat's other side is not the user
                raise NotALogError("it holds text and no labels. To recognise its emotions, name the file itself.")
            table = recognised(table, text, options, progress)
            options = replace(options, label_column=table.columns[-3])
        for block in table.blocks:
            if not decoded.rows:
                find_columns(table.columns, options)
                on_log()
            if is_own_export(table.columns):
                decoded.append(block if table.format == "Parquet" else unguarded(block))
            else:
                decoded.append(as_meant(_without_stray_prose(block)), _zones(block, table.columns, options))
        if not decoded.rows:
            if table.columns:
                find_columns(table.columns, options)
            raise NotALogError("it has a header but no rows." if table.columns else "it holds no events.")
        if is_own_export(table.columns):
            return plan_for_export(table.columns, decoded, options, home_zone)
        return make_plan(table, decoded, options, home_zone)


def _without_stray_prose(block: pa.RecordBatch) -> pa.RecordBatch:
    """A row that did not fit its table has no columns to be judged by, so its text is judged alone."""
    if block["flaw"].null_count == len(block):
        return block
    rows = zip(block["flaw"].to_pylist(), block["raw"].to_pylist(), strict=True)
    return block.set_column(
        2, "raw", pa.array([storable_text(raw) if flaw and raw else raw for flaw, raw in rows], "string")
    )


def _zones(block: pa.RecordBatch, header: list[str], options: ImportOptions) -> pa.Array | None:
    """Those at the rows' positions, unless the user named one."""
    columns = find_columns(header, options)
    if options.timezone or columns.latitude is None or columns.longitude is None:
        return None

    def cells(column: int | None) -> pa.Array:
        is_there = column is not None and cell_name(column) in block.schema.names
        return block[cell_name(column or 0)] if is_there else pa.nulls(len(block), pa.string())

    zones = zones_at(cells(columns.latitude), cells(columns.longitude))
    return with_those_of_the_day(zones, cells(columns.person), pc.coalesce(cells(columns.date), cells(columns.time)))


@contextmanager
def readable() -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, csv.Error, pa.ArrowException) as error:
        if getattr(error, "errno", None):  # the disk's fault, not the file's
            raise
        raise InputError(f"it is damaged or cut short ({error}). Copy or export it again.") from error
