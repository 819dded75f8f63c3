"""Finds one person's habits. The strongest seed grows first, and the visits that it explains start no other habit."""

from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np

from lpami.insights.chance import binomial_evidence
from lpami.insights.routines.calendars import Calendar
from lpami.insights.routines.diary import LEAST_OCCASIONS, Diary
from lpami.insights.routines.growing import MISSING, REACH, grow
from lpami.insights.routines.pairs import ordered_seeds
from lpami.insights.routines.slots import (
    Seed,
    likeliest_calendar,
    rhythmic_seeds,
    stands_out_among,
    without_idle_weekdays,
)
from lpami.insights.routines.times_of_day import apart, usual_time
from lpami.model.arrays import Flags, Ints


@dataclass(frozen=True, eq=False)
class Habit:
    """One label, or a chain of them, that one person repeats more than chance would have it."""

    diary: Diary
    seed: Seed
    steps: Ints  # the seed's occurrences, grown; some steps may be MISSING

    @cached_property
    def own_labels(self) -> Ints:
        """Each step's label, as the diary numbers it."""
        return np.asarray(self.diary.label[self.steps.max(axis=0)])

    @cached_property
    def labels(self) -> tuple[int, ...]:
        """Each step's label, as the timeline numbers it."""
        return tuple(self.diary.labels[self.own_labels].tolist())

    @cached_property
    def whole(self) -> Ints:
        """The rows of `steps` in which no step is missing."""
        return np.asarray(self.steps[(self.steps != MISSING).all(axis=1)])

    @cached_property
    def is_loose(self) -> bool:
        """Whether other visits mostly come between its steps."""
        unbroken = self.whole[self.whole[:, -1] - self.whole[:, 0] == len(self.labels) - 1]
        occasions = self.diary.occasions(np.unique(self.diary.day[unbroken[:, 0]]))
        return 3 * len(unbroken) < len(self.whole) or len(occasions) < LEAST_OCCASIONS

    @cached_property
    def calendar(self) -> Calendar:
        """The days on which it is due."""
        days = np.unique(self.diary.day[self.seed.steps[:, 0]])
        if self.seed.calendar is None or self.seed.calendar == Calendar():  # its days played no part in finding it
            return likeliest_calendar(days)
        return without_idle_weekdays(self.seed.calendar, days)

    @cached_property
    def visits(self) -> Flags:
        """Whether it explains each of the diary's visits, also on days when some of its steps were not logged."""
        explained = self._beside_other_steps() if self.seed.calendar is None else self._on_time()
        explained[self.steps[self.steps != MISSING]] = True
        return explained

    def _on_time(self) -> Flags:
        """The visits that have a step's label, near that step's usual time, on a day when the habit is due."""
        diary, found = self.diary, np.zeros(len(self.diary), bool)
        for label, step in zip(self.own_labels, self.steps.T, strict=True):
            time = usual_time(diary.minute[step[step != MISSING]])
            found |= (diary.label == label) & (np.abs(apart(diary.minute, time.middle)) <= 45 + 1.5 * time.spread)
        return found & self.calendar.holds(diary.day)

    def _beside_other_steps(self) -> Flags:
        """The visits that have a step's label, and are close to a visit with another step's."""
        diary, found = self.diary, np.zeros(len(self.diary), bool)
        in_chain = np.isin(diary.label, self.own_labels)
        for distance in range(1, REACH + 1):
            together = in_chain[distance:] & in_chain[:-distance] & (diary.label[distance:] != diary.label[:-distance])
            together &= diary.stretch[distance:] == diary.stretch[:-distance]
            found[distance:] |= together
            found[:-distance] |= together
        return found

    @property
    def interest(self) -> float:
        """The score by which habits are ranked. It grows with the evidence and with the number of steps."""
        return self.seed.evidence * len(self.labels)


def find_habits(diary: Diary) -> list[Habit]:
    """A diary's habits, the most telling first."""
    if len(diary) < LEAST_OCCASIONS:
        return []
    habits, taken, seeds = [], np.zeros(len(diary), bool), []
    rhythm_size = np.zeros(len(diary), np.int64)
    for seed in sorted(rhythmic_seeds(diary), key=lambda seed: -seed.evidence):
        if stands_out_among(diary, seed, rhythm_size == 0):
            seeds.append(seed)
            rhythm_size[seed.steps] = len(seed.steps)
    for seed in sorted([*seeds, *ordered_seeds(diary)], key=lambda seed: (seed.calendar is None, -seed.evidence)):
        if _is_new(diary, seed, taken):
            habits.append(Habit(diary, seed, grow(diary, seed.steps, taken, rhythm_size)))
            taken |= habits[-1].visits
    return sorted((habit for habit in habits if not _is_absorbed(habit, habits)), key=lambda habit: -habit.interest)


def _is_new(diary: Diary, seed: Seed, taken: Flags) -> bool:
    """Whether a seed adds to the habits that have `taken` some visits.

    A pair may share one step with another habit, if its other label comes beside that step more than by chance.
    """
    fresh = taken[seed.steps].mean(axis=0) < 0.5
    if fresh.all() or not fresh.any():
        return bool(fresh.all())
    shared, other = diary.label[seed.steps[0, ~fresh][0]], diary.label[seed.steps[0, fresh][0]]
    steps = np.flatnonzero(np.diff(diary.stretch) == 0)
    own, beside = (steps, steps + 1) if fresh[1] else (steps + 1, steps)
    neighbours = diary.label[beside[(diary.label[own] == shared) & ~taken[beside]]]
    hits, chance = (neighbours == other).sum(), (diary.label[~taken & (diary.label != shared)] == other).mean()
    stands_out = hits >= 2 * chance * len(neighbours) and binomial_evidence(hits, len(neighbours), chance) > log(1000)
    return bool(stands_out and 4 * len(seed.steps) >= diary.counts[other])


def _is_absorbed(habit: Habit, habits: list[Habit]) -> bool:
    """Whether it is one label, most of whose visits a chain took in later."""
    chains = (other for other in habits if len(other.labels) > 1 and habit.labels[0] in other.labels)
    return len(habit.labels) == 1 and any(np.isin(habit.steps, chain.steps).mean() >= 0.6 for chain in chains)
