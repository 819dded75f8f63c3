"""Copies a batch without the rows that are to be forgotten.

A rejected row whose time or person could not be read may be one of those. It keeps only its number and its reason.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lpami.model.arrays import Flags, Ints, joined
from lpami.model.event_tables import id_numbers, local_days
from lpami.runtime.files import private_folder
from lpami.store.batches import BATCH_SCHEMA, scan
from lpami.store.ledger import Gap

_JUDGED = ["id", "person", "at", "offset", "rejected", "text"]


class Finding(NamedTuple):
    ids: Ints  # of the rows that are events and go
    rejected: int  # rows that go
    blanked: int
    left: int  # rows that still hold something

    @property
    def changes(self) -> bool:
        return bool(len(self.ids) or self.rejected or self.blanked)


@dataclass(frozen=True)
class Eraser:
    """For some periods, or for all of one person."""

    gaps: Sequence[Gap] = ()
    person: str | None = None
    ids: Ints | None = None  # events that go whatever their date: two sources may give one instant different offsets

    def find(self, batch: Path) -> Finding:
        ids, rejected, blanked, left = list[Ints](), 0, 0, 0
        holds_person = self._holds_person(batch)
        for rows in scan(batch, _JUDGED):
            goes, doubtful = self._judge(rows, holds_person)
            is_event = _flags(rows["rejected"].is_null())
            ids.append(id_numbers(rows.filter(goes & is_event)))
            rejected += int((goes & ~is_event).sum())
            blanked += int(doubtful.sum())
            left += int((~goes & ~doubtful & (is_event | _flags(rows["text"].is_valid()))).sum())
        return Finding(joined(ids), rejected, blanked, left)

    def copy(self, batch: Path, draft: Path) -> Path:
        holds_person = self._holds_person(batch)
        with pq.ParquetWriter(private_folder(draft) / "part-0.parquet", BATCH_SCHEMA) as writer:
            for rows in scan(batch, BATCH_SCHEMA.names):
                goes, doubtful = self._judge(rows, holds_person)
                blank = rows.filter(doubtful).select(["row", "rejected"])
                kept = pa.concat_tables([rows.filter(~goes & ~doubtful), blank], promote_options="default")
                writer.write_table(kept)
        return draft

    def _holds_person(self, batch: Path) -> bool:
        return self.person is not None and any(scan(batch, ["row"], pc.field("person") == self.person))

    def _judge(self, rows: pa.Table, holds_person: bool) -> tuple[Flags, Flags]:
        """Which rows go, and which of the rest are blanked."""
        goes, doubtful = np.zeros((2, len(rows)), bool)
        nobody, days = _flags(rows["person"].is_null()), local_days(rows)
        if self.person is not None:
            goes |= _flags(pc.equal(rows["person"], self.person))
            name = "".join(f"\\x{{{ord(character):x}}}" for character in self.person)
            word = rf"(?i)(^|[^\pL\d]){name}($|[^\pL\d])"
            doubtful |= _flags(pc.match_substring_regex(rows["text"], word)) | (nobody & holds_person)
        people = pc.unique(rows["person"]).drop_null().to_pylist() if self.gaps else []
        for gap in self.gaps:
            theirs = _flags(pc.is_in(rows["person"], pa.array(filter(gap.is_about, people), pa.string())))
            then = _within(days, *gap.period)
            goes |= then & (theirs | (gap.person is None))
            doubtful |= (then | _flags(days.is_null())) & (theirs | nobody)
        if self.ids is not None:
            is_event = _flags(rows["rejected"].is_null())
            goes[is_event] |= np.isin(id_numbers(rows.select(["id"]).filter(is_event)), self.ids)
        return goes, doubtful & ~goes & _flags(rows["text"].is_valid())


def _within(days: pa.ChunkedArray, since: date, until: date) -> Flags:
    return _flags(pc.and_(pc.greater_equal(days, since), pc.less_equal(days, until)))


def _flags(column: pa.ChunkedArray) -> Flags:
    return np.asarray(column.fill_null(False).to_numpy(), bool)
