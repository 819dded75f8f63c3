"""Python's parser of times, for sensors' files, and Spark's, for tables, agree wherever both apply."""

import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from hypothesis import given
from hypothesis import strategies as st

from lpami.ingest.reading.times import instant, instants_of_counts, instants_of_texts

# Zones with a wall clock near which daylight saving skips, and one near which it repeats.
CHANGES = {
    "Europe/Paris": ("2024-03-31 02:00", "2024-10-27 02:00"),
    "America/St_Johns": ("2021-03-14 02:00", "2021-11-07 01:00"),
    "Australia/Lord_Howe": ("2023-10-01 02:00", "2023-04-02 01:30"),
}
PARIS = ZoneInfo("Europe/Paris")


def written(chance, zone, shapes=(16, 19, 21, 23, 26, 29), offsets=("", "", "Z", "+05:30", "-0330", "+00:00", "-11")):
    """A time in one of ISO 8601's shapes, which half of the time lies near a change of the clocks."""
    if chance.random() < 0.5:
        time = datetime.fromisoformat(chance.choice(CHANGES[zone])) + timedelta(seconds=chance.randint(-3700, 7300))
    else:
        time = datetime(1975, 1, 1) + timedelta(seconds=chance.randrange(2 * 10**9))
    text = f"{time.isoformat(chance.choice('T '))}.{chance.randrange(10**9):09}"
    return text[: chance.choice(shapes)] + chance.choice(offsets)


def test_spark_and_python_give_the_same_instants(log, write, tmp_path):
    chance = random.Random(0)
    columns = {zone: [written(chance, zone) for _ in range(1500)] for zone in CHANGES}
    for digits, decimals in ((10, 7), (13, 4), (16, 0), (19, 0)):
        counts = (str(chance.randrange(10 ** (digits - 1), 2 * 10 ** (digits - 1))) for _ in range(500))
        columns[f"epoch {digits}"] = [f"{n}.{chance.randrange(10**decimals)}" if decimals else n for n in counts]
    zones = {name: name if name in CHANGES else "UTC" for name in columns}
    iso = "".join(f"{name},{n},{text},{name}\n" for name in CHANGES for n, text in enumerate(columns[name]))
    files = [write("person,label,time,timezone\n" + iso)]
    for name in sorted(columns.keys() - CHANGES):
        rows = "".join(f"{name},{n},{text}\n" for n, text in enumerate(columns[name]))
        files.append(write("person,label,time\n" + rows, f"{name}.csv"))
    assert log.imports.add(*files).rejected == 0
    log.export.events(tmp_path / "events.parquet")
    events = pq.read_table(tmp_path / "events.parquet")
    keys = zip(events["person"].to_pylist(), events["label"].to_pylist(), strict=True)
    assert dict(zip(keys, events["at"].cast(pa.int64()).to_pylist(), strict=True)) == {
        (name, str(n)): instant(text, ZoneInfo(zones[name])) for name in columns for n, text in enumerate(columns[name])
    }


@given(st.integers())
def test_a_column_of_texts_is_read_as_each_would_be_alone(seed):
    chance = random.Random(seed)
    texts = [written(chance, "Europe/Paris", (19, 21, 26, 29), ("", "Z", "+05:30", "-0330")) for _ in range(20)]
    texts.sort(key=lambda text: instant(text, PARIS))
    is_usable, instants = instants_of_texts(pa.array(["soon", *texts]), PARIS)
    assert is_usable.tolist() == [False] + [True] * 20
    assert instants.tolist() == [instant(text, PARIS) for text in texts]


@given(st.integers(10**9, 2 * 10**9), st.sampled_from([1, 10**3, 10**6, 10**9]))
def test_a_column_of_counts_is_read_as_each_would_be_alone(seconds, per_second):
    assert instants_of_counts(np.array([seconds * per_second], float)).tolist() == [instant(seconds * per_second)]
