"""Decodes and encodes photos on a cluster's executors, with the code that does it on one machine."""

import pickle
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from lpami.ingest.media.decoding import Outcome, read_photo
from lpami.ingest.spark.cluster import wait_for_cores
from lpami.model.errors import LpamiError, Option
from lpami.recognition.scenes.recogniser import Encoder

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

MOST_PER_JOB = 8192  # photos. Each one's result is some 15 kB

_Version = tuple[int, int] | None  # a file's size, and its modification time in seconds


class PicturesJob(NamedTuple):
    """It reads as many of the first `paths` as give each of the cluster's cores `per_core`.

    It returns their outcomes by path, with None for a file that an executor cannot read or sees in another version.
    """

    paths: list[Path]
    per_core: int
    encoder: bytes  # pickled
    known: frozenset[str]  # as for `read_photo`
    encoded: frozenset[str]
    facts_only: bool  # nothing is recognised

    def run(self, spark: "SparkSession") -> dict[Path, Outcome | None]:
        from lpami.ingest.spark.failures import root_cause

        cores = wait_for_cores(spark)
        files = [(path, _version(path)) for path in self.paths[: cores * self.per_core]]
        try:
            tasks = spark.sparkContext.parallelize(files, min(len(files), 2 * cores))
            results = tasks.mapPartitions(self._replace(paths=[])._read).collect()
        except Exception as error:
            raise _failure(root_cause(error), "LPaMI installed") from error
        if fault := next((each for each in results if isinstance(each, LpamiError)), None):
            raise _failure(str(fault).rstrip("."), "the model's folder")
        return dict(zip((path for path, _ in files), cast("list[Outcome | None]", results), strict=True))

    def _read(self, files: Iterable[tuple[Path, _Version]]) -> Iterator[Outcome | LpamiError | None]:
        """This runs on an executor."""
        is_barred = (lambda *_: True) if self.facts_only else None
        try:
            for path, version in files:
                if _version(path) != version:
                    yield None
                    continue
                encoder = _unpickled(self.encoder)
                outcome = read_photo(path, encoder, known=self.known, encoded=self.encoded, is_barred=is_barred)
                yield None if isinstance(outcome, str) else outcome
        except LpamiError as error:
            yield LpamiError(error)


@lru_cache(1)
def _unpickled(encoder: bytes) -> Encoder:
    """Spark keeps an executor's Python process from task to task, so that loads the model once."""
    loaded: Encoder = pickle.loads(encoder)
    return loaded


def _version(path: Path) -> _Version:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, int(status.st_mtime)


def _failure(cause: str, needed: str) -> LpamiError:
    return LpamiError(
        f"Spark could not recognise the photos ({cause}). On a cluster, every worker needs {needed} at the same path "
        "as here; or else import them without ",
        Option("master"),
        ". What was recognised so far is kept.",
    )
