"""Sustained speed above 25 km/h is a ride in a vehicle."""

from collections.abc import Sequence

import numpy as np

from lpami.derive.places.fixes import FASTEST, Fixes
from lpami.model.geography import in_space, steps_between
from lpami.model.time.spans import HOUR, IN_VEHICLE, MINUTE, SECOND, Span

RIDING_SPEED = 25 / 3.6  # metres a second
BASELINE = 30 * SECOND  # over less, the noise of a fix looks like speed
LONGEST_STOP, LEAST_FAST_TIME, LEAST_METRES = 3 * MINUTE, 2 * MINUTE, 800
LONGEST_SILENCE = HOUR // 4


def find_rides(fixes: Fixes, stays: Sequence[Span]) -> list[Span]:
    kept = np.flatnonzero(np.diff(fixes.times // BASELINE, prepend=0))
    kept = np.delete(kept, np.flatnonzero(np.diff(fixes.times[kept]) < BASELINE // 2) + 1)
    times, points = fixes.times[kept], in_space(fixes.lat[kept], fixes.lon[kept])
    taken, metres = np.diff(times), steps_between(points)
    speed = metres / taken * SECOND
    fast = np.flatnonzero((speed > RIDING_SPEED) & (speed < FASTEST) & (taken <= LONGEST_SILENCE))
    stay_starts, stay_ends = (np.array([*(stay[column] for stay in stays), 1 << 62]) for column in (2, 3))
    rides = []
    for steps in np.split(fast, np.flatnonzero(times[fast[1:]] - times[fast[:-1] + 1] > LONGEST_STOP) + 1):
        if taken[steps].sum() >= LEAST_FAST_TIME and _reach(points[steps[0] : steps[-1] + 2]) >= LEAST_METRES:
            start, end = int(times[steps[0]]), int(times[steps[-1] + 1])
            stay = int(np.searchsorted(stay_ends, start, "right"))
            if stay_starts[stay] <= start:  # a stay lasts until the first fix outside it
                start, stay = int(stay_ends[stay]), stay + 1
            if start < (end := min(end, int(stay_starts[stay]))):
                rides.append(Span("activity", IN_VEHICLE, start, end, other={"sensor": "location"}))
    return rides


def _reach(points: np.ndarray) -> float:
    return float(np.linalg.norm(points - points[0], axis=1).max())
