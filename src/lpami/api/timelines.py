"""`log.timeline(...)`: one person's days across all kinds. It reads the store, and needs no database."""

from collections.abc import Iterable
from datetime import date
from functools import cached_property
from typing import Literal

import numpy as np

from lpami.api.choices import choose_person, require
from lpami.derive.battery import battery_levels
from lpami.derive.tables import track_of
from lpami.ingest.sync.graph_events import GraphEvents
from lpami.insights.days.bands import Days, days_of
from lpami.insights.days.time_spent import TimeSpent, time_spent
from lpami.insights.days.usual import Interval, usual_day
from lpami.insights.findings import Findings
from lpami.model.errors import InputError
from lpami.model.event_tables import without_estimates
from lpami.model.events import Kind
from lpami.model.labels import as_known
from lpami.model.selection import one_of, parse_date, parse_dates, parse_weekdays
from lpami.model.time.local_time import midnight_of, wall_clock
from lpami.model.time.spans import DAY
from lpami.model.time.tracks import Track
from lpami.model.time.windows import Window
from lpami.model.timeline import NO_TIMES
from lpami.store.folder import DataFolder

__all__ = ["BANDS", "Days", "Interval", "PersonalTimeline", "TimeSpent"]

BANDS: tuple[Kind, ...] = ("place", "activity", "scene", "context", "timeuse", "emotion")
Day = date | str | None


class PersonalTimeline:
    def __init__(self, folder: DataFolder, person: str | None) -> None:
        everything = GraphEvents(folder)
        self.person = choose_person(person, everything.live.rows, folder.path)
        self._events = without_estimates(everything.of([self.person]))
        self.activities_by_source = everything.live.labels_by_source(self.person, "activity")
        if not len(self._events):
            raise InputError(f"The times of all of {self.person!r}'s events are estimates.")

    @cached_property
    def tracks(self) -> dict[Kind, Track]:
        return {kind: track_of(self._events, kind) for kind in BANDS}

    @cached_property
    def date_only_tracks(self) -> dict[Kind, Track]:
        """Of the events that have no time of day, which `tracks` leaves out."""
        return {kind: track_of(self._events, kind, date_only=True) for kind in BANDS}

    @cached_property
    def logged_days(self) -> list[date]:
        """A confirmed activity alone does not make a day logged."""
        held = [(kind, track) for kind, track in (*self.tracks.items(), *self.date_only_tracks.items()) if len(track)]
        tracks = [track for kind, track in held if kind != "timeuse"] or [track for _, track in held]
        days = np.unique(np.concatenate([track.cut().local_start // DAY for track in tracks]))
        return [wall_clock(day * DAY).date() for day in days]

    def days(self, day: Day = None, span: Literal["day", "week"] = "day") -> Days:
        """The bands of a day, or of its week; by default the last that is logged."""
        window = Window("", parse_date(day or self.logged_days[-1]), "day").widened(
            one_of(span, ("day", "week"), "span")
        )
        return days_of(self.person, window.start, window.end, self.tracks, self.date_only_tracks, self._battery)

    def time_spent(self, label: str, *, kind: Kind | None = None, since: Day = None, until: Day = None) -> TimeSpent:
        """Minutes on each day and in each part of it. By default the kind is the one that has the label most."""
        tracks = [self.tracks[one_of(kind, BANDS, "kind")]] if kind else [*self.tracks.values()]
        known = {name for track in tracks for name in track.labels}
        untimed = {name for track in self.date_only_tracks.values() for name in track.labels} - known
        if (label := as_known(label, known | untimed)) in untimed:
            raise InputError(f"The events of {label!r} have dates and no times, so they take no known time.")
        require([label], known, "label")
        return time_spent(max(tracks, key=lambda track: len(track.only([label]))), label, *_between(since, until))

    def usual_day(
        self, weekdays: str | Iterable[int | str] = "mon-fri", *, since: Day = None, until: Day = None
    ) -> Findings[Interval]:
        """The place and the activity that at least half of such days have, a quarter of an hour at a time."""
        if not any(map(len, self.tracks.values())):
            return Findings("intervals", [], NO_TIMES)
        return usual_day(self.tracks, parse_weekdays(weekdays), *_between(since, until))

    @cached_property
    def _battery(self) -> np.ndarray:
        return battery_levels(self._events)


def _between(since: Day, until: Day) -> tuple[int, int]:
    period = parse_dates(since, until)
    return midnight_of(period.since), midnight_of(period.until) + DAY
