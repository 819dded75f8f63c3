"""A device's positions, and which of them to believe."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpami.model.arrays import Ints
from lpami.model.geography import in_space, steps_between
from lpami.model.time.spans import DAY, MINUTE, SECOND, runs

WORST_ACCURACY = 100  # metres
FIRST_TIME, LAST_TIME = (
    946_684_800 * SECOND,
    7_258_118_400 * SECOND,
)  # 2000 and 2200: a clock with no fix says 1970 or 1980
SPIKE_METRES, SPIKE_TIME, LONGEST_SPIKE = 300, 10 * MINUTE, 3
FASTEST = 340  # metres a second


class Fixes(NamedTuple):
    times: Ints  # microseconds since 1970
    lat: NDArray[np.float64]
    lon: NDArray[np.float64]
    accuracy: NDArray[np.float64]  # metres; NaN if not given
    device: Ints
    stint: Ints  # the device was on all through one, so that silence means that it lay where it was

    def take(self, chosen: NDArray[Any]) -> "Fixes":
        return Fixes(*(column[chosen] for column in self))


def trusted(fixes: Fixes) -> tuple[Fixes, dict[str, int]]:
    """In order of time; and how many were dropped for each reason."""
    dropped = {}

    def keep(reason: str, is_good: NDArray[np.bool_]) -> Fixes:
        dropped[reason] = len(is_good) - int(is_good.sum())
        return fixes.take(is_good) if dropped[reason] else fixes

    if (np.diff(fixes.times) < 0).any():
        fixes = fixes.take(np.argsort(fixes.times, kind="stable"))
    fixes = keep("with no usable time", (fixes.times > FIRST_TIME) & (fixes.times < LAST_TIME))
    fixes = keep(
        "with no position", (abs(fixes.lat) <= 90) & (abs(fixes.lon) <= 180) & ((fixes.lat != 0) | (fixes.lon != 0))
    )
    fixes = keep(f"not accurate to {WORST_ACCURACY} m", ~((fixes.accuracy > WORST_ACCURACY) | (fixes.accuracy < 0)))
    fixes = keep("from a second device", _of_carried_device(fixes))
    fixes = keep("repeating a time", np.diff(fixes.times, prepend=0) > 0)
    fixes = keep("that leap away and back", ~_is_spike(fixes))
    return fixes, {reason: count for reason, count in dropped.items() if count}


def _of_carried_device(fixes: Fixes) -> NDArray[np.bool_]:
    """Each day, that is the one that went to most places. Others count only before and after it."""
    is_kept = np.ones(len(fixes.times), bool)
    if len(is_kept) and np.ptp(fixes.device):
        cell = np.round(fixes.lat * 300) * 1e6 + np.round(fixes.lon * 300)
        for day in map(slice, *runs(fixes.times // DAY)):
            device = fixes.device[day]
            ranked = [
                (len(np.unique(cell[day][device == each])), (device == each).sum(), each) for each in np.unique(device)
            ]
            own = np.flatnonzero(device == max(ranked)[2])
            is_kept[day][own[0] : own[-1]] = device[own[0] : own[-1]] == max(ranked)[2]
    return is_kept


def _is_spike(fixes: Fixes) -> NDArray[np.bool_]:
    """A few fixes far from two that agree, when nobody could or would go there and back in the time."""
    points, times = in_space(fixes.lat, fixes.lon), fixes.times
    is_spike, leaps = np.zeros(len(times), bool), steps_between(points)
    for length in range(1, LONGEST_SPIKE + 1):
        before = np.flatnonzero((leaps[:-length] > SPIKE_METRES) & (leaps[length:] > SPIKE_METRES))
        after, way = before + length + 1, np.minimum(leaps[before], leaps[before + length])
        apart, taken = np.linalg.norm(points[after] - points[before], axis=1), times[after] - times[before]
        is_sudden = (taken < SPIKE_TIME) & (length == 1) | (2 * way > FASTEST * taken / SECOND)
        for step in range(length):
            is_spike[before[(apart < way / 3) & is_sudden] + 1 + step] = True
    return is_spike
