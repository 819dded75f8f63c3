"""Reads packs. A *pack* is one batch that holds many small ones, its *members*, so that they are read at once.

A member goes by the name `PACK+MEMBER`, and can be read under that name like any batch. The pack's Parquet files have
a column that says whose each row is, with each member's rows together. `compaction` makes the packs.
"""

from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lpami.model.event_tables import differs
from lpami.store.ledger import folder_of, key_of

MEMBER = "member"  # the column
MEMBER_SUMMARIES = "_members.json"


def is_member(batch: Path) -> bool:
    return folder_of(batch.name) != batch.name


def rows_of_member(file: Path, batch: Path, wanted: pc.Expression | None) -> pa.Table:
    """A member's rows in one of a pack's files that pass the filter. Going through all the members reads it once."""
    rows, members = _by_member(file)
    own = members.get(key_of(batch.name), rows[:0])
    return own if wanted is None or not len(own) else own.filter(wanted)


@lru_cache(4)
def _by_member(file: Path) -> tuple[pa.Table, dict[str, pa.Table]]:
    rows = pq.ParquetFile(file).read()
    firsts = np.flatnonzero(differs(rows[MEMBER]))
    bounds = zip(rows[MEMBER].take(firsts).to_pylist(), firsts, np.diff(firsts, append=len(rows)), strict=True)
    return rows, {member: rows.slice(first, count) for member, first, count in bounds}
