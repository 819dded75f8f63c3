"""The managed server and servers named by NEO4J_URI, through real processes."""

import json
import socket
import stat

import psutil
import pytest

from lpami import DatabaseError
from lpami.runtime.ports import free_port
from tests.conftest import Command

LOG = "time,label\n2024-01-01 08:00,home\n2024-01-01 09:00,work\n"


@pytest.fixture
def lpami(tmp_path):
    command = Command(tmp_path / "my data")
    yield command
    command.text("db", "stop")


def test_the_life_of_a_managed_server(lpami, write):
    assert lpami.json("db", "status")["running"] is False
    assert not lpami.folder.exists()

    together = [lpami.start("import", write(LOG), "--json") for _ in range(2)] + [lpami.start("db", "start", "--json")]
    first, second, started = (json.loads(process.communicate()[0]) for process in together)
    assert sorted([first["stored"], second["stored"]]) == [0, 2]
    server = psutil.Process(started["pid"])
    assert lpami.json("db", "status")["pid"] == server.pid

    listening = {each.laddr.ip for each in server.net_connections() if each.status == psutil.CONN_LISTEN}
    assert listening in ({"127.0.0.1"}, {"::ffff:127.0.0.1"})
    assert (lpami.folder / "neo4j" / "password").read_text() not in " ".join(server.cmdline())
    assert all(stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in [lpami.folder, *lpami.folder.iterdir()])

    server.kill()
    while lpami.json("db", "status")["running"]:
        pass
    with socket.create_server(("127.0.0.1", int(started["uri"].rpartition(":")[2]))):  # its old port is taken
        assert lpami.json("query", "MATCH (e:Event) RETURN count(e) AS events") == [{"events": 2}]
    assert lpami.json("db", "stop")["stopped"] is True
    assert lpami.json("db", "status")["running"] is False


@pytest.mark.parametrize("command", [("db", "start"), ("dashboard",), ("demo",)])
def test_a_port_in_use(lpami, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in lpami.error(*command, "--port", port)


def test_an_unreachable_server_stores_nothing(lpami, write):
    uri = f"bolt://127.0.0.1:{free_port()}"
    assert f"Cannot reach Neo4j at {uri}" in lpami.error("import", write(LOG), NEO4J_URI=uri)
    assert "no events" in lpami.error("mine")


def test_a_wrong_password(lpami, neo4j):
    message = lpami.error("query", "RETURN 1", NEO4J_URI=neo4j.uri, NEO4J_PASSWORD="not-this-one")
    assert "NEO4J_PASSWORD" in message
    assert "not-this-one" not in message


def test_an_address_that_is_none(lpami):
    assert "not a Neo4j address" in lpami.error("db", "status", NEO4J_URI="http://127.0.0.1")


def test_a_database_bound_to_another_folder_is_refused(log, lpami, neo4j, write):
    log.imports.add(write(LOG))
    assert "another data folder" in Command(lpami.folder, neo4j).error("import", write(LOG))


def test_a_database_that_uses_our_labels_is_refused_and_untouched(log, cypher, write):
    cypher("CREATE (:Person {name: 'theirs'})")
    with pytest.raises(DatabaseError, match="already has nodes labelled Person"):
        log.imports.add(write(LOG))
    assert cypher("MATCH (n) RETURN n.name") == [["theirs"]]


def test_other_nodes_may_share_the_database(log, cypher, write):
    cypher("CREATE (:Film {title: 'theirs'})")
    log.imports.add(write(LOG))
    log.imports.add(write(LOG), person="other")
    assert cypher("MATCH (n:Film) RETURN n.title") == [["theirs"]]
