"""The recordings of phyphox and Sensor Logger."""

import csv
import re
import zoneinfo
from collections import defaultdict
from pathlib import Path

import numpy as np

from lpami.ingest.formats.axes import axes_header, read_axes
from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.json_items import items
from lpami.ingest.reading.readings import Readings, offset_in, since_1970
from lpami.ingest.reading.sensor_tables import headers_in
from lpami.ingest.reading.streams import TextFile
from lpami.model.errors import NotALogError
from lpami.model.time.spans import SECOND
from lpami.recognition.motion.windows import Samples


def read_phyphox(folder: Path, options: ImportOptions, zone: str) -> Readings:
    """Its clock stops in a pause, and meta/time.csv says when it was started each time."""
    tables = {path: axes_header(path) for path in sorted(folder.glob("*.csv"))}
    found = sorted((header.names[header.axes[0]].lower(), path) for path, header in tables.items() if header)
    if not found:
        raise NotALogError("it is an experiment of phyphox's that has no acceleration.")
    readings = read_axes(found[0][1], options, zone)
    readings.format = "phyphox"
    starts = [row for row in _rows(folder / "meta" / "time.csv") if row.get("event") == "START"]
    if starts and readings.samples:
        own, system = (
            np.array([float(row[f"{c} time"].replace(",", ".")) for row in starts]) * SECOND
            for c in ("experiment", "system")
        )
        run = np.maximum(np.searchsorted(own, readings.samples.times, "right") - 1, 0)
        readings.samples = readings.samples._replace(
            times=readings.samples.times + (system - own).astype(np.int64)[run]
        )
        readings.is_timed = True
        readings.offset = offset_in(
            [re.sub(r" (?=\d)", "T", starts[0].get("system time text", "")).replace(" UTC", "")]
        )
    return readings


def read_sensor_logger(folder: Path, options: ImportOptions, zone: str) -> Readings:
    def samples(name: str) -> Samples | None:
        """A sensor that was on but gave nothing leaves an empty file."""
        path = folder / f"{name}.csv"
        return read_axes(path, options, zone).samples if path.is_file() and path.stat().st_size > 100 else None

    total = samples("TotalAcceleration")
    readings = Readings("Sensor Logger", total or _with_gravity(samples("Accelerometer"), samples("Gravity")))
    for name in ("Location", "Battery"):
        _add_slow_sensor(readings, name, _rows(folder / f"{name}.csv"))
    _add_slow_sensor(readings, "Metadata", _rows(folder / "Metadata.csv"))
    return readings


def read_sensor_logger_json(text: TextFile) -> Readings:
    readings, series = Readings("Sensor Logger"), defaultdict[str, list[tuple[float, ...]]](list)
    for record in items(text, "item"):
        try:
            if record["sensor"] in ("TotalAcceleration", "Accelerometer", "Gravity"):
                series[record["sensor"]].append(tuple(float(record[name]) for name in ("time", "x", "y", "z")))
            else:
                _add_slow_sensor(readings, record["sensor"], [record])
        except (KeyError, ValueError, TypeError):
            readings.unreadable += 1
    of = {
        name: Samples(since_1970((a := np.array(rows))[:, 0]), a[:, 1:].astype(np.float32))
        for name, rows in series.items()
    }
    readings.samples = of.get("TotalAcceleration") or _with_gravity(of.get("Accelerometer"), of.get("Gravity"))
    return readings


def _with_gravity(moving: Samples | None, gravity: Samples | None) -> Samples | None:
    if not (moving and gravity):
        return moving
    order = np.argsort(gravity.times)
    pull = np.column_stack([np.interp(moving.times, gravity.times[order], axis[order]) for axis in gravity.axes.T])
    return moving._replace(axes=(moving.axes + pull).astype(np.float32))


def _add_slow_sensor(readings: Readings, name: str, rows: list[dict[str, str]]) -> None:
    for row in rows:
        try:
            if name == "Location":
                position = float(row["latitude"]), float(row["longitude"])
                readings.add_fix(
                    int(float(row["time"])) // 1000, *position, float(row.get("horizontalAccuracy") or "nan")
                )
            elif name == "Battery":
                readings.battery.append((int(float(row["time"])) // 1000, 100 * float(row["batteryLevel"])))
            elif name == "Metadata" and row.get("recording timezone") in zoneinfo.available_timezones():
                readings.zone = row["recording timezone"]
        except (KeyError, ValueError, TypeError):
            readings.unreadable += 1


def _rows(path: Path) -> list[dict[str, str]]:
    lines = [*TextFile(path).lines()] if path.is_file() else []
    return [*csv.DictReader(lines, delimiter=headers_in(lines[0])[0].separator)] if lines else []
