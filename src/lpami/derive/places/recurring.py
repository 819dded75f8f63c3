"""Groups a person's stays into places, and names those."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from lpami.model.arrays import Ints
from lpami.model.geography import in_space, on_earth
from lpami.model.places import PLACE_RADIUS, Place, PlaceName
from lpami.model.time.spans import DAY, HOUR, MINUTE

ROLES = ("home", "work")
_CELL = 25  # metres


class Stays(NamedTuple):
    """In order of time."""

    local_start: Ints  # microseconds, as if the local clock were UTC's
    length: Ints
    lat: NDArray[np.float64]
    lon: NDArray[np.float64]
    names: Sequence[str | None]  # as their source gave them


class _Role(NamedTuple):
    opens: int
    closes: int
    weekdays: int  # from Monday
    least: int  # time in one day's hours, for that day to count
    days_in_a_quarter: int


_HOME = _Role(21 * HOUR, 31 * HOUR, 7, 30 * MINUTE, 35)
_WORK = _Role(9 * HOUR, 17 * HOUR, 5, 3 * HOUR, 20)


def find_places(person: str, stays: Stays, chosen: Sequence[PlaceName]) -> tuple[list[Place], Ints]:
    """The places in order of their first visit, and each stay's.

    A name is the user's; or else home or work, by the source or by the hours spent; or the source's; or a number.
    """
    points = in_space(stays.lat, stays.lon)
    place_of = _clustered(points, stays.length)
    members = np.split(np.argsort(place_of, kind="stable"), np.cumsum(np.bincount(place_of))[:-1])
    centres = np.array([np.average(points[own], axis=0, weights=stays.length[own] + 1) for own in members])
    given = [Counter(filter(None, (stays.names[stay] for stay in own))) for own in members]
    names = {place: name.name for place, name in _nearest(centres, chosen).items()}
    roles = {
        place: name.casefold()
        for place, counts in enumerate(given)
        for name in (*counts, names.get(place, ""))
        if name.casefold() in ROLES
    }
    proposed: set[int] = set()
    for role, hours in zip(ROLES, (_HOME, _WORK), strict=True):
        if role not in roles.values():
            winners = _most_used(stays, place_of, hours, taken=[*roles])
            roles, proposed = roles | dict.fromkeys(winners, role), proposed | winners
    places = []
    for place, own in enumerate(members):
        from_source = given[place].most_common(1)[0][0] if given[place] else None
        label = names.get(place) or roles.get(place) or from_source or f"place {place + 1}"
        by = "you" if place in names else "proposal" if place in proposed else "source" if from_source else None
        days, hours_there = len(np.unique(stays.local_start[own] // DAY)), float(stays.length[own].sum() / HOUR)
        places.append(
            Place(person, label, roles.get(place), by, *on_earth(centres[place]), len(own), days, round(hours_there, 2))
        )
    return places, place_of


def _clustered(points: NDArray[np.float64], lengths: Ints) -> Ints:
    """The spot with most time around it takes all within the radius, then the next: no place runs down a street."""
    _, example, cell_of = np.unique(np.round(points / _CELL), axis=0, return_index=True, return_inverse=True)
    near, time = KDTree(points[example]).query_ball_point(points[example], PLACE_RADIUS), np.bincount(cell_of, lengths)
    centre = np.full(len(example), -1)
    for cell in np.lexsort((-time, [-time[each].sum() for each in near])):
        if centre[cell] < 0:
            centre[[each for each in near[cell] if centre[each] < 0]] = cell
    _, first, place = np.unique(centre[cell_of], return_index=True, return_inverse=True)
    return np.asarray(np.argsort(np.argsort(first))[place])


def _nearest(centres: NDArray[np.float64], chosen: Sequence[PlaceName]) -> dict[int, PlaceName]:
    found = ((name, KDTree(centres).query(in_space(name.lat, name.lon)[0])) for name in chosen)
    return {int(place): name for name, (metres, place) in found if metres <= PLACE_RADIUS}


def _most_used(stays: Stays, place_of: Ints, role: _Role, taken: list[int]) -> set[int]:
    """The place with most of the role's hours, on two days or more; and any that leads a quarter, after a move."""
    time: dict[tuple[int, int], int] = defaultdict(int)
    for start, length, place in zip(stays.local_start.tolist(), stays.length.tolist(), place_of.tolist(), strict=True):
        for day in range((start - role.closes) // DAY + 1, (start + length - role.opens) // DAY + 1):
            if (day + 3) % 7 < role.weekdays and place not in taken:
                time[place, day] += min(start + length, day * DAY + role.closes) - max(start, day * DAY + role.opens)
    totals, days, quarters = Counter[int](), Counter[int](), defaultdict[int, Counter[int]](Counter)
    for (place, day), spent in time.items():
        if spent >= role.least:
            totals[place] += spent
            days[place] += 1
            quarters[day // 91][place] += 1
    leaders = (counts.most_common(1)[0] for counts in quarters.values())
    overall = {place for place, _ in totals.most_common(1) if days[place] >= 2}
    return overall | {place for place, count in leaders if count >= role.days_in_a_quarter}
