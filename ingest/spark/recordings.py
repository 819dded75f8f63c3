"""Recognises many recordings at once, each in a task of its own, with the code that does it for one."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from lpami.ingest.options import ImportOptions
from lpami.model.errors import InputError, LpamiError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from lpami.ingest.sensors.rows import SensorEvents


@dataclass(frozen=True)
class RecogniseJob:
    """The one job that runs Python on the executors."""

    paths: list[Path]
    options: ImportOptions
    home_zone: str

    def run(self, spark: "SparkSession") -> "list[SensorEvents | InputError]":
        from lpami.ingest.spark.failures import root_cause

        try:
            return spark.sparkContext.parallelize(self.paths, len(self.paths)).map(self.recognise).collect()
        except Exception as error:
            raise LpamiError(
                f"Spark could not recognise the recordings ({root_cause(error)}). On a cluster, every worker needs "
                "LPaMI installed at the same path as here; or else import them without --master."
            ) from error

    def recognise(self, path: Path) -> "SensorEvents | InputError":
        from lpami.ingest.sensors.events import sensor_events

        try:
            return sensor_events(path, self.options, self.home_zone)
        except InputError as error:
            return type(error)(str(error))
