"""Some days as bands of each kind, with the battery."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

import numpy as np

from lpami.model.events import Kind
from lpami.model.time.local_time import midnight_of, wall_clock, zoned
from lpami.model.time.spans import DAY, HOUR, SECOND
from lpami.model.time.tracks import Track

SHARP_DROP = 10  # points, at 20 an hour or faster


class Band(NamedTuple):
    """It lies within one local day. An event with no end has its start for one."""

    kind: Kind
    label: str
    start: datetime
    end: datetime


class Untimed(NamedTuple):
    """An event that has a date and no time."""

    kind: Kind
    label: str
    date: date


class Level(NamedTuple):
    at: datetime
    level: float  # per cent


class Drop(NamedTuple):
    start: datetime
    end: datetime
    points: float


@dataclass(frozen=True)
class Days:
    """Everything is in order of its instant. Each time has the offset of the clock where it happened."""

    person: str
    since: date
    until: date
    bands: list[Band]
    battery: list[Level]
    drops: list[Drop]
    untimed: list[Untimed]

    def to_dict(self) -> dict[str, Any]:
        def plain(fields: Mapping[str, Any]) -> dict[str, Any]:
            return {name: value.isoformat() if isinstance(value, date) else value for name, value in fields.items()}

        names = ("bands", "battery", "drops", "untimed")
        lists = {name: [plain(item._asdict()) for item in getattr(self, name)] for name in names}
        return plain(vars(self) | lists)


def days_of(
    person: str,
    since: date,
    until: date,
    tracks: Mapping[Kind, Track],
    date_only: Mapping[Kind, Track],
    battery: np.ndarray,
) -> Days:
    """`battery` has rows of an instant, a level and an offset, in order."""
    first, beyond, bands = midnight_of(since), midnight_of(until) + DAY, []
    for kind, whole in tracks.items():
        near = whole.take((whole.local_end >= first) & (whole.local_start < beyond))
        for track in (near.flat().cut(), near.take(near.end == near.start)):
            own = track.take((track.local_start >= first) & (track.local_start < beyond))
            rows = np.column_stack((own.label, own.start, own.end, own.offset)).tolist()
            bands += [Band(kind, own.labels[n], zoned(a, offset), zoned(b, offset)) for n, a, b, offset in rows]
    local = battery[:, 0] + battery[:, 2] * SECOND
    readings = battery[(local >= first) & (local < beyond)]
    levels = [*map(_level, readings)]
    untimed = [
        Untimed(kind, track.labels[label], wall_clock(day).date())
        for kind, track in date_only.items()
        for label, start, end in np.column_stack((track.label, track.local_start, track.local_end)).tolist()
        for day in range(max(start, first), min(end + HOUR + 1, beyond), DAY)  # the clocks may change on the way
    ]
    bands.sort(key=lambda band: band.start)
    return Days(person, since, until, bands, levels, _sharp_drops(readings), sorted(untimed, key=lambda e: e[::-1]))


def _level(reading: np.ndarray) -> Level:
    instant, level, offset = reading.tolist()
    return Level(zoned(int(instant), int(offset)), level)


def _sharp_drops(readings: np.ndarray) -> list[Drop]:
    """Where the level runs most below a line that falls 20 points an hour."""
    drops, top, bottom = [], 0, 0
    excess = -readings[:, 1] - 2 * SHARP_DROP * (readings[:, 0] - readings[:1, 0]) / HOUR
    for place in range(1, len(readings) + 1):
        if place == len(readings) or excess[place] < max(excess[top], excess[bottom] - SHARP_DROP / 2):
            if (points := float(readings[top, 1] - readings[bottom, 1])) >= SHARP_DROP:
                drops.append(Drop(_level(readings[top]).at, _level(readings[bottom]).at, points))
            top = bottom = place
        elif excess[place] >= excess[bottom]:
            bottom = place
    return drops
