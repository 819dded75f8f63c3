"""Time the features for photos, sensors and notes: python -m benchmarks.tour_of_media SCENES8 [SIZE]...

A size is the number of photos, of notes, of minutes at 50 Hz, and of eight-hour stretches with a fix a minute.
"""

import random
import sys
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from PIL import Image

from benchmarks.feature_times import Features, time_features
from tests.pictures import save
from tests.sensors.made_up import MONDAY, commute, gpx, motion

SIZES = (30, 300, 3000)
WORDS = "today the walk was lovely but work felt long and I worry about what they will say so glad we met"
FEATURES: Features = {
    "import photos": None,
    "import photos --json": lambda log: log.imports.add("photos"),
    "photos": lambda log: log.photos.find(),
    "recognize undated": lambda log: log.photos.recognize("undated"),
    "arrange undated": lambda log: log.arrange("undated"),
    "search --photo undated": lambda log: log.view().search(photos="undated").to_dict(),
    "story --html story.html": lambda log: log.view().write_story(log.view().story(), "story.html"),
    "relabel IMG_0.jpg --to allotment": lambda log: log.corrections.relabel("IMG_1.jpg", label="allotment"),
    "train photos --method glac --output model": None,
    "evaluate photos --model model": None,
    "import track.gpx": None,
    "places": lambda log: log.places.all(),
    "import motion.csv": None,
    "import notes.csv": None,
    "timeline --week": lambda log: log.timeline().days(span="week"),
}


def write_media(scenes: list[Path], size: int) -> None:
    chance, taken = random.Random(5), datetime(2021, 5, 1)
    for number in range(size + 10):
        taken += timedelta(seconds=chance.choice([60, 7200, 40_000]))
        scene = chance.choice(scenes)
        picture = Image.open(scene).crop((chance.randrange(40), chance.randrange(40), 256, 256))
        if number < size:
            save(Path("photos", f"half {number % 2}", f"IMG_{number}.jpg"), picture, f"{taken:%Y:%m:%d %H:%M:%S}")
        else:
            save(Path("undated", f"{number - size}.jpg"), picture)
    Path("track.gpx").write_text(gpx(commute(size // 3)))
    spells = np.concatenate([motion(activity, 600) for activity in ("sitting", "walking", "jogging")]).round(5)
    axes = np.resize(spells, (size * 3000, 3))
    times = int(MONDAY.timestamp()) * 1000 + 20 * np.arange(len(axes))
    pyarrow.csv.write_csv(pa.table({"time": times, **dict(zip("xyz", axes.T, strict=True))}), "motion.csv")
    texts = [" ".join(chance.choices(WORDS.split(), k=20)) for _ in range(size)]
    pd.DataFrame({"time": pd.date_range(MONDAY, periods=size, freq="8h"), "text": texts}).to_csv(
        "notes.csv", index=False
    )


if __name__ == "__main__":
    for size in map(int, sys.argv[2:] or SIZES):
        print(f"Size {size:,}: the command, and Python")
        time_features(FEATURES, partial(write_media, sorted(Path(sys.argv[1]).resolve().glob("*/*/*.jpg")), size))
