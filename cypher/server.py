"""The Neo4j server that LPaMI runs for a data folder: started on demand, shared by all commands."""

import json
import os
import secrets
import subprocess
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from string import Template

import psutil
from filelock import FileLock

from lpami.core.errors import DatabaseError
from lpami.core.files import private_folder, write_json, write_text
from lpami.core.jars import jar_folder
from lpami.core.java import java_home
from lpami.core.ports import LOOPBACK, choose_port
from lpami.core.progress import Progress
from lpami.core.settings import Connection

START_SECONDS = 600  # recovery after a crash replays the transaction log
STOP_SECONDS = 120
_ENTRY_POINT = "org.neo4j.server.CommunityEntryPoint"
_JVM_OPTIONS = (
    "-XX:+UseParallelGC",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:-UsePerfData",
    "-Dfile.encoding=UTF-8",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
)


class ManagedServer:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.log = home / "console.log"
        self._state = home / "server.json"
        self._password = home / "password"

    def process(self) -> psutil.Process | None:
        """The running server. A reused process id, or the server of a copied folder, is not it."""
        with suppress(psutil.Error, FileNotFoundError):
            if pid := self._recorded("pid"):
                process = psutil.Process(pid)
                if _ENTRY_POINT in process.cmdline() and self.home.samefile(process.cwd()):
                    return process
        return None

    def connection(self) -> Connection:
        return Connection(f"bolt://{LOOPBACK}:{self._recorded('port')}", "neo4j", self._password.read_text())

    def start(self, progress: Progress, port: int | None = None) -> Connection:
        """Return once the server answers. Without `port` it takes its last one, or else any free one."""
        with self._lock():
            process = self.process()
            if process and port not in (None, self._recorded("port")):
                raise DatabaseError(
                    f"Neo4j is already running on port {self._recorded('port')}. "
                    "Run `lpami db stop` before choosing another port."
                )
            self._wait_until_started(process or self._launch(choose_port(port, self._recorded("port")), progress))
            return self.connection()

    def stop(self) -> bool:
        """Return whether it was running."""
        if not self.home.exists():
            return False
        with self._lock():
            if not (process := self.process()):
                return False
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                if not _ends_within(process, STOP_SECONDS):
                    process.kill()
                    _ends_within(process, STOP_SECONDS)
            return True

    def _lock(self) -> FileLock:
        return FileLock(private_folder(self.home) / "server.lock")

    def _recorded(self, field: str) -> int | None:
        with suppress(FileNotFoundError, ValueError):
            return int(json.loads(self._state.read_bytes())[field])
        return None

    def _launch(self, port: int, progress: Progress) -> psutil.Process:
        package = Path(str(files(__package__)))
        jars = jar_folder(package / "neo4j.lock", "Neo4j", progress)
        java = [str(java_home(progress) / "bin" / "java"), "-cp", str(jars / "*")]
        progress("Starting Neo4j")
        megabytes = psutil.virtual_memory().total >> 20
        template = Template((package / "neo4j.conf").read_text())
        configuration = template.substitute(port=port, page_cache=min(megabytes // 10, 8192))
        write_text(private_folder(self.home / "conf") / "neo4j.conf", configuration)
        if not (self._password.exists() and (self.home / "data").exists()):
            self._set_password(java)
        heap = f"-Xmx{min(max(megabytes // 10, 1024), 8192)}m"
        entry_point = [_ENTRY_POINT, f"--home-dir={self.home}", f"--config-dir={self.home / 'conf'}"]
        with self.log.open("w") as log:
            child = psutil.Popen(
                [*java, heap, *_JVM_OPTIONS, *entry_point, "--console-mode"],
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                umask=0o077,
            )
        write_json(self._state, {"pid": child.pid, "port": port})
        return child

    def _set_password(self, java: list[str]) -> None:
        # Passed in a file, because other users can read a command line.
        draft = self.home / "password.new"
        write_text(draft, secrets.token_hex(24))
        tool = ["-XX:TieredStopAtLevel=1", "org.neo4j.cli.AdminTool"]
        result = subprocess.run(
            [*java, *tool, "dbms", "set-initial-password", f"@{draft.name}"],
            cwd=self.home,
            env=os.environ | {"NEO4J_HOME": str(self.home), "NEO4J_CONF": str(self.home / "conf")},
            capture_output=True,
            text=True,
            umask=0o077,
        )
        if result.returncode:
            raise DatabaseError(f"Neo4j could not be set up in {self.home}: {result.stderr.strip()}")
        draft.replace(self._password)

    def _wait_until_started(self, process: psutil.Process) -> None:
        deadline = time.monotonic() + START_SECONDS
        while " Started." not in (output := self.log.read_text(errors="replace")):
            if _ends_within(process, 0.05):
                raise DatabaseError(f"Neo4j stopped while starting: {_last_cause(output)} See {self.log}.")
            if time.monotonic() > deadline:
                raise DatabaseError(
                    f"Neo4j has not started after {START_SECONDS} s. See {self.log}, then run `lpami db stop`."
                )


def _ends_within(process: psutil.Process, seconds: float) -> bool:
    """A zombie has ended too: in a container there may be nobody to collect it."""
    deadline = time.monotonic() + seconds
    with suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
    return True


def _last_cause(output: str) -> str:
    lines = [line for line in output.splitlines() if line.strip()] or ["it gave no reason"]
    causes = [line.removeprefix("Caused by: ") for line in lines if line.startswith("Caused by: ")]
    return (causes or lines)[-1].rstrip(".") + "."
