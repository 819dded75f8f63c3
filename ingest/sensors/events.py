"""From a sensor's file to events."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pyarrow as pa

from lpami.derive.places.fixes import FIRST_TIME, LAST_TIME, trusted
from lpami.derive.places.rides import find_rides
from lpami.derive.places.stays import Thresholds, find_stays, is_fragment
from lpami.ingest.options import ImportOptions
from lpami.ingest.reading.readings import Readings
from lpami.ingest.sensors.rows import as_rows
from lpami.model.errors import InputError, NotALogError
from lpami.model.geography import in_space
from lpami.model.places import PLACE_RADIUS
from lpami.model.time.spans import DAY, SECOND, STAY, Span, outside
from lpami.model.wording import counted, listed
from lpami.recognition.motion.activities import find_activities
from lpami.recognition.motion.models import load_model, model_path
from lpami.recognition.motion.windows import cut_windows
from lpami.store.batches import Draft, write_rows
from lpami.store.folder import Settings


class Observations(NamedTuple):
    """All that is to be stored of one sensor's file. It can be pickled, so a Spark executor may make it."""

    rows: pa.Table  # as `checked_events` returns them
    assumed: list[str]  # how the file was read, in sentences

    def write(self, path: Path) -> Draft:
        """Write a draft batch into this new folder."""
        write_rows(path, self.rows)
        return Draft(path, len(self.rows), self.assumed)


def observe(readings: Readings, options: ImportOptions, settings: Settings) -> Observations:
    """Find the events in what a sensor's format has read. It raises InputError if there is nothing to store."""
    home_zone = settings.home_zone
    notes, given = readings.notes, [span for span in readings.spans if _is_possible(span)]
    if readings.unreadable:
        notes.append(f"{counted(readings.unreadable, 'record')} lacked a time or a value, and gave nothing.")
    spans = [*given, *outside(_from_positions(readings), given)]
    try:
        spans += _from_motion(readings, options, home_zone)
    except InputError as error:
        if not spans or options.start:
            raise
        notes.append(f"Its motion is left out: {error}")
    if all(map(is_fragment, spans)):
        raise NotALogError(" ".join(["it shows no stay of five minutes, no ride and no motion.", *notes]))
    spans = _named(sorted(spans, key=lambda span: span[2:4]), readings)
    return Observations(*as_rows(spans, readings, options, home_zone))


def _is_possible(span: Span) -> bool:
    lat, lon = span.position or (0, 0)
    return (
        FIRST_TIME < span.start <= span.end < min(LAST_TIME, span.start + 400 * DAY)
        and abs(lat) <= 90
        and abs(lon) <= 180
    )


def _from_positions(readings: Readings) -> list[Span]:
    if not len((everything := readings.fixes()).times):
        return []
    fixes, dropped = trusted(everything)
    reasons = f" Left out: {listed(f'{count:,} {reason}' for reason, count in dropped.items())}." if dropped else ""
    readings.notes.append(
        f"{len(fixes.times):,} of its {counted(len(everything.times), 'position')} were used.{reasons}"
    )
    readings.first_position = (fixes.lat[0], fixes.lon[0]) if len(fixes.times) else None
    stays = find_stays(fixes, Thresholds(reach=readings.reach), goes_on=readings.goes_on)
    rides = find_rides(fixes, [stay for stay in stays if not is_fragment(stay)])
    starts = fixes.times.searchsorted([ride.start for ride in rides]).clip(max=len(fixes.times) - 1).tolist()
    return stays + [
        ride._replace(position=(fixes.lat[at], fixes.lon[at])) for ride, at in zip(rides, starts, strict=True)
    ]


def _from_motion(readings: Readings, options: ImportOptions, home_zone: str) -> list[Span]:
    if readings.samples is None:
        return []
    pa.default_memory_pool().release_unused()  # the file's text, which is three times the size of its numbers
    windows, model = cut_windows(readings.samples), load_model(model_path(options.model))
    if options.start and readings.first_position:
        raise InputError("its positions have times of their own, so --start does not apply.")
    if options.start:
        start, readings.is_wall_clock = datetime.fromisoformat(options.start), True
        start = start if start.tzinfo else start.replace(tzinfo=ZoneInfo(options.timezone or home_zone))
        shift = round(start.timestamp() * SECOND) - readings.samples.times.min()
        windows = windows._replace(starts=windows.starts + shift)
    elif not readings.is_timed:
        raise InputError('its times count from its own start. Say when that was, as in --start "2024-03-09 18:30".')
    readings.notes += windows.notes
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
