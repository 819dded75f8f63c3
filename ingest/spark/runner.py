"""Starts the Spark worker on demand and hands it jobs."""

import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from multiprocessing.connection import wait
from typing import IO, Any, cast

from lpami.ingest.spark.cluster import ReachJob, is_cluster
from lpami.ingest.spark.jobs import Job
from lpami.ingest.spark.launch import prepare_launch
from lpami.model.errors import LpamiError
from lpami.runtime.progress import Progress
from lpami.runtime.settings import Connection
from lpami.store.folder import DataFolder
from lpami.store.ledger import new_name


class Spark:
    """One worker process, kept until `close`, so that only the first job waits for a JVM."""

    def __init__(self, master: str | None = None) -> None:
        self._master = master
        self.on_cluster = is_cluster(master)
        self._checked: set[object] = set()
        self._worker: subprocess.Popen[bytes] | None = None
        self._log: IO[bytes] | None = None
        self._lock = threading.RLock()

    def start(self, progress: Progress, *, large: bool = False) -> None:
        """Begin starting the worker, without waiting for it."""
        with self._lock:
            if self._worker and self._worker.poll() is None:
                return
            self.close()
            launch = prepare_launch(progress, self._master, large=large)
            self._log = tempfile.TemporaryFile()  # noqa: SIM115
            self._worker = subprocess.Popen(
                [sys.executable, "-P", "-m", "lpami.ingest.spark.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                bufsize=0,
                cwd=tempfile.mkdtemp(prefix="lpami-spark-"),
                env=launch.environment,
                start_new_session=True,
                umask=0o077,
            )
            self._send((launch.settings, launch.new_archive))

    def check(self, folder: DataFolder, connection: Connection | None, progress: Progress) -> None:
        """Fail now if a cluster's executors cannot reach these. Call it while `folder.writing`."""
        if self.on_cluster and (folder.path, connection) not in self._checked:
            progress("Checking the cluster")
            self.run(ReachJob(folder.scratch / new_name(), folder.path, connection), progress)
            self._checked.add((folder.path, connection))

    def run(self, job: Job, progress: Progress, tick: Callable[[], None] | None = None) -> Any:
        """Run the job, calling `tick` now and then while it lasts."""
        with self._lock:
            self.start(progress)
            worker = cast("subprocess.Popen[bytes]", self._worker)
            replies = cast("IO[bytes]", worker.stdout)
            try:
                self._send(job)
                while not wait([replies.fileno()], timeout=0.5):
                    if tick:
                        tick()
                reply = pickle.load(replies)
            except (EOFError, BrokenPipeError):
                reply = LpamiError(f"Spark stopped: {self._last_words()}. Nothing is lost; run the command again.")
            except BaseException:  # closing its pipe ends the abandoned job
                self.close()
                raise
            if isinstance(reply, LpamiError):
                self.close()  # its JVM may be what failed
                raise reply
        return reply

    def close(self) -> None:
        """Tell the worker to end. It does so in the background."""
        with self._lock:
            if self._worker:
                for stream in (self._worker.stdin, self._worker.stdout, self._log):
                    cast("IO[bytes]", stream).close()
                threading.Thread(target=self._worker.wait, daemon=True).start()
            self._worker = None
            self._checked.clear()

    def _send(self, message: object) -> None:
        pickle.dump(message, cast("IO[bytes]", self._worker and self._worker.stdin))

    def _last_words(self) -> str:
        log = cast("IO[bytes]", self._log)
        log.seek(0)
        return "; ".join(log.read().decode(errors="replace").strip().splitlines()[-2:]) or "its process ended"
