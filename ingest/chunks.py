"""Cuts chains of events into the units in which the graph is compared and rewritten.

A *piece* is a run of events that no visit reaches out of, and has a hash of its content.
A *chunk* is a run of pieces that is one bookkeeping node in the graph.
Its key is the sum of their hashes. Any way of cutting a chain into chunks gives the same graph.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lpami.core.arrays import Ints, offsets, spans
from lpami.core.iso_times import iso_text

CHUNK_EVENTS = 128

# What `pack` gives, in Spark's words.
CHUNK_SCHEMA = """sync bigint, key bigint, person string, kind string, merge_gap bigint, hashes array<bigint>,
    sizes array<bigint>, ids array<string>, labels array<string>, seqs array<bigint>, starts array<bigint>,
    ends array<bigint>, ats array<string>, end_texts array<string>, lats array<double>, lons array<double>,
    confidences array<double>, photos array<string>, others array<map<string, string>>"""


class Runs(NamedTuple):
    """Chunks, by the numbers of their pieces."""

    first: Ints
    length: Ints

    def take(self, chosen: Ints | NDArray[np.bool_] | slice) -> "Runs":
        return Runs(self.first[chosen], self.length[chosen])


@dataclass
class Pieces:
    events: pa.Table  # ordered by person, kind and instant
    merge_gap: int  # microseconds
    salt: int  # changes every hash

    @cached_property
    def hashes(self) -> Ints:
        shown_offset = _ints(self.events["offset"])[np.arange(len(self.events)) - self._seqs]
        content = _ints(self.events["digest"]) ^ _scrambled(shown_offset + (self._seqs << 32) + self.salt)
        # Scrambled again, or two pieces would add up to the one piece that they may become.
        return _scrambled(np.diff(offsets(_scrambled(content))[self._bounds]))

    @cached_property
    def opens_chain(self) -> NDArray[np.bool_]:
        return self._opens_chain[self._bounds[:-1]]

    def numbers(self, hashes: Ints) -> Ints:
        """Of the pieces with these hashes; -1 where there is none."""
        distinct, inverse = np.unique(hashes, return_inverse=True)
        found = pc.index_in(self.hashes, pa.array(distinct)).fill_null(-1).to_numpy()
        numbers = np.full(len(distinct) + 1, -1)
        numbers[found] = np.arange(len(found))
        return np.asarray(numbers[inverse])

    def keys(self, runs: Runs) -> Ints:
        sums = offsets(self.hashes)
        return np.asarray(sums[runs.first + runs.length] - sums[runs.first])

    def event_counts(self, runs: Runs) -> Ints:
        return np.asarray(self._bounds[runs.first + runs.length] - self._bounds[runs.first])

    def people(self, runs: Runs) -> list[str]:
        return list(self.events["person"].take(self._bounds[runs.first]).to_pylist())

    def the_rest(self, kept: Runs) -> Runs:
        """Chunks for all the pieces outside `kept`."""
        is_new = np.ones(len(self.hashes), bool)
        is_new[spans(*kept)] = False
        new = np.flatnonzero(is_new)
        cuts = (np.diff(new, prepend=-2) > 1) | self.opens_chain[new] | _changes(self._bounds[new] // CHUNK_EVENTS)
        return Runs(new[cuts], np.diff(np.flatnonzero(cuts), append=len(new)))

    def pack(self, runs: Runs, sync: int) -> pa.Table:
        """One row for each chunk, as `upkeep/write_chunk` takes it."""
        pieces, counts = spans(*runs), self.event_counts(runs)
        rows = spans(self._bounds[runs.first], counts)
        events, bounds = self.events.take(rows), offsets(counts)
        # Neo4j orders equal instants by their offset, so simultaneous events all take the first one's.
        offset = self.events["offset"].take(rows - self._seqs[rows])
        of_pieces = {"hashes": self.hashes[pieces], "sizes": self._bounds[pieces + 1] - self._bounds[pieces]}
        of_events = {
            "ids": events["id"],
            "labels": events["label"],
            "seqs": pa.chunked_array([self._seqs[rows]]),
            "starts": pa.chunked_array([self._starts[rows]]),
            "ends": pa.chunked_array([self._ends[rows]]),
            # As text, because timestamps lose their zone in the connector.
            "ats": iso_text(events["at"], offset),
            "end_texts": iso_text(events["end"], events["end_offset"]),
            "lats": events["lat"],
            "lons": events["lon"],
            "confidences": events["confidence"],
            "photos": events["photo"],
            "others": events["other"],
        }
        return pa.table(
            {
                "sync": np.full(len(counts), sync),
                "key": self.keys(runs),
                "person": events["person"].take(bounds[:-1]),
                "kind": events["kind"].take(bounds[:-1]),
                "merge_gap": np.full(len(counts), self.merge_gap),
            }
            | {name: pa.ListArray.from_arrays(offsets(runs.length), items) for name, items in of_pieces.items()}
            | {name: _lists(bounds, items.combine_chunks()) for name, items in of_events.items()}
        )

    @cached_property
    def _bounds(self) -> Ints:
        """Where each piece starts, and where the last one ends."""
        starts = self._opens_chain | _differs(self.events["label"]) | self._after_pause()
        return np.append(np.flatnonzero(starts), len(self.events))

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
        return _differs(self.events["person"]) | _differs(self.events["kind"])

    @cached_property
    def _starts(self) -> Ints:
        return _ints(self.events["at"])

    @cached_property
    def _ends(self) -> Ints:
        return _ints(pc.coalesce(self.events["end"], self.events["at"]))


def _lists(bounds: Ints, items: pa.Array) -> pa.Array:
    """A list of nothing but nulls is left out, since Cypher gives null for any item of null."""
    filled = np.diff(offsets(items.is_valid().to_numpy(zero_copy_only=False))[bounds]) > 0
    lists = pa.ListArray.from_arrays(bounds, items)
    return lists if filled.all() else pc.if_else(filled, lists, None)


def _ints(column: pa.ChunkedArray) -> Ints:
    return np.asarray(column.cast(pa.int64()).to_numpy(), dtype=np.int64)


def _changes(values: Ints) -> NDArray[np.bool_]:
    return np.asarray(np.diff(values, prepend=values[:1] - 1) != 0)


def _differs(column: pa.ChunkedArray) -> NDArray[np.bool_]:
    """From the value before."""
    differs = np.ones(len(column), bool)
    differs[1:] = pc.not_equal(column[1:], column[:-1]).to_numpy()
    return differs


def _scrambled(values: Ints) -> Ints:
    """SplitMix64's finaliser: each bit of the result depends on every bit of the value."""
    bits = values.view(np.uint64)
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB
    return (bits ^ (bits >> 31)).view(np.int64)
