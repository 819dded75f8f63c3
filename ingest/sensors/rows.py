"""A sensor's events as the rows of a batch. No row passes local midnight, so a day can be forgotten."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

import pyarrow as pa

from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.readings import Readings
from lpami.model.events import DEFAULT_PERSON
from lpami.model.labels import tidied
from lpami.model.observations import checked_events
from lpami.model.time.spans import MINUTE, SECOND, Span
from lpami.model.wording import listed

_PROPERTIES = ("origin", "sensor", "name", "mode", "battery_log", "open", "zone_source")


def as_rows(
    spans: list[Span], readings: Readings, options: ImportOptions, home_zone: str
) -> tuple[pa.Table, list[str]]:
    zones, person = _Zones(readings, options.timezone, home_zone), options.person or DEFAULT_PERSON
    pieces = sorted(
        (piece for span in spans for piece in _by_day(*zones.place(span))), key=lambda piece: piece[0].start
    )
    logs, spans = _battery_logs(pieces, readings), [span for span, _ in pieces]
    others = [{"origin": "recognised", "battery_log": logs.get(n), **span.other} for n, span in enumerate(spans)]
    rows = checked_events(
        len(spans),
        {name: [_storable(other.get(name)) for other in others] for name in _PROPERTIES},
        person=_storable(f"{options.person_prefix or ''}{tidied(person)}"),
        kind=[span.kind for span in spans],
        label=[_storable(span.label) for span in spans],
        at=[span.start for span in spans],
        offset=[_offset(span.start, zone) for span, zone in pieces],
        end=[span.end for span in spans],
        end_offset=[_offset(span.end, zone) for span, zone in pieces],
        lat=[span.position and span.position[0] for span in spans],
        lon=[span.position and span.position[1] for span in spans],
        confidence=[span.confidence for span in spans],
    )
    notes = [f"It is read as {readings.format}.", *readings.notes, f"Local times are {listed(sorted(zones.used))}."]
    return rows, notes + [f"The events belong to {person!r} (--person)."] * (options.person is None)


class _Zones:
    def __init__(self, readings: Readings, chosen: str | None, home: str) -> None:
        self._readings, self._named, self._home = readings, readings.zone or chosen, home
        self._last_seen = readings.first_position
        self.used: set[str] = set()

    def place(self, span: Span) -> tuple[Span, tzinfo]:
        """In the source's own zone; or else the user's, that of the latest position, or the data folder's."""
        offset, self._last_seen = (
            self._readings.offset if span.offset is None else span.offset,
            span.position or self._last_seen,
        )
        if offset is not None and abs(offset) < 86400:
            self.used.add("as it gives them")
            return span, timezone(timedelta(seconds=offset))
        if self._last_seen and not self._named:
            import tzfpy

            if zone := tzfpy.get_tz(self._last_seen[1], self._last_seen[0]):
                self.used.add("those of its positions")
                return span, ZoneInfo(zone)
        if self._named or self._readings.is_wall_clock:
            self.used.add(f"those of {self._named or self._home + ' (--timezone)'}")
        else:
            self.used.add(f"those of the person's stays around then, or else of {self._home} (--timezone)")
            span = span._replace(other={**span.other, "zone_source": "home"})
        return span, ZoneInfo(self._named or self._home)


def _by_day(span: Span, zone: tzinfo) -> Iterator[tuple[Span, tzinfo]]:
    start, ends = span.start, span.other.get("open", "")
    while True:
        end = min(span.end, _next_midnight(start, zone))
        own = [
            side
            for side, is_there in (("start", start == span.start), ("end", end == span.end))
            if is_there and side in ends
        ]
        yield span._replace(start=start, end=end, other={**span.other, "open": " ".join(own)}), zone
        if (start := end) == span.end:
            return


def _next_midnight(instant: int, zone: tzinfo) -> int:
    return round(datetime.combine(_local(instant, zone).date() + timedelta(1), time(), zone).timestamp()) * SECOND


def _battery_logs(pieces: list[tuple[Span, tzinfo]], readings: Readings) -> dict[int, str]:
    """Each level goes with an event of its own day, as `seconds from its start:per cent`."""
    starts, logs = [span.start for span, _ in pieces], dict[int, dict[int, int]]()
    days = [_local(span.start, zone).date() for span, zone in pieces] if readings.battery else []
    for instant, level in sorted(readings.battery):
        after = bisect_right(starts, instant)
        near = (
            n for n in (after - 1, after) if 0 <= n < len(pieces) and _local(instant, pieces[n][1]).date() == days[n]
        )
        if 0 <= level <= 100 and 0 < instant < 1e16 and (number := next(near, None)) is not None:
            logs.setdefault(number, {}).setdefault((instant - starts[number]) // MINUTE * 60, round(level))
    return {number: " ".join(f"{seconds}:{level}" for seconds, level in log.items()) for number, log in logs.items()}


def _storable(text: str | None) -> str | None:
    return text and text.encode(errors="replace").decode()


def _offset(instant: int, zone: tzinfo) -> int:
    return (_local(instant, zone).utcoffset() or timedelta()) // timedelta(seconds=1)


def _local(instant: int, zone: tzinfo) -> datetime:
    return datetime.fromtimestamp(instant // SECOND, zone).replace(microsecond=instant % SECOND)
