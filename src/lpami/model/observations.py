"""Makes events of values that are typed already, so that they need not be turned into text and parsed.

Spark does the same for text, in `ingest/spark/clean.py`. Both give an event the same id.
"""

import hashlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.model.arrays import Ints, offsets, scrambled
from lpami.model.event_tables import EVENT_SCHEMA, instants


def as_events(count: int, other: Mapping[str, Any] = {}, **columns: Any) -> pa.Table:
    """A table of `count` events. Each keyword is a column of EVENT_SCHEMA, and each of `other` a property.

    A column or property is an array, or one text for all the events. Times are microseconds since 1970. Columns that
    are left out are null. So are the ids until `with_ids` is called, since hashing them takes longer than the rest.

    >>> as_events(2, person="me", kind="place", label=["home", "gym"], at=[0, 60_000_000], offset=[0, 0]).num_rows
    2
    """
    table = {
        field.name: _column(columns.get(field.name), count, field.type)
        for field in EVENT_SCHEMA
        if field.name not in ("other", "digest")
    }
    properties = {name: _column(other[name], count, pa.string()) for name in sorted(other)}
    digest = np.zeros(count, np.int64)
    for name, column in (*table.items(), *((f"other.{name}", each) for name, each in properties.items())):
        if column.null_count < count:
            digest += scrambled(_numbers(column) ^ _hash(name)) * np.asarray(column.is_valid())
    return pa.table(table | {"other": _as_maps(properties, count), "digest": digest}, EVENT_SCHEMA)


def with_ids(events: pa.Table) -> pa.Table:
    """Gives an id to each event that has none. It comes from the person, kind, instant and label, in any case."""
    if not events["id"].null_count:
        return events
    is_new = events["id"].is_null().combine_chunks()
    new = events.select(["person", "kind", "label", "at"]).filter(is_new)
    people, kinds, labels = (new[name].to_pylist() for name in ("person", "kind", "label"))
    rows = zip(people, kinds, instants(new, "at").tolist(), labels, strict=True)
    ids = [event_id(person, kind, at, label.upper().lower()) for person, kind, at, label in rows]
    return events.set_column(0, "id", pc.replace_with_mask(events["id"].combine_chunks(), is_new, pa.array(ids)))


def event_id(person: str, kind: str, *identity: object) -> str:
    """16 hexadecimal digits. A photo's `identity` is its capture, and any other event's its instant and label."""
    return hashlib.sha256("\x1f".join([person, kind, *map(str, identity)]).encode()).hexdigest()[:16]


def _column(values: Any, count: int, type: pa.DataType) -> pa.Array:
    if values is None or isinstance(values, str):
        return pa.repeat(pa.scalar(values, type), count)
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    return values.cast(type) if isinstance(values, pa.Array) else pa.array(values, type)


def _as_maps(properties: Mapping[str, pa.Array], count: int) -> pa.Array:
    """One map for each row, of the properties that are not null there."""
    is_set = np.array([np.asarray(column.is_valid()) for column in properties.values()], bool)
    is_set = is_set.reshape(len(properties), count).T
    row, name = np.nonzero(is_set)
    values = pa.concat_arrays([pa.array([], pa.string()), *properties.values()]).take(name * count + row)
    names = pa.array(list(properties), pa.string()).take(name)
    return pa.MapArray.from_arrays(offsets(is_set.sum(axis=1)).astype(np.int32), names, values)


def _numbers(column: pa.Array) -> Ints:
    """64 bits for each value, which differ where the values do."""
    if pa.types.is_string(column.type):
        encoded = column.fill_null("").dictionary_encode()
        return np.array([*map(_hash, encoded.dictionary.to_pylist())], np.int64).take(np.asarray(encoded.indices))
    exact = column if pa.types.is_floating(column.type) else column.cast(pa.int64())
    return np.asarray(exact.fill_null(0)).view(np.int64)


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
