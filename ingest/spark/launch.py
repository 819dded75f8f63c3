"""How the Spark worker is set up: quick to start and, with no cluster, private to this machine."""

import hashlib
import os
import sys
import uuid
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from lpami.ingest.spark.cluster import address_seen_by, is_cluster
from lpami.runtime.jars import jar_folder
from lpami.runtime.java import THRIFTY_COMPILER, java_home
from lpami.runtime.machine import cores
from lpami.runtime.ports import LOOPBACK
from lpami.runtime.progress import Progress
from lpami.runtime.settings import cache_folder

# What the jobs' results and privacy rest on, wherever they run.
_SETTINGS = {
    "spark.app.name": "LPaMI",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.icu.caseMappings.enabled": "false",  # its tables take two seconds to build
    "spark.sql.codegen.wholeStage": "false",  # its one long method is slow to compile, and no faster
    "spark.sql.files.ignoreMissingFiles": "false",
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "1000000",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.columnarReaderBatchSize": "256",
    "spark.hadoop.fs.permissions.umask-mode": "077",
    "spark.hadoop.parquet.block.size": str(16 << 20),
}
_LOCAL_SETTINGS = {
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.driver.memory": f"{max(1024, 256 * cores())}m",
    "spark.authenticate": "true",
}
# Executors would log the rows that they fail on.
_CLUSTER_SETTINGS = {"spark.log.level": "OFF", "spark.executor.syncLogLevel.enabled": "true"}
# Unless they name a master, the user's own Spark set-up is meant for another version and another cluster.
_OWN_SET_UP = ("SPARK_", "HADOOP_", "YARN_")
_NEVER_PASSED = ("PYSPARK_", "NEO4J_")
_LEAN = ("-XX:+UseSerialGC", "-XX:-UsePerfData")
_QUICK_START = (*_LEAN, "-XX:TieredStopAtLevel=1")
_OPTIMISING = (*_LEAN, *THRIFTY_COMPILER, "-Xmn300m")


class Launch(NamedTuple):
    """The worker's environment variables and Spark's settings."""

    environment: dict[str, str]
    settings: dict[str, str]
    new_archive: tuple[Path, Path] | None  # on the first run: where the JVM drafts it, and where it is kept


def prepare_launch(progress: Progress, master: str | None = None, *, large: bool = False) -> Launch:
    """Fetch Java and the connector if need be. For `large` work the JVM optimises, which pays after some seconds."""
    java, package = java_home(progress), Path(str(files("lpami.ingest")))
    [connector] = jar_folder(package / "connector.lock", "the Neo4j Spark connector", progress).glob("*.jar")
    archive = _class_archive(java, connector)
    draft = None if master or archive.exists() else archive.with_suffix(f".{uuid.uuid4().hex}")
    options = [
        *(_OPTIMISING if large else _QUICK_START),
        f"-XX:ArchiveClassesAtExit={draft}" if draft else f"-XX:SharedArchiveFile={archive}",
        "-Djava.io.tmpdir=.",
        "-Duser.language=en",  # in Turkish, I is not the capital of i
        f"-Dlog4j2.configurationFile={(package / 'spark' / 'log4j2.properties').as_uri()}",
    ]
    withheld = _NEVER_PASSED if master else _NEVER_PASSED + _OWN_SET_UP
    environment = {key: value for key, value in os.environ.items() if not key.startswith(withheld)}
    environment |= {
        "JAVA_HOME": str(java),
        "PYSPARK_PYTHON": sys.executable,
        "PYSPARK_DRIVER_PYTHON": sys.executable,
        "SPARK_HOME": str(_spark_home()),
        "SPARK_LAUNCHER_OPTS": " ".join(_QUICK_START),
        "SPARK_DIST_CLASSPATH": str(connector),  # last on the class path, because it bundles an older Netty
    }
    settings = _SETTINGS | {
        "spark.master": master or "local[*]",
        "spark.driver.extraJavaOptions": " ".join(f'"{option}"' for option in options),
    }
    if master and is_cluster(master):
        settings |= _CLUSTER_SETTINGS | {"spark.jars": connector.as_uri()}
        if address := address_seen_by(master):
            settings["spark.driver.host"] = environment.setdefault("SPARK_LOCAL_IP", address)
    else:
        settings |= _LOCAL_SETTINGS
        environment["SPARK_LOCAL_IP"] = LOOPBACK
    return Launch(environment, settings, (draft, archive) if draft else None)


def _spark_home() -> Path:
    return Path(str(distribution("pyspark").locate_file("pyspark")))


def _class_archive(java: Path, connector: Path) -> Path:
    """A class archive halves the JVM's start. It fits one Java and one class path."""
    parts = (java / "lib" / "modules", _spark_home() / "jars", connector)
    identity = repr([(part, part.stat().st_mtime) for part in parts])
    return cache_folder() / f"spark-{hashlib.sha256(identity.encode()).hexdigest()[:12]}.jsa"
