"""Seeded logs of places and activities with starts and ends, over up to two years."""

from pathlib import Path

import numpy as np
import pandas as pd

FIRST_DAY, MOST_DAYS = pd.Timestamp("2023-01-02"), 728
STOPS = {0.0: "home", 8.2: "train", 9.0: "office", 12.5: "canteen", 13.3: "office", 18.0: "", 21.0: "home"}
OUTINGS = ["gym", "restaurant", "park", "supermarket", *(f"venue {number}" for number in range(80))]
ACTIVITIES = {"sitting": 0.4, "standing": 0.2, "walking": 0.25, "eating": 0.08, "jogging": 0.02, "in vehicle": 0.05}


def write_lives(folder: Path, events: int, people: int, seed: int = 77) -> Path:
    """More events than the days have stops for go to shorter activities."""
    chance, days = np.random.default_rng(seed), min(events // people // (2 * len(STOPS)), MOST_DAYS)
    shape = (people, days, len(STOPS))
    weights = 1 / np.arange(1, len(OUTINGS) + 1)
    outings = chance.choice(OUTINGS, shape, p=weights / weights.sum())
    weekday, usual = np.arange(days)[:, None] % 7, np.array([*STOPS.values()])
    own_evening = (weekday == np.arange(people)[:, None, None] % 5) & (usual == "")
    is_free = (usual == "") | ((weekday >= 5) & (usual != "home")) | (chance.random(shape) < 0.05)
    places = np.where(own_evening, "gym", np.where(is_free, outings, usual))
    hours = np.array([*STOPS]) + chance.uniform(0, 0.6, shape)
    folder.mkdir()
    _table("place", places, hours).to_csv(folder / "places.csv", index=False)
    shape = (people, days, events // people // days - len(STOPS))
    hours = 6 + 17 * (np.arange(shape[2]) + chance.uniform(0, 0.8, shape)) / shape[2]
    activities = chance.choice([*ACTIVITIES], shape, p=[*ACTIVITIES.values()])
    _table("activity", activities, hours).to_csv(folder / "activities.csv", index=False)
    return folder


def _table(kind: str, labels: np.ndarray, hours: np.ndarray) -> pd.DataFrame:
    person, day, _ = np.indices(labels.shape).reshape(3, -1)
    ends = np.concatenate((hours[..., 1:], np.full((*labels.shape[:2], 1), 23.9)), axis=2)
    start, end = (
        FIRST_DAY + pd.to_timedelta(((day * 24 + each.ravel()) * 3600).round(), "s") for each in (hours, ends)
    )
    return pd.DataFrame(
        {"person": np.char.add("p", person.astype(str)), "start": start, "end": end, kind: labels.ravel()}
    )
