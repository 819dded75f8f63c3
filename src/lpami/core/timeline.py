"""A view's visits with their times, in columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta, timezone
from functools import cached_property
from typing import Any

import numpy as np

from lpami.core.arrays import Ints, run_numbers
from lpami.core.windows import Granularity, Window

EPOCH_DAY = date(1970, 1, 1).toordinal()


def weekday_of(days: Ints) -> Ints:
    """Days are ordinals, as in `date.toordinal`. Monday is 0."""
    return (days - 1) % 7


def week_of(days: Ints) -> Ints:
    return (days - 1) // 7


@dataclass(frozen=True, eq=False, kw_only=True)
class Timeline:
    """Person p has the visits from `person_start[p]` to `person_start[p + 1]`, in order. Times are in seconds."""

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
        """Of the local day."""
        return (self.at + self.offset) % 86400 // 60

    @cached_property
    def spent(self) -> Ints:
        """The time that each visit's events cover. Three calls of five minutes in an hour take fifteen."""
        spent = self.end - self.at
        spent[[*self.pauses]] -= np.array([*self.pauses.values()], np.int64)
        return spent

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

    def start(self, visit: int) -> datetime:
        zone = timezone(timedelta(seconds=int(self.offset[visit])))
        return datetime.fromtimestamp(int(self.at[visit]), zone)

    def finish(self, visit: int) -> datetime:
        zone = timezone(timedelta(seconds=int(self.end_offsets.get(visit, self.offset[visit]))))
        return datetime.fromtimestamp(int(self.end[visit]), zone)

    def photos_of(self, visits: Iterable[int]) -> tuple[str, ...]:
        return tuple(path for visit in visits for path in self.photos.get(visit, ())) if self.photos else ()

    def visit_dict(self, visit: int) -> dict[str, Any]:
        return {"label": self.name(visit), "at": self.start(visit).isoformat(), "photos": [*self.photos_of([visit])]}
