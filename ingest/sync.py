"""Brings the graph in line with the store, rewriting only the chunks that differ.

Every step compares what the graph holds with what it should hold, and commits whole chunks. So a sync
that is cut short at any point is finished by the next one.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from lpami.core.events import MICROSECONDS
from lpami.core.files import private_folder
from lpami.core.machine import cores
from lpami.core.progress import Progress
from lpami.cypher.client import Client
from lpami.cypher.library import procedure
from lpami.cypher.marker import GRAPH_VERSION, begin_sync, finish_sync
from lpami.ingest.chunks import CHUNK_SCHEMA, Chunks
from lpami.ingest.spark.jobs import WriteJob
from lpami.ingest.spark.runner import Spark
from lpami.store.batches import live_events, rows_by_person
from lpami.store.folder import DataFolder
from lpami.store.ledger import Entry

ROWS_IN_MEMORY = 1_000_000
EVENTS_PER_TRANSACTION = 5_000
LANES = min(cores(), 8)


def sync(folder: DataFolder, client: Client, spark: Spark, progress: Progress) -> None:
    """Call it while `folder.writing`."""
    folder_id, revision = folder.settings().id, folder.revision()
    progress("Comparing the store with the graph")
    number = begin_sync(client, folder_id)
    people = _People(folder)
    if stale := people.stale_in(client):
        client.write("upkeep/open_people", people=stale)
        changes = _Changes(private_folder(folder.scratch / "chunks"), number)
        with ExitStack() as changes.open_files:
            for group in people.in_groups(stale):
                changes.add(people.chunks(group), client.read("upkeep/read_chunks", people=group)[0]["chunks"])
        _apply(changes, client, spark, progress)
        progress("Building the cumulated view")
        _cumulate([[person, people.revision(person)] for person in stale], client)
    finish_sync(client, revision)


class _People:
    """Which batches hold each person."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._rules = _rules(folder)
        self._renames = folder.ledger().renames
        self._shared = _digest(self._rules, json.dumps(self._renames, sort_keys=True))
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._rows: Counter[str] = Counter()
        for entry in folder.ledger().entries:
            for person, rows in rows_by_person(folder.batches / entry.batch).items():
                self._entries[person].append(entry)
                self._rows[person] += rows

    def revision(self, person: str) -> str:
        return _digest(self._shared, *sorted(entry.batch for entry in self._entries[person]))

    def stale_in(self, client: Client) -> list[str]:
        held = {row["person"]: row["revision"] for row in client.read("upkeep/read_people")}
        return sorted(person for person in {*held, *self._rows} if held.get(person) != self.revision(person))

    def in_groups(self, people: list[str]) -> Iterator[list[str]]:
        group_of = np.cumsum([self._rows[person] for person in people]) // ROWS_IN_MEMORY
        for members in np.split(np.arange(len(people)), np.flatnonzero(np.diff(group_of)) + 1):
            yield [people[member] for member in members]

    def chunks(self, people: list[str]) -> Chunks:
        entries = {entry.batch: entry for person in people for entry in self._entries[person]}
        merge_gap = round(self._folder.settings().merge_gap_minutes * 60 * MICROSECONDS)
        events = live_events(self._folder, entries.values(), people, self._renames)
        return Chunks(events, merge_gap, int(self._rules[:15], 16))


@dataclass
class _Changes:
    """What turns the graph into what it should be. The chunks to write wait in one file per lane."""

    lanes: Path
    sync: int
    obsolete: list[int] = field(default_factory=list)
    links: list[tuple[int, int]] = field(default_factory=list)
    chunks: int = 0
    events: int = 0
    open_files: ExitStack = field(init=False)
    _writers: dict[int, pq.ParquetWriter] = field(default_factory=dict)

    def add(self, wanted: Chunks, held: list[list[int]]) -> None:
        successor = {chunk[0]: chunk[1] for chunk in held}
        self.obsolete += successor.keys() - set(wanted.keys.tolist())
        self.links += [link for link in wanted.links() if successor.get(link[0]) != link[1]]
        missing = np.flatnonzero(~np.isin(wanted.keys, np.fromiter(successor, np.int64)))
        self.chunks += len(missing)
        self.events += int(wanted.sizes[missing].sum())
        lane_of = _balanced_lanes(np.bincount(wanted.people[missing], wanted.sizes[missing]).tolist())
        lanes = np.take(lane_of, wanted.people[missing]) if len(missing) else missing
        for lane in np.unique(lanes).tolist():
            packed = wanted.pack(missing[lanes == lane], self.sync)
            if lane not in self._writers:
                writer = pq.ParquetWriter(self.lanes / f"{lane}.parquet", packed.schema)
                self._writers[lane] = self.open_files.enter_context(writer)
            self._writers[lane].write_table(packed, row_group_size=1024)


def _balanced_lanes(work: list[float]) -> list[int]:
    """Give each person, the largest first, to the lane with the least work so far."""
    lanes, loads = [0] * len(work), [0.0] * LANES
    for person in sorted(range(len(work)), key=work.__getitem__, reverse=True):
        lanes[person] = loads.index(min(loads))
        loads[lanes[person]] += work[person]
    return lanes


def _apply(changes: _Changes, client: Client, spark: Spark, progress: Progress) -> None:
    def held_chunks() -> int:
        return int(client.read("upkeep/count_chunks")[0]["chunks"])

    if changes.obsolete:
        progress("Removing what changed from the graph")
        client.write("upkeep/delete_chunks", keys=changes.obsolete)
    if changes.chunks:
        stage, before = "Writing events to Neo4j", held_chunks()
        per_transaction = max(1, EVENTS_PER_TRANSACTION * changes.chunks // changes.events)
        query = procedure("upkeep/write_chunk")
        progress(stage, 0, changes.chunks)
        spark.run(
            WriteJob(changes.lanes, CHUNK_SCHEMA, query, client.connection, per_transaction),
            progress,
            tick=lambda: progress(stage, held_chunks() - before, changes.chunks),
        )
    if changes.links:
        client.write("upkeep/link_chunks", pairs=changes.links)


def _cumulate(people: list[list[str]], client: Client) -> None:
    with ThreadPoolExecutor(LANES) as pool:
        shares = [people[lane::LANES] for lane in range(min(LANES, len(people)))]
        list(pool.map(lambda share: client.write("upkeep/cumulate", people=share), shares))


def _rules(folder: DataFolder) -> str:
    """Everything but the events that decides what the graph holds."""
    return _digest(str(GRAPH_VERSION), repr(float(folder.settings().merge_gap_minutes)))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:32]
