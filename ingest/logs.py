"""Turns event logs into batches."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lpami.core.errors import InputError, LpamiError
from lpami.core.files import private_folder
from lpami.core.progress import Progress
from lpami.core.reports import Outcome
from lpami.core.wording import listed
from lpami.ingest.decoded import Decoded
from lpami.ingest.finding import Source
from lpami.ingest.options import ImportOptions
from lpami.ingest.plan import ReadPlan
from lpami.ingest.sensors.sniffing import RECORDINGS, sensor_format
from lpami.ingest.sources import content_hash, decode
from lpami.ingest.spark.jobs import CleanJob
from lpami.ingest.spark.recordings import RecogniseJob
from lpami.ingest.spark.runner import Spark
from lpami.store import batches
from lpami.store.erasing import Eraser
from lpami.store.folder import DataFolder
from lpami.store.ledger import Entry, new_entry, new_name

if TYPE_CHECKING:
    from lpami.ingest.sensors.rows import SensorEvents

_LARGE_FILE = 15_000_000
_WORTH_SPARK = 3  # recordings


class Placed(NamedTuple):
    """A source whose batch is in the store, though no ledger may list it yet."""

    name: str
    entry: Entry
    outcome: Outcome
    assumed: list[str]
    forgotten: int = 0  # rows


class _Fresh(NamedTuple):
    name: str
    decoded: Decoded
    plan: ReadPlan


@dataclass
class Logs:
    """Use it while `folder.writing`. `check_ready` runs once the files are decoded, while Spark is starting."""

    folder: DataFolder
    options: ImportOptions
    spark: Spark
    progress: Progress
    check_ready: Callable[[], object]

    def place(self, sources: Sequence[Source]) -> tuple[list[Placed], dict[str, str]]:
        """The logs, and why each other file was passed over."""
        ledger = self.folder.ledger()
        entries = {
            entry.content: entry
            for entry in ledger.entries
            if self._given in (entry.options, {}) and ledger.is_current(entry)
        }
        contents, fresh, passed_over = dict[str, str](), dict[str, _Fresh](), dict[str, str]()

        @contextmanager
        def blamed(source: Source) -> Iterator[None]:
            try:
                yield
            except InputError as error:
                if not isinstance(error, source.excused):
                    raise InputError(f"Cannot import {source.name}: {error}") from error
                passed_over[source.name] = str(error)

        for source in sources:
            with blamed(source):
                contents[source.name] = content_hash(source.path, self.options.sheet)
        new = [source for source in sources if source.name in contents and contents[source.name] not in entries]
        for source in new:
            _refuse_to_drop_options(source, ledger.entry_for(contents[source.name]), self._given)
        recognised = self._recognise_together(new)
        for number, source in enumerate(new):
            if contents[source.name] not in fresh:
                self.progress("Reading logs" if new[1:] else f"Reading {source.path.name}", number, len(new))
                with blamed(source):
                    fresh[contents[source.name]] = self._decode(source, number, recognised.get(source.name))
        contents = {name: content for name, content in contents.items() if name not in passed_over}
        if fresh:
            self.check_ready()
            self._clean(list(fresh.values()))
        placed = []
        for name, content in contents.items():
            if content in entries:
                placed.append(Placed(name, entries[content], "unchanged", entries[content].assumed))
            else:
                placed.append(self._place(fresh[content], content))
                entries[content] = placed[-1].entry
        return placed, passed_over

    @property
    def _given(self) -> dict[str, object]:
        return {name: value for name, value in asdict(self.options).items() if value is not None}

    @property
    def _drafts(self) -> Path:
        return private_folder(self.folder.scratch / "drafts")

    def _recognise_together(self, sources: Sequence[Source]) -> "dict[str, SensorEvents | InputError]":
        """Several recordings go to Spark. A cluster can read only the data folder, so they are copied there."""
        many = [source for source in sources if sensor_format(source.path, self.options) in RECORDINGS]
        if many[1:] and self.options.start:
            raise InputError("--start gives the time of one recording. Import them one at a time.")
        if len(many) < _WORTH_SPARK:
            return {}
        self.progress(f"Recognising {len(many):,} recordings with Spark")
        paths, options = [source.path.absolute() for source in many], self.options
        if self.spark.on_cluster:
            self.spark.check(self.folder, None, self.progress)
            paths = [*map(self._shared, paths)]
            options = replace(options, model=str(self._shared(Path(options.model)))) if options.model else options
        results = self.spark.run(RecogniseJob(paths, options, self.folder.settings().home_zone), self.progress)
        return dict(zip((source.name for source in many), results, strict=True))

    def _shared(self, path: Path) -> Path:
        copy = private_folder(self.folder.scratch / new_name()) / path.name
        return Path(shutil.copytree(path, copy) if path.is_dir() else shutil.copyfile(path, copy))

    def _decode(self, source: Source, number: int, recognised: "SensorEvents | InputError | None") -> _Fresh:
        decoded, zone = Decoded(self.folder.scratch, number), self.folder.settings().home_zone
        if recognised is None and sensor_format(source.path, self.options):
            self.spark.start(self.progress)
            recognised = RecogniseJob([], self.options, zone).recognise(source.path)
        if isinstance(recognised, InputError):
            raise recognised
        if recognised:
            decoded.append(recognised.rows)
            return _Fresh(source.name, decoded, recognised.plan)
        large = source.path.stat().st_size > _LARGE_FILE
        plan = decode(
            source, decoded, self.options, zone, lambda: self.spark.start(self.progress, large=large), self.progress
        )
        decoded.release()
        return _Fresh(source.name, decoded, plan)

    def _clean(self, fresh: list[_Fresh]) -> None:
        """Sources that are read alike share a job, which costs far more than a small file does."""
        alike: dict[str, list[_Fresh]] = {}
        for each in fresh:
            alike.setdefault(repr(replace(each.plan, assumed=[])), []).append(each)
        for done, group in enumerate(alike.values()):
            self.progress("Cleaning the rows with Spark", done, len(alike) if len(alike) > 1 else None)
            sources = {each.decoded.number: each.decoded.path for each in group}
            rows = sum(each.decoded.rows for each in group)
            self.spark.run(CleanJob(sources, group[0].plan, self._drafts, rows), self.progress)

    def _place(self, fresh: _Fresh, content: str) -> Placed:
        ledger = self.folder.ledger()
        entry = new_entry(fresh.name, content, self._given, fresh.plan.assumed)
        draft, forgotten = CleanJob.output(self._drafts, fresh.decoded.number), 0
        if ledger.gaps and (found := (eraser := Eraser(ledger.gaps)).find(draft)).changes:
            draft, forgotten = eraser.copy(draft, self._drafts / new_name()), len(found.ids) + found.rejected
            entry = entry.cut(entry.batch, ledger.gaps_digest)
        summary = batches.read_summary(batches.place(draft, entry.batch, self.folder))
        if summary.events + summary.rejected + forgotten != fresh.decoded.rows:
            raise LpamiError(f"Spark did not return every row of {fresh.name}, so nothing was stored.")
        if not summary.events and not forgotten:
            raise _all_rejected(fresh.name, summary)
        return Placed(
            fresh.name, entry, "replaced" if ledger.entry_for(content) else "new", fresh.plan.assumed, forgotten
        )


def _refuse_to_drop_options(source: Source, earlier: Entry | None, given: dict[str, object]) -> None:
    """A file that lost rows to forgetting is read again, which must not undo what was said about it."""
    if earlier and earlier.options and not given:
        said = listed(f"--{name.replace('_', '-')}" for name in earlier.options if name != "model_hash")
        raise InputError(
            f"{source.name} was imported with {said}. Give the options again; `lpami imports --json` has them."
        )


def _all_rejected(name: str, summary: batches.Summary) -> InputError:
    reasons = ", ".join(f"{count:,} for {reason!r}" for reason, count in summary.reasons.items())
    row, _, text = summary.examples[0]
    return InputError(
        f"Cannot import {name}: every row was rejected ({reasons}). Row {row} is {text[:120]!r}. "
        "Correct the file, or name its columns with --time-column, --label-column and --person-column."
    )
