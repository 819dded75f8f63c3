"""Checks that a cluster can do its part, before anything depends on it."""

import socket
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from lpami.ingest.spark import jobs
from lpami.model.errors import InputError, LpamiError, Option
from lpami.runtime.files import private_folder
from lpami.runtime.settings import Connection

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

SECONDS_FOR_AN_EXECUTOR = 60
_NO_CHANGE = "WITH event WHERE event.probe < 0 MATCH (m:LPaMI) SET m.syncs = m.syncs"


def is_cluster(master: str | None) -> bool:
    return master is not None and not master.startswith("local")


def address_seen_by(master: str) -> str | None:
    """This machine's address on the way to a standalone master, which the executors must call back."""
    if not master.startswith("spark://"):
        return None
    for address in master.removeprefix("spark://").split(","):
        try:
            parts = urlsplit(f"//{address}")
            if not (parts.hostname and parts.port):
                raise ValueError
            with socket.create_connection((parts.hostname, parts.port), timeout=10) as connection:
                return str(connection.getsockname()[0])
        except ValueError:
            raise InputError(f"{master!r} is not a Spark master. Write it as spark://HOST:7077.") from None
        except OSError as error:
            reason = error
    raise LpamiError(f"Cannot reach the Spark master {master} ({reason}). Start it, or correct ", Option("master"), ".")


@dataclass(frozen=True)
class ReachJob:
    """Has every executor read and write in `probes`, a new folder in the data folder, and connect to Neo4j."""

    probes: Path
    data_folder: Path
    connection: Connection | None

    def run(self, spark: "SparkSession") -> None:
        from lpami.ingest.spark.failures import root_cause

        tasks = 2 * wait_for_cores(spark)
        try:
            self._read_and_write(spark, tasks)
        except Exception as error:
            raise LpamiError(
                f"The cluster's executors cannot read and write the data folder ({root_cause(error)}). Mount "
                f"{self.data_folder} at that same path on every worker, or set LPAMI_HOME to a folder that is, and run "
                "the workers as the folder's owner. Nothing was changed."
            ) from error
        try:
            if self.connection:
                jobs.write_to_neo4j(spark.range(0, tasks, 1, tasks).toDF("probe"), self.connection, _NO_CHANGE, 1)
        except Exception as error:
            raise LpamiError(
                f"The cluster's executors cannot reach Neo4j at {self.connection and self.connection.uri} "
                f"({root_cause(error)}). LPaMI's own server listens on this machine's loopback only. Set NEO4J_URI, "
                "NEO4J_USERNAME and NEO4J_PASSWORD to a server at an address that every worker can reach."
            ) from error

    def _read_and_write(self, spark: "SparkSession", tasks: int) -> None:
        sent, returned = private_folder(self.probes / "sent"), self.probes / "returned"
        for task in range(tasks):
            (sent / str(task)).write_text("probe")
        jobs.split_files(spark, largest=jobs.ONE_PARTITION_PER_FILE, cost_of_opening=jobs.ONE_PARTITION_PER_FILE)
        spark.read.text(jobs.pattern(sent)).write.text(jobs.location(returned))
        if sum(file.read_text().count("probe") for file in returned.glob("part-*")) != tasks:
            raise OSError("what they wrote did not arrive")


def wait_for_cores(spark: "SparkSession") -> int:
    """With no executor, Spark would wait for ever."""
    context, deadline = spark.sparkContext, time.monotonic() + SECONDS_FOR_AN_EXECUTOR
    on_demand = context.getConf().get("spark.dynamicAllocation.enabled", "false").lower() == "true"
    while not on_demand and len(spark._jsc.sc().statusTracker().getExecutorInfos()) < 2:  # the driver is listed too
        if time.monotonic() > deadline:
            raise LpamiError(
                f"The Spark master gave no executor within {SECONDS_FOR_AN_EXECUTOR} s. Check that it has a worker "
                f"with a free core and enough memory, that it runs Spark {spark.version}, and that the workers can "
                f"reach this machine at {context.getConf().get('spark.driver.host')} "
                "(set SPARK_LOCAL_IP to change that)."
            )
        time.sleep(0.1)
    return context.defaultParallelism
