"""Times of day as minutes on a circle, so that 23:50 is close to 00:10."""

from typing import NamedTuple

import numpy as np

from lpami.model.arrays import Ints
from lpami.model.time.parts_of_day import PARTS, part_of
from lpami.model.timeline import NO_TIME
from lpami.model.wording import clock

MINUTES_PER_DAY = 1440


class UsualTime(NamedTuple):
    """The quartiles of some times. They may lie outside 0 to 1440."""

    early: int
    middle: int
    late: int

    @property
    def spread(self) -> int:
        return self.late - self.early

    @property
    def part_of_day(self) -> str:
        return PARTS[int(part_of(self.middle % MINUTES_PER_DAY))]

    def __str__(self) -> str:
        """Empty if the times are all over the day, or if there are none."""
        if not any(self):
            return ""
        if self.spread <= 90:
            return f"around {clock(5 * round(self.middle / 5))}"
        if self.spread <= 360:
            return f"often between {clock(self.early // 30 * 30)} and {clock(-(-self.late // 30) * 30)}"
        return ""


def usual_time(minutes: Ints) -> UsualTime:
    """All zeros if most of the visits have no time of day."""
    if 2 * len(timed := minutes[minutes != NO_TIME]) <= len(minutes):
        return UsualTime(0, 0, 0)
    ordered = np.sort(unwound(timed))
    last = len(ordered) - 1
    return UsualTime(*(int(ordered[index]) for index in (last // 4, last // 2, last - last // 4)))


def unwound(minutes: Ints) -> Ints:
    """On a line, with the circle cut opposite the times' mean."""
    angles = minutes * (2 * np.pi / MINUTES_PER_DAY)
    centre = (
        round(float(np.arctan2(np.sin(angles).sum(), np.cos(angles).sum())) * MINUTES_PER_DAY / (2 * np.pi))
        % MINUTES_PER_DAY
    )
    return centre + apart(minutes, centre)


def apart(minutes: Ints, centre: int) -> Ints:
    """From -720 to 719."""
    return (minutes - centre + MINUTES_PER_DAY // 2) % MINUTES_PER_DAY - MINUTES_PER_DAY // 2
