"""Times of day as minutes on a circle, so that 23:50 is close to 00:10."""

from typing import NamedTuple

import numpy as np

from lpami.model.arrays import Ints
from lpami.model.time.parts_of_day import PARTS, part_of
from lpami.model.timeline import NO_TIME
from lpami.model.wording import clock

MINUTES_PER_DAY = 1440


class UsualTime(NamedTuple):
    """The quartiles of some times of day, in minutes. They may lie outside 0 to 1440, and are all 0 if unknown."""

    early: int
    middle: int
    late: int

    @property
    def spread(self) -> int:
        """The minutes from the lower quartile to the upper."""
        return self.late - self.early

    @property
    def part_of_day(self) -> str:
        return PARTS[int(part_of(self.middle % MINUTES_PER_DAY))]

    def __str__(self) -> str:
        """As in `around 08:15`. It is empty if the times are all over the day, or if there are none."""
        if not any(self):
            return ""
        if self.spread <= 90:
            return f"around {clock(5 * round(self.middle / 5))}"
        if self.spread <= 360:
            return f"often between {clock(self.early // 30 * 30)} and {clock(-(-self.late // 30) * 30)}"
        return ""


def usual_time(minutes: Ints) -> UsualTime:
    """The quartiles of some minutes of the day. They are all 0 if most of the minutes are NO_TIME.

    >>> str(usual_time(np.array([1430, 5, 20])))
    'around 00:05'
    """
    if 2 * len(timed := minutes[minutes != NO_TIME]) <= len(minutes):
        return UsualTime(0, 0, 0)
    ordered = np.sort(unwound(timed))
    last = len(ordered) - 1
    return UsualTime(*(int(ordered[index]) for index in (last // 4, last // 2, last - last // 4)))


def unwound(minutes: Ints) -> Ints:
    """Minutes of the day, each moved by whole days to lie within half a day of their mean."""
    angles = minutes * (2 * np.pi / MINUTES_PER_DAY)
    centre = (
        round(float(np.arctan2(np.sin(angles).sum(), np.cos(angles).sum())) * MINUTES_PER_DAY / (2 * np.pi))
        % MINUTES_PER_DAY
    )
    return centre + apart(minutes, centre)


def apart(minutes: Ints, centre: int) -> Ints:
    """How many minutes each time of day lies after `centre`, the shorter way round: from -720 to 719.

    >>> apart(np.array([10]), 1430).tolist()
    [20]
    """
    return (minutes - centre + MINUTES_PER_DAY // 2) % MINUTES_PER_DAY - MINUTES_PER_DAY // 2
