"""`log.imports`: adding sources, and seeing what was rejected."""

from os import PathLike
from pathlib import Path

from lpami.api.database import Database
from lpami.core.errors import InputError
from lpami.core.events import Kind
from lpami.core.progress import Progress
from lpami.core.reports import ImportReport, RejectedRow
from lpami.ingest.importer import store_sources
from lpami.ingest.options import DateOrder, ImportOptions
from lpami.ingest.sources import content_hash
from lpami.ingest.spark.runner import Spark
from lpami.store.batches import read_rejected
from lpami.store.folder import DataFolder


class Imports:
    def __init__(self, folder: DataFolder, db: Database, spark: Spark, progress: Progress) -> None:
        self._folder = folder
        self._db = db
        self._spark = spark
        self._progress = progress

    def add(
        self,
        *paths: str | PathLike[str],
        person_column: str | None = None,
        time_column: str | None = None,
        end_column: str | None = None,
        label_column: str | None = None,
        person: str | None = None,
        person_prefix: str | None = None,
        kind: Kind | None = None,
        timezone: str | None = None,
        date_order: DateOrder | None = None,
    ) -> ImportReport:
        """Import event logs, and bring the graph up to date. If one cannot be read, none is stored.

        A file that is already imported changes nothing; with other options, it replaces its earlier import.
        """
        if not paths:
            raise InputError("Name at least one file to import.")
        options = ImportOptions(
            person_column,
            time_column,
            end_column,
            label_column,
            person,
            person_prefix,
            kind,
            timezone,
            date_order,
        )
        sources = [(path, content_hash(path)) for path in (Path(each).expanduser() for each in paths)]
        with self._folder.writing(self._progress):
            report = store_sources(sources, options, self._folder, self._spark, self._progress, self._db.client)
            self._db.sync()
        return report

    def rejected(self) -> list[RejectedRow]:
        """Every row that an import rejected, with the reason."""
        entries = self._folder.ledger().entries
        return [row for entry in entries for row in read_rejected(self._folder.batches / entry.batch, entry.source)]
