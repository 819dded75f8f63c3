"""One person's visits, in the form in which habits are looked for."""

from functools import cached_property

import numpy as np

from lpami.insights.routines.calendars import Calendar
from lpami.model.arrays import Ints
from lpami.model.timeline import Timeline

LEAST_OCCASIONS = 3
PAUSE_DAYS = 6  # from one occurrence to the next that make it a new occasion


class Diary:
    """One person's visits, without those that repeat the label of the visit just before on the same day.

    A *stretch* is a run of linked visits within one day. Days are numbered as by `date.toordinal`.
    """

    def __init__(self, timeline: Timeline, person: int, before: int | None = None) -> None:
        """Takes a person by their position in the timeline. If `before` is a day, only earlier days are taken."""
        visits = np.arange(timeline.person_start[person], timeline.person_start[person + 1])
        visits = visits if before is None else visits[timeline.day[visits] < before]
        day, label = timeline.day[visits], timeline.label[visits]
        opens = np.ones(len(visits), bool)
        opens[1:] = (np.diff(day) != 0) | ~timeline.is_linked[visits[:-1]] | (np.diff(visits) != 1)
        kept = opens | (np.diff(label, prepend=-1) != 0)
        self.timeline, self.person, self.visit = timeline, person, visits[kept]
        self.labels, self.label = np.unique(label[kept], return_inverse=True)  # numbered within the diary
        self.day, self.minute = day[kept], timeline.minute[self.visit]
        self.at_second = timeline.at_second[self.visit]
        self.stretch = np.cumsum(opens)[kept]
        self.counts = np.bincount(self.label)
        logged = timeline.logged_days[timeline.people[person]]
        self.logged_days = logged if before is None else logged[logged < before]  # also those that filters emptied

    def __len__(self) -> int:
        return len(self.visit)

    @cached_property
    def days(self) -> Ints:
        """The days that have a visit, in order."""
        return np.unique(self.day)

    @cached_property
    def covered_days(self) -> Ints:
        """All days from the first logged one to the last, except in silences that are long for this person."""
        logged = self.logged_days
        days, pauses = np.arange(logged[0], logged[-1] + 1), np.diff(logged)
        longest = max(7, 2.5 * np.quantile(pauses, 0.8)) if len(pauses) else 0
        pause_around = np.append(pauses, 0)[np.searchsorted(logged, days, side="right") - 1]
        return days[(pause_around <= longest) | np.isin(days, logged)]

    def due_days(self, calendar: Calendar) -> Ints:
        """The covered days that are in a calendar."""
        return self.covered_days[calendar.holds(self.covered_days)]

    @cached_property
    def longest_occasion(self) -> int:
        """The most days that one occasion, such as a trip, may last: a quarter of the log, from 7 to 28."""
        return int(np.clip((self.days[-1] - self.days[0]) // 4, 7, 28))

    def occasions(self, days: Ints) -> list[int]:
        """Groups distinct, sorted days into separate occasions, and returns how many days each has."""
        sizes: list[int] = []
        first = last = -PAUSE_DAYS
        for day in days.tolist():
            if day - last >= PAUSE_DAYS or day - first >= self.longest_occasion:
                sizes.append(0)
                first = day
            sizes[-1], last = sizes[-1] + 1, day
        return sizes

    def weight_without_trips(self, days: Ints) -> float:
        """The share of these days that counts as evidence: no occasion weighs more than the third largest."""
        sizes = sorted(self.occasions(days), reverse=True)
        if len(sizes) < LEAST_OCCASIONS:
            return 0.0
        return sum(min(size, sizes[LEAST_OCCASIONS - 1]) for size in sizes) / len(days)
