"""The two jobs that Spark runs: text columns to a batch, and chunks to Neo4j."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lpami.core.settings import Connection

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from lpami.ingest.plan import ReadPlan

_ONE_PARTITION_PER_FILE = str(1 << 50)


@dataclass(frozen=True)
class CleanJob:
    decoded: Path
    plan: "ReadPlan"
    batch: Path

    def run(self, spark: "SparkSession") -> None:
        from lpami.ingest.readers.table import cell_name
        from lpami.ingest.spark.clean import clean

        _split_files(spark, largest="64m", cost_of_opening="1m")
        cells = "".join(f", {cell_name(column)} string" for column in range(self.plan.width))
        rows = spark.read.schema(f"row bigint, flaw string, raw string{cells}").parquet(_pattern(self.decoded))
        clean(rows, self.plan).write.parquet(str(self.batch))


@dataclass(frozen=True)
class WriteJob:
    """Each file in `lanes` is one partition. No two share a person, so their writes cannot deadlock."""

    lanes: Path
    schema: str
    query: str
    connection: Connection
    chunks_per_transaction: int

    def run(self, spark: "SparkSession") -> None:
        _split_files(spark, largest=_ONE_PARTITION_PER_FILE, cost_of_opening=_ONE_PARTITION_PER_FILE)
        options: dict[str, str | int] = {
            "url": self.connection.uri,
            "query": self.query,
            "batch.size": self.chunks_per_transaction,
        }
        if self.connection.password:
            options["authentication.basic.username"] = self.connection.username
            options["authentication.basic.password"] = self.connection.password
        else:
            options["authentication.type"] = "none"
        if self.connection.database:
            options["database"] = self.connection.database
        chunks = spark.read.schema(self.schema).parquet(_pattern(self.lanes))
        chunks.write.format("org.neo4j.spark.DataSource").mode("append").options(**options).save()


def _split_files(spark: "SparkSession", largest: str, cost_of_opening: str) -> None:
    spark.conf.set("spark.sql.files.maxPartitionBytes", largest)
    spark.conf.set("spark.sql.files.openCostInBytes", cost_of_opening)


def _pattern(path: Path) -> str:
    """Spark reads a path as a glob."""
    return "".join(f"\\{character}" if character in "{}[]*?\\" else character for character in str(path))
