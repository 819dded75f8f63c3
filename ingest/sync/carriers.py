"""The two ways in which chunks reach Neo4j. Both run `upkeep/write_chunk` on the same rows.

The Spark connector carries every import and every large change. The driver carries edits, which must not wait
for a JVM.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet as pq

from lpami.cypher.client import Client
from lpami.cypher.library import procedure
from lpami.ingest.spark.jobs import WriteJob
from lpami.ingest.spark.runner import Spark
from lpami.ingest.sync.changes import LANES, Changes
from lpami.ingest.sync.chunks import CHUNK_SCHEMA
from lpami.runtime.progress import Progress

HEAVIEST_EDIT = 50_000  # a weight; the driver writes as much in the time that Spark takes to start
WEIGHT_PER_TRANSACTION = 2_000  # on average, and never more than twice that


def by_connector(changes: Changes, client: Client, spark: Spark, progress: Progress, tick: Callable[[], None]) -> None:
    """Each lane is a partition. `tick` is called now and then."""
    query, per_transaction = procedure("upkeep/write_chunk"), _chunks_per_transaction(changes)
    spark.start(progress, large=changes.weight > 300_000)
    job = WriteJob(changes.lanes, CHUNK_SCHEMA, query, client.connection, per_transaction, changes.weight)
    spark.run(job, progress, tick)


def by_driver(changes: Changes, client: Client) -> None:
    """Each lane has a thread."""

    def carry(lane: Path) -> None:
        for chunks in pq.ParquetFile(lane).iter_batches(_chunks_per_transaction(changes)):
            client.write("upkeep/write_chunks", events=chunks.to_pylist(maps_as_pydicts="strict"))

    with ThreadPoolExecutor(LANES) as pool:
        list(pool.map(carry, changes.lanes.iterdir()))


def _chunks_per_transaction(changes: Changes) -> int:
    return max(1, WEIGHT_PER_TRANSACTION // max(changes.weight // changes.chunks, changes.heaviest // 2))
