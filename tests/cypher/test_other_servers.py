"""Servers unlike LPaMI's own: an old Neo4j, and the members of a cluster, which may lag."""

import ast
import logging
import socket
import subprocess
import threading
from contextlib import closing
from pathlib import Path

import pytest

from lpami import Connection, DatabaseError
from lpami.cypher.client import Client
from lpami.runtime.jars import jar_folder
from lpami.runtime.java import java_home
from lpami.runtime.ports import free_port
from lpami.runtime.progress import silent
from tests.conftest import Command

OLD_CONFIGURATION = """
server.bolt.listen_address=127.0.0.1:{port}
server.http.enabled=false
server.memory.pagecache.size=16m
db.tx_log.preallocate=false
dbms.security.auth_enabled=false
"""


@pytest.fixture
def old_neo4j(tmp_path):
    jars, port = jar_folder(Path(__file__).with_name("old_neo4j.lock"), "Neo4j 5.6", silent), free_port()
    (tmp_path / "neo4j.conf").write_text(OLD_CONFIGURATION.format(port=port))
    java = [java_home(silent) / "bin" / "java", "-cp", jars / "*", "--add-opens=java.base/java.nio=ALL-UNNAMED"]
    server = ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={tmp_path}", f"--config-dir={tmp_path}"]
    with subprocess.Popen([*java, *server, "--console-mode"], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert any(" Started." in line for line in process.stdout)
            yield port
        finally:
            process.kill()


def test_an_old_neo4j_is_called_old(old_neo4j, tmp_path):
    for scheme in ("bolt", "neo4j"):
        message = Command(tmp_path / "home").error("db", "status", NEO4J_URI=f"{scheme}://127.0.0.1:{old_neo4j}")
        assert "runs Neo4j 5.6.0, and LPaMI needs 5.23 or later" in message


def test_so_is_one_that_shares_no_protocol_with_the_driver():
    def decline():
        with listener.accept()[0] as connection:
            connection.recv(20)
            connection.sendall(bytes(4))  # Bolt's answer for "none of your versions"

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=decline, daemon=True).start()
        with pytest.raises(DatabaseError, match=r"so old.*needs 5\.23 or later"):
            Client(Connection(f"bolt://127.0.0.1:{listener.getsockname()[1]}"))


def sent_with_queries(caplog):
    """The options that the driver sent with each query, from its log of the protocol. Community has no cluster."""
    runs = [record for record in caplog.records if "C: RUN" in record.msg]
    return [ast.literal_eval("{" + run.getMessage().rpartition("} {")[2]) for run in runs]


def test_a_read_waits_for_this_clients_writes_and_for_those_of_others(neo4j, cypher, caplog):
    with closing(Client(neo4j)) as client, closing(Client(neo4j)) as another:
        for writer in (client, another):
            with writer.session(write=True) as session:
                session.run("CREATE (:Note)").consume()
                written = session.last_bookmarks().raw_values
            caplog.clear()
            with caplog.at_level(logging.DEBUG, "neo4j"):
                client.read("upkeep/read_marker")
                client.read("lookup/catalogue")
            marker, question = sent_with_queries(caplog)
            assert marker.get("mode", "w") == "w"  # which a cluster routes to its leader
            assert (question["mode"], set(question["bookmarks"])) == ("r", written)
    cypher("MATCH (note:Note) DELETE note")


def test_a_bookmark_that_the_server_rejects_is_not_sent_again(neo4j):
    with closing(Client(neo4j)) as client:
        client._bookmarks.update_bookmarks([], ["from a database that is no more"])
        with pytest.raises(DatabaseError, match="ookmark"):
            client.read("upkeep/read_marker")
        assert len(client.read("upkeep/read_marker")) == 1
