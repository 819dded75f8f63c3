"""Finds the routines that started, stopped or shifted, as steps in the rate of a series of yes and no."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import log
from typing import Any, Literal, NamedTuple

import numpy as np

from lpami.insights.chance import fisher_evidence, is_convincing, p_value
from lpami.insights.findings import Findings, not_enough
from lpami.insights.routines.finder import RoutineFinder
from lpami.insights.routines.habits import Habit
from lpami.insights.routines.routine import Rhythm, Routine
from lpami.insights.routines.sharing import own_routine
from lpami.insights.routines.slots import likeliest_calendar
from lpami.insights.routines.times_of_day import MINUTES_PER_DAY, apart, unwound, usual_time
from lpami.model.arrays import Flags, Ints, offsets
from lpami.model.time.local_time import week_of, weekday_of
from lpami.model.time.windows import Window
from lpami.model.timeline import NO_TIME
from lpami.model.wording import long_date

LEAST_DAYS = 28  # on each side of a change; anything shorter is a trip or an illness
LEAST_RATIO = 4  # between the rates on the two sides
LEAST_MINUTES = 40
SAME_CHANGE_DAYS = 42  # within which a stop and a start are one shift


@dataclass(frozen=True)
class Change:
    """One person's routine that started, stopped, or shifted to another day or time."""

    change: Literal["started", "stopped", "shifted"]
    routine: Routine
    date: datetime.date  # the first on which the new way shows
    last_before: datetime.date  # the last on which the old way does
    detail: str
    evidence: float
    before: Rhythm | None = None
    after: Rhythm | None = None

    def __str__(self) -> str:
        what = self.routine.chain if self.change == "shifted" else f"{self.routine},"
        when = f"around {long_date(self.date)}"
        if (self.date - self.last_before).days > LEAST_DAYS:
            when = f"between {long_date(self.last_before)} and {long_date(self.date)}"
        return f"{what} {self.change} {when}: {self.detail}."

    def to_dict(self) -> dict[str, Any]:
        [person] = self.routine.people
        return {
            "change": self.change,
            "person": person,
            "nodes": list(self.routine.nodes),
            "edges": [list(edge) for edge in self.routine.edges],
            "date": self.date.isoformat(),
            "window": Window(person, self.date, "day").widened(self.routine.timeline.granularity).name,
            "last_before": self.last_before.isoformat(),
            "p_value": p_value(self.evidence),
            "before": self.before and self.before.to_dict(),
            "after": self.after and self.after.to_dict(),
            "text": str(self),
        }


class RateStep(NamedTuple):
    """A step in a series' rate. The old rate holds from item `start`, and the new one from `at` until `end`."""

    start: int
    at: int
    end: int
    evidence: float


def find_changes(finder: RoutineFinder) -> Findings[Change]:
    """Everyone's changes, in order of date."""
    searched, changes = log(2 * max(sum(map(len, finder.habits)), 1)), []
    for habits in finder.habits:
        alike: dict[tuple[int, ...], list[Habit]] = defaultdict(list)
        for habit in habits:
            alike[habit.labels].append(habit)
        for same in alike.values():
            shifts = [*_shifts(same, searched)]
            others = (change for habit in same for change in _starts_and_stops(habit, searched))
            changes += [
                *shifts,
                *(c for c in others if all(abs((c.date - s.date).days) > SAME_CHANGE_DAYS for s in shifts)),
            ]
    changes.sort(key=lambda change: (change.date, change.routine.people, change.routine.nodes))
    if finder.is_long_enough and any(np.ptp(diary.logged_days) >= 2 * LEAST_DAYS for diary in finder.diaries):
        return Findings("changes", changes, "No routine started, stopped or shifted.")
    return Findings("changes", changes, not_enough(finder.timeline, "A change needs four weeks on each side of it."))


def spell_in_force(habit: Habit) -> tuple[int, Ints, Ints]:
    """The day of a habit's last change, or 0; and the day and the minute of each of its occurrences."""
    changes = (*_starts_and_stops(habit, 0), *_shifts([habit], 0))
    days, minutes = _starts(habit)
    return max((change.date.toordinal() for change in changes), default=0), days, minutes


def _starts_and_stops(habit: Habit, searched: float) -> Iterator[Change]:
    """When a habit started or stopped, as a whole or in one step.

    `searched` is the evidence that the search used up.
    """
    found = [*_changes_in_rate(habit, _starts(habit)[0], "it", searched)]
    for name, days in step_days(habit) if len(habit.labels) > 1 else ():
        changes = _changes_in_rate(habit, days, name, searched + log(2 * len(habit.labels)))
        found += [
            new for new in changes if all(abs((new.date - old.date).days) > 2 * SAME_CHANGE_DAYS for old in found)
        ]
    yield from found


def step_days(habit: Habit) -> Iterator[tuple[str, Ints]]:
    """Each step's label, and the days on which it shows as part of the habit."""
    diary = habit.diary
    for label, own in zip(habit.labels, habit.own_labels, strict=True):
        yield diary.timeline.labels[label], np.unique(diary.day[habit.visits & (diary.label == own)])


def _changes_in_rate(habit: Habit, days: Ints, subject: str, searched: float) -> Iterator[Change]:
    """The starts and stops in a series that says whether each week when the habit was due has one of `days`."""
    due = habit.diary.due_days(habit.calendar)
    kept_on = np.intersect1d(days, due)
    weeks, first = np.unique(week_of(due), return_index=True)
    kept, last = np.isin(weeks, week_of(kept_on)), np.append(first[1:], len(due)) - 1
    for start, at, end, evidence in _steps(kept, due[first], searched):
        started = kept[at:end].mean() > kept[start:at].mean()
        after, before = due[first[at]], due[last[at - 1]]
        after, before = (kept_on[kept_on >= after][0], before) if started else (after, kept_on[kept_on < after][-1])
        unit = "weeks" if habit.calendar.is_weekly else "times that it was due"
        counts = (
            f"{kept[start:at].sum()} of {at - start} logged {unit} before, and {kept[at:end].sum()} of {end - at} since"
        )
        yield Change(
            "started" if started else "stopped",
            own_routine(habit),
            _date(after),
            _date(before),
            f"{subject} shows in {counts}",
            evidence,
        )


def _shifts(habits: list[Habit], searched: float) -> Iterator[Change]:
    """When some habits with the same labels moved to another weekday or time.

    Each series has an item for each occurrence: whether it is on some weekday, or later than some time.
    """
    days, minutes = (np.concatenate(column) for column in zip(*map(_starts, habits), strict=True))
    order = np.lexsort((minutes, days))
    days, minutes, weekday = days[order], minutes[order], weekday_of(days[order])
    series = [weekday == day for day in np.unique(weekday)]
    if NO_TIME not in minutes:
        times = unwound(minutes)
        series += [times > threshold for threshold in np.unique(np.quantile(times, np.linspace(0.15, 0.85, 8)))]
    steps = [step for flags in series for step in _steps(flags, days, searched + log(len(series)))]
    dated: list[int] = []
    for start, at, end, evidence in sorted(steps, key=lambda step: -step.evidence):
        if any(abs(days[at] - other) <= 2 * SAME_CHANGE_DAYS for other in dated):
            continue
        start = max([start, *(int(np.searchsorted(days, other)) for other in dated if other < days[at])])
        end = min([end, *(int(np.searchsorted(days, other)) for other in dated if other > days[at])])
        old, new = (
            Rhythm(likeliest_calendar(days[side]), usual_time(minutes[side]))
            for side in (slice(start, at), slice(at, end))
        )
        shift = int(apart(np.array(new.time.middle), old.time.middle))
        turn = old.time.middle + shift - new.time.middle  # a whole day, where the two lie on either side of midnight
        moved = NO_TIME not in minutes and abs(shift) >= LEAST_MINUTES
        moved &= new.time.early + turn > old.time.late or new.time.late + turn < old.time.early
        if moved or old.calendar.weekdays != new.calendar.weekdays:
            dated.append(days[at])
            dates = _date(days[at]), _date(days[at - 1])
            yield Change(
                "shifted", own_routine(habits[0]), *dates, f"it was {old}, and is now {new}", evidence, old, new
            )


def _date(day: int) -> datetime.date:
    return datetime.date.fromordinal(day)


def _starts(habit: Habit) -> tuple[Ints, Ints]:
    """The days on which at least half of its steps show, and the minute at which each such occurrence would start."""
    diary = habit.diary
    visits = np.flatnonzero(habit.visits) if habit.seed.calendar else np.unique(habit.steps[habit.steps >= 0])
    lead = np.zeros(len(diary.labels), np.int64)
    for label, step in reversed([*zip(habit.own_labels, habit.whole.T, strict=True)]):
        lead[label] = np.median(diary.minute[step] - diary.minute[habit.whole[:, 0]])
    days, first, steps = np.unique(diary.day[visits], return_index=True, return_counts=True)
    enough = (2 * steps >= len(habit.labels)) | (habit.seed.calendar is None)
    starts = np.where(diary.minute == NO_TIME, NO_TIME, (diary.minute - lead[diary.label]) % MINUTES_PER_DAY)
    return days[enough], starts[visits[first[enough]]]


def _steps(flags: Flags, days: Ints, searched: float) -> list[RateStep]:
    """The steps in a series' rate, found by splitting it again and again. A spell in the middle gives two at once."""
    cuts, pending = [0, len(flags)], [(0, len(flags))]
    evidence: dict[int, float] = {}
    while pending:
        low, high = pending.pop()
        found, its_evidence = _best_cuts(flags[low:high], days[low:high])
        if is_convincing(its_evidence - searched):
            bounds = [low, *(low + cut for cut in found), high]
            evidence |= dict.fromkeys(bounds[1:-1], its_evidence - searched)
            cuts += bounds[1:-1]
            pending += pairwise(bounds)
    cuts.sort()
    steps = (RateStep(*three, evidence[three[1]]) for three in zip(cuts, cuts[1:], cuts[2:], strict=False))
    return [step for step in steps if _differ(flags[step.start : step.at], flags[step.at : step.end])]


def _differ(first: Flags, second: Flags) -> bool:
    """Whether one series' rate is at least LEAST_RATIO times the other's."""
    low, high = sorted((first.mean(), second.mean()))
    return bool(high > low and high >= LEAST_RATIO * low)


def _best_cuts(flags: Flags, days: Ints) -> tuple[list[int], float]:
    """Where to cut a series, once or twice, around the spell that differs most from the rest; and the evidence."""
    count, total = len(flags), int(flags.sum())
    if not 0 < total < count:
        return [], 0.0
    hits = offsets(flags)
    excess = hits - np.arange(count + 1) * total / count
    inner = np.flatnonzero((days[:-1] - days[0] >= LEAST_DAYS) & (days[-1] - days[1:] >= LEAST_DAYS)) + 1
    if not len(inner):
        return [], 0.0
    single = int(inner[(excess[inner] ** 2 / (inner * (count - inner))).argmax()])
    spell = sorted((int(inner[excess[inner].argmin()]), int(inner[excess[inner].argmax()])))
    candidates = [([single], 0, single, log(4 * log(count)))]
    if days[spell[1] - 1] - days[spell[0]] >= 1.5 * LEAST_DAYS and spell[1] - spell[0] >= 5:
        candidates.append((spell, spell[0], spell[1], log(4 * count)))
    best: tuple[list[int], float] = [], 0.0
    for cuts, start, end, searched in candidates:
        inside, outside = (
            (int(hits[end] - hits[start]), end - start),
            (int(total - hits[end] + hits[start]), count - end + start),
        )
        evidence = max(fisher_evidence(*inside, *outside), fisher_evidence(*outside, *inside)) - searched
        best = max(best, (cuts, evidence), key=lambda pair: pair[1])
    return best
