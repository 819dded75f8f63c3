"""Reading and placing batches. A batch has one Parquet row for every row of its source."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from lpami.model.event_tables import EVENT_SCHEMA, local_days
from lpami.model.reports.imports import RejectedRow
from lpami.runtime.files import private_folder
from lpami.store.checksums import is_part, move_into_store, reading, seal, verified, verified_file
from lpami.store.layout import FolderLayout

# `rejected` is the reason, or null for an event; `text` is what a rejected row held.
BATCH_SCHEMA = pa.schema([("row", pa.int64()), *EVENT_SCHEMA, ("rejected", pa.string()), ("text", pa.string())])
IS_EVENT = ds.field("rejected").is_null()
EXAMPLES = 5
SUMMARY = "_summary.json"


@dataclass(frozen=True)
class Summary:
    """What a batch holds, kept beside its rows so that most commands need not read them."""

    people: dict[str, int]  # each one's rows that are events
    labels: list[list[str]]  # each [kind, label]
    period: list[str]  # the first and last local dates
    reasons: dict[str, int]  # of the rejected rows
    examples: list[tuple[int, str, str]]  # the first few of those

    @property
    def events(self) -> int:
        return sum(self.people.values())

    @property
    def rejected(self) -> int:
        return sum(self.reasons.values())

    def covers(self, other: "Summary") -> bool:
        """Whether it has the other's period, all its labels, and as many rows of each of its people."""
        has_days = bool(self.period) and all(self.period[0] <= day <= self.period[1] for day in other.period)
        has_rows = all(self.people.get(person, 0) >= rows for person, rows in other.people.items())
        return has_days and has_rows and {*map(tuple, other.labels)} <= {*map(tuple, self.labels)}


class Draft(NamedTuple):
    """A batch that is written, but is not yet in the store."""

    path: Path
    rows: int  # that its source had, each of which must be in it
    assumed: list[str]  # how its source was read, in sentences


def write_rows(draft: Path, rows: pa.Table) -> None:
    """Write what `checked_events` returns into the folder `draft`, numbered from 1."""
    cells = (rows[name].cast(pa.string()).fill_null("") for name in ("kind", "label", "at", "lat", "lon"))
    text = pc.if_else(rows["rejected"].is_valid(), pc.binary_join_element_wise(*cells, ","), None)
    numbered = pa.table([np.arange(1, len(rows) + 1), *rows.columns, text], BATCH_SCHEMA)
    pq.write_table(numbered, private_folder(draft) / "part-0.parquet")


def finish(draft: Path) -> None:
    """Make what was written readable as a batch."""
    for file in [*draft.glob("*.crc"), *draft.glob("_SUCCESS")]:  # Spark's
        file.unlink()
    seal(draft)


def place(draft: Path, name: str, folder: FolderLayout) -> Path:
    """Move a draft into the store. It counts once a ledger lists it."""
    finish(draft)
    (draft / SUMMARY).write_text(json.dumps(asdict(summarise(draft))))
    return move_into_store(draft, name, folder)


def read_summary(batch: Path) -> Summary:
    with reading(batch):
        return Summary(**json.loads(verified_file(batch, SUMMARY).read_bytes()))


def summarise(batch: Path) -> Summary:
    people, labels, days = Counter[str](), set[tuple[str, str]](), []
    for events in scan(batch, ["person", "kind", "label", "at", "offset"], IS_EVENT):
        people.update({each["values"]: each["counts"] for each in pc.value_counts(events["person"]).to_pylist()})
        labels.update(tuple(pair.values()) for pair in events.group_by(["kind", "label"]).aggregate([]).to_pylist())
        days += pc.min_max(local_days(events)).as_py().values()
    rejected = _read(batch, ["row", "rejected"], ~IS_EVENT)
    counts = Counter({each["values"]: each["counts"] for each in pc.value_counts(rejected["rejected"]).to_pylist()})
    firsts = ds.field("row").isin(rejected["row"].sort()[:EXAMPLES])
    examples = [(row.row, row.reason, row.text[:500]) for row in read_rejected(batch, "", firsts)] if counts else []
    period = [min(days).isoformat(), max(days).isoformat()] if days else []
    return Summary(dict(people), sorted(map(list, labels)), period, dict(counts.most_common()), examples)


def read_events(batch: Path, columns: Sequence[str], **among: Collection[str]) -> pa.Table:
    """Each keyword names a column, and the values that it may have."""
    wanted = IS_EVENT
    for column, values in among.items():
        wanted &= ds.field(column).isin(pa.array(list(values), pa.string()))
    return _read(batch, columns, wanted)


def read_rejected(batch: Path, source: str, wanted: ds.Expression = ~IS_EVENT) -> list[RejectedRow]:
    rows = _read(batch, ["row", "rejected", "text"], wanted).sort_by("row")
    return [RejectedRow(source, row["row"], row["rejected"], row["text"] or "") for row in rows.to_pylist()]


def scan(batch: Path, columns: Sequence[str], wanted: ds.Expression | None = None) -> Iterator[pa.Table]:
    """A part at a time."""
    with reading(batch):
        dataset = ds.dataset([*map(str, verified(batch, is_part))], BATCH_SCHEMA, "parquet")
        for part in dataset.to_batches(list(columns), wanted, batch_readahead=2, fragment_readahead=1):
            if len(part):
                yield pa.table(part)


def _read(batch: Path, columns: Sequence[str], wanted: ds.Expression) -> pa.Table:
    return pa.concat_tables([BATCH_SCHEMA.empty_table().select(columns), *scan(batch, columns, wanted)])
