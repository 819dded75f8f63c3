"""`log.imports`: adding sources, and seeing what was rejected."""

from os import PathLike
from pathlib import Path

from lpami.api.choices import optional_path
from lpami.api.database import Database
from lpami.core.errors import InputError
from lpami.core.events import Kind
from lpami.core.progress import Progress
from lpami.core.reports import ImportReport, RejectedRow
from lpami.ingest.accounting import with_photos
from lpami.ingest.logs import place_logs
from lpami.ingest.options import DateOrder, ImportOptions
from lpami.ingest.photos.library import Library
from lpami.ingest.sources import content_hash
from lpami.ingest.spark.runner import Spark
from lpami.recognition.photos.folders import looks_like_photo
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
        labels: str | PathLike[str] | None = None,
        model: str | PathLike[str] | None = None,
    ) -> ImportReport:
        """Import event logs, photos and folders of photos. If a log cannot be read, nothing is stored.

        A file that is already imported changes nothing; with other options, it replaces its earlier import.
        `labels` and `model` choose the recogniser for all photos from now on; "default" chooses the built-in one.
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
        named = [Path(each).expanduser() for each in paths]
        of_photos = {path: path.is_dir() or (path.is_file() and looks_like_photo(path)) for path in named}
        photos = [path for path in named if of_photos[path]]
        logs = [(path, content_hash(path)) for path in named if not of_photos[path]]
        if (labels or model) and not photos:
            raise InputError("--labels and --model choose how photos are recognised, and no photos were named.")
        library = Library(self._folder, self._spark, self._progress, self._db.client)
        scan = library.scan(photos, options, optional_path(labels), optional_path(model)) if photos else None
        with self._folder.writing(self._progress):
            entries, report = place_logs(logs, options, self._folder, self._spark, self._progress, self._db.client)
            if scan:
                photo_entries, photo_report = library.add(scan)
                entries, report = entries + photo_entries, with_photos(report, photo_report, self._folder)
            if entries:
                self._folder.commit(self._folder.ledger().with_entries(entries))
            self._db.sync()
        return report

    def rejected(self) -> list[RejectedRow]:
        """Every row that an import rejected, with the reason."""
        entries = self._folder.ledger().entries
        return [row for entry in entries for row in read_rejected(self._folder.batches / entry.batch, entry.source)]
