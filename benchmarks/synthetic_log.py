"""Write a seeded CSV log of any size: python -m benchmarks.synthetic_log EVENTS PEOPLE OUT"""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

LABELS = 40


def write_log(path: Path, events: int, people: int, seed: int = 1, start: str = "2020-01-01") -> None:
    """About seven events a day for each person, with labels drawn from a Zipf distribution."""
    random = np.random.default_rng(seed)
    each = events // people
    seconds = np.cumsum(random.exponential(86400 / 7, (people, each)).astype(np.int64) + 1, axis=1)
    weights = 1 / np.arange(1, LABELS + 1) ** 1.1
    labels = random.choice(LABELS, people * each, p=weights / weights.sum())
    table = {
        "person": np.repeat(np.arange(people), each),
        "time": np.datetime64(start, "s") + seconds.ravel(),
        "label": np.char.add("label ", labels.astype(str)),
    }
    pyarrow.csv.write_csv(pa.table(table), path)


if __name__ == "__main__":
    write_log(Path(sys.argv[3]), int(sys.argv[1]), int(sys.argv[2]))
