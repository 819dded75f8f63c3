"""How the Spark worker is set up: private to this machine, and quick to start."""

import hashlib
import os
import sys
import uuid
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from lpami.core.jars import jar_folder
from lpami.core.java import java_home
from lpami.core.ports import LOOPBACK
from lpami.core.progress import Progress
from lpami.core.settings import cache_folder

_SETTINGS = {
    "spark.app.name": "LPaMI",
    "spark.master": "local[*]",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.driver.memory": "2g",
    "spark.authenticate": "true",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.columnarReaderBatchSize": "512",
    "spark.hadoop.fs.permissions.umask-mode": "077",
}
# The user's own Spark set-up is meant for another version and another cluster.
_FOREIGN_VARIABLES = ("SPARK_", "PYSPARK_", "HADOOP_", "YARN_", "NEO4J_")
_QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")


class Launch(NamedTuple):
    environment: dict[str, str]
    settings: dict[str, str]
    new_archive: tuple[Path, Path] | None  # on the first run: where the JVM drafts it, and where it is kept


def prepare_launch(progress: Progress) -> Launch:
    java, package = java_home(progress), Path(str(files("lpami.ingest")))
    [connector] = jar_folder(package / "connector.lock", "the Neo4j Spark connector", progress).glob("*.jar")
    archive = _class_archive(java, connector)
    draft = None if archive.exists() else archive.with_suffix(f".{uuid.uuid4().hex}")
    options = [
        *_QUICK_START,
        f"-XX:ArchiveClassesAtExit={draft}" if draft else f"-XX:SharedArchiveFile={archive}",
        "-Djava.io.tmpdir=.",
        f"-Dlog4j2.configurationFile={(package / 'spark' / 'log4j2.properties').as_uri()}",
    ]
    environment = {key: value for key, value in os.environ.items() if not key.startswith(_FOREIGN_VARIABLES)}
    environment |= {
        "JAVA_HOME": str(java),
        "PYSPARK_PYTHON": sys.executable,
        "PYSPARK_DRIVER_PYTHON": sys.executable,
        "SPARK_HOME": str(_spark_home()),
        "SPARK_LOCAL_IP": LOOPBACK,
        "SPARK_LAUNCHER_OPTS": " ".join(_QUICK_START),
        "SPARK_DIST_CLASSPATH": str(connector),  # last on the class path, because it bundles an older Netty
    }
    settings = _SETTINGS | {"spark.driver.extraJavaOptions": " ".join(f'"{option}"' for option in options)}
    return Launch(environment, settings, (draft, archive) if draft else None)


def _spark_home() -> Path:
    return Path(str(distribution("pyspark").locate_file("pyspark")))


def _class_archive(java: Path, connector: Path) -> Path:
    """A class archive halves the JVM's start. It fits one Java and one class path."""
    parts = (java / "lib" / "modules", _spark_home() / "jars", connector)
    identity = repr([(part, part.stat().st_mtime) for part in parts])
    return cache_folder() / f"spark-{hashlib.sha256(identity.encode()).hexdigest()[:12]}.jsa"
