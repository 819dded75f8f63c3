"""Accelerometer recordings: plain CSV, phyphox and Sensor Logger."""

import csv
import re
import zoneinfo
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.core.errors import InputError, NotALogError
from lpami.core.spans import SECOND
from lpami.ingest.options import ImportOptions
from lpami.ingest.readers.streams import TextFile
from lpami.ingest.sensors.columns import Header, SensorTable, headers_in
from lpami.ingest.sensors.json_items import items
from lpami.ingest.sensors.readings import Readings, offset_in, since_1970
from lpami.recognition.motion.windows import WITHOUT_GRAVITY, Samples

_TIME = (r"time[ _]?stamp\w*", r"(?:date|epoch|unix)?[ _]?time\w*", r"t|ts|epoch\w*|seconds\w*|elapsed\w*|ms|millis\w*")
_FIRST_EPOCH_SECOND = 1e9


def axes_header(text: str) -> Header | None:
    return next((header for header in headers_in(text) if header.axes), None)


def read_axes(path: Path, options: ImportOptions, zone: str) -> Readings:
    """One CSV file of x, y and z."""
    if not (header := axes_header(next(TextFile(path).pieces(20_000), ""))):
        raise NotALogError(f"{path.name} has no columns x, y and z of acceleration.")
    if re.match("(?i)linear|user", header.names[header.axes[0]]):
        raise InputError(WITHOUT_GRAVITY)
    column = header.find(*([re.escape(options.time_column)] if options.time_column else _TIME))
    if column is None and not options.rate:
        raise InputError("it has no column of times. Name one with --time-column, or give --rate in readings a second.")
    table = SensorTable(path, header, [*header.axes, *([] if column is None else [column])])
    axes = np.column_stack([table.numbers(axis).astype(np.float32) for axis in header.axes])
    readings = Readings("an accelerometer's recording", unreadable=table.skipped, is_timed=False)
    if options.rate:
        readings.samples = Samples(np.round(np.arange(len(axes)) * (SECOND / options.rate)).astype(np.int64), axes)
    elif column is not None and np.isfinite(numbers := table.numbers(column)).sum() > len(axes) / 2:
        numbers, axes = numbers[np.isfinite(numbers)], axes[np.isfinite(numbers)]
        times, readings.is_timed = _numeric_times(numbers, header.names[column])
        readings.samples = Samples(times, axes)
    elif column is not None and len(axes):
        readings.samples, readings.is_timed = Samples(_written_times(table.text(column), zone), axes), True
        readings.offset = offset_in([table.text(column)[0].as_py().strip().replace(" ", "T", 1)])
    else:
        raise InputError("it has a header but no readings.")
    return readings


def _numeric_times(numbers: np.ndarray, heading: str) -> tuple[np.ndarray, bool]:
    """And whether they count from 1970. If not, their unit is the one that gives a rate that phones have."""
    steps = np.diff(np.unique(numbers[:100_000]))
    step = float(np.median(steps)) * len(steps) / min(len(numbers), 100_000) if len(steps) else 1
    unit = (
        1
        if re.search(r"(?i)\(s\)|seconds_", heading)
        else 1000 ** max(int(np.floor(np.log10(step / 0.001 * 1.01) / 3)), 0)
    )
    with suppress(ValueError):
        absolute = since_1970(numbers)
        is_recent = _FIRST_EPOCH_SECOND < np.median(absolute) / SECOND < 4 * _FIRST_EPOCH_SECOND
        if is_recent and np.median(numbers) / unit > _FIRST_EPOCH_SECOND / 1000:
            return absolute, True
    return np.round(numbers * (SECOND / unit)).astype(np.int64), False


def _written_times(texts: pa.ChunkedArray, zone: str) -> np.ndarray:
    texts = pc.utf8_trim_whitespace(texts)
    try:
        if re.search(r"(Z|:\d\d.*[+-]\d\d:?\d\d)$", texts[0].as_py()):
            times = texts.cast(pa.timestamp("ns", "UTC"))
        else:
            times = pc.assume_timezone(texts.cast(pa.timestamp("ns")), zone, ambiguous="earliest", nonexistent="latest")
    except pa.ArrowInvalid as error:
        raise InputError(f"its times are neither numbers nor as in 2024-03-09 18:30:00.020 ({error}).") from error
    return np.asarray(times.cast(pa.int64()).to_numpy() // 1000)


def read_phyphox(folder: Path, options: ImportOptions, zone: str) -> Readings:
    """Its clock stops in a pause, and meta/time.csv says when it was started each time."""
    tables = {path: axes_header(next(TextFile(path).pieces(20_000), "")) for path in sorted(folder.glob("*.csv"))}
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
