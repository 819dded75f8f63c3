"""Reads and writes the fixes of a batch. They have a file of their own, with the columns of FIX_SCHEMA."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lpami.model.fixes import FIX_SCHEMA
from lpami.runtime.files import private_folder
from lpami.store.checksums import reading, verified
from lpami.store.packs import is_member, rows_of_member

FIXES = "_fixes.parquet"
_ENCODINGS = {"at": "DELTA_BINARY_PACKED", "lat": "BYTE_STREAM_SPLIT", "lon": "BYTE_STREAM_SPLIT"}


def read_fixes(
    batch: Path, *, person: str | None = None, since: int | None = None, columns: Sequence[str] = FIX_SCHEMA.names
) -> pa.Table:
    """The rows of one person or of all, from the instant `since` on. Most batches have none."""
    wanted = pc.scalar(True) if person is None else pc.field("person") == person
    if since is not None:
        wanted &= pc.field("at") >= pa.scalar(since, FIX_SCHEMA.field("at").type)
    with reading(batch):
        for file in verified(batch, FIXES.__eq__):
            if is_member(batch):
                return rows_of_member(file, batch, wanted).select(columns)
            return pq.read_table(file, columns=list(columns), filters=wanted, schema=FIX_SCHEMA, partitioning=None)
    return FIX_SCHEMA.empty_table().select(columns)


def write_fixes(draft: Path, rows: pa.Table) -> None:
    """Write them into the folder of a draft, unless there are none."""
    if len(rows):
        pq.write_table(
            rows,
            private_folder(draft) / FIXES,
            row_group_size=100_000,
            compression="zstd",
            use_dictionary=[name for name in FIX_SCHEMA.names if name not in _ENCODINGS],
            column_encoding=_ENCODINGS,
        )
