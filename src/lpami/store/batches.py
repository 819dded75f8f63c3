"""Reading and placing batches. A batch has one Parquet row for every row of its source."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

from lpami.core.arrays import Ints
from lpami.core.errors import LpamiError
from lpami.core.files import flush_to_disk
from lpami.core.reports import RejectedRow
from lpami.store.folder import DataFolder
from lpami.store.ledger import Entry

EVENT_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "person": pa.string(),
        "kind": pa.string(),
        "label": pa.string(),
        "at": pa.timestamp("us", "UTC"),
        "offset": pa.int32(),  # seconds east of UTC
        "end": pa.timestamp("us", "UTC"),
        "end_offset": pa.int32(),
        "lat": pa.float64(),
        "lon": pa.float64(),
        "confidence": pa.float64(),
        "photo": pa.string(),
        "other": pa.map_(pa.string(), pa.string()),
        "digest": pa.int64(),  # a hash of the columns above
    }
)
# `rejected` is the reason, or null for an event; `text` is what a rejected row held.
BATCH_SCHEMA = pa.schema([("row", pa.int64()), *EVENT_SCHEMA, ("rejected", pa.string()), ("text", pa.string())])


def place(draft: Path, folder: DataFolder) -> None:
    """Move a finished batch into the store, under the draft's name."""
    for file in draft.iterdir():
        if file.suffix == ".crc" or file.name == "_SUCCESS":
            file.unlink()
        else:
            flush_to_disk(file)
    flush_to_disk(draft)
    draft.rename(folder.batches / draft.name)
    flush_to_disk(folder.batches)


def read_events(batch: Path, columns: Sequence[str], people: Collection[str] | None = None) -> pa.Table:
    wanted = ds.field("rejected").is_null()
    if people is not None:
        wanted &= ds.field("person").isin(pa.array(list(people), pa.string()))
    return _read(batch, columns, wanted)


def read_rejected(batch: Path, source: str) -> list[RejectedRow]:
    rows = _read(batch, ["row", "rejected", "text"], ds.field("rejected").is_valid()).sort_by("row")
    return [RejectedRow(source, *row.values()) for row in rows.to_pylist()]


def rows_by_person(batch: Path) -> dict[str, int]:
    counts = pc.value_counts(read_events(batch, ["person"])["person"])
    return dict(zip(counts.field("values").to_pylist(), counts.field("counts").to_pylist(), strict=True))


def live_events(
    folder: DataFolder, entries: Iterable[Entry], people: Collection[str], renames: Mapping[str, str]
) -> pa.Table:
    """These people's events, each once, ordered by person, kind and instant.

    Among duplicates and among simultaneous events, the source with the lower content hash comes
    first, and within a source the earlier row. So the order of imports never matters.
    """
    parts = [
        read_events(folder.batches / entry.batch, ["row", *EVENT_SCHEMA.names], people)
        for entry in sorted(entries, key=lambda entry: entry.content)
    ]
    if not parts:
        return EVENT_SCHEMA.empty_table()
    events = pa.concat_tables(parts).combine_chunks()
    source = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    by_precedence = np.lexsort((events["row"].to_numpy(), source))
    _, firsts = np.unique(codes(events["id"])[by_precedence], return_index=True)
    kept = by_precedence[np.sort(firsts)]
    keys = (events["at"].cast(pa.int64()).to_numpy(), codes(events["kind"]), codes(events["person"]))
    return _renamed(events.select(EVENT_SCHEMA.names).take(kept[np.lexsort([key[kept] for key in keys])]), renames)


def _renamed(events: pa.Table, renames: Mapping[str, str]) -> pa.Table:
    """Photos are left alone: they were renamed before their occasions voted on a label."""
    if not renames:
        return events
    which = pc.if_else(events["photo"].is_null(), pc.index_in(events["label"], pa.array(list(renames))), None)
    hashes = pa.array([zlib.crc32(label.encode()) + 1 for label in renames.values()], pa.int64())
    columns = {name: events[name] for name in events.column_names} | {
        "label": pc.coalesce(pa.array(list(renames.values())).take(which), events["label"]),
        "digest": pc.bit_wise_xor(events["digest"], hashes.take(which).fill_null(0)),
    }
    return pa.table(columns)


def codes(column: pa.ChunkedArray) -> Ints:
    """A number for each value, equal where the values are."""
    return np.asarray(column.combine_chunks().dictionary_encode().indices, dtype=np.int64)


@contextmanager
def reading(batch: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, pa.ArrowInvalid) as error:
        raise LpamiError(f"The batch {batch} is missing or damaged. Restore it from a backup.") from error


def _read(batch: Path, columns: Sequence[str], wanted: ds.Expression) -> pa.Table:
    with reading(batch):
        return ds.dataset(batch, BATCH_SCHEMA, "parquet").to_table(list(columns), wanted)
