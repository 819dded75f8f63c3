"""Stays by the sliding method, as in trackintel: some minutes within a radius of the first fix."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpami.core.arrays import Ints
from lpami.core.compiled import kernel
from lpami.core.geography import in_space, on_earth
from lpami.core.spans import HOUR, MINUTE, STAY, Span
from lpami.recognition.places.fixes import Fixes


class Thresholds(NamedTuple):
    radius: int = 100  # metres
    shortest: int = 5 * MINUTE
    gap: int = 15 * MINUTE  # after a longer one, a stay ends at its last fix and not at the next
    silence: int = 16 * HOUR  # a stay goes on through one this long, if the device was on and has not moved


def find_stays(fixes: Fixes, thresholds: Thresholds = Thresholds()) -> list[Span]:  # noqa: B008
    points, found = in_space(fixes.lat, fixes.lon), np.zeros((len(fixes.times), 3), np.int64)
    count = _scan(np.ascontiguousarray(fixes.times), points, np.ascontiguousarray(fixes.stint), thresholds, found)
    return [
        Span(
            "place",
            STAY,
            int(fixes.times[first]),
            end,
            on_earth(points[first:beyond].sum(axis=0)),
            other={"sensor": "location"},
        )
        for first, beyond, end in found[:count].tolist()
    ]


@kernel
def _scan(times: Ints, points: NDArray[np.float64], stint: Ints, limits: Thresholds, found: Ints) -> int:
    """Each row of `found` gets a stay's first fix, one past its last, and its end. Returns their number."""
    count = first = 0
    for fix in range(1, len(times) + 1):
        end = times[fix - 1]
        if fix < len(times):
            pause = times[fix] - end
            is_bridged = pause <= limits.gap or (pause <= limits.silence and stint[fix] == stint[fix - 1])
            if is_bridged and _is_within(points, first, fix, limits.radius):
                continue
            if pause <= limits.gap:
                end = times[fix]
        # A lone fix counts only if the next is near, or a journey with sparse fixes would be a string of stays.
        if end - times[first] >= limits.shortest and (
            fix - first > 1 or _is_within(points, first, fix, 2 * limits.radius)
        ):
            found[count, 0], found[count, 1], found[count, 2] = first, fix, end
            count += 1
        first = fix
    return count


@kernel
def _is_within(points: NDArray[np.float64], first: int, following: int, radius: int) -> int:
    squared = 0.0
    for axis in range(3):
        squared += (points[following, axis] - points[first, axis]) * (points[following, axis] - points[first, axis])
    return squared < radius * radius
