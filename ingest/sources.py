"""Opens a source file, decodes it to text columns on disk, and plans how to read those."""

import csv
import hashlib
import unicodedata
import zlib
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lpami.core.errors import InputError
from lpami.ingest.columns import find_columns, is_header
from lpami.ingest.options import ImportOptions
from lpami.ingest.plan import ReadPlan, make_plan
from lpami.ingest.readers.parquet import read_parquet
from lpami.ingest.readers.table import TextTable, text_schema
from lpami.ingest.readers.text import read_text


def content_hash(path: Path) -> str:
    if not path.exists():
        raise InputError(f"There is no file {path}. Check its name and folder.")
    if not path.is_file():
        raise InputError(f"{path} is not a file. Name the files to import.")
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except PermissionError as error:
        raise InputError(f"{path} cannot be read: permission denied.") from error


def decode(path: Path, decoded: Path, options: ImportOptions, home_zone: str) -> ReadPlan:
    """Write the source's text columns to `decoded`."""
    try:
        table = _open(path, options)
        find_columns(table.columns, options)  # fail before reading the rest
        if not _write(table, decoded):
            raise InputError("it has a header but no rows.")
        return make_plan(table, decoded, options, home_zone)
    except InputError as error:
        raise InputError(f"Cannot import {path}: {error}") from error
    except (OSError, EOFError, zlib.error, csv.Error, pa.ArrowException) as error:
        if getattr(error, "errno", None):  # the disk's fault, not the file's
            raise
        raise InputError(
            f"Cannot import {path}: it is damaged or cut short ({error}). Copy or export it again."
        ) from error


def _open(path: Path, options: ImportOptions) -> TextTable:
    with path.open("rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    return read_parquet(path) if is_parquet else read_text(path, partial(is_header, options=options))


def _write(table: TextTable, decoded: Path) -> int:
    rows = 0
    with pq.ParquetWriter(decoded, text_schema(len(table.columns))) as writer:
        for block in table.blocks:
            composed = [_composed(column) for column in block.columns[1:]]
            writer.write_batch(pa.record_batch([block["row"], *composed], schema=block.schema))
            rows += len(block)
    return rows


def _composed(column: pa.Array) -> pa.Array:
    """macOS writes é as e and an accent; both spellings must be one label."""
    if pc.all(pc.string_is_ascii(column)).as_py() is not False:
        return column
    return pa.array([text and unicodedata.normalize("NFC", text) for text in column.to_pylist()], pa.string())
