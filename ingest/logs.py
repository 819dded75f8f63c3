"""Turns event logs into batches."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from lpami.core.errors import InputError
from lpami.core.progress import Progress
from lpami.core.reports import ImportReport, Outcome, SourceReport
from lpami.ingest.accounting import Accountant
from lpami.ingest.options import ImportOptions
from lpami.ingest.plan import ReadPlan
from lpami.ingest.sources import decode
from lpami.ingest.spark.jobs import CleanJob
from lpami.ingest.spark.runner import Spark
from lpami.store import batches
from lpami.store.folder import DataFolder
from lpami.store.ledger import Entry, new_entry


def place_logs(
    sources: Sequence[tuple[Path, str]],
    options: ImportOptions,
    folder: DataFolder,
    spark: Spark,
    progress: Progress,
    check_database: Callable[[], object],
) -> tuple[list[Entry], ImportReport]:
    """Place a batch for each new (path, content hash), and return the entries to commit.

    Call it while `folder.writing`. `check_database` runs once the files are decoded, while Spark is starting.
    """
    ledger = folder.ledger()
    given = {name: value for name, value in asdict(options).items() if value is not None}
    entries = {entry.content: entry for entry in ledger.entries if entry.options == given}
    fresh = {content: path for path, content in reversed(sources) if content not in entries}
    if fresh:
        spark.start(progress)
    plans = {content: _decode(path, content, options, folder, progress) for content, path in fresh.items()}
    if fresh:
        check_database()

    accountant = Accountant([folder.batches / entry.batch for entry in ledger.entries if entry.content not in fresh])
    for path, content in sources:
        outcome: Outcome = "unchanged"
        if content not in entries:
            outcome = "replaced" if ledger.entry_for(content) else "new"
            progress(f"Cleaning {path.name} with Spark")
            entry = entries[content] = new_entry(str(path.resolve()), content, given, plans[content].assumed)
            spark.run(CleanJob(_decoded_file(content, folder), plans[content], folder.scratch / entry.batch), progress)
            batches.place(folder.scratch / entry.batch, folder)
        entry = entries[content]
        _refuse_if_empty(accountant.add(path, folder.batches / entry.batch, entry, outcome))
    return [entries[content] for content in fresh], accountant.total()


def _decoded_file(content: str, folder: DataFolder) -> Path:
    return folder.scratch / f"{content}.parquet"


def _decode(path: Path, content: str, options: ImportOptions, folder: DataFolder, progress: Progress) -> ReadPlan:
    progress(f"Reading {path.name}")
    return decode(path, _decoded_file(content, folder), options, folder.settings().home_zone)


def _refuse_if_empty(report: SourceReport) -> None:
    if report.rejected == report.read:
        reasons = ", ".join(f"{count:,} for {reason!r}" for reason, count in report.reasons.items())
        first = report.examples[0]
        raise InputError(
            f"Cannot import {report.source}: every row was rejected ({reasons}). "
            f"Row {first.row} is {first.text[:120]!r}. Correct the file, or name its columns with "
            "--time-column, --label-column and --person-column."
        )
