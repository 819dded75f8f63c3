"""Finds rides in a vehicle, which are a sustained speed above 25 km/h."""

import numpy as np
import pyarrow as pa

from lpami.derive.places.fixes import FASTEST, LONGEST_PAUSE, Fixes
from lpami.model.arrays import offsets, spans
from lpami.model.geography import steps_between
from lpami.model.sensed_tables import LOCATION, sensed_table, starts_and_ends
from lpami.model.time.spans import IN_VEHICLE, MINUTE, SECOND, runs

RIDING_SPEED = 25 / 3.6  # metres a second
BASELINE = 30 * SECOND  # over less, the noise of a fix looks like speed
LONGEST_STOP, LEAST_FAST_TIME, LEAST_METRES = 3 * MINUTE, 2 * MINUTE, 800


def find_rides(fixes: Fixes, stays: pa.Table) -> pa.Table:
    """A sensed table of the rides between the stays, which are in order. Each has the position where it began."""
    kept = np.flatnonzero(np.diff(fixes.at // BASELINE, prepend=0))
    kept = np.delete(kept, np.flatnonzero(np.diff(fixes.at[kept]) < BASELINE // 2) + 1)
    times, points, device = fixes.at[kept], fixes.points[kept], fixes.device[kept]
    taken = np.diff(times)
    speed = steps_between(points) / taken * SECOND
    is_one_way = (taken <= LONGEST_PAUSE) & (device[1:] == device[:-1])
    fast = np.flatnonzero((speed > RIDING_SPEED) & (speed < FASTEST) & is_one_way)  # steps, each by its first fix

    stay_starts, stay_ends = starts_and_ends(stays)
    next_stay = np.searchsorted(stay_starts, times[fast], "right")
    first, beyond = runs(np.cumsum(times[fast] - np.roll(times[fast + 1], 1) > LONGEST_STOP), next_stay)
    origin, counts = fast[first], fast[beyond - 1] + 2 - fast[first]
    metres = np.linalg.norm(points[spans(origin, counts)] - np.repeat(points[origin], counts, axis=0), axis=1)
    goes_far = np.maximum.reduceat(metres, offsets(counts)[:-1]) >= LEAST_METRES

    start = np.maximum(times[origin], np.append(0, stay_ends)[next_stay[first]])  # a stay ends at the first fix outside
    end = np.minimum(times[origin + counts - 1], np.append(stay_starts, 1 << 62)[next_stay[first]])
    is_ride = goes_far & (np.add.reduceat(taken[fast], first) >= LEAST_FAST_TIME) & (start < end)
    fix = fixes.at.searchsorted(start[is_ride])
    columns = {"at": start[is_ride], "end": end[is_ride], "lat": fixes.lat[fix], "lon": fixes.lon[fix]}
    return sensed_table(len(fix), kind="activity", label=IN_VEHICLE, sensor=LOCATION, **columns)
