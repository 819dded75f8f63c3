"""The usual day, as intervals with their place and their activity."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lpami.insights.findings import Findings
from lpami.model.arrays import Ints
from lpami.model.time.local_time import EPOCH_DAY, weekday_of
from lpami.model.time.spans import DAY, MINUTE, runs
from lpami.model.time.stretches import Stretches
from lpami.model.timeline import NO_TIMES, Timeline
from lpami.model.wording import clock, counted

SLOT_MINUTES = 15
USUAL_SHARE = 0.5  # of the days that logged that kind
POINT_LASTS = 30 * MINUTE  # how long an event with no end is taken to last, at most
FEWEST_DAYS = 2


@dataclass(frozen=True)
class Interval:
    """A part of the usual day, in which the place and the activity stay the same."""

    start: int  # minutes of the day
    end: int
    place: str | None
    activity: str | None
    share: float  # of the days, for the less usual of the two

    @property
    def hours(self) -> tuple[str, str]:
        return clock(self.start), "24:00" if self.end == 1440 else clock(self.end)

    @property
    def what(self) -> str:
        return " at ".join(filter(None, (self.activity, self.place)))

    def __str__(self) -> str:
        return "{}-{} {} ({:.0%} of days)".format(*self.hours, self.what, self.share)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | dict(zip(("start", "end"), self.hours, strict=True))


def usual_day(timeline: Timeline, weekdays: Sequence[int], first: int, beyond: int) -> Findings[Interval]:
    """What one person usually does on some weekdays (Monday is 1), judged by the days between two local times.

    Scenes stand in for activities where there are none.
    """
    if timeline.date_only.all():
        return Findings("intervals", [], NO_TIMES)
    pair = timeline.stretches("place"), timeline.stretches("activity") or timeline.stretches("scene")
    (place, place_share), (activity, activity_share) = (_usual(events, weekdays, first, beyond) for events in pair)
    share, names = np.minimum(place_share, activity_share), [[*events.labels, None] for events in pair]
    intervals = [
        Interval(
            int(a) * SLOT_MINUTES,
            int(b) * SLOT_MINUTES,
            names[0][place[a]],
            names[1][activity[a]],
            round(float(share[a:b].mean()), 2),
        )
        for a, b in zip(*runs(place, activity), strict=True)
        if max(place[a], activity[a]) >= 0
    ]
    return Findings(
        "intervals", intervals, f"Nothing holds at one time on most such days. It takes {counted(FEWEST_DAYS, 'day')}."
    )


def _usual(events: Stretches, weekdays: Sequence[int], first: int, beyond: int) -> tuple[Ints, np.ndarray]:
    """For each quarter of an hour: its usual label or -1, and the share of the days that have that label then."""
    events, slots = events.held(POINT_LASTS).flat(), 1440 // SLOT_MINUTES
    days = events.local_days
    days = days[np.isin(weekday_of(days + EPOCH_DAY) + 1, weekdays) & (days * DAY >= first) & (days * DAY < beyond)]
    if len(days) < FEWEST_DAYS:
        return np.full(slots, -1), np.ones(slots)
    moments = (days[:, None] * DAY + np.arange(1440) * MINUTE + MINUTE // 2).reshape(len(days), slots, SLOT_MINUTES)
    labels = events.at(moments).transpose(1, 0, 2).reshape(slots, -1)
    shares = np.array([np.bincount(row[row >= 0], minlength=len(events.labels)) for row in labels]) / labels.shape[1]
    is_usual, best = shares.max(axis=1) >= USUAL_SHARE, shares.argmax(axis=1)
    of_days = (labels == best[:, None]).reshape(slots, len(days), SLOT_MINUTES).any(axis=2).mean(axis=1)
    return np.where(is_usual, best, -1), np.where(is_usual, of_days, 1)
