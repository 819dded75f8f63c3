"""Finds stays by the sliding method, as trackintel does: five minutes within 100 metres of the first fix.

Nothing here knows where a file or a GPX segment ends, since the one cannot be told from the other once a track is cut.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lpami.derive.places.fixes import LONGEST_PAUSE, Fixes
from lpami.model.arrays import Bytes, Doubles, Flags, Ids, Ints
from lpami.model.geography import on_earth
from lpami.model.sensed_tables import LOCATION, sensed_table, starts_and_ends
from lpami.model.time.spans import DAY, HOUR, MINUTE, SECOND, STAY
from lpami.runtime.compiled import kernel

RADIUS = 100  # metres
SHORTEST = 5 * MINUTE
LONGEST_SILENCE = 16 * HOUR  # a stay goes on through one this long, if the device has not moved
_SWITCHED_OFF, _DENSE, _DAWN = 6 * HOUR, 30 * SECOND, 4 * HOUR


class _Track(NamedTuple):
    """What the kernel needs of each fix."""

    times: Ints
    points: Doubles
    reach: Ids
    is_bridged: Bytes  # whether a stay may go on through the pause before it
    is_edge: Bytes  # whether a phone's record breaks off before it, and whether it does after it


def find_stays(fixes: Fixes, since: int = 0) -> pa.Table:
    """A sensed table of the stays that start at the instant `since` or later. That must be 0, or a stay's start.

    Where a phone's record breaks off, the rest of a stay may be stored without its fixes. So the stay at such an
    edge is there however short it is, and is marked as `open`.
    """
    is_break = np.diff(fixes.at, prepend=0, append=1 << 62) > LONGEST_SILENCE
    is_edge = np.stack((is_break[:-1] & fixes.goes_on, is_break[1:] & fixes.goes_on), axis=1)
    is_bridged, found = ~is_break[:-1] & ~_was_switched_off(fixes), np.zeros((len(fixes.at), 3), np.int64)
    track = _Track(fixes.at, fixes.points, fixes.reach, is_bridged.view(np.uint8), is_edge.view(np.uint8))
    count = _scan(track, int(fixes.at.searchsorted(since)), found)
    first, beyond, end = found[:count].T
    bounds = np.column_stack((first, beyond)).ravel()
    lat, lon = on_earth(np.add.reduceat(fixes.points, bounds[bounds < len(fixes.at)])[::2])
    sides = open_sides(is_edge[first, 0], is_edge[beyond - 1, 1])
    return sensed_table(
        count, kind="place", label=STAY, at=fixes.at[first], end=end, lat=lat, lon=lon, sensor=LOCATION, open=sides
    )


def open_sides(at_start: Flags, at_end: Flags) -> pa.Array:
    """The column `open` of a sensed table, from whether each row is open at its start and at its end.

    >>> open_sides(np.array([False, True]), np.array([False, True])).to_pylist()
    [None, 'start end']
    """
    return pa.array([None, "start", "end", "start end"]).take(at_start + 2 * at_end)


def is_open(stays: pa.Table, side: str) -> Flags:
    """Whether each may go on beyond its "start", or beyond its "end"."""
    return np.asarray(pc.match_substring(stays["open"], side).fill_null(False), bool)


def is_fragment(stays: pa.Table) -> Flags:
    """Whether each is too short to be a stay, unless the rest of it is found."""
    starts, ends = starts_and_ends(stays)
    return np.asarray(np.asarray(stays["open"].is_valid()) & (ends - starts < SHORTEST))


def _was_switched_off(fixes: Fixes) -> Flags:
    """Whether each fix ends many hours of one day between two dense recordings, as between two runs from home."""
    pauses = np.diff(fixes.at, prepend=0, append=1 << 62)
    after = np.flatnonzero(pauses[1:-1] > _SWITCHED_OFF) + 1
    sides = np.stack((after - 1, after))
    days = (fixes.at[sides] + fixes.offset[sides].astype(np.int64) * SECOND - _DAWN) // DAY
    is_dense = (pauses[after - 1] < _DENSE) & (pauses[after + 1] < _DENSE)
    was_off = np.zeros(len(fixes.at), bool)
    was_off[after] = is_dense & (days[0] == days[1]) & ~fixes.is_from_a_phone[after - 1]
    return was_off


@kernel
def _scan(track: _Track, first: int, found: Ints) -> int:
    """Starts at the fix `first`. Each row of `found` gets a stay's first fix, one past its last, and its end.

    It returns the number of stays.
    """
    times, points, reach, is_bridged, is_edge = track
    count = 0
    for fix in range(first + 1, len(times) + 1):
        end, is_next_near = times[fix - 1], False
        if fix < len(times):
            metres = _metres(points, first, fix)
            if is_bridged[fix] and metres < RADIUS:
                continue
            if times[fix] - end <= LONGEST_PAUSE or (is_bridged[fix] and metres < reach[fix - 1]):
                end = times[fix]
            is_next_near = metres < 2 * RADIUS
        # A lone fix counts only if the next is near, or a journey with sparse fixes would be a string of stays.
        length = end - times[first]
        is_long = length >= SHORTEST and (fix - first > 1 or length > LONGEST_PAUSE or is_next_near)
        if is_long or is_edge[first, 0] or is_edge[fix - 1, 1]:
            found[count, 0], found[count, 1], found[count, 2] = first, fix, end
            count += 1
        first = fix
    return count


@kernel
def _metres(points: Doubles, one: int, another: int) -> int:
    """Between two of the points, rounded down."""
    squared = 0.0
    for axis in range(3):
        squared += (points[another, axis] - points[one, axis]) * (points[another, axis] - points[one, axis])
    return int(np.sqrt(squared))
