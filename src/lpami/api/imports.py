"""`log.imports`: adding sources."""

import dataclasses
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from os import PathLike
from pathlib import Path

from lpami.api.choices import names, optional_path
from lpami.api.database import Database
from lpami.api.import_lists import ImportLists
from lpami.ingest.accounting import account, with_photos
from lpami.ingest.drafts import Drafts
from lpami.ingest.finding import LOG_NAME, Found, Source, find_sources
from lpami.ingest.logs import Logs
from lpami.ingest.media.library import Library
from lpami.ingest.options import DateOrder, ImportOptions
from lpami.ingest.sources import content_hash
from lpami.ingest.spark.fetching import FetchJob
from lpami.ingest.spark.runner import Spark
from lpami.model.errors import InputError
from lpami.model.events import Kind
from lpami.model.reports.imports import ImportReport
from lpami.runtime.files import user_path
from lpami.runtime.progress import Progress
from lpami.store.folder import DataFolder
from lpami.store.ledger import Ledger


class Imports(ImportLists):
    def __init__(self, folder: DataFolder, db: Database, spark: Spark, progress: Progress) -> None:
        super().__init__(folder)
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
        sheet: str | None = None,
        text_column: str | None = None,
        sender: str | None = None,
        start: datetime | str | None = None,
        rate: float | None = None,
        labels: str | PathLike[str] | None = None,
        model: str | PathLike[str] | None = None,
        keep_column: str | Iterable[str] | None = None,
        encoding: str | None = None,
        replace: bool = False,
        dry_run: bool = False,
    ) -> ImportReport:
        """Import files, folders, globs or URLs of logs, sensors or photos.

        If a file that is named cannot be read, nothing is stored. One in a folder or a glob is passed over.
        A file keeps the options that it was imported with, unless others are given. A new version of a file withdraws
        the rows that it corrected or deleted; if those are many, only with `replace`.
        Free text is left out, but for the columns in `keep_column`.
        `labels` and `model` choose the recogniser for all photos from now on; "default" chooses the built-in one.
        A `model` of motion, or "paper", is for these recordings alone. `start` and `rate` say what they do not.
        A dry run reports how the logs would be read, counts the photos, and stores nothing.
        """
        if not paths:
            raise InputError("Name at least one file to import.")
        columns = (person_column, time_column, end_column, label_column)
        options = ImportOptions(*columns, person, person_prefix, kind, timezone, date_order, sheet)
        options = dataclasses.replace(
            options,
            start=None if start is None else str(start),
            rate=rate,
            text_column=text_column,
            sender=sender,
            keep_column=list(names(keep_column) or ()) or None,
            encoding=encoding,
        )
        found = find_sources(paths)
        if model and (motion := _motion_model(user_path(model), for_photos=bool(found.photos.photos))):
            options = dataclasses.replace(options, model=str(motion.resolve()), model_hash=content_hash(motion))
            model = None
        if (labels or model) and not found.photos.photos:
            raise InputError("--labels, and that --model, choose how photos are recognised, and no photos were named.")
        if dry_run:
            with self._rehearsal() as folder, folder.writing(self._progress):
                logs = self._logs(folder, options, replace, lambda: self._spark.check(folder, None, self._progress))
                _, report = self._place_logs(found, logs, dry_run=True)
            return dataclasses.replace(report, photos_found=len(found.photos.photos))
        library, scan = Library(self._folder, self._spark, self._progress, self._db.check_ready), None
        if found.photos.photos:
            library.drop_if_unreadable(found.photo_roots)
            scan = library.scan(found, options, optional_path(labels), optional_path(model))
        with self._folder.writing(self._progress):
            logs = self._logs(self._folder, options, replace, self._db.check_ready)
            ledger, report = self._place_logs(found, logs, dry_run=False)
            if scan:
                ledger, photo_report = library.add(scan, ledger)
                report = with_photos(report, photo_report, self._folder)
            if report.forgotten and not (report.stored or report.already_known) and ledger == self._folder.ledger():
                raise InputError("All of it lies in a forgotten period. To import it, use `lpami forget --lift`.")
            self._db.commit(ledger, is_import=True)
        return report

    @contextmanager
    def _rehearsal(self) -> Iterator[DataFolder]:
        """A dry run makes no data folder, unless a cluster needs one to work in."""
        if self._folder.exists or self._spark.on_cluster:
            yield self._folder
        else:
            with tempfile.TemporaryDirectory(prefix="lpami-") as path:
                yield DataFolder(Path(path))

    def _logs(self, folder: DataFolder, options: ImportOptions, replace: bool, check: Callable[[], object]) -> Logs:
        return Logs(Drafts(folder, self._spark, self._progress, check), options, withdraw_all=replace)

    def _place_logs(self, found: Found, logs: Logs, *, dry_run: bool) -> tuple[Ledger, ImportReport]:
        sources, folder = list(found.logs), logs.drafts.folder
        for number, url in enumerate(found.urls):
            self._progress("Fetching logs with Spark")
            copies = self._spark.run(FetchJob(url, LOG_NAME, folder.scratch / f"fetched-{number}"), self._progress)
            sources += [Source(*copy) for copy in copies]
        placed = logs.place(sources)
        if not placed and not found.photos.photos:
            reasons = (f"{name}: {reason}" for name, reason in list(logs.passed_over.items())[:5])
            raise InputError("\n".join([f"None of the {len(sources):,} files is a log that can be used.", *reasons]))
        return logs.ledger_with(placed), account(placed, logs.passed_over, folder, dry_run=dry_run)


def _motion_model(name: Path, *, for_photos: bool) -> Path | None:
    from lpami.recognition.motion.models import is_motion_model, model_path

    return path if is_motion_model(path := model_path(name)) and not (for_photos and name.name == "default") else None
