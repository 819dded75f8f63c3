"""Finds the prose that format 1 stored unasked, and copies a batch without it."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lpami.ingest.text.own_exports import IS_AN_EXPORT
from lpami.ingest.text.prose import are_prose_labels, is_message, is_prose, is_sentence, lone_sentences
from lpami.ingest.text.stray_lines import storable_text
from lpami.model.arrays import offsets
from lpami.model.reports.imports import StoredProse
from lpami.runtime.files import private_folder
from lpami.store.batches import BATCH_SCHEMA, read_events, read_rejected, scan
from lpami.store.folder import DataFolder
from lpami.store.ledger import Entry

_JUDGED = ["kind", "label", "other"]
_SAMPLE = 5_000


def stored_prose(entry: Entry, folder: DataFolder) -> StoredProse | None:
    """Later formats store prose only where the user asked for it."""
    if entry.format > 1 or IS_AN_EXPORT in entry.assumed:
        return None
    batch = folder.batches / entry.batch
    events = read_events(batch, _JUDGED)
    properties = _prose_properties(events)
    labels = set() if "label_column" in entry.options else _prose_labels(events)
    label_count = pc.sum(pc.is_in(events["label"], pa.array(labels, pa.string()))).as_py() or 0
    texts = [row.text for row in read_rejected(batch, "") if row.text]
    rejected = len(texts) if properties or labels or any(storable_text(text) != text for text in texts) else 0
    if not (properties or label_count or rejected):
        return None
    return StoredProse(entry.id, entry.source, properties, label_count, rejected)


def without_prose(found: StoredProse, batch: Path, draft: Path) -> Path:
    """Events whose label is prose go. Rejected rows keep their number and their reason."""
    labels = _prose_labels(read_events(batch, _JUDGED)) if found.labels else set()
    with pq.ParquetWriter(private_folder(draft) / "part-0.parquet", BATCH_SCHEMA) as writer:
        for rows in scan(batch, BATCH_SCHEMA.names):
            is_event = rows["rejected"].is_null()
            is_wanted = pc.and_not(is_event, pc.is_in(rows["label"], pa.array(labels, pa.string())))
            events = _without_properties(rows.filter(is_wanted), list(found.properties))
            blank = rows.filter(pc.invert(is_event)).select(["row", "rejected"])
            writer.write_table(pa.concat_tables([events, blank], promote_options="default"))
    return draft


def _prose_properties(events: pa.Table) -> dict[str, int]:
    """How many events have each. A sensor's are LPaMI's own."""
    names, values = _properties(events)
    if "sensor" in (distinct := pc.unique(names).to_pylist()):
        return {}
    columns = {name: values.filter(pc.equal(names, name)) for name in sorted(distinct)}
    return {name: len(column) for name, column in columns.items() if is_prose(name, _sample(column))}


def _prose_labels(events: pa.Table) -> set[str]:
    """The sentences, where most labels are. In what was read as raw lines, messages and lone sentences too."""
    counts = {each["values"]: each["counts"] for each in pc.value_counts(events["label"]).to_pylist()}
    found = (
        {label for label in counts if is_sentence(label, 3)} if are_prose_labels(_sample(events["label"])) else set()
    )
    if pc.unique(events["kind"]).to_pylist() == ["scene"] and not len(_properties(events)[0]):
        messages = set(filter(is_message, counts))
        found |= set(counts) if 2 * len(messages) > len(counts) else messages  # the rest of a chat is its notices
        found |= lone_sentences(counts)
    return found


def _without_properties(events: pa.Table, unwanted: list[str]) -> pa.Table:
    names, values = _properties(events)
    stays = ~np.asarray(pc.is_in(names, pa.array(unwanted, pa.string())), bool)
    before = np.asarray(events["other"].combine_chunks().offsets)
    after = offsets(stays)[before - before[0]]
    columns = {
        "other": pa.MapArray.from_arrays(after.astype(np.int32), names.filter(stays), values.filter(stays)),
        "digest": pc.bit_wise_xor(events["digest"], np.diff(before) - np.diff(after)),  # so that the graph follows
    }
    return pa.table({name: columns.get(name, events[name]) for name in events.column_names}, events.schema)


def _properties(events: pa.Table) -> tuple[pa.Array, pa.Array]:
    """The name and the value of every property of every event."""
    maps = events["other"].combine_chunks()
    first, beyond = maps.offsets[0].as_py(), maps.offsets[-1].as_py()
    return maps.keys[first:beyond], maps.items[first:beyond]


def _sample(values: pa.Array | pa.ChunkedArray) -> list[str]:
    return list(values.take(np.arange(0, len(values), len(values) // _SAMPLE + 1)).to_pylist())
