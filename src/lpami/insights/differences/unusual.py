"""The days that are least like a person's others. A day's score adds up its surprises, each judged without that day."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lpami.insights.findings import Findings, not_enough
from lpami.insights.routines.diary import Diary
from lpami.insights.routines.finder import RoutineFinder
from lpami.model.arrays import Ints
from lpami.model.time.local_time import weekday_of
from lpami.model.timeline import NO_TIME
from lpami.model.wording import clock, counted, long_date

LEAST_DAYS = 14
RARE_SHARE = 0.05  # of the days
USUAL_SHARE = 0.8  # of the days of one weekday
MOST_REASONS = 4


@dataclass(frozen=True)
class UnusualDay:
    """A day that stands out, with the reasons. The higher its score, the more surprising it is."""

    person: str
    date: datetime.date
    score: float
    reasons: tuple[str, ...]
    photos: tuple[str, ...]

    def __str__(self) -> str:
        return f"{long_date(self.date, weekday=True)}: {'; '.join(self.reasons)}."

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"date": self.date.isoformat(), "reasons": list(self.reasons), "photos": list(self.photos)}


class Surprises(NamedTuple):
    """Surprises of one sort, in columns. `explain` words the one at a position."""

    day: Ints  # positions in the diary's logged days
    size: NDArray[np.float64]  # minus the logarithm of how often it happens
    explain: Callable[[int], str]


def unusual_days(finder: RoutineFinder, limit: int) -> Findings[UnusualDay]:
    """Up to `limit` days of anyone, the most unusual first."""
    diaries = [diary for diary in finder.diaries if len(diary.logged_days) >= LEAST_DAYS]
    days = sorted((day for diary in diaries for day in _most_unusual(diary, limit + 1)), key=lambda day: -day.score)
    if diaries:
        return Findings("days", days[:limit], "No day stands out from the others.", has_more=len(days) > limit)
    return Findings(
        "days", [], not_enough(finder.timeline, f"It takes {LEAST_DAYS} days of one person to know what is usual.")
    )


def _most_unusual(diary: Diary, limit: int) -> Iterator[UnusualDay]:
    day = np.searchsorted(diary.logged_days, diary.day)
    had = np.zeros((len(diary.logged_days), len(diary.labels)), bool)
    had[day, diary.label] = True
    names = [diary.timeline.labels[label] for label in diary.labels]
    sorts = [_rare_labels(had, names), _odd_times(diary, day, names), _absences(diary, had, names), _busy_days(diary)]
    scores = sum(np.bincount(sort.day, sort.size, len(had)) for sort in sorts) + np.zeros(len(had))
    for best in np.argsort(-scores, kind="stable")[: min(limit, np.count_nonzero(scores))]:
        found = [
            (sort.size[index], sort.explain(index))
            for sort in sorts
            for index in np.flatnonzero(sort.day == best).tolist()
        ]
        reasons = [reason for _, reason in sorted(found, key=lambda pair: -pair[0])]
        more = [f"and {len(reasons) - MOST_REASONS} more"] if len(reasons) > MOST_REASONS else []
        timeline, date = diary.timeline, datetime.date.fromordinal(diary.logged_days[best])
        visits = np.arange(*timeline.person_start[diary.person : diary.person + 2]) if timeline.photos else diary.visit
        photos = timeline.photos_of(visits[timeline.day[visits] == diary.logged_days[best]].tolist())
        yield UnusualDay(
            timeline.people[diary.person], date, round(float(scores[best]), 1), (*reasons[:MOST_REASONS], *more), photos
        )


def _rare_labels(had: NDArray[np.bool_], names: list[str]) -> Surprises:
    """Labels on a day that hardly any other day has. `had` says, by day and label, whether there was a visit."""
    others = had.sum(axis=0) - 1
    day, label = np.nonzero(had & (others <= RARE_SHARE * (len(had) - 1)))

    def explain(index: int) -> str:
        count = others[label[index]]
        return f"{names[label[index]]}, seen on {counted(count, 'other day') if count else 'no other day'}"

    return Surprises(day, -np.log((others[label] + 0.5) / len(had)), explain)


def _odd_times(diary: Diary, day: Ints, names: list[str]) -> Surprises:
    """Visits that have hardly any other of their label within two hours of their time of day."""
    hour, is_timed = diary.minute // 60, diary.minute != NO_TIME
    by_hour = np.bincount((diary.label * 24 + hour)[is_timed], minlength=24 * len(names)).reshape(-1, 24)
    near = np.sum([np.roll(by_hour, shift, axis=1) for shift in range(-2, 3)], axis=0)[diary.label, hour] - 1
    others = by_hour.sum(axis=1)[diary.label] - 1
    odd = np.flatnonzero(is_timed & (others >= 10) & (near <= 0.02 * others))
    odd = odd[np.unique(day[odd] << 32 | diary.label[odd], return_index=True)[1]]

    def explain(index: int) -> str:
        visit = odd[index]
        span = f"between {clock(60 * (hour[visit] - 2))} and {clock(60 * (hour[visit] + 3))}"
        share = f"only {near[visit]:,}" if near[visit] else "none"
        verb = "falls" if near[visit] < 2 else "fall"
        what = f"{names[diary.label[visit]]} at {clock(diary.minute[visit])}"
        return f"{what}, when {share} of its {others[visit]:,} other visits {verb} {span}"

    return Surprises(day[odd], -np.log((near[odd] + 0.5) / (others[odd] + 1)), explain)


def _absences(diary: Diary, had: NDArray[np.bool_], names: list[str]) -> Surprises:
    """Labels missing on a weekday that nearly always has them.

    The first and last days may be partial, and are skipped.
    """
    weekday = weekday_of(diary.logged_days)
    kept = np.array([had[weekday == each].sum(axis=0) for each in range(7)])
    others = np.bincount(weekday, minlength=7) - 1
    absent = ~had & ((kept >= USUAL_SHARE * others[:, None]) & (others[:, None] >= 4))[weekday]
    absent[[0, -1]] = False
    day, label = np.nonzero(absent)
    count, of = kept[weekday[day], label], others[weekday[day]]

    def explain(index: int) -> str:
        name = f"{datetime.date.fromordinal(diary.logged_days[day[index]]):%A}s"
        share = "all" if count[index] == of[index] else f"{count[index]:,} of the"
        return f"no {names[label[index]]}, unlike {share} {of[index]:,} other logged {name}"

    return Surprises(day, -np.log((of - count + 0.5) / (of + 1)), explain)


def _busy_days(diary: Diary) -> Surprises:
    """Days with far more visits than the median."""
    timeline = diary.timeline
    days = timeline.day[slice(*timeline.person_start[diary.person : diary.person + 2])]
    visits = np.bincount(np.searchsorted(diary.logged_days, days), minlength=len(diary.logged_days))
    median, as_busy = float(np.median(visits)), len(visits) - np.searchsorted(np.sort(visits), visits) - 1
    day = np.flatnonzero((visits >= 2 * median + 3) & (as_busy <= RARE_SHARE * len(visits)))
    return Surprises(
        day,
        -np.log((as_busy[day] + 0.5) / len(visits)),
        lambda index: f"{visits[day[index]]:,} visits, against a median of {median:g}",
    )
