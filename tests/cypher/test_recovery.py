"""LPaMI's own server dies, is damaged or is moved, and nothing gets stuck."""

import shutil
from contextlib import closing

import psutil
import pytest

from lpami import LpamiError
from lpami.api.lifelog import Lifelog
from lpami.cypher.server import ManagedServer
from lpami.store.folder import DataFolder
from tests.conftest import Command
from tests.graphs import connected

LOG = "time,label\n2024-01-01 08:00,cinema\n2024-01-01 09:00,work\n"
LABELS = "MATCH (e:Event) RETURN e.label AS label ORDER BY label"
EXPECTED = [{"label": "cinema"}, {"label": "work"}]


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_one_handle_outlives_a_death_in_a_sync_and_every_sort_of_damage(managed, spark, write):
    server, kill_at = ManagedServer(managed.folder / "neo4j"), {"Building the cumulated view"}
    files = server.home / "data" / "databases" / "neo4j"

    def progress(stage, done=0, total=None):
        if stage in kill_at:
            kill_at.clear()
            server.kill()

    log = Lifelog(DataFolder(managed.folder), None, spark, progress)
    with closing(log.db):
        with pytest.raises(LpamiError, match="stopped answering"):
            log.imports.add(write(LOG))
        assert log.db.query(LABELS) == EXPECTED

        log.db.stop()  # Neo4j itself would not notice this one
        properties = files / "neostore.propertystore.db"
        properties.write_bytes(bytes(properties.stat().st_size))
        assert log.db.query(LABELS) == EXPECTED

        server.kill()  # which leaves no checksums
        for file in files.glob("neostore*"):
            file.write_bytes(b"rot")
        assert log.db.query(LABELS) == EXPECTED

        log.db.stop()
        (server.home / "password").write_text("")
        assert log.db.query(LABELS) == EXPECTED

        with connected(server.connection()) as cypher:
            cypher("MATCH (e:Event {label: 'cinema'}) SET e.label = 'cknema'")
        assert (log.check().graph, log.db.query(LABELS)) == ("rebuilt", EXPECTED)


@pytest.mark.parametrize("asked_at", ["new place", "old place", "link"])
def test_a_server_whose_folder_moved_to_another_disk_can_be_stopped(managed, tmp_path, asked_at):
    server = psutil.Process(managed.json("db", "start")["pid"])
    try:
        moved = Command(shutil.copytree(managed.folder, tmp_path / "other disk"))
        assert moved.json("db", "stop")["stopped"] is False  # so far it is a copy
        shutil.rmtree(managed.folder)
        if asked_at == "link":
            managed.folder.symlink_to(moved.folder)
        assert (moved if asked_at == "new place" else managed).json("db", "stop")["stopped"] is True
        assert has_ended(server)
    finally:
        if not has_ended(server):
            server.kill()
