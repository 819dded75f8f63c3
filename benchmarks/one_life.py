"""Seeded logs of one person's places and motion, in which the motion fits the place, as a phone would record them."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

FIRST_DAY = pd.Timestamp("2023-01-02")
OUTINGS = ["gym", "restaurant", "park", "supermarket", "cafe", "library", *(f"venue {number}" for number in range(60))]
# Each motion's share of the spells, and the mean minutes of a spell.
SEATED = {"sitting": (0.45, 45), "standing": (0.25, 8), "walking": (0.3, 4)}
MOTION_AT = {
    "gym": {"jogging": (0.5, 15), "standing": (0.3, 5), "walking": (0.2, 4)},
    "park": {"walking": (0.6, 20), "sitting": (0.3, 15), "jogging": (0.1, 15)},
    "supermarket": {"walking": (0.6, 5), "standing": (0.4, 3)},
}


def write_life(folder: Path, days: int = 728, *, every_minute: bool = False, seed: int = 5) -> Path:
    """Write places.csv and activities.csv into a new folder, for the person "me". Import it with the zone UTC.

    A row of motion is one spell, which makes about 50 events a day. With `every_minute` it is one minute, which makes
    a million events in two years. Confirm an hour at home, such as 2023-03-07 21:30 to 22:30, to change the most.
    """
    chance = np.random.default_rng(seed)
    stays = [(day * 1440 + a, day * 1440 + b, place) for day in range(days) for a, b, place in _stays(day, chance)]
    spells, left = [], 0
    for start, end, place in stays:
        if start > left:
            spells.append((left, start, "in vehicle" if start - left > 12 else "walking"))
        spells += _spells(start, end, place, chance)
        left = end
    if every_minute:
        spells = [(minute, minute + 1, motion) for start, end, motion in spells for minute in range(start, end)]
    folder.mkdir()
    for name, kind, rows in (("places", "place", stays), ("activities", "activity", spells)):
        table = pd.DataFrame(rows, columns=["start", "end", kind])
        for column in ("start", "end"):
            table[column] = FIRST_DAY + pd.to_timedelta(table[column], "min")
        table.to_csv(folder / f"{name}.csv", index=False)
    return folder


def _stays(day: int, chance: np.random.Generator) -> Iterator[tuple[int, int, str]]:
    """Each stay's first minute of the day, the minute after its last, and its place."""
    weights = 1 / np.arange(1, len(OUTINGS) + 1)
    first, second = chance.choice(OUTINGS, 2, p=weights / weights.sum()).tolist()
    if day % 7 < 5:
        plan = [("home", 8.0), ("office", 12.2), ("canteen", 13.0), ("office", 17.5), (first, 19.6)]
    else:
        plan = [("home", 10.5), (first, 13.0), ("home", 16.0), (second, 19.3)]
    arrival = 0
    for place, hour in plan:
        leaving = max(round(60 * hour + chance.uniform(-15, 15)), arrival + 10)
        yield arrival, leaving, place
        is_lunch = day % 7 < 5 and hour in (12.2, 13.0)
        arrival = leaving + int(chance.integers(3, 7) if is_lunch else chance.integers(15, 40))
    yield arrival, 1440, "home"


def _spells(start: int, end: int, place: str, chance: np.random.Generator) -> Iterator[tuple[int, int, str]]:
    """The motion of one stay, in minutes since the first day began."""
    motions = MOTION_AT.get(place, SEATED)
    while start < end:
        midnight, minute = start - start % 1440, start % 1440
        if place == "home" and not 400 <= minute < 1360:
            motion, stop = "lying down", midnight + (int(chance.integers(400, 440)) if minute < 400 else 1440)
        else:
            motion = str(chance.choice([*motions], p=[share for share, _ in motions.values()]))
            stop = start + 1 + int(chance.exponential(motions[motion][1]))
        yield start, min(stop, end), motion
        start = stop
