"""Tests share one real Neo4j and one real Spark. Each gets an empty database and its own data folder."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from hypothesis import settings

from lpami.api.lifelog import Lifelog
from lpami.cypher.server import ManagedServer
from lpami.ingest.spark.runner import Spark
from lpami.runtime.progress import silent
from lpami.runtime.settings import environment_for
from lpami.store.folder import DataFolder
from tests.dashboard.browser import browser, page  # noqa: F401
from tests.graphs import connected

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _isolated_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("LPAMI_HOME", str(tmp_path_factory.mktemp("default") / "home"))
        patch.setenv("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")  # no server lives long enough to repay optimising
        patch.setenv("TZ", "Europe/Paris")
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job inherits it ignored
        yield


@pytest.fixture(scope="session")
def spark():
    shared = Spark()
    shared.start(silent)
    yield shared
    shared.close()


@pytest.fixture(scope="session")
def neo4j(tmp_path_factory, spark):
    server = ManagedServer(tmp_path_factory.mktemp("neo4j"))
    yield server.start(silent)
    server.stop()


@pytest.fixture(scope="session")
def cypher(neo4j):
    """Runs any statement on the shared server, as an outside client would."""
    with connected(neo4j) as run:
        yield run


@pytest.fixture(scope="session")
def new_log(tmp_path_factory, neo4j, spark, cypher):
    @contextmanager
    def opened(progress=silent):
        cypher("MATCH (n) DETACH DELETE n")
        log = Lifelog(DataFolder(tmp_path_factory.mktemp("log") / "my [life] log"), neo4j, spark, progress)
        yield log
        log.db.close()

    return opened


@pytest.fixture
def log(new_log):
    with new_log() as opened:
        yield opened


@pytest.fixture
def write(tmp_path):
    def written(content, name="log.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return written


@pytest.fixture
def managed(tmp_path):
    """Commands on a data folder that has a server of its own."""
    command = Command(tmp_path / "my data")
    yield command
    ManagedServer(command.folder / "neo4j").kill()


class Command:
    """Runs `lpami` as a real process."""

    def __init__(self, folder, connection=None):
        self.folder = folder
        self.environment = os.environ | environment_for(folder, connection)

    def start(self, *arguments, **variables):
        return subprocess.Popen(
            [sys.executable, "-m", "lpami", *map(str, arguments)],
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def start_until(self, stage, *arguments):
        process = self.start(*arguments)
        assert any(line.startswith(stage) for line in process.stderr)
        return process

    def text(self, *arguments, **variables):
        process = self.start(*arguments, **variables)
        output, errors = process.communicate()
        assert process.returncode == 0, errors
        return output

    def json(self, *arguments, **variables):
        return json.loads(self.text(*arguments, "--json", **variables))

    def error(self, *arguments, **variables):
        process = self.start(*arguments, **variables)
        output, errors = process.communicate()
        assert process.returncode != 0
        assert output == ""
        assert "Traceback" not in errors
        assert errors.count("Error:") == 1
        return errors.split("Error:")[1]
