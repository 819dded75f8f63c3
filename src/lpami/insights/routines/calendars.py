"""The sets of days that a routine may keep to: weekdays, weeks of the month, and every second or third week."""

from datetime import date
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpami.model.arrays import Flags, Ints
from lpami.model.selection import WEEKDAYS
from lpami.model.time.local_time import EPOCH_DAY, week_of, weekday_of
from lpami.model.wording import listed

LAST = -1
ALL_WEEK, WORKDAYS, WEEKEND = tuple(range(7)), tuple(range(5)), (5, 6)
_ORDINALS = {1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth", LAST: "last"}


class Calendar(NamedTuple):
    """A set of days that comes round again. A weekend's place in the month is that of its Saturday.

    >>> str(Calendar(weekdays=(5,), weeks=(1,)))
    'on the first Saturday of the month'
    """

    weekdays: tuple[int, ...] = ALL_WEEK  # Monday is 0
    weeks: tuple[int, ...] = ()  # of the month: 1 for days 1 to 7, and so on; or LAST for the last seven
    cycle: int = 1  # in weeks
    phase: int = 0  # the weeks' number, modulo the cycle

    @property
    def is_weekly(self) -> bool:
        return not self.weeks and self.cycle == 1

    def holds(self, days: Ints) -> Flags:
        """Whether each of these day numbers is in the set."""
        held = np.isin(ALL_WEEK, self.weekdays)[weekday_of(days)]
        held &= week_of(days) % self.cycle == self.phase
        if self.weeks:
            nth, last = place_in_month(saturday_for_sunday(days) if self.weekdays == WEEKEND else days)
            held &= last if self.weeks == (LAST,) else np.isin(nth, self.weeks)
        return held

    def __str__(self) -> str:
        """As in `on Tuesdays and Thursdays`; empty for every day."""
        names = [WEEKDAYS[day].title() for day in self.weekdays]
        unit = {WEEKEND: "weekend", ALL_WEEK: "week"}.get(self.weekdays, names[0])
        if self.weeks:
            units = f"{unit}s" if len(self.weeks) > 1 else unit
            which = f"{listed(map(_ORDINALS.__getitem__, self.weeks))} {units}"
            return f"{'in' if unit == 'week' else 'on'} the {which} of the month"
        if self.cycle > 1:
            return f"every other {unit}" if self.cycle == 2 else f"on one {unit} in every three"
        if len(names) == 6:
            return f"on all days but {next(day for day in WEEKDAYS if day.title() not in names).title()}"
        usual = {ALL_WEEK: "", WORKDAYS: "on weekdays", WEEKEND: "at weekends"}
        return usual.get(self.weekdays, f"on {listed(name + 's' for name in names)}")


def saturday_for_sunday(days: Ints) -> Ints:
    """The same day numbers, with each Sunday moved to the day before."""
    return np.asarray(days - (weekday_of(days) == 6))


def place_in_month(days: Ints) -> tuple[Ints, Flags]:
    """For each day: its week of the month (1 for days 1 to 7, and so on), and whether it is among the last seven."""
    dates = (days - EPOCH_DAY).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    return (dates - months).astype(np.int64) // 7 + 1, (dates + np.timedelta64(7)).astype("datetime64[M]") > months


class CalendarTable(NamedTuple):
    """Every calendar that is searched. Days that no calendar tells apart form a *class*, and are counted together."""

    calendars: list[Calendar]
    prior: NDArray[np.float64]  # sums to 1; simpler calendars need less evidence
    share: NDArray[np.float64]  # of all days
    holds: NDArray[np.float32]  # [calendars, classes]
    signatures: Ints  # of the classes, in order
    by_weekday: NDArray[np.float64]  # [calendars, weekdays]: its share of each

    def share_among(self, weekdays: tuple[int, ...]) -> NDArray[np.float64]:
        """The share of the days that each calendar holds, counting only these weekdays."""
        return np.asarray(self.by_weekday[:, weekdays].mean(axis=1))

    def classes(self, days: Ints) -> Ints:
        """The class of each day number."""
        return np.searchsorted(self.signatures, _signature(days))


@cache
def calendar_table() -> CalendarTable:
    """The table of all calendars, which is built once."""
    units = [*((day,) for day in ALL_WEEK), WEEKEND]
    others = (days for size in range(2, 7) for days in combinations(ALL_WEEK, size) if days not in (WORKDAYS, WEEKEND))
    families = [
        (0.15, [Calendar()]),
        (0.15, [Calendar(WORKDAYS), Calendar(WEEKEND)]),
        (0.25, [Calendar((day,)) for day in ALL_WEEK]),
        (0.15, [Calendar(days) for days in others]),
        (0.10, [Calendar(WEEKEND, (nth,)) for nth in (1, 2, 3, 4, LAST)]),
        (0.12, [Calendar(days, (nth,)) for days in (*units[:7], ALL_WEEK) for nth in (1, 2, 3, 4, LAST)]),
        (0.03, [Calendar(days, weeks) for days in units for weeks in ((1, 2), (3, 4), (1, 3), (2, 4))]),
        (0.05, [Calendar(days, (), cycle, phase) for days in units for cycle in (2, 3) for phase in range(cycle)]),
    ]
    calendars = [calendar for _, family in families for calendar in family]
    days = np.arange(date(2001, 1, 1).toordinal(), date(2099, 1, 1).toordinal())  # every layout, in every phase
    signatures, first, counts = np.unique(_signature(days), return_index=True, return_counts=True)
    holds = np.array([calendar.holds(days[first]) for calendar in calendars], np.float32)
    prior = np.array([weight / len(family) for weight, family in families for _ in family])
    weights = np.equal.outer(weekday_of(days[first]), ALL_WEEK) * counts[:, None]
    return CalendarTable(
        calendars, prior, holds @ counts / len(days), holds, signatures, holds @ weights / weights.sum(axis=0)
    )


def _signature(days: Ints) -> Ints:
    """A number for each day, which is equal for days of one class."""
    signature = weekday_of(days) * 6 + week_of(days) % 6
    for nth, last in (place_in_month(days), place_in_month(saturday_for_sunday(days))):
        signature = (signature * 6 + nth) * 2 + last
    return signature
