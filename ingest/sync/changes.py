"""Works out the least that turns the graph's chunks into those of the store."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from itertools import compress, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow.parquet as pq

from lpami.ingest.sync.chunks import Pieces, Runs
from lpami.model.arrays import Ints, offsets
from lpami.runtime.machine import cores

LANES = min(cores(), 8)  # writers at once
_CHUNKS_PACKED_AT_ONCE = 1_024
_MOST_CUTS = 16  # in one chunk. With more, writing all of it again is quicker, and leaves fewer chunks

ByPerson = dict[str, list[Any]]


class Held(NamedTuple):
    """A chunk in the graph."""

    person: str
    key: int
    next: int | None  # the chunk that it is linked to
    head: int  # its first piece's hash
    pieces: int
    events: int


class Changes:
    """Each step lists its work by person. The chunks to write wait in one file for each lane."""

    def __init__(self, lanes: Path, sync: int, read_pieces: Callable[[list[int]], dict[int, list[list[int]]]]) -> None:
        self.lanes = lanes
        self.splits: ByPerson = defaultdict(list)  # [a key, the parts that take its place]
        self.obsolete: ByPerson = defaultdict(list)  # keys
        self.obsolete_events: dict[int, int] = {}  # how many each of those has
        self.unlinked: ByPerson = defaultdict(list)  # keys of the chunks whose link to the next one goes
        self.written: ByPerson = defaultdict(list)  # keys
        self.linked: ByPerson = defaultdict(list)  # [earlier key, later key, seconds between their visits]
        self.weight = 0  # of all the chunks to be written
        self.heaviest = 1  # among them
        self.churn = Counter[str]()  # about how many events come or go
        self.open_files = ExitStack()
        self._sync = sync
        self._read_pieces = read_pieces
        self._writers: dict[int, pq.ParquetWriter] = {}
        self._loads = [0] * LANES

    @property
    def chunks(self) -> int:
        """How many are to be written."""
        return sum(map(len, self.written.values()))

    def add(self, wanted: Pieces, held: list[Held]) -> None:
        """For some people that no other call has."""
        runs, intact = _find(wanted, held)
        if changed := [chunk for chunk, whole in zip(held, intact, strict=True) if not whole and len(wanted.events)]:
            parts = self._split(wanted, changed)
            held = [part for chunk in held for part in parts.get(chunk.key, [chunk])]
            heads = {key: split[0].key for key, split in parts.items()}
            held = [chunk._replace(next=heads[chunk.next]) if chunk.next in heads else chunk for chunk in held]
            runs, intact = _find(wanted, held)
        new = wanted.the_rest(runs.take(intact))
        links = _links(wanted, Runs(*map(np.concatenate, zip(runs.take(intact), new, strict=True))))
        staying = {chunk.key for chunk in compress(held, intact)}
        for chunk, whole in zip(held, intact, strict=True):
            if not whole:
                self.obsolete[chunk.person].append(chunk.key)
                self.obsolete_events[chunk.key] = chunk.events
                self.churn[chunk.person] += chunk.events
            if whole and chunk.next in staying and (chunk.key, chunk.next) in links:
                del links[chunk.key, chunk.next]
            elif chunk.next is not None:
                self.unlinked[chunk.person].append(chunk.key)
        for keys, (person, seconds) in links.items():
            self.linked[person].append([*keys, seconds])
        self._write(wanted, new)

    def _split(self, wanted: Pieces, changed: list[Held]) -> dict[int, list[Held]]:
        """Divide each chunk into the runs of its pieces that are still wanted as they stand, and those that are not."""
        pieces = self._read_pieces([chunk.key for chunk in changed])
        every = wanted.numbers(np.array([each for chunk in changed for each in pieces[chunk.key][0]], np.int64))
        parts = {}
        for chunk, numbers in zip(changed, np.split(every, np.cumsum([c.pieces for c in changed])[:-1]), strict=True):
            stays = numbers >= 0
            cuts = np.flatnonzero((stays[1:] != stays[:-1]) | (stays[1:] & (np.diff(numbers) != 1))) + 1
            if not 0 < len(cuts) <= _MOST_CUTS:
                continue
            hashes, sizes = pieces[chunk.key]
            bounds = [0, *cuts.tolist(), chunk.pieces]
            keys, events = np.diff(offsets(hashes)[bounds]).tolist(), offsets(sizes)[bounds].tolist()
            columns = keys, [*keys[1:], chunk.next], [hashes[start] for start in bounds[:-1]]
            counts = np.diff(bounds).tolist(), np.diff(events).tolist()
            parts[chunk.key] = [Held(chunk.person, *part) for part in zip(*columns, *counts, strict=True)]
            self.splits[chunk.person].append(
                [chunk.key, list(zip(keys, pairwise(bounds), pairwise(events), strict=True))]
            )
        return parts

    def _write(self, wanted: Pieces, new: Runs) -> None:
        people, weights, work = wanted.people(new), wanted.weights(new).tolist(), Counter[str]()
        for person, key, weight in zip(people, wanted.keys(new).tolist(), weights, strict=True):
            self.written[person].append(key)
            work[person] += weight
        self.weight += work.total()
        self.heaviest = max([self.heaviest, *weights])
        self.churn += work
        lane_of = {}
        for person, weight in work.most_common():  # each goes to the lane with the least work so far
            lane_of[person] = self._loads.index(min(self._loads))
            self._loads[lane_of[person]] += weight
        lanes = np.array([lane_of[person] for person in people])
        for lane in set(lane_of.values()):
            chosen = np.flatnonzero(lanes == lane)
            for start in range(0, len(chosen), _CHUNKS_PACKED_AT_ONCE):
                packed = wanted.pack(new.take(chosen[start : start + _CHUNKS_PACKED_AT_ONCE]), self._sync)
                if lane not in self._writers:
                    writer = pq.ParquetWriter(self.lanes / f"{lane}.parquet", packed.schema)
                    self._writers[lane] = self.open_files.enter_context(writer)
                self._writers[lane].write_table(packed)


def _find(wanted: Pieces, held: list[Held]) -> tuple[Runs, Any]:
    """Where each chunk would lie among the wanted pieces, and whether those are just its own."""
    keys, heads, counts = np.array([(each.key, each.head, each.pieces) for each in held], np.int64).reshape(-1, 3).T
    first: Ints = wanted.numbers(heads)
    fits = (first >= 0) & (first + counts <= len(wanted.hashes))
    runs = Runs(first * fits, counts * fits)
    intact = fits & (wanted.keys(runs) == keys)
    # A tail belongs to the Visit node that its head made, so it cannot outlive the head.
    intact[intact] = np.isin(wanted.head[first[intact]], first[intact])
    return runs, intact


def _links(wanted: Pieces, chunks: Runs) -> dict[tuple[int, int | None], tuple[str, int]]:
    """The keys of each two chunks that follow one another in a chain, with their person and gap in seconds."""
    chunks = chunks.take(np.argsort(chunks.first))
    later = chunks.take(slice(1, None))
    about = zip(wanted.people(later), wanted.gap_seconds[later.first].tolist(), strict=True)
    links = zip(pairwise(wanted.keys(chunks).tolist()), about, strict=True)
    return dict(compress(links, ~wanted.opens_chain[later.first]))
