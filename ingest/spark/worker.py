"""The process that holds the Spark session. It runs pickled jobs from its parent until the pipe closes.

A process of its own keeps the JVM's output and settings away from the caller, and from any Spark
session that the caller has.
"""

import os
import pickle
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Pipe, wait
from pathlib import Path

from pyspark import SparkContext
from pyspark.sql import SparkSession

from lpami.ingest.spark.failures import root_cause
from lpami.model.errors import LpamiError


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # the JVM inherits standard output
    configuration, new_archive = pickle.load(sys.stdin.buffer)
    worked = False
    try:
        with suppress(EOFError, BrokenPipeError):
            session = _attempt(SparkSession.builder.config(map=configuration).getOrCreate)
            while True:
                job = pickle.load(sys.stdin.buffer)
                with _dying_with_parent():
                    reply = session if isinstance(session, LpamiError) else _attempt(partial(job.run, session))
                worked |= not isinstance(reply, LpamiError)
                pickle.dump(reply, replies)
        if new_archive and SparkContext._gateway:
            _finish_archive(*new_archive, keep=worked)
    finally:
        shutil.rmtree(Path.cwd(), ignore_errors=True)


@contextmanager
def _dying_with_parent() -> Iterator[None]:
    """The parent sends nothing during a job, so input then means that its end of the pipe has closed."""
    finished, finish = Pipe()

    def watch() -> None:
        if finished not in wait([sys.stdin.fileno(), finished]):
            shutil.rmtree(Path.cwd(), ignore_errors=True)
            os.killpg(0, signal.SIGKILL)

    watcher = threading.Thread(target=watch)
    watcher.start()
    with finished:
        try:
            yield
        finally:
            finish.close()
            watcher.join()


def _attempt(action: Callable[[], object]) -> object:
    """What the action returns, or else an LpamiError."""
    try:
        return action()
    except LpamiError as error:
        return type(error)(error)
    except Exception as error:
        return LpamiError(
            f"Spark failed: {root_cause(error)}. Nothing is lost; run the command again once that is mended."
        )


def _finish_archive(draft: Path, archive: Path, *, keep: bool) -> None:
    """The JVM writes its class archive as it exits."""
    jvm = SparkContext._gateway.proc  # type: ignore[union-attr]
    jvm.stdin.close()
    if jvm.wait() == 0 and keep and draft.exists():
        draft.replace(archive)
    draft.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
