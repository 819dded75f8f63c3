"""Whatever interrupts an import, earlier data is whole and the same command finishes the job."""

import subprocess
import threading
from contextlib import closing, suppress

import psutil
import pytest

import lpami
from lpami.api.lifelog import Lifelog
from lpami.cypher.client import Client
from lpami.cypher.server import ManagedServer
from lpami.store.folder import DataFolder
from tests import oracle
from tests.conftest import Command
from tests.graphs import assert_graph_is, connected, snapshot
from tests.lives import random_events, write_events


def distinct(events):
    return len({(person, label, at) for person, label, at, _ in events})


def events_in(command):
    return command.json("query", "MATCH (e:Event) RETURN count(e) AS n")[0]["n"]


def old_and_late(tmp_path, each):
    """Two files whose events are mingled."""
    events = random_events(8, people=4, each=each)
    late = [event for event in events if event[2].day % 16 == 0]
    old = [event for event in events if event[2].day % 16]
    return events, old, write_events(tmp_path / "old.csv", old), write_events(tmp_path / "late.csv", late)


def test_a_sync_can_stop_after_any_statement(log, cypher, tmp_path, monkeypatch):
    events, _, old, late = old_and_late(tmp_path, 150)
    log.imports.add(old)
    before, write = snapshot(cypher), Client.write

    def write_and_stop(self, name, **parameters):
        rows = write(self, name, **parameters)
        if name not in stopped_after:
            stopped_after.add(name)
            raise KeyboardInterrupt
        return rows

    for change in (lambda: log.imports.add(late), lambda: log.forget(late)):
        stopped_after = set()
        monkeypatch.setattr(Client, "write", write_and_stop)
        while True:
            with suppress(KeyboardInterrupt):
                change()
                break
        assert {"upkeep/unlink_chunks", "upkeep/link_chunks"} <= stopped_after
        if len(log.imports.all()) == 2:
            assert "upkeep/split_chunks" in stopped_after
            assert_graph_is(cypher, events)
    assert snapshot(cypher) == before


def test_the_importer_is_killed_at_one_stage_after_another(log, cypher, neo4j, tmp_path):
    events, earlier, old, late = old_and_late(tmp_path, 1500)
    log.imports.add(old)
    command = Command(log.path, neo4j)
    for stage in ("Reading", "Cleaning", "Removing", "Building"):
        importer = command.start_until(stage, "import", late)
        importer.kill()
        importer.communicate()
        if stage in ("Reading", "Cleaning"):
            assert events_in(command) == distinct(earlier)
        else:
            assert cypher("MATCH (m:LPaMI) RETURN m.revision") == [[None]]
    log.imports.add(late)
    assert_graph_is(cypher, events)
    assert len(list((log.path / "batches").iterdir())) == 2


def test_the_server_is_killed_at_its_first_start_and_in_a_write(managed, tmp_path):
    events, _, old, late = old_and_late(tmp_path, 2500)
    server = ManagedServer(managed.folder / "neo4j")
    starter = managed.start("db", "start")
    while not list(server.home.glob("data/databases/*/neostore*")):
        assert starter.poll() is None
    server.process().kill()
    assert "stopped while starting" in starter.communicate()[1]

    managed.text("import", late)
    importer = managed.start_until("Writing", "import", old)
    with connected(server.connection()) as cypher:
        before = cypher("MATCH (e:Event) RETURN count(e)")
        while cypher("MATCH (e:Event) RETURN count(e)") == before:
            assert importer.poll() is None
    server.process().kill()
    assert "Traceback" not in importer.communicate()[1]
    assert managed.json("import", old)["stored"] == 0
    with connected(server.connection()) as cypher:
        assert_graph_is(cypher, events)


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "none", disk], capture_output=True).returncode:
        pytest.skip("only root can mount a small disk")
    yield disk
    ManagedServer(disk / "data" / "neo4j").kill()
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_the_disk_fills_under_the_store_and_under_the_server(small_disk, spark, tmp_path):
    events, _, old, late = old_and_late(tmp_path, 5000)
    filler, fill_at = small_disk / "filler", set()

    def fill(stage, done=0, total=None):
        if stage in fill_at:
            fill_at.remove(stage)
            subprocess.run(["dd", "if=/dev/zero", f"of={filler}", "bs=64k"], capture_output=True)

    log = Lifelog(DataFolder(small_disk / "data"), None, spark, fill)
    with closing(log.db):
        log.imports.add(late)
        for stage in ("Reading old.csv", "Cleaning the rows with Spark", "Writing events to Neo4j"):
            fill_at.add(stage)
            with pytest.raises(lpami.LpamiError, match="is full"):
                log.imports.add(old)
            filler.unlink()
            assert log.imports.all()[0].source == str(late)
        log.imports.add(old)
        with connected(log.db.client().connection) as cypher:
            assert_graph_is(cypher, events)


def test_two_imports_at_once_queue_up(log, cypher, neo4j, tmp_path):
    events, _, old, late = old_and_late(tmp_path, 300)
    first = Command(log.path, neo4j).start_until("Reading", "import", old)
    second = Command(log.path, neo4j).start_until("Waiting", "import", late)
    assert [process.communicate() and process.returncode for process in (first, second)] == [0, 0]
    assert_graph_is(cypher, events)


def test_a_reader_finishes_an_import_that_was_killed(log, cypher, neo4j, tmp_path):
    events = random_events(8, people=4, each=3000)
    importer = Command(log.path, neo4j).start("import", write_events(tmp_path / "life.csv", events))
    while cypher("MATCH (e:Event) RETURN count(e)") == [[0]]:
        assert importer.poll() is None
    importer.kill()
    importer.communicate()
    assert cypher("MATCH (m:LPaMI) RETURN m.revision") == [[None]]
    visits = sum(map(len, oracle.chains(events).values()))
    assert log.db.query("MATCH (v:Visit) RETURN count(v) AS visits") == [{"visits": visits}]
    assert_graph_is(cypher, events)


def test_a_killed_import_stops_writing_and_cannot_spoil_the_next(log, cypher, neo4j, tmp_path):
    events = random_events(8, people=4, each=6000)
    source = write_events(tmp_path / "life.csv", events)
    importer = Command(log.path, neo4j).start("import", source, "--kind", "place")
    while cypher("MATCH (e:Event) RETURN count(e)") == [[0]]:
        assert importer.poll() is None
    spark = psutil.Process(importer.pid).children(recursive=True)
    importer.terminate()
    importer.communicate()
    log.imports.add(source, kind="activity")
    assert all(not process.is_running() or process.status() == psutil.STATUS_ZOMBIE for process in spark)
    assert cypher("MATCH (e:Event) RETURN DISTINCT e.kind") == [["activity"]]
    assert_graph_is(cypher, events)


def test_a_reader_waits_for_a_running_import(new_log, tmp_path):
    seen = []
    reader = threading.Thread(target=lambda: seen.extend(log.db.query("MATCH (o:OOI) RETURN count(o) AS labels")))
    waiting = threading.Event()

    def read_in_the_middle(stage, done=0, total=None):
        if stage.startswith("Waiting"):
            waiting.set()
        if stage.startswith("Building"):
            reader.start()
            assert waiting.wait(60)

    with new_log(read_in_the_middle) as log:
        log.imports.add(write_events(tmp_path / "life.csv", random_events(9, each=100)))
        reader.join()
    assert seen == [{"labels": 15}]
