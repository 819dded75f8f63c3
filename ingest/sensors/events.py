"""From a sensor's file to events, as the text columns that Spark cleans."""

from bisect import bisect_right
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pyarrow as pa

from lpami.core.errors import InputError, NotALogError
from lpami.core.events import DEFAULT_PERSON
from lpami.core.geography import in_space
from lpami.core.places import PLACE_RADIUS
from lpami.core.spans import DAY, HOUR, SECOND, STAY, Span, outside
from lpami.core.wording import counted, listed
from lpami.ingest.options import ImportOptions
from lpami.ingest.plan import PhotoColumns, ReadPlan, TimePlan
from lpami.ingest.readers.table import text_schema
from lpami.ingest.sensors.formats import read_sensors
from lpami.ingest.sensors.readings import Readings
from lpami.ingest.sensors.sniffing import sensor_format
from lpami.ingest.sources import readable
from lpami.recognition.motion.activities import find_activities
from lpami.recognition.motion.models import load_model, model_path
from lpami.recognition.motion.windows import cut_windows
from lpami.recognition.places.fixes import FIRST_TIME, LAST_TIME, trusted
from lpami.recognition.places.rides import find_rides
from lpami.recognition.places.stays import find_stays

_PROPERTIES = ("origin", "sensor", "name", "mode", "battery_log")
_COLUMNS = ("kind", "label", "start", "end", "lat", "lon", "confidence", "photo", *_PROPERTIES)


class SensorEvents(NamedTuple):
    rows: pa.RecordBatch
    plan: ReadPlan


def sensor_events(path: Path, options: ImportOptions, home_zone: str) -> SensorEvents:
    with readable():
        readings = read_sensors(path, sensor_format(path, options) or "axes", options, options.timezone or home_zone)
    notes = [f"It is read as {readings.format}.", *readings.notes]
    if readings.unreadable:
        notes.append(f"{counted(readings.unreadable, 'record')} lacked a time or a value, and gave nothing.")
    given = [span for span in readings.spans if _is_possible(span)]
    spans = [
        *given,
        *outside(_from_positions(readings, notes), given),
        *_from_motion(readings, options, home_zone, notes),
    ]
    if not spans:
        raise NotALogError(" ".join(["it shows no stay of five minutes, no ride and no motion.", *notes[1:]]))
    spans = _with_battery(_named(sorted(spans, key=lambda span: span[2:4]), readings), readings)
    zones = _Zones(readings, options.timezone, home_zone)
    cells = [_cells(span, zones.of(span)) for span in spans]
    nothing = [None] * len(cells)
    rows = pa.record_batch(
        [[*range(1, len(cells) + 1)], nothing, nothing, *zip(*cells, strict=True)], text_schema(len(_COLUMNS))
    )
    notes += [f"Local times are {listed(sorted(zones.used))}."]
    notes += [f"The events belong to {DEFAULT_PERSON!r} (--person)."] * (options.person is None)
    return SensorEvents(rows, _plan(options, notes))


def _is_possible(span: Span) -> bool:
    lat, lon = span.position or (0, 0)
    return (
        FIRST_TIME < span.start <= span.end < min(LAST_TIME, span.start + 400 * DAY)
        and abs(lat) <= 90
        and abs(lon) <= 180
    )


def _from_positions(readings: Readings, notes: list[str]) -> list[Span]:
    if not len((everything := readings.fixes()).times):
        return []
    fixes, dropped = trusted(everything)
    reasons = f" Left out: {listed(f'{count:,} {reason}' for reason, count in dropped.items())}." if dropped else ""
    notes.append(f"{len(fixes.times):,} of its {counted(len(everything.times), 'position')} were used.{reasons}")
    stays = find_stays(fixes)
    rides = find_rides(fixes, stays)
    starts = fixes.times.searchsorted([ride.start for ride in rides]).clip(max=len(fixes.times) - 1).tolist()
    return stays + [
        ride._replace(position=(fixes.lat[at], fixes.lon[at])) for ride, at in zip(rides, starts, strict=True)
    ]


def _from_motion(readings: Readings, options: ImportOptions, home_zone: str, notes: list[str]) -> list[Span]:
    if readings.samples is None:
        return []
    windows, model = cut_windows(readings.samples), load_model(model_path(options.model))
    if options.start:
        start = datetime.fromisoformat(options.start)
        start = start if start.tzinfo else start.replace(tzinfo=ZoneInfo(options.timezone or home_zone))
        windows = windows._replace(
            starts=windows.starts - readings.samples.times.min() + round(start.timestamp() * SECOND)
        )
    elif not readings.is_timed:
        raise InputError('its times count from its own start. Say when that was, as in --start "2024-03-09 18:30".')
    notes += windows.notes
    if not (activities := [*filter(_is_possible, find_activities(windows, model))]):
        raise InputError("its times lie before 2000 or after 2199, so its clock was not set. Give --start.")
    return activities


def _named(spans: list[Span], readings: Readings) -> list[Span]:
    """Stays take the nearest name that the source gives to a position."""
    if not (named := {at: name for at, name in readings.names.items() if abs(at[0]) <= 90 and abs(at[1]) <= 180}):
        return spans
    from scipy.spatial import KDTree

    tree, names = KDTree(in_space(*zip(*named, strict=True))), [*named.values()]
    for number, span in enumerate(spans):
        if span.label == STAY and span.position:
            metres, nearest = tree.query(in_space(*span.position)[0])
            if metres <= PLACE_RADIUS:
                spans[number] = span._replace(other={"name": names[nearest], **span.other})
    return spans


def _with_battery(spans: list[Span], readings: Readings) -> list[Span]:
    """Each level goes with the last event before it, as `seconds from its start:per cent`, and is forgotten with it."""
    starts, logs = [span.start for span in spans], dict[int, dict[int, int]]()
    for time, level in sorted(readings.battery):
        number = max(bisect_right(starts, time) - 1, 0)
        if 0 <= level <= 100 and spans[number].start - HOUR <= time <= spans[number].end + 12 * HOUR:
            logs.setdefault(number, {}).setdefault((time - starts[number]) // (60 * SECOND) * 60, round(level))
    for number, log in logs.items():
        text = " ".join(f"{seconds}:{level}" for seconds, level in log.items())
        spans[number] = spans[number]._replace(other={**spans[number].other, "battery_log": text})
    return spans


class _Zones:
    def __init__(self, readings: Readings, chosen: str | None, home: str) -> None:
        self._readings, self._chosen, self._home = readings, chosen, home
        self._last_seen: str | None = None
        self.used: set[str] = set()

    def of(self, span: Span) -> tzinfo:
        """The source's own; or else the user's, that of the latest position, or the data folder's."""
        offset = self._readings.offset if span.offset is None else span.offset
        if offset is not None and abs(offset) < 86400:
            self.used.add("as it gives them")
            return timezone(timedelta(seconds=offset))
        if span.position and not (self._readings.zone or self._chosen):
            import tzfpy

            self._last_seen = tzfpy.get_tz(span.position[1], span.position[0]) or self._last_seen
        zone = self._readings.zone or self._chosen or self._last_seen
        self.used.add(
            "those of its positions"
            if zone and zone is self._last_seen
            else f"those of {zone or self._home + ' (--timezone)'}"
        )
        return ZoneInfo(zone or self._home)


def _cells(span: Span, zone: tzinfo) -> list[str | None]:
    times = (
        (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=t)).astimezone(zone).isoformat() for t in span[2:4]
    )
    other = {"origin": "recognised", **span.other}
    values = (
        span.kind,
        span.label,
        *times,
        *(span.position or (None, None)),
        span.confidence,
        None,
        *map(other.get, _PROPERTIES),
    )
    return [None if value is None else str(value).encode(errors="replace").decode() for value in values]


def _plan(options: ImportOptions, notes: list[str]) -> ReadPlan:
    at = _COLUMNS.index
    return ReadPlan(
        width=len(_COLUMNS),
        kind=at("kind"),
        label=at("label"),
        person=options.person or DEFAULT_PERSON,
        person_prefix=options.person_prefix or "",
        start=TimePlan((at("start"),), "iso", utc=False),
        end=TimePlan((at("end"),), "iso", utc=False),
        coordinates=(at("lat"), at("lon")),
        other={name: at(name) for name in _PROPERTIES},
        assumed=notes,
        photo=PhotoColumns(None, at("photo"), at("confidence")),
    )
