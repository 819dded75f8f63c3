"""No visit is too long to write, and a source that cannot be written takes no other down."""

import random
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import psutil
import pytest

from lpami import DatabaseError
from lpami.api.lifelog import Lifelog
from lpami.cypher.client import Client
from lpami.cypher.server import ManagedServer
from lpami.ingest.sync import chunks
from lpami.runtime.progress import silent
from lpami.store.folder import DataFolder
from tests.graphs import assert_graph_is
from tests.lives import write_events

START = datetime(2024, 3, 1, tzinfo=UTC)


def test_a_day_at_one_hertz_fits_the_smallest_server(tmp_path, spark, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=4 << 30))
    ticks = [START + timedelta(seconds=second) for second in range(86_400)]
    day = write_events(tmp_path / "day.csv", [("a", "awake", at, at + timedelta(seconds=0.5)) for at in ticks])
    log = Lifelog(DataFolder(tmp_path / "data"), None, spark, silent)
    try:
        with closing(log.db):
            assert log.imports.add(day).stored == 86_400
            visits = "MATCH (v:Visit) RETURN v.events AS events, COUNT { (v)-[:MADE_OF]->() } AS held, v.end AS end"
            assert log.db.query(visits) == [
                {"events": 86_400, "held": 86_400, "end": "2024-03-01T23:59:59.500000+00:00"}
            ]
            assert log.procedures.call("time_spent")[0]["hours"] == 12
            assert (len(log.view().timeline), log.label_groups("activity"), log.check().graph) == (1, {}, "whole")
            log.imports.add(day, person="b")
            assert log.db.query("MATCH (e:Event) RETURN e.person AS id, count(*) AS n") == [{"id": "b", "n": 86_400}]
    finally:
        ManagedServer(log.path / "neo4j").kill()


def bursts(chance):
    """Long runs of one label, in which a few events end late."""
    at, events = START, []
    for label in chance.choices(["hum", "buzz"], k=12):
        for _ in range(chance.choice([1, 3, 4, 5, 9, 30])):
            at += timedelta(minutes=chance.choice([1, 1, 1, 14]))
            events.append(("p", label, at, at + timedelta(minutes=50) if chance.random() < 0.1 else None))
    return events


@pytest.mark.parametrize("seed", range(2))
def test_long_visits_grow_shrink_split_and_join(log, cypher, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(chunks, "PIECE_WEIGHT", 4)
    chance, parts = random.Random(seed), {number: [] for number in range(4)}
    for event in bursts(chance):
        parts[chance.choices(range(4), [30, 1, 1, 8])[0]].append(event)
    parts[0] += [
        ("p", "far", START + timedelta(days=day), None) for day in range(5, 1500)
    ]  # so that counts are adjusted
    parts[1].append(("p", "cut", parts[0][40][2] + timedelta(seconds=5), None))
    parts[2].append(("p", "hum", START, START + timedelta(hours=3)))
    held = set()
    for part in (0, 1, 2, 3, 1, 2, 1, 3):
        file = write_events(tmp_path / f"{part}.csv", parts[part])
        log.forget(file) if part in held else log.imports.add(file)
        held ^= {part}
        assert_graph_is(cypher, [event for each in held for event in parts[each]])
    assert log.check().graph == "whole"


def test_the_rest_of_a_visit_whose_start_was_deleted_is_written_anew(log, cypher, tmp_path, monkeypatch):
    monkeypatch.setattr(chunks, "PIECE_WEIGHT", 4)
    events = [("p", "hum", START + timedelta(minutes=minute), None) for minute in range(20)]
    log.imports.add(write_events(tmp_path / "hum.csv", events))
    [[head]] = cypher("MATCH (c:LPaMIChunk) WHERE c.visit_head IS NULL RETURN c.key")
    [[sync]] = cypher("MATCH (m:LPaMI) SET m.revision = null RETURN m.syncs")
    with closing(Client(log.db.client().connection)) as client:
        client.write("upkeep/delete_chunks", sync=sync, items=[["p", head]])
    log.contents()
    assert_graph_is(cypher, events)


def test_an_import_that_the_graph_cannot_take_is_taken_back(log, cypher, write):
    log.imports.add(write("user,time,label\nann,2024-01-01 08:00,home\n", "ann.csv"))
    cypher("CREATE (:Person {id: 'theirs'})")
    with pytest.raises(DatabaseError, match=r"not LPaMI's.*taken back"):
        log.imports.add(write("user,time,label\nbo,2024-01-01 08:00,gym\ntheirs,2024-01-01 08:00,gym\n", "bad.csv"))
    assert [held.people for held in log.contents()] == [("ann",)]
    assert log.imports.add(write("user,time,label\nbo,2024-01-01 08:00,gym\n", "bo.csv")).stored == 1
