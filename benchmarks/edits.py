"""Times edits, in Python and as whole commands, with Neo4j running: python -m benchmarks.edits SCENES8 [LIFE...]

Each life has a track with a gym on every day, a log, and 10,000 photos. The lives are named in LIVES. The first edit of
each sort is shown apart, since the server has then not yet run its statements; the other figure is a median of five.
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa

import lpami
from benchmarks.commands import lpami as command
from benchmarks.commands import scratch_data_folder
from benchmarks.event_logs import saved
from benchmarks.made_up_photos import fill_library
from benchmarks.one_life import FIRST_DAY, write_life

# The days of the track, and what the log holds.
LIVES = {
    "half-year": (182, "spells of motion"),
    "million-activities": (1_000, "motion by the minute"),
    "million-places": (1_000, "check-ins"),
}
HOME, WORK, GYM = (48.85, 2.30), (48.90, 2.40), (48.86, 2.32)
DAY = [(0, HOME), (8, HOME), (8.5, WORK), (17, WORK), (17.5, GYM), (19, GYM), (19.5, HOME), (24, HOME)]


def write_track(file: Path, days: int) -> Path:
    """A fix every five minutes."""
    seconds, chance = np.arange(0, days * 86_400, 300), np.random.default_rng(0)
    hours, spots = zip(*DAY, strict=True)
    lat, lon = (
        np.interp(seconds / 3600 % 24, hours, axis) + chance.normal(0, 5e-5, len(seconds))
        for axis in zip(*spots, strict=True)
    )
    times = FIRST_DAY.to_datetime64().astype("M8[s]") + seconds
    points = (
        f'<trkpt lat="{a:.6f}" lon="{b:.6f}"><time>{at}Z</time></trkpt>'
        for a, b, at in zip(lat, lon, times, strict=True)
    )
    file.write_text(f"<gpx><trk><trkseg>{''.join(points)}</trkseg></trk></gpx>")
    return file


def write_log(folder: Path, days: int, holds: str) -> Path:
    if holds != "check-ins":
        return (
            write_life(folder / "life", min(days, 728), every_minute=holds == "motion by the minute") / "activities.csv"
        )
    chance = np.random.default_rng(0)
    times = FIRST_DAY.to_datetime64().astype("M8[s]") + np.sort(chance.integers(days * 86_400, size=1_000_000))
    venues = pa.array([f"venue {number}" for number in range(40)]).take(chance.integers(40, size=len(times)))
    return saved(pa.table({"time": times, "place": venues}), folder / "check-ins.csv")


def make_life(name: str, scenes8: Path) -> None:
    """In the folder LPAMI_HOME."""
    days, holds = LIVES[name]
    fill_library(Path(os.environ["LPAMI_HOME"]), scenes8)
    with tempfile.TemporaryDirectory() as scratch:
        files = write_track(Path(scratch, "track.gpx"), days), write_log(Path(scratch), days, holds)
        command("import", *files, "--timezone", "UTC")


def report(what: str, in_python: Callable[[int], object], as_command: Callable[[int], list[object]]) -> None:
    """Each is given the number of its turn."""
    seconds = []
    for turn in range(6):
        started = time.perf_counter()
        in_python(turn)
        seconds.append(time.perf_counter() - started)
    whole = statistics.median(command(*as_command(turn))[1] for turn in range(6, 11))
    print(f"  {what:34}{seconds[0]:7.2f} s{statistics.median(seconds[1:]):9.2f} s{whole:9.2f} s", flush=True)


def time_edits(log: lpami.Lifelog, note: str) -> None:
    gym = min(log.places.all(), key=lambda place: abs(place.lon - GYM[1]))
    names = [gym.label, *(f"club {turn}{note}" for turn in range(11))]
    photos = [photo.path for photo in log.photos.find(status="used")][37 + len(note) :: 701]
    labels = log.photos.labels()[len(note) :: 3]
    report(
        f"name a place{note}",
        lambda turn: log.places.name(names[turn], names[turn + 1]),
        lambda turn: ["places", names[turn], "--name", names[turn + 1]],
    )
    report(
        f"confirm an activity{note}",
        lambda turn: log.timeuse.confirm("studying", at=f"2023-03-{10 + turn} {20 + bool(note)}:30"),
        lambda turn: ["guess", "--at", f"2023-03-{10 + turn} {20 + bool(note)}:30", "--confirm", "studying"],
    )
    report(
        f"correct a photo{note}",
        lambda turn: log.corrections.relabel(photos[turn], label=labels[turn]),
        lambda turn: ["relabel", photos[turn], "--to", labels[turn]],
    )


if __name__ == "__main__":
    for life in sys.argv[2:] or LIVES:
        with scratch_data_folder(), lpami.open() as opened:
            make_life(life, Path(sys.argv[1]))
            print(f"{life:36}    first     Python    command", flush=True)
            time_edits(opened, "")
            opened.infer()
            time_edits(opened, ", inferring")
