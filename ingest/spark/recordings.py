"""Recognises many recordings at once, each in a task of its own, with the code that does it for one."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lpami.ingest.formats.registry import read_sensors
from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.source_file import SourceFile
from lpami.model.errors import InputError, LpamiError, Option
from lpami.store.folder import Settings

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from lpami.ingest.sensors.events import Observations


@dataclass(frozen=True)
class RecogniseJob:
    """It runs Python on the executors, so those need LPaMI."""

    paths: list[Path]
    options: ImportOptions
    settings: Settings

    def run(self, spark: "SparkSession") -> "list[Observations | InputError]":
        from lpami.ingest.spark.failures import root_cause

        try:
            return spark.sparkContext.parallelize(self.paths, len(self.paths)).map(self.recognise).collect()
        except Exception as error:
            raise LpamiError(
                f"Spark could not recognise the recordings ({root_cause(error)}). On a cluster, every worker needs "
                "LPaMI installed at the same path as here; or else import them without ",
                Option("master"),
                ".",
            ) from error

    def recognise(self, path: Path) -> "Observations | InputError":
        """What is to be stored of one sensor's file, or why nothing is."""
        from lpami.ingest.sensors.events import observe

        try:
            readings = read_sensors(SourceFile(path, self.options, self.settings.home_zone))
            return observe(readings, self.options, self.settings)
        except InputError as error:
            return type(error)(error)
