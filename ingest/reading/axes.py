"""Reads an accelerometer's x, y and z from a CSV file, as several formats have them."""

import re
from contextlib import suppress
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.ingest.reading.readings import Readings
from lpami.ingest.reading.sensor_tables import Header, SensorTable, axes_header
from lpami.ingest.reading.source_file import SourceFile
from lpami.ingest.reading.streams import TextFile
from lpami.ingest.reading.times import CLOCK, instants_of_counts, instants_of_texts, is_wall_clock, written_offset
from lpami.model.errors import InputError, NotALogError, Option
from lpami.model.time.spans import SECOND
from lpami.recognition.motion.windows import WITHOUT_GRAVITY, Samples

_TIME = (r"time[ _]?stamp\w*", r"(?:date|epoch|unix)?[ _]?time\w*", r"t|ts|epoch\w*|seconds\w*|elapsed\w*|ms|millis\w*")
_RECENT = 1e9, 4e9  # seconds since 1970


def header_of(path: Path) -> Header | None:
    """The file's header, if it has the columns x, y and z."""
    return axes_header(next(TextFile(path).pieces(20_000), ""))


def read_axes(file: SourceFile) -> Readings:
    """The file's samples, with gravity added where it has that in columns of its own."""
    path, options = file.path, file.options
    if not (header := header_of(path)):
        raise NotALogError(f"{path.name} has no columns x, y and z of acceleration.")
    gravity = [column for axis in "xyz" if (column := header.find(rf"gravity[ _.]?{axis}")) is not None]
    if not re.match("(?i)linear|user", header.names[header.axes[0]]):
        gravity = []
    elif len(gravity) < 3:
        raise InputError(WITHOUT_GRAVITY)
    time, day = header.find(*([re.escape(options.time_column)] if options.time_column else _TIME)), header.find("date")
    if time is None and not options.rate:
        raise InputError(
            "it has no column of times. Name one with ",
            Option("time_column"),
            ", or give ",
            Option("rate"),
            " in readings a second.",
        )
    table = SensorTable(path, header, [*header.axes, *gravity, *(each for each in (time, day) if each is not None)])
    axes = np.column_stack([table.numbers(axis).astype(np.float32) for axis in header.axes])
    for axis, column in zip(axes.T, gravity, strict=False):
        axis += table.numbers(column)
    if not len(axes):
        raise InputError("it has a header but no readings.")
    readings = Readings("an accelerometer's recording", is_timed=False)
    if time is None:
        is_usable, times = np.ones(len(axes), bool), np.arange(len(axes)) * SECOND // (options.rate or 1)
    elif (is_usable := np.isfinite(numbers := table.numbers(time))).mean() > 0.5:
        times, readings.is_timed = _numeric_times(numbers[is_usable], header.names[time])
    else:
        days = None if day is None else table.text(day)
        is_usable, times = _written_times(table.text(time), days, file.zone, readings)
    readings.samples = Samples(times.astype(np.int64), axes[is_usable])
    readings.unreadable = table.skipped + int((~is_usable | ~np.isfinite(axes).all(axis=1)).sum())
    return readings


def _numeric_times(numbers: np.ndarray, heading: str) -> tuple[np.ndarray, bool]:
    """Microseconds, and whether they count from 1970. If not, the unit is the one that gives a phone's usual rate."""
    steps = np.diff(np.unique(numbers[:100_000]))
    step = float(np.median(steps)) * (len(steps) + 1) / min(len(numbers), 100_000) if len(steps) else 1
    with suppress(ValueError):
        absolute = instants_of_counts(numbers)
        seconds = float(np.median(absolute)) / SECOND
        if _RECENT[0] < seconds < _RECENT[1] and step * seconds / np.median(numbers) < 1.5:
            return absolute, True
    is_seconds = re.search(r"(?i)\(s\)|seconds_", heading)
    unit = 1 if is_seconds else 1000 ** max(int(np.floor(np.log10(step * 1010) / 3)), 0)
    return np.round(numbers * (SECOND / unit)), False


def _written_times(
    texts: pa.ChunkedArray, days: pa.ChunkedArray | None, zone: str, readings: Readings
) -> tuple[np.ndarray, np.ndarray]:
    """Which rows have a time, and those times. It tells `readings` what sort they are."""
    texts = pc.utf8_trim_whitespace(texts)
    is_clock = pc.mean(pc.match_substring_regex(texts, f"^{CLOCK}$")).as_py() > 0.5
    if is_clock:
        texts = pc.binary_join_element_wise("2000-01-01" if days is None else pc.utf8_trim_whitespace(days), texts, " ")
    try:
        is_usable, times = instants_of_texts(texts.combine_chunks(), ZoneInfo(zone))
        if is_usable.mean() <= 0.5:
            raise ValueError("too few times")
    except ValueError:
        raise InputError("its times are neither numbers nor written as in 2024-03-09 18:30:00.020.") from None
    first = texts[int(is_usable.argmax())].as_py()
    readings.is_timed = not is_clock or days is not None
    readings.is_wall_clock = is_wall_clock(first)
    readings.offset = written_offset(first)
    return is_usable, times
