"""Some days as bands of each kind, with the battery."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

import numpy as np

from lpami.core.events import Kind
from lpami.core.local_time import midnight_of, wall_clock
from lpami.core.spans import DAY, HOUR
from lpami.core.tracks import Track

SHARP_DROP = 10  # points, at 20 an hour or faster


class Band(NamedTuple):
    """It lies within one local day. An event with no end has its start for one."""

    kind: Kind
    label: str
    start: datetime
    end: datetime


class Level(NamedTuple):
    at: datetime
    level: float  # per cent


class Drop(NamedTuple):
    start: datetime
    end: datetime
    points: float


@dataclass(frozen=True)
class Days:
    """Times are by the local clock."""

    person: str
    since: date
    until: date
    bands: list[Band]
    battery: list[Level]
    drops: list[Drop]

    def to_dict(self) -> dict[str, Any]:
        def plain(fields: Mapping[str, Any]) -> dict[str, Any]:
            return {name: value.isoformat() if isinstance(value, date) else value for name, value in fields.items()}

        lists = {
            name: [plain(item._asdict()) for item in getattr(self, name)] for name in ("bands", "battery", "drops")
        }
        return plain(vars(self) | lists)


def days_of(person: str, since: date, until: date, tracks: Mapping[Kind, Track], battery: np.ndarray) -> Days:
    """`battery` has rows of a local time and a level, in order."""
    first, beyond, bands = midnight_of(since), midnight_of(until) + DAY, []
    for kind, whole in tracks.items():
        near = whole.take((whole.local_end >= first) & (whole.local_start < beyond))
        for track in (near.flat().cut(), near.take(near.end == near.start)):
            rows = zip(track.label.tolist(), track.local_start.tolist(), track.local_end.tolist(), strict=True)
            bands += [
                Band(kind, track.labels[n], wall_clock(a), wall_clock(b)) for n, a, b in rows if first <= a < beyond
            ]
    readings = battery[(battery[:, 0] >= first) & (battery[:, 0] < beyond)]
    levels = [Level(wall_clock(at), level) for at, level in readings.tolist()]
    return Days(person, since, until, sorted(bands, key=lambda band: band.start), levels, _sharp_drops(readings))


def _sharp_drops(readings: np.ndarray) -> list[Drop]:
    """Where the level runs most below a line that falls 20 points an hour."""
    drops, top, bottom = [], 0, 0
    excess = -readings[:, 1] - 2 * SHARP_DROP * (readings[:, 0] - readings[:1, 0]) / HOUR
    for place in range(1, len(readings) + 1):
        if place == len(readings) or excess[place] < max(excess[top], excess[bottom] - SHARP_DROP / 2):
            if (points := float(readings[top, 1] - readings[bottom, 1])) >= SHARP_DROP:
                drops.append(Drop(wall_clock(readings[top, 0]), wall_clock(readings[bottom, 0]), points))
            top = bottom = place
        elif excess[place] >= excess[bottom]:
            bottom = place
    return drops
