"""Made-up tracks and motion, and the files that phones would write of them."""

import json
import zipfile
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from lpami import InputError
from lpami.ingest.options import ImportOptions
from lpami.ingest.spark.recordings import RecogniseJob
from lpami.store.folder import Settings

PARIS = ZoneInfo("Europe/Paris")
MONDAY = datetime(2024, 3, 4, tzinfo=PARIS)
HOME, WORK, GYM = (48.85, 2.30), (48.90, 2.40), (48.855, 2.305)
# Hours and places. The way to work is driven, and the way to the gym walked.
DAY = (
    (0, HOME),
    (8, HOME),
    (8.25, WORK),
    (17, WORK),
    (17.25, HOME),
    (18, HOME),
    (18.15, GYM),
    (19, GYM),
    (19.15, HOME),
)


def commute(days=3, seconds=60, seed=0):
    """Fixes as (time, lat, lon)."""
    chance, hours = np.random.default_rng(seed), np.arange(0, 24 * days * 3600, seconds) / 3600
    lat, lon = (np.interp(hours % 24, [h for h, _ in DAY], [at[axis] for _, at in DAY]) for axis in (0, 1))
    lat, lon = (np.round(column + chance.normal(0, 5e-5, len(hours)), 7).tolist() for column in (lat, lon))
    return [
        (MONDAY.astimezone(UTC) + timedelta(seconds=round(3600 * h)), *at)
        for h, *at in zip(hours, lat, lon, strict=True)
    ]


def gpx(fixes, more=""):
    points = "".join(
        f'<trkpt lon="{lon}" lat="{lat}"><time>{at:%FT%TZ}</time><ele>3</ele></trkpt>\n' for at, lat, lon in fixes
    )
    return (
        '<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1"><metadata><time>2001-01-01T00:00:00Z</time>'
        f"</metadata>{more}<trk><trkseg/><trkseg>{points}</trkseg></trk></gpx>"
    )


def owntracks(fixes, battery=lambda at: 80):
    records = (
        {
            "_type": "location",
            "tst": int(at.timestamp()),
            "lat": lat,
            "lon": lon,
            "acc": 9,
            "batt": battery(at),
            "SSID": "secret",
        }
        for at, lat, lon in fixes
    )
    return "".join(f"2024-01-01T00:00:00Z\t*        \t{json.dumps(record)}\n" for record in records)


def records(fixes, old=False, **more):
    def record(at, lat, lon):
        time = {"timestampMs": str(int(at.timestamp() * 1000))} if old else {"timestamp": f"{at:%FT%T.000Z}"}
        return {"latitudeE7": round(lat * 1e7), "longitudeE7": round(lon * 1e7), "accuracy": 12, **time, **more}

    return [record(*fix) for fix in fixes]


def motion(activity, seconds, rate=50, seed=0):
    """In g, for a phone whose y axis runs along the thigh."""
    chance, t = np.random.default_rng(seed), np.arange(round(seconds * rate))[:, None] / rate
    gravity = {"sitting": (0.4, 0.2, -0.89), "table": (0, 0, 1)}.get(activity, (0.1, 0.99, 0.05))
    pace, swing = {"walking": (0.9, 0.35), "jogging": (1.45, 1.0), "table": (0, 0)}.get(activity, (0.13, 0.012))
    waves = sum(
        np.sin(2 * np.pi * pace * k * t + np.array([k, 2 * k, 0.5 * k * k])) / abs(k - 1.6) ** 0.5 for k in range(1, 7)
    )
    return gravity + swing * waves * (0.3, 0.7, 0.35) + chance.normal(0, 0.002, (len(t), 3))


def table(header, *columns, separator=",", decimal="."):
    cells = zip(*(np.asarray(column).tolist() for column in columns), strict=True)
    return header + "\n" + "".join(separator.join(map(str, row)).replace(".", decimal) + "\n" for row in cells)


def plain_csv(axes, start, rate=50):
    return table(
        "timestamp,x,y,z", (start.timestamp() * 1000 + np.arange(len(axes)) * 1000 / rate).astype(int), *axes.T.round(5)
    )


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def observed(path, **options):
    """What an import would store of a sensor's file, in a data folder whose zone is Paris's."""
    found = RecogniseJob([], ImportOptions(**options), Settings(2, "test", "Europe/Paris")).recognise(path)
    if isinstance(found, InputError):
        raise found
    return found
