"""Adds source files to the store: all of them, or if one cannot be read, none."""

import uuid
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from lpami.core.errors import InputError
from lpami.core.progress import Progress
from lpami.core.reports import ImportReport, Outcome, SourceReport
from lpami.ingest.accounting import Accountant
from lpami.ingest.options import ImportOptions
from lpami.ingest.plan import ReadPlan
from lpami.ingest.readers.table import cell_name
from lpami.ingest.sources import decode
from lpami.ingest.spark.jobs import CleanJob
from lpami.ingest.spark.runner import Spark
from lpami.store import batches
from lpami.store.folder import DataFolder
from lpami.store.ledger import Entry


def store_sources(
    sources: Sequence[tuple[Path, str]],
    options: ImportOptions,
    folder: DataFolder,
    spark: Spark,
    progress: Progress,
    check_database: Callable[[], object],
) -> ImportReport:
    """Store each (path, content hash). Call it while `folder.writing`, and sync afterwards.

    `check_database` runs once the files are known to be readable, while Spark is starting.
    """
    ledger = folder.ledger()
    given = {name: value for name, value in asdict(options).items() if value is not None}
    entries = {entry.content: entry for entry in ledger.entries if entry.options == given}
    fresh = {content: path for path, content in reversed(sources) if content not in entries}
    if fresh:
        spark.start(progress)
    plans = {content: _decode(path, content, options, folder, progress) for content, path in fresh.items()}
    check_database()

    accountant = Accountant([folder.batches / entry.batch for entry in ledger.entries if entry.content not in fresh])
    for path, content in sources:
        outcome: Outcome = "unchanged"
        if content not in entries:
            outcome = "replaced" if ledger.entry_for(content) else "new"
            progress(f"Cleaning {path.name} with Spark")
            batch, plan = _clean(content, plans[content], folder, spark, progress), plans[content]
            now = datetime.now(UTC).isoformat(timespec="seconds")
            entries[content] = Entry(batch, str(path.resolve()), content, given, plan.assumed, now)
        entry = entries[content]
        _refuse_if_empty(accountant.add(path, folder.batches / entry.batch, entry, outcome))
    if fresh:
        folder.commit(ledger.with_entries(entries[content] for content in fresh))
    return accountant.total()


def _decoded_file(content: str, folder: DataFolder) -> Path:
    return folder.scratch / f"{content}.parquet"


def _decode(path: Path, content: str, options: ImportOptions, folder: DataFolder, progress: Progress) -> ReadPlan:
    progress(f"Reading {path.name}")
    return decode(path, _decoded_file(content, folder), options, folder.settings().home_zone)


def _clean(content: str, plan: ReadPlan, folder: DataFolder, spark: Spark, progress: Progress) -> str:
    draft = folder.scratch / uuid.uuid4().hex
    cells = "".join(f", {cell_name(column)} string" for column in range(plan.width))
    schema = f"row bigint, flaw string, raw string{cells}"
    spark.run(CleanJob(_decoded_file(content, folder), schema, plan, draft), progress)
    batches.place(draft, folder)
    return draft.name


def _refuse_if_empty(report: SourceReport) -> None:
    if report.rejected == report.read:
        reasons = ", ".join(f"{count:,} for {reason!r}" for reason, count in report.reasons.items())
        first = report.examples[0]
        raise InputError(
            f"Cannot import {report.source}: every row was rejected ({reasons}). "
            f"Row {first.row} is {first.text[:120]!r}. Correct the file, or name its columns with "
            "--time-column, --label-column and --person-column."
        )
