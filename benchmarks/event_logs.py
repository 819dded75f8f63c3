"""Seeded logs of any size: about five events a day each, with 40 labels of which a few are common."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

LABELS = 40
FIRST_SECOND = 1_325_376_000  # 2012
MEAN_PAUSE = 17_000


def event_log(events: int, people: int, seed: int = 0) -> pa.Table:
    """In the order of time, as a service would log them."""
    chance = np.random.default_rng(seed)
    each = events // people
    pauses = 1 + chance.exponential(min(MEAN_PAUSE, 4e9 / each), (people, each)).astype(np.int64)
    weights = 1 / np.arange(1, LABELS + 1)
    labels = chance.choice(LABELS, people * each, p=weights / weights.sum())
    table = {
        "person": pa.array([f"p{number}" for number in range(people)]).take(np.repeat(np.arange(people), each)),
        "time": pa.array(FIRST_SECOND + pauses.cumsum(axis=1).ravel(), pa.timestamp("s")),
        "label": pa.array([f"place {number}" for number in range(LABELS)]).take(labels),
    }
    return pa.table(table).sort_by("time")


def more_rows(log: pa.Table, rows: int, seed: int, *, late: bool) -> pa.Table:
    """Shared evenly among the log's people: after all their events or, if `late`, scattered among them."""
    chance = np.random.default_rng(seed)
    people, seconds = log["person"].unique(), log["time"].cast(pa.int64()).to_numpy()
    after = seconds[-1] + seed * rows * MEAN_PAUSE + np.arange(1, rows + 1) * MEAN_PAUSE // len(people)
    times = chance.choice(seconds, rows) + chance.integers(1, 999, rows) if late else after
    table = {
        "person": people.take(np.arange(rows) % len(people)),
        "time": pa.array(times, pa.timestamp("s")),
        "label": log["label"].take(chance.integers(len(log), size=rows)),
    }
    return pa.table(table)


def saved(log: pa.Table, path: Path) -> Path:
    pyarrow.csv.write_csv(log, path, pyarrow.csv.WriteOptions(quoting_style="none"))
    return path
