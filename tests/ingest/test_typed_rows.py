"""Spark, which cleans text, and Python, which checks typed values, reject the same rows and give the same ids."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lpami.ingest.reading.table import text_schema
from lpami.ingest.spark.jobs import CleanJob
from lpami.ingest.text.decoded import Decoded, as_meant
from lpami.ingest.text.plan import ReadPlan
from lpami.ingest.text.time_plans import TimePlan
from lpami.model.observations import EARLIEST, LATEST, checked_events
from lpami.runtime.progress import silent

# Letters whose case is awkward, blanks of every sort, accents, and what programs write for no value. A capital sigma
# stands only in plain words: beside a digit or a sign, Java and Python may disagree on whether it ends one.
PIECES = [
    *"aAZ9 \t\n\u00a0\u2003\u2028\u200b\ufeff\x1f\x7f\x85\u200dßẞİıIiσςǅŉǰΐᾳﬁµÿKÅſაᲐ𐐀😀日'\\",  # noqa: RUF001
    *(
        "e\u0301",
        "é",
        "\u0307",
        "\u0345",
        " ΣΟΣ ΟΔΟΣ ",
        "\u1100\u1161",
        "NULL",
        "NaN",
        "#N/A",
        "NA",
        "😀" * 250,
        "x" * 499,
    ),
]
KINDS = ["place", "activity", "scene", " place ", "Place", "music", "no kind", "", None]
TIMES = [None, EARLIEST - 1, EARLIEST, -1, 0, LATEST, LATEST + 1]
COMPARED = ["id", "person", "kind", "label", "at", "offset", "end", "end_offset", "lat", "lon"]


def random_columns(seed, count=1500):
    chance = np.random.default_rng(seed)

    def among(usual, odd):
        return [odd[chance.integers(len(odd))] if chance.random() < 0.1 else each for each in usual]

    def texts():
        drawn = (chance.integers(len(PIECES), size=chance.integers(1, 5)) for _ in range(count))
        return among(["".join(PIECES[each] for each in row) for row in drawn], [None, "", " NULL ", "\u00a0null"])

    at = chance.integers(0, 2 * 10**15, count)
    return {
        "person": texts(),
        "kind": among(["place"] * count, KINDS),
        "label": texts(),
        "at": among(at.tolist(), TIMES),
        "offset": among([3600] * count, [0, -64800, 64800, 64860, 20700]),
        "end": among((at + chance.integers(-1, 20, count)).tolist(), TIMES),
        "end_offset": among([7200] * count, [0, -64860]),
        "lat": among(chance.uniform(-91, 91, count).tolist(), [None, 0.0, float("nan")]),
        "lon": among(chance.choice([0.0, 2.3, 180.0, -180.5], count).tolist(), [None, float("inf")]),
    }


def written(instant, offset):
    if instant is None:
        return None
    clock = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=offset, microseconds=instant)
    return (
        f"{clock:%Y-%m-%dT%H:%M:%S.%f}{'-' if offset < 0 else '+'}{abs(offset) // 3600:02}:{abs(offset) // 60 % 60:02}"
    )


def cleaned_by_spark(spark, folder, columns):
    count = len(columns["at"])
    times = (
        [*map(written, columns[time], columns[offset])] for time, offset in (("at", "offset"), ("end", "end_offset"))
    )
    numbers = ([None if each is None else repr(each) for each in columns[axis]] for axis in ("lat", "lon"))
    cells = [columns["person"], columns["kind"], columns["label"], *times, *numbers]
    block = pa.record_batch([range(count), [None] * count, [None] * count, *cells], text_schema(len(cells)))
    (decoded := Decoded(folder, 0)).append(as_meant(block))
    start, end = (TimePlan((column,), "iso", utc=False) for column in (3, 4))
    named = {"person": 0, "kind": 1, "label": 2, "start": start, "end": end, "coordinates": (5, 6)}
    plan = ReadPlan(width=7, person_prefix="", other={}, assumed=[], **named)
    spark.run(CleanJob({0: decoded.path}, plan, folder / "drafts", count), silent)
    return pq.read_table(CleanJob.output(folder / "drafts", 0)).sort_by("row").to_pylist()


@pytest.mark.parametrize("seed", range(2))
def test_the_same_rows_are_rejected_and_the_rest_are_the_same_events(spark, tmp_path, seed):
    columns = random_columns(seed)
    typed = checked_events(len(columns["at"]), **columns).to_pylist()
    from_text = cleaned_by_spark(spark, tmp_path, columns)
    assert [row["rejected"] for row in typed] == [row["rejected"] for row in from_text]
    assert len({row["rejected"] for row in typed}) == 10
    for ours, theirs in zip(typed, from_text, strict=True):
        if not ours["rejected"]:
            assert {name: ours[name] for name in COMPARED} == {name: theirs[name] for name in COMPARED}
