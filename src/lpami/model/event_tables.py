"""Events as an Arrow table, which is how they are stored and handed on, and the ways to read its columns."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.arrays import Flags, Ints
from lpami.model.events import DATE_ONLY, ESTIMATED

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


def instants(events: pa.Table, column: str) -> Ints:
    """The column `at` or `end`, in microseconds since 1970. An event with no end ends when it starts."""
    return np.asarray(pc.coalesce(events[column], events["at"]).cast(pa.int64()).to_numpy())


def local_times(events: pa.Table) -> pa.ChunkedArray:
    """When each starts by its own clock, as timestamps with no zone."""
    return pc.add(events["at"].cast(pa.timestamp("us")), events["offset"].cast(pa.int64()).cast(pa.duration("s")))


def local_days(events: pa.Table) -> pa.ChunkedArray:
    """The local date on which each starts."""
    return local_times(events).cast(pa.date32())


def other(events: pa.Table, name: str) -> pa.ChunkedArray:
    """Each event's property of this name, or null."""
    return pc.map_lookup(events["other"], pa.scalar(name), "first")


def is_estimate(events: pa.Table) -> Flags:
    """Whether each event's time is a guess."""
    return _has(events, "origin", ESTIMATED)


def without_estimates(events: pa.Table) -> pa.Table:
    return events.filter(~is_estimate(events))


def is_date_only(events: pa.Table) -> Flags:
    """Whether each has a date but no time of day."""
    return _has(events, DATE_ONLY, "true")


def is_sensed(events: pa.Table) -> Flags:
    """Whether each was recognised from a sensor's readings, or reported by a location history."""
    return np.asarray(other(events, "sensor").is_valid().to_numpy() & _has(events, "origin", "recognised"))


def codes(column: pa.ChunkedArray) -> Ints:
    """A number for each value, equal where the values are."""
    return np.asarray(column.combine_chunks().dictionary_encode().indices, dtype=np.int64)


def id_numbers(events: pa.Table) -> Ints:
    """Each id, which is 16 hexadecimal digits, as a number."""
    ids = (chunk.cast(pa.binary(16)) for chunk in events["id"].chunks if len(chunk))
    digits = (chunk.buffers()[1].slice(16 * chunk.offset, 16 * len(chunk)).to_pybytes().decode() for chunk in ids)
    return np.frombuffer(b"".join(map(bytes.fromhex, digits)), np.int64)


def _has(events: pa.Table, name: str, value: str) -> Flags:
    return np.asarray(pc.equal(other(events, name), value).fill_null(False), bool)
