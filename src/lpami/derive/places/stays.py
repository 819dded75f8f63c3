"""Stays by the sliding method, as in trackintel: some minutes within a radius of the first fix."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpami.derive.places.fixes import Fixes
from lpami.model.arrays import Ints
from lpami.model.geography import in_space, metres_between, on_earth
from lpami.model.time.spans import HOUR, MINUTE, STAY, Span
from lpami.runtime.compiled import kernel


class Thresholds(NamedTuple):
    radius: int = 100  # metres
    shortest: int = 5 * MINUTE
    gap: int = 15 * MINUTE  # after a longer one, a stay ends at its last fix and not at the next
    silence: int = 16 * HOUR  # a stay goes on through one this long, if the device was on and has not moved
    reach: int = 0  # metres that a device which reports only on moving may go before it does


def find_stays(fixes: Fixes, thresholds: Thresholds = Thresholds(), *, goes_on: bool = False) -> list[Span]:  # noqa: B008
    """If the record `goes_on` in other files, its first and last stays are kept however short, and marked as `open`."""
    points, found = in_space(fixes.lat, fixes.lon), np.zeros((len(fixes.times), 3), np.int64)
    count, stays = (
        _scan(np.ascontiguousarray(fixes.times), points, np.ascontiguousarray(fixes.stint), thresholds, found),
        [],
    )
    for first, beyond, end in found[:count].tolist():
        start, ends = int(fixes.times[first]), ["start"] * (first == 0) + ["end"] * (beyond == len(points))
        other = {"sensor": "location"} | ({"open": " ".join(ends)} if ends and goes_on else {})
        if goes_on or end - start >= thresholds.shortest:
            stays.append(Span("place", STAY, start, end, on_earth(points[first:beyond].sum(axis=0)), other=other))
    return stays


def is_fragment(stay: Span) -> bool:
    """Too short to be a stay, unless another file has the rest of it."""
    return "open" in stay.other and stay.end - stay.start < Thresholds().shortest


def joined_stays(stays: Sequence[Span], thresholds: Thresholds = Thresholds()) -> Iterator[list[Span]]:  # noqa: B008
    """Groups each stay's pieces, given in order: those that overlap or touch, or are open across a silence."""
    group: list[Span] = []
    for stay in stays:
        last = max(group, key=lambda each: each.end, default=None)
        if last and last.position and stay.position:
            is_open = "end" in last.other.get("open", "") and "start" in stay.other.get("open", "")
            is_near = metres_between(*last.position, *stay.position) < thresholds.radius
            names = {each.other["name"] for each in (last, stay) if "name" in each.other}
            if not (is_near and len(names) < 2 and stay.start - last.end <= is_open * thresholds.silence):
                yield group
                group = []
        group.append(stay)
    yield from filter(None, [group])


@kernel
def _scan(times: Ints, points: NDArray[np.float64], stint: Ints, limits: Thresholds, found: Ints) -> int:
    """Each row of `found` gets a stay's first fix, one past its last, and its end. Returns their number.

    The first and the last are there however short they are.
    """
    count = first = 0
    for fix in range(1, len(times) + 1):
        end = times[fix - 1]
        if fix < len(times):
            pause = times[fix] - end
            is_bridged = pause <= limits.gap or (pause <= limits.silence and stint[fix] == stint[fix - 1])
            if is_bridged and _is_within(points, first, fix, limits.radius):
                continue
            if pause <= limits.gap or (is_bridged and _is_within(points, first, fix, limits.reach)):
                end = times[fix]
        # A lone fix counts only if the next is near, or a journey with sparse fixes would be a string of stays.
        is_long = end - times[first] >= limits.shortest and (
            fix - first > 1 or end - times[first] > limits.gap or _is_within(points, first, fix, 2 * limits.radius)
        )
        if is_long or first == 0 or fix == len(times):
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
