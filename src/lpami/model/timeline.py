"""A view's visits with their times, in columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta, timezone
from functools import cached_property
from typing import Any

import numpy as np

from lpami.model.arrays import Flags, Ints, run_numbers
from lpami.model.time.local_time import EPOCH_DAY
from lpami.model.time.windows import Granularity, Window
from lpami.model.wording import clock

NO_TIME = -1  # as the minute of a visit that has a date alone
NO_TIMES = "That takes times of day, and no event here has one."


@dataclass(frozen=True, eq=False, kw_only=True)
class Timeline:
    """Person p has the visits from `person_start[p]` to `person_start[p + 1]`, in order. Times are in seconds.

    A person's visits that have a date and no time come after the others, in order among themselves.
    """

    people: tuple[str, ...]
    labels: tuple[str, ...]  # sorted
    granularity: Granularity
    person_start: Ints
    label: Ints
    at: Ints  # since 1970
    offset: Ints
    end: Ints
    gap: Ints  # until the next visit; -1 if the two are not linked
    photos: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # by visit
    end_offsets: Mapping[int, int] = field(default_factory=dict)  # by visit, where it is not `offset`
    pauses: Mapping[int, int] = field(default_factory=dict)  # by visit: the time in it that no event covers, if any
    date_only_counts: Ints | None = None  # of each person
    weekdays: tuple[int, ...] = tuple(range(7))  # that the view keeps; Monday is 0
    hours: tuple[int, ...] = tuple(range(24))
    days_before_filters: Mapping[str, Ints] | None = None  # of each person, if the view drops labels or hours

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def person(self) -> Ints:
        return run_numbers(self.person_start).astype(np.int64)

    @cached_property
    def day(self) -> Ints:
        """The local date, as an ordinal."""
        return (self.at + self.offset) // 86400 + EPOCH_DAY

    @cached_property
    def minute(self) -> Ints:
        """Of the local day, or NO_TIME."""
        return np.where(self.date_only, NO_TIME, (self.at + self.offset) % 86400 // 60)

    @cached_property
    def date_only(self) -> Flags:
        if self.date_only_counts is None or not self.date_only_counts.any():
            return np.zeros(len(self), bool)
        return np.asarray(np.arange(len(self)) >= (self.person_start[1:] - self.date_only_counts)[self.person])

    @cached_property
    def latest_start(self) -> Ints:
        """A visit comes before another only if this is before the other's `at`."""
        return self.at + 86399 * self.date_only

    @cached_property
    def spent(self) -> Ints:
        """The time that each visit's events cover. Three calls of five minutes in an hour take fifteen."""
        spent = self.end - self.at
        spent[[*self.pauses]] -= np.array([*self.pauses.values()], np.int64)
        return spent.clip(min=0)

    @cached_property
    def window(self) -> Ints:
        """Each visit's position in `windows`."""
        return self._windows[0]

    @cached_property
    def windows(self) -> tuple[Window, ...]:
        people, starts = (column.tolist() for column in np.divmod(self._windows[1], 1 << 32))
        return tuple(
            Window(self.people[person], date.fromordinal(start), self.granularity)
            for person, start in zip(people, starts, strict=True)
        )

    @cached_property
    def _windows(self) -> tuple[Ints, Ints]:
        keys, window = np.unique(self.person << 32 | self._window_starts(self.day), return_inverse=True)
        return window, keys

    def _window_starts(self, days: Ints) -> Ints:
        distinct, position = np.unique(days, return_inverse=True)
        starts = [Window("", date.fromordinal(day), "day").widened(self.granularity).start for day in distinct.tolist()]
        return np.array([each.toordinal() for each in starts], np.int64)[position]

    @cached_property
    def logged_days(self) -> Mapping[str, Ints]:
        """Each person's days with any visit, even one that the view drops. A share of days or people is of these."""
        if self.days_before_filters is not None:
            return self.days_before_filters
        bounds = zip(self.people, self.person_start, self.person_start[1:], strict=False)
        return {person: np.unique(self.day[first:beyond]) for person, first, beyond in bounds}

    @cached_property
    def logged_windows(self) -> int:
        """How many windows hold a logged day."""
        if self.days_before_filters is None:
            return len(self.windows)
        return sum(len(np.unique(self._window_starts(days))) for days in self.logged_days.values())

    def by(self, granularity: Granularity) -> "Timeline":
        """The same visits, in windows of another length."""
        return self if granularity == self.granularity else replace(self, granularity=granularity)

    def per_day(self, visits: Ints | None = None) -> dict[date, int]:
        """How many of the visits start on each local date that has any."""
        days, counts = np.unique(self.day if visits is None else self.day[visits], return_counts=True)
        return dict(zip(map(date.fromordinal, days.tolist()), counts.tolist(), strict=True))

    def commonest_labels(self) -> list[str]:
        return [self.labels[label] for label in np.argsort(-np.bincount(self.label), kind="stable").tolist()]

    def name(self, visit: int) -> str:
        return self.labels[int(self.label[visit])]

    def date(self, visit: int) -> date:
        return date.fromordinal(int(self.day[visit]))

    def clock(self, visit: int) -> str:
        """As in 08:15; empty if it has no time of day."""
        return "" if self.date_only[visit] else clock(self.minute[visit])

    def start(self, visit: int) -> datetime:
        zone = timezone(timedelta(seconds=int(self.offset[visit])))
        return datetime.fromtimestamp(int(self.at[visit]), zone)

    def finish(self, visit: int) -> datetime:
        zone = timezone(timedelta(seconds=int(self.end_offsets.get(visit, self.offset[visit]))))
        return datetime.fromtimestamp(int(self.end[visit]), zone)

    def photos_of(self, visits: Iterable[int]) -> tuple[str, ...]:
        return tuple(path for visit in visits for path in self.photos.get(visit, ())) if self.photos else ()

    def visit_dict(self, visit: int) -> dict[str, Any]:
        at = self.date(visit) if self.date_only[visit] else self.start(visit)
        return {"label": self.name(visit), "at": at.isoformat(), "photos": [*self.photos_of([visit])]}
