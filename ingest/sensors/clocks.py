"""Chooses the clock by which each fix or event of a sensor's file has its local time."""

from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa

from lpami.ingest.reading.readings import Readings
from lpami.model.arrays import Doubles, Ints
from lpami.model.errors import Message, Option, joined
from lpami.model.observations import LARGEST_OFFSET
from lpami.model.time.spans import DAY, MINUTE, SECOND

GUESSED = 0  # the number of the data folder's zone, where nothing says that it is the right one
_STEPS_PER_DEGREE = 1000  # positions are looked up to about 100 metres


class Clocks:
    """A clock is a zone or a fixed offset. Each that is chosen gets a number.

    The first choice is the source's own offset or zone. Then come the user's zone, the position's and the folder's.
    """

    def __init__(self, readings: Readings, *, chosen_zone: str | None, home_zone: str) -> None:
        self._readings, self._named, self._home = readings, readings.zone or chosen_zone, home_zone
        self._clocks: list[tzinfo] = [ZoneInfo(home_zone)]
        self._reasons: set[str] = set()

    def choose(self, lat: Doubles, lon: Doubles, offsets: Doubles | None = None) -> Ints:
        """The number of the clock for each position and stated offset, in seconds. NaN is one that is not known."""
        numbers, default = np.full(len(lat), -1), np.nan if self._readings.offset is None else self._readings.offset
        stated = np.full(len(lat), default) if offsets is None else np.where(np.isnan(offsets), default, offsets)
        for seconds in np.unique(stated[abs(stated) <= LARGEST_OFFSET]).tolist():
            numbers[stated == seconds] = self._number(timezone(timedelta(seconds=seconds)), "as it gives them")
        if not self._named and (located := (numbers < 0) & ~np.isnan(lat)).any():
            numbers[located] = self._at_positions(lat[located], lon[located])
        if (numbers < 0).any():
            numbers[numbers < 0] = self._fallback()
        return numbers

    def offsets(self, numbers: Ints, instants: Ints) -> Ints:
        """How many seconds each clock is east of UTC at each instant."""
        days, day_of = _distinct(instants // DAY << 20 | numbers)
        first, last = (self._looked_up(days & 0xFFFFF, (days >> 20) * DAY + time) for time in (0, DAY - MINUTE))
        found, changes = first[day_of], (first != last)[day_of]
        minutes, minute_of = _distinct(instants[changes] // MINUTE << 20 | numbers[changes])
        found[changes] = self._looked_up(minutes & 0xFFFFF, (minutes >> 20) * MINUTE)[minute_of]
        return found

    def note(self) -> str:
        """A sentence for the report, about the clocks chosen so far."""
        *others, last = sorted(self._reasons) or ["as it gives them"]
        return Message("Local times are ", joined(", ", others), " and " if others else "", last, ".")

    def _at_positions(self, lat: Doubles, lon: Doubles) -> Ints:
        import tzfpy

        north, east = (np.round(axis * _STEPS_PER_DEGREE).astype(np.int64) for axis in (lat + 90, lon + 180))
        spots, spot_of = _distinct(north << 20 | east)
        lat, lon = (spots >> 20) / _STEPS_PER_DEGREE - 90, (spots & 0xFFFFF) / _STEPS_PER_DEGREE - 180
        zones = [*map(tzfpy.get_tz, lon.tolist(), lat.tolist())]
        numbers = {zone: self._number(ZoneInfo(zone), "those of its positions") for zone in set(zones) if zone}
        return np.array([numbers.get(zone, -1) for zone in zones])[spot_of]

    def _fallback(self) -> int:
        if self._named:
            return self._number(ZoneInfo(self._named), f"those of {self._named}")
        home = Message(self._home, " (", Option("timezone"), ")")
        if self._readings.is_wall_clock:
            return self._number(ZoneInfo(self._home), Message("those of ", home))
        self._reasons.add(Message("those of the person's stays around then, or else of ", home))
        return GUESSED

    def _number(self, clock: tzinfo, reason: str) -> int:
        self._reasons.add(reason)
        self._clocks.append(clock)
        return len(self._clocks) - 1

    def _looked_up(self, numbers: Ints, instants: Ints) -> Ints:
        pairs = zip((instants // SECOND).tolist(), numbers.tolist(), strict=True)
        offsets = (datetime.fromtimestamp(at, self._clocks[number]).utcoffset() or timedelta() for at, number in pairs)
        return np.array([offset.total_seconds() for offset in offsets], np.int64)


def _distinct(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values, and the place of each value among them."""
    encoded = pa.array(values).dictionary_encode()
    return np.asarray(encoded.dictionary), np.asarray(encoded.indices)
