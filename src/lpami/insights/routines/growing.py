"""Grows a seed into a chain, by the labels that usually come just before or after it."""

from math import log

import numpy as np

from lpami.insights.chance import binomial_evidence
from lpami.insights.routines.diary import LEAST_OCCASIONS, Diary
from lpami.model.arrays import Flags, Ints
from lpami.model.time.local_time import weekday_of
from lpami.model.time.spans import HOUR

MISSING = -1
REACH = 3  # visits within which the next step may come, so that a stray visit does not hide it
MOST_STEPS = 6
LEAST_SHARE = 0.45  # of the occurrences, that a step must follow
LEAST_SHARE_IF_FAR, FAR = 0.65, 3 * HOUR
LEAST_WHOLE = 0.27  # of the occurrences, that must have every step


def grow(diary: Diary, steps: Ints, taken: Flags, rhythm_size: Ints) -> Ints:
    """Adds steps before and after a seed's. The result has a row of diary positions, or MISSING, per occurrence.

    `rhythm_size` gives each visit the number of occurrences of the rhythm that it is part of, or 0. Visits in no rhythm
    show what comes by chance. A visit cannot be a step if its rhythm is far larger, or if another habit has `taken` it.
    """
    open_ends, taken, rhythmic = [1, -1], taken | (rhythm_size > 2.5 * len(steps)), rhythm_size > 0
    while open_ends and steps.shape[1] < MOST_STEPS:
        direction = open_ends.pop(0)
        step = _next_step(diary, steps, direction, taken, rhythmic)
        if step is not None:
            longer = np.column_stack((steps, step) if direction > 0 else (step, steps))
            days = np.unique(diary.day[longer[(longer != MISSING).all(axis=1), 0]])
            if len(days) >= LEAST_WHOLE * len(steps) and len(diary.occasions(days)) >= LEAST_OCCASIONS:
                steps = longer
                open_ends.append(direction)
    return steps


def _next_step(diary: Diary, steps: Ints, direction: int, taken: Flags, rhythmic: Flags) -> Ints | None:
    """The nearest usual step after the chain (`direction` 1) or before it (-1), as a position for each occurrence."""
    edge = steps.max(axis=1) if direction > 0 else np.where(steps == MISSING, len(diary), steps).min(axis=1)
    near = np.clip(edge[:, None] + direction * np.arange(1, REACH + 1), 0, len(diary) - 1)
    usable = (diary.stretch[near] == diary.stretch[edge, None]) & (diary.at_second[near] != diary.at_second[edge, None])
    label = np.where(usable & ~taken[near], diary.label[near], len(diary.labels))
    enough = np.bincount(label.ravel(), minlength=len(diary.labels) + 1)[:-1] >= LEAST_SHARE * len(steps)
    chain = diary.label[steps.max(axis=0)][::direction]
    enough[chain[-1]] = enough[chain[1:][chain[:-1] == chain[-1]]] = False  # no step is taken twice
    reach = (usable & ~rhythmic[near]).sum() / len(steps)
    best, nearest = None, float(REACH)
    for candidate in np.flatnonzero(enough):
        matches = label == candidate
        found, distance = matches.any(axis=1), matches.argmax(axis=1)
        step = np.where(found, edge + direction * (distance + 1), MISSING)
        if (
            distance[found].mean() < nearest
            and _belongs(diary, edge, step)
            and _is_no_chance(diary, steps, step, rhythmic, reach)
        ):
            best, nearest = step, distance[found].mean()
    return best


def _belongs(diary: Diary, edge: Ints, step: Ints) -> bool:
    """Whether a step is usual enough, also on each of the habit's weekdays. One that is hours away must be more so."""
    found = step != MISSING
    hits = len(np.unique(step[found]))
    earlier, later = (diary.visit[pick(edge[found], step[found])] for pick in (np.minimum, np.maximum))
    far = 2 * (diary.timeline.at[later] - diary.timeline.end[earlier] > FAR).sum() > hits
    if hits < (LEAST_SHARE_IF_FAR if far else LEAST_SHARE) * len(step):
        return False
    weekday = weekday_of(diary.day[edge])
    chances, successes = np.bincount(weekday, minlength=7), np.bincount(weekday[found], minlength=7)
    return not ((chances >= max(6, len(step) / 10)) & (4 * successes * len(step) < chances * hits)).any()


def _is_no_chance(diary: Diary, steps: Ints, step: Ints, rhythmic: Flags, reach: float) -> bool:
    """Whether the step's label comes far more often than it would among `reach` stray visits."""
    found, stray = np.unique(step[step != MISSING]), ~rhythmic
    stray[found] = stray[steps[steps != MISSING]] = False
    share = ((stray & (diary.label == diary.label[found[0]])).sum() + 1) / (stray.sum() + 20)
    chance = 1 - (1 - share) ** max(reach, 1)
    return bool(len(found) >= 1.6 * chance * len(step) and binomial_evidence(len(found), len(step), chance) > log(1000))
