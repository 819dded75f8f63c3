"""Cuts each chain of events into chunks: the unit in which the graph is compared and rewritten.

A chunk is a run of whole visits, and its key is a hash of its events. Whether a cut falls before an
event depends only on that event and its neighbours, so a new event changes only the chunks near it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpami.core.arrays import Ints, offsets, spans
from lpami.store.batches import codes

MEAN_EVENTS = 48

# What `pack` gives, in Spark's words.
CHUNK_SCHEMA = """sync bigint, key bigint, person string, kind string, merge_gap bigint, ids array<string>,
    labels array<string>, seqs array<bigint>, starts array<bigint>, ends array<bigint>, ats array<string>,
    end_texts array<string>, lats array<double>, lons array<double>, confidences array<double>,
    photos array<string>, others array<map<string, string>>"""


@dataclass
class Chunks:
    events: pa.Table  # ordered by person, kind and instant
    merge_gap: int  # microseconds
    salt: int  # changes every key

    @cached_property
    def keys(self) -> Ints:
        position = np.arange(len(self.events)) - np.repeat(self._bounds[:-1], self.sizes)
        content = self._digests ^ _scrambled(position + (self._seqs << 32) + self.salt)
        sums = np.add.reduceat(_scrambled(content), self._bounds[:-1]) if len(content) else content
        return np.asarray(sums, dtype=np.int64)

    @cached_property
    def sizes(self) -> Ints:
        return np.diff(self._bounds)

    @cached_property
    def people(self) -> Ints:
        """A number for each chunk's person."""
        return self._people[self._bounds[:-1]]

    def links(self) -> list[tuple[int, int]]:
        """The keys of each two chunks that follow one another in a chain."""
        continues = ~self._opens_chain[self._bounds[1:-1]]
        return list(zip(self.keys[:-1][continues].tolist(), self.keys[1:][continues].tolist(), strict=True))

    def pack(self, chosen: Ints, sync: int) -> pa.Table:
        """One row for each chosen chunk, as `upkeep/write_chunk` takes it."""
        rows = spans(self._bounds[chosen], self.sizes[chosen])
        events = self.events.take(rows)
        bounds = offsets(self.sizes[chosen])
        # Neo4j orders equal instants by their offset, so simultaneous events all take the first one's.
        offset = self.events["offset"].take(rows - self._seqs[rows])
        lists = {
            "ids": events["id"],
            "labels": events["label"],
            "seqs": pa.chunked_array([self._seqs[rows]]),
            "starts": pa.chunked_array([self._starts[rows]]),
            "ends": pa.chunked_array([self._ends[rows]]),
            "ats": _iso_text(events["at"], offset),
            "end_texts": _iso_text(events["end"], events["end_offset"]),
            "lats": events["lat"],
            "lons": events["lon"],
            "confidences": events["confidence"],
            "photos": events["photo"],
            "others": events["other"],
        }
        return pa.table(
            {
                "sync": np.full(len(chosen), sync),
                "key": self.keys[chosen],
                "person": events["person"].take(bounds[:-1]),
                "kind": events["kind"].take(bounds[:-1]),
                "merge_gap": np.full(len(chosen), self.merge_gap),
            }
            | {name: pa.ListArray.from_arrays(bounds, items.combine_chunks()) for name, items in lists.items()}
        )

    @cached_property
    def _bounds(self) -> Ints:
        """Where each chunk starts, and where the last one ends."""
        places = np.flatnonzero(self._opens_chain | _changes(codes(self.events["label"])) | self._after_pause())
        events_before = np.diff(places, prepend=0)
        drawn = _scrambled(self._digests[places]) % MEAN_EVENTS < events_before
        return np.append(places[drawn | self._opens_chain[places]], len(self.events))

    def _after_pause(self) -> NDArray[np.bool_]:
        """Events that start a merge gap or more after everything before them: no visit spans that."""
        chains = np.split(self._ends, np.flatnonzero(self._opens_chain)[1:])
        latest = np.concatenate([np.maximum.accumulate(ends) for ends in chains])
        return np.asarray(self._starts - np.roll(latest, 1) >= self.merge_gap)

    @cached_property
    def _seqs(self) -> Ints:
        """Each event's rank among those at the same instant."""
        index = np.arange(len(self.events))
        return index - np.maximum.accumulate(np.where(self._opens_chain | _changes(self._starts), index, 0))

    @cached_property
    def _opens_chain(self) -> NDArray[np.bool_]:
        return _changes(self._people) | _changes(codes(self.events["kind"]))

    @cached_property
    def _people(self) -> Ints:
        return codes(self.events["person"])

    @cached_property
    def _starts(self) -> Ints:
        return _ints(self.events["at"])

    @cached_property
    def _ends(self) -> Ints:
        return _ints(pc.coalesce(self.events["end"], self.events["at"]))

    @cached_property
    def _digests(self) -> Ints:
        shown_offset = _ints(self.events["offset"])[np.arange(len(self.events)) - self._seqs]
        return _ints(self.events["digest"]) ^ _scrambled(shown_offset)


def _ints(column: pa.ChunkedArray) -> Ints:
    return np.asarray(column.cast(pa.int64()).to_numpy(), dtype=np.int64)


def _changes(values: Ints) -> NDArray[np.bool_]:
    return np.asarray(np.diff(values, prepend=values[:1] - 1) != 0)


def _scrambled(values: Ints) -> Ints:
    """SplitMix64's finaliser: each bit of the result depends on every bit of the value."""
    bits = values.view(np.uint64)
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return (bits ^ (bits >> 31)).view(np.int64)


def _iso_text(instants: pa.ChunkedArray, offset: pa.ChunkedArray) -> pa.ChunkedArray:
    """Local time with its offset. Timestamps themselves lose their zone in the connector."""
    offset = pc.multiply(pc.divide(offset, 60), 60)  # old local mean times have seconds
    local = pc.add(instants.cast(pa.timestamp("us")), offset.cast(pa.int64()).cast(pa.duration("s")))
    distinct = pc.unique(offset).drop_null()
    suffixes = pa.array([_offset_text(seconds) for seconds in distinct.to_pylist()], pa.string())
    clock = pc.replace_substring(local.cast(pa.string()), " ", "T")
    return pc.binary_join_element_wise(clock, suffixes.take(pc.index_in(offset, distinct)), "")


def _offset_text(seconds: int) -> str:
    minutes = abs(seconds) // 60
    return f"{'-' if seconds < 0 else '+'}{minutes // 60:02}:{minutes % 60:02}"
